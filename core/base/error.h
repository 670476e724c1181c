/* A failure's kind and cause. Functions that can fail return false or NULL and fill in their `error`. */
#ifndef CORE_BASE_ERROR_H
#define CORE_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

/* These numbers travel on the wire and equal those of copse_status: only append. */
typedef enum error_code {
    ERROR_NONE,
    ERROR_INVALID,
    ERROR_NOT_FOUND,
    ERROR_STALE,
    ERROR_LIMIT,
    ERROR_MEMORY,
    ERROR_DOCUMENT,
    ERROR_CONFLICT,
    ERROR_DENIED,
    ERROR_TIMEOUT,
    ERROR_NO_DAEMON,
    ERROR_SESSION_ENDED,
    ERROR_STORAGE,
    ERROR_DAMAGED,
    ERROR_PROTOCOL,
    ERROR_SYSTEM,
    ERROR_CODE_COUNT
} error_code;

typedef struct error {
    error_code code;
    char text[1024]; /* UTF-8, lower case at the start, no full stop. */
} error;

/* `err` may be NULL. The arguments may point into `err->text`, to add context to it. */
void error_set(error *err, error_code code, const char *format, ...) PRINTF_LIKE(3, 4);

/* The code's name in the protocol, such as "not_found". */
const char *error_code_name(error_code code);

static inline bool error_false(void)
{
    return false;
}

/* `return FAIL(err, ...)`. A macro, so that static analysis sees the false. */
#define FAIL(...) (error_set(__VA_ARGS__), error_false())
#define FAIL_MEMORY(err) FAIL(err, ERROR_MEMORY, "out of memory")

#endif
