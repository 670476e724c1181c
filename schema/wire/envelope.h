/* The JSON header of a request and of its reply. Bulk bytes travel beside it, in a second frame. */
#ifndef SCHEMA_WIRE_ENVELOPE_H
#define SCHEMA_WIRE_ENVELOPE_H

#include "core/base/buffer.h"

#include <jansson.h>

enum { ENVELOPE_PROTOCOL = 1, ENVELOPE_MOST_REQUEST_BYTES = 4 << 20, ENVELOPE_MOST_DEPTH = 32 };

typedef struct request_envelope {
    int64_t id;
    const char *client, *operation;
    json_t *arguments; /* An object. */
} request_envelope;

typedef struct reply_envelope {
    int64_t id;
    error_code code;
    const char *message; /* Of a failure. */
    json_t *result;      /* Of a success: an object. */
} reply_envelope;

/* These append to `out`, and return false when memory runs out or a text is not UTF-8. */
bool envelope_write_request(const request_envelope *envelope, buffer *out);
bool envelope_write_reply(const reply_envelope *envelope, buffer *out);

/* These return the JSON that the envelope points into, for the caller to release. After a failure they return NULL,
 * and `id` is the one to answer to, or 0. */
json_t *envelope_read_request(span header, request_envelope *envelope, error *err);
json_t *envelope_read_reply(span header, reply_envelope *envelope, error *err);

#endif
