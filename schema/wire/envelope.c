#include "schema/wire/envelope.h"

#include "core/base/text.h"
#include "schema/wire/json_text.h"

static bool write_header(json_t *header, buffer *out)
{
    bool made = header;
    if (made)
        json_text_write(out, header);
    json_decref(header);
    return made && !out->failed;
}

bool envelope_write_request(const request_envelope *envelope, buffer *out)
{
    return write_header(json_pack("{si sI ss ss sO}", "protocol", ENVELOPE_PROTOCOL, "id", (json_int_t)envelope->id,
                                  "client", envelope->client, "operation", envelope->operation, "arguments",
                                  envelope->arguments),
                        out);
}

bool envelope_write_reply(const reply_envelope *envelope, buffer *out)
{
    return write_header(json_pack("{sI ss ss* sO*}", "id", (json_int_t)envelope->id, "status",
                                  error_code_name(envelope->code), "message", envelope->message, "result",
                                  envelope->result),
                        out);
}

static json_t *read_header(span bytes, int64_t *id, error *err)
{
    json_error_t problem;
    json_t *header = json_text_read(bytes, &problem);
    if (!header && json_text_lacked_memory(&problem))
        error_set(err, ERROR_MEMORY, "out of memory");
    else if (!header)
        error_set(err, ERROR_PROTOCOL, "the header is not JSON: %s", problem.text);
    *id = json_integer_value(json_object_get(header, "id"));
    return header;
}

static bool within_depth(json_t *value, int depth)
{
    if (depth == 0)
        return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!within_depth(json_array_get(value, i), depth - 1))
            return false;
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member))
        if (!within_depth(json_object_iter_value(member), depth - 1))
            return false;
    return true;
}

static bool take_request(json_t *header, request_envelope *envelope, error *err)
{
    json_t *protocol = json_object_get(header, "protocol");
    if (!json_is_integer(protocol))
        return FAIL(err, ERROR_PROTOCOL, "the header needs a whole number \"protocol\"");
    if (json_integer_value(protocol) != ENVELOPE_PROTOCOL)
        return FAIL(err, ERROR_PROTOCOL, "the client speaks protocol %lld, and this daemon speaks %d",
                    json_integer_value(protocol), ENVELOPE_PROTOCOL);
    if (!json_object_get(header, "arguments") && json_object_set_new(header, "arguments", json_object()) != 0)
        return FAIL_MEMORY(err);
    envelope->client = json_string_value(json_object_get(header, "client"));
    envelope->operation = json_string_value(json_object_get(header, "operation"));
    envelope->arguments = json_object_get(header, "arguments");
    if (envelope->id < 1 || !envelope->client || !envelope->operation || !json_is_object(envelope->arguments))
        return FAIL(err, ERROR_PROTOCOL,
                    "the header needs an \"id\" above 0, the texts \"client\" and \"operation\", and an object for "
                    "any \"arguments\"");
    if (!within_depth(envelope->arguments, ENVELOPE_MOST_DEPTH))
        return FAIL(err, ERROR_LIMIT, "the arguments are nested over the limit of %d deep", ENVELOPE_MOST_DEPTH);
    return text_check_name(span_of(envelope->client), "the client's name", err);
}

json_t *envelope_read_request(span header, request_envelope *envelope, error *err)
{
    *envelope = (request_envelope){0};
    if (header.size > ENVELOPE_MOST_REQUEST_BYTES) {
        error_set(err, ERROR_LIMIT, "the header is over the limit of %d bytes", ENVELOPE_MOST_REQUEST_BYTES);
        return NULL;
    }
    json_t *parsed = read_header(header, &envelope->id, err);
    if (parsed && take_request(parsed, envelope, err))
        return parsed;
    json_decref(parsed);
    return NULL;
}

static error_code code_named(const char *name)
{
    for (error_code code = ERROR_NONE; code < ERROR_CODE_COUNT; code++)
        if (strcmp(error_code_name(code), name) == 0)
            return code;
    return ERROR_SYSTEM; /* A later release may have more. */
}

json_t *envelope_read_reply(span header, reply_envelope *envelope, error *err)
{
    *envelope = (reply_envelope){0};
    json_t *parsed = read_header(header, &envelope->id, err);
    if (!parsed)
        return NULL;
    const char *status = json_string_value(json_object_get(parsed, "status"));
    envelope->code = code_named(status ? status : "");
    envelope->message = json_string_value(json_object_get(parsed, "message"));
    envelope->result = json_object_get(parsed, "result");
    if (status && (envelope->code ? envelope->message != NULL : json_is_object(envelope->result)))
        return parsed;
    error_set(err, ERROR_PROTOCOL, "the reply has no \"status\" with a \"result\" or a \"message\"");
    json_decref(parsed);
    return NULL;
}
