#include "daemon/base/request.h"

#include "core/base/terms.h"
#include "core/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

const operation *operation_find(const operation *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

void request_reply(struct request *request, json_t *fields)
{
    request_reply_bytes(request, fields, NULL);
}

void request_reply_bytes(struct request *request, json_t *fields, buffer *bytes)
{
    if (fields && !(bytes && bytes->failed)) {
        request->answer(request, ERROR_NONE, NULL, fields, bytes);
        return;
    }
    json_decref(fields);
    if (bytes)
        buffer_free(bytes);
    request_refuse(request, ERROR_MEMORY, "out of memory");
}

void request_fail(struct request *request, const error *err)
{
    request->answer(request, err->code, err->text, NULL, NULL);
}

void request_refuse(struct request *request, error_code code, const char *format, ...)
{
    error err;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err.text, sizeof err.text, format, arguments);
    va_end(arguments);
    error_set(&err, code, "%s", err.text);
    request_fail(request, &err);
}

bool request_may_change(const struct request *request, error *err)
{
    return !request->read_only ||
           FAIL(err, ERROR_DENIED, "%s needs full access, and this client's key is read-only", request->operation);
}

static json_t *argument(const struct request *request, const char *key)
{
    json_t *found = json_object_get(request->arguments, key);
    return json_is_null(found) ? NULL : found;
}

static bool may_be_absent(const struct request *request, const char *key, argument_need need, error *err)
{
    return need == OPTIONAL || FAIL(err, ERROR_INVALID, "%s needs the argument \"%s\"", request->operation, key);
}

bool request_text(const struct request *request, const char *key, argument_need need, const char **value, error *err)
{
    json_t *found = argument(request, key);
    if (!found)
        return may_be_absent(request, key, need, err);
    if (!json_is_string(found))
        return FAIL(err, ERROR_INVALID, "\"%s\" must be text", key);
    *value = json_string_value(found);
    return true;
}

bool request_name(const struct request *request, const char *key, argument_need need, const char **value, error *err)
{
    return request_text(request, key, need, value, err) &&
           (!argument(request, key) || text_check_name(span_of(*value), key, err));
}

bool request_integer(const struct request *request, const char *key, argument_need need, int64_t least, int64_t most,
                     int64_t *value, error *err)
{
    json_t *found = argument(request, key);
    if (!found)
        return may_be_absent(request, key, need, err);
    if (!json_is_integer(found) || json_integer_value(found) < least || json_integer_value(found) > most)
        return FAIL(err, ERROR_INVALID, "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, key, least, most);
    *value = json_integer_value(found);
    return true;
}

bool request_number(const struct request *request, const char *key, argument_need need, double *value, error *err)
{
    json_t *found = argument(request, key);
    if (!found)
        return may_be_absent(request, key, need, err);
    if (!json_is_number(found))
        return FAIL(err, ERROR_INVALID, "\"%s\" must be a number", key);
    *value = json_number_value(found);
    return true;
}

bool id_from_text(const char *text, uint64_t *id)
{
    errno = 0;
    *id = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && !errno;
}

bool request_id(const struct request *request, const char *key, argument_need need, uint64_t *value, error *err)
{
    json_t *found = argument(request, key);
    if (!found)
        return may_be_absent(request, key, need, err);
    if (json_is_integer(found) && json_integer_value(found) >= 0) {
        *value = (uint64_t)json_integer_value(found);
        return true;
    }
    return id_from_text(json_is_string(found) ? json_string_value(found) : "", value) ||
           FAIL(err, ERROR_INVALID, "\"%s\" must be a whole number from 0 to %" PRIu64, key, UINT64_MAX);
}

bool request_choice(const struct request *request, const char *key, const char *const *choices, int *value, error *err)
{
    const char *word = NULL;
    if (!request_text(request, key, OPTIONAL, &word, err))
        return false;
    int found = word ? term_find(choices, span_of(word)) : *value;
    if (word && found < 0)
        return FAIL(err, ERROR_INVALID, "\"%s\" cannot be \"%s\"", key, word);
    *value = found;
    return true;
}

bool request_flag(const struct request *request, const char *key, bool *value, error *err)
{
    json_t *found = argument(request, key);
    if (found && !json_is_boolean(found))
        return FAIL(err, ERROR_INVALID, "\"%s\" must be true or false", key);
    if (found)
        *value = json_is_true(found);
    return true;
}

bool request_take_file(const json_t *item, reader *bytes, const char **file, span *source, error *err)
{
    const json_t *size = json_object_get(item, "size");
    *file = json_string_value(json_object_get(item, "file"));
    if (!*file || !json_is_integer(size) || (uint64_t)json_integer_value(size) > bytes->rest.size)
        return FAIL(err, ERROR_INVALID, "each of \"files\" needs a \"file\" and a \"size\" within the bytes");
    *source = reader_take(bytes, (size_t)json_integer_value(size));
    return true;
}
