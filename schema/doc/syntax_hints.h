/* Syntax hints name the typing mistakes that libyaml would misread, or would refuse in words that do not help. They are
 * private to the document reader. */
#ifndef SCHEMA_DOC_SYNTAX_HINTS_H
#define SCHEMA_DOC_SYNTAX_HINTS_H

#include "core/base/buffer.h"
#include "core/base/report.h"

typedef struct plain_scalar {
    span text; /* A NUL follows it. */
    source_place place;
    bool in_brackets;
    bool is_json_value; /* The file is meant as JSON, and this is no key. */
} plain_scalar;

/* Reports and returns false if text without quotes is unlikely to mean what it says. */
bool syntax_hints_check_plain(plain_scalar scalar, report *found);
/* Reports the typing mistake that explains a syntax error at `place`, or returns false if it finds none. */
bool syntax_hints_explain(span text, source_place place, bool tabs_forbidden, report *found);

#endif
