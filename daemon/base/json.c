#include "daemon/base/json.h"

#include "core/base/limits.h"

#include <inttypes.h>
#include <stdio.h>

json_t *json_of_id(uint64_t id)
{
    return json_sprintf("%" PRIu64, id);
}

json_t *json_of_seconds(int64_t micros)
{
    return json_real((double)micros / MICROS_PER_SECOND);
}

json_t *json_of_float(float value)
{
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    return json_real(strtod(text, NULL));
}

json_t *json_of_vector(vec3 value)
{
    return json_pack("[ooo]", json_of_float(value.x), json_of_float(value.y), json_of_float(value.z));
}

void list_add(json_t **list, json_t *item)
{
    if (json_array_append_new(*list, item) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

json_t *json_joined(json_t *first, json_t *second)
{
    if (json_object_update_new(first, second) == 0)
        return first;
    json_decref(first);
    return NULL;
}

json_t *json_of_texts(const char *const *texts, uint32_t count)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        list_add(&list, json_string(texts[i]));
    return list;
}
