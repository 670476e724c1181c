/* A client's request inside the daemon. Whoever holds it answers it exactly once, from any thread; that frees it. */
#ifndef DAEMON_BASE_REQUEST_H
#define DAEMON_BASE_REQUEST_H

#include "core/base/buffer.h"

#include <jansson.h>

struct request;

/* Takes over `fields` and the memory of `bytes`, which may be NULL. For a failure `fields` is NULL. */
typedef void request_answer_fn(struct request *request, error_code code, const char *text, json_t *fields,
                               buffer *bytes);

struct request {
    const char *operation;
    json_t *arguments; /* Always an object. */
    span bytes;
    buffer upload;       /* Holds `bytes` if they came in pieces, and is freed with the request. */
    const char *client;  /* The name that it gave itself. */
    uint64_t connection; /* Never 0 and never reused. The server reports when it has closed. */
    bool local;          /* It came through the state folder, not over TCP. */
    bool read_only;      /* Its key permits no change. */
    request_answer_fn *answer;
    struct request *next; /* For the holder's queue. */
};

/* A row of a table of operations, which ends with {0}. */
typedef struct operation {
    const char *name;
    bool read_only; /* It changes nothing, so every client may ask for it. */
    void (*run)(void *context, struct request *request);
} operation;

const operation *operation_find(const operation *table, const char *name);

/* These take over `fields`, an object, and empty `bytes`. NULL or a failed buffer is answered as "out of memory". */
void request_reply(struct request *request, json_t *fields);
void request_reply_bytes(struct request *request, json_t *fields, buffer *bytes);
void request_fail(struct request *request, const error *err);
void request_refuse(struct request *request, error_code code, const char *format, ...) PRINTF_LIKE(3, 4);
/* False, with ERROR_DENIED, for a read-only client. */
bool request_may_change(const struct request *request, error *err);

/* Reading arguments. One that is absent or null leaves `*value` alone, and is an error only if it is `needed`.
 * Texts last as long as the request. */
typedef enum argument_need { OPTIONAL, NEEDED } argument_need;

bool request_text(const struct request *request, const char *key, argument_need need, const char **value, error *err);
/* A text that passes text_check_name. */
bool request_name(const struct request *request, const char *key, argument_need need, const char **value, error *err);
bool request_integer(const struct request *request, const char *key, argument_need need, int64_t least, int64_t most,
                     int64_t *value, error *err);
bool request_number(const struct request *request, const char *key, argument_need need, double *value, error *err);
/* Whether the text as a whole is a decimal number of 64 bits. */
bool id_from_text(const char *text, uint64_t *id);
/* 64 bits, as decimal text or an integer. */
bool request_id(const struct request *request, const char *key, argument_need need, uint64_t *value, error *err);
/* The position in `choices`, which ends with NULL. */
bool request_choice(const struct request *request, const char *key, const char *const *choices, int *value, error *err);
bool request_flag(const struct request *request, const char *key, bool *value, error *err);
/* Reads one item of the argument "files", and takes its source from what is left of the request's bytes. */
bool request_take_file(const json_t *item, reader *bytes, const char **file, span *source, error *err);

#endif
