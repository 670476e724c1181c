/* Characters that word processors, web pages and East Asian keyboards put where YAML and JSON want ASCII. */
#ifndef CORE_TREE_LOOKALIKE_H
#define CORE_TREE_LOOKALIKE_H

#include "core/base/buffer.h"

typedef enum lookalike_kind {
    LOOKALIKE_BLANK = 1 << 0,
    LOOKALIKE_QUOTE = 1 << 1,
    LOOKALIKE_COMMA = 1 << 2,
    LOOKALIKE_COLON = 1 << 3,
    LOOKALIKE_ANY = (1 << 4) - 1
} lookalike_kind;

typedef struct lookalike {
    const char *bytes;
    lookalike_kind kind;
    const char *name;   /* With its article, as in "a no-break space". */
    const char *remedy; /* An imperative. */
} lookalike;

/* Each returns a lookalike of one of the `kinds`, or NULL. */
const lookalike *lookalike_at_start(span text, unsigned kinds);
const lookalike *lookalike_at_end(span text, unsigned kinds);
const lookalike *lookalike_within(span text, unsigned kinds);

#endif
