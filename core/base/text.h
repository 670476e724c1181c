/* Comparing, checking and showing text, the same in every locale. "Folded" ignores ASCII case. */
#ifndef CORE_BASE_TEXT_H
#define CORE_BASE_TEXT_H

#include "core/base/encoding.h"

#include <stdarg.h>

static inline char text_fold(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter);
}

bool text_equal(span a, span b);
bool text_equal_folded(span a, span b);
bool text_contains_folded(span text, span part);
/* Takes the text up to the next `end`, or all of it, and drops that `end`. */
span text_take_until(span *rest, char end);

/* A name has 1 to LIMIT_NAME_BYTES bytes of UTF-8, with no space or control character. `what` opens the message. */
bool text_check_name(span name, const char *what, error *err);
/* Appends `text` with control characters and broken UTF-8 as \xNN, so that it cannot steer a terminal. */
void text_put_printable(buffer *out, span text);
/* The same, for the text that a format gives. */
void text_put_formatted(buffer *out, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Finds the valid spelling nearest to a wrong one: set `wrong`, offer each candidate, then read `best`. */
typedef struct spelling {
    const char *wrong;
    const char *best; /* NULL while none is near enough. */
    size_t distance;
} spelling;

void spelling_offer(spelling *search, const char *candidate);
/* Adds `; did you mean "..."?` to the failure in `err`, if a candidate was near enough. Returns false. */
bool spelling_suggest(const spelling *search, error *err);

#endif
