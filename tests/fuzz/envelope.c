/* The headers of requests and replies. What is accepted must read back the same once it is written. */
#include "schema/wire/envelope.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_round_trip(const request_envelope *first)
{
    buffer text = {0};
    request_envelope second;
    if (!envelope_write_request(first, &text))
        abort();
    json_t *parsed = envelope_read_request(buffer_span(&text), &second, NULL);
    if (!parsed || second.id != first->id || !json_equal(second.arguments, first->arguments))
        abort();
    json_decref(parsed);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    error err;
    span header = {(const char *)data, size};
    request_envelope asked;
    buffer refusal = {0};
    json_t *parsed = envelope_read_request(header, &asked, &err);
    if (parsed)
        check_round_trip(&asked);
    else if (!envelope_write_reply(&(reply_envelope){asked.id, err.code, err.text, NULL}, &refusal))
        abort();
    buffer_free(&refusal);
    json_decref(parsed);
    json_decref(envelope_read_reply(header, &(reply_envelope){0}, &err));
    return 0;
}
