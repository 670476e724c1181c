#include "cli/output/json.h"

#include "core/base/text.h"

#include <math.h>

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

long long member_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double member_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool member_true(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

json_t *printable_string(const char *text)
{
    buffer shown = {0};
    text_put_printable(&shown, span_of(text));
    json_t *string = shown.failed ? NULL : json_string(buffer_text(&shown));
    buffer_free(&shown);
    return string;
}

double number_rounded(const json_t *number)
{
    return round(json_number_value(number) * 100) / 100 + 0.0;
}
