/* Making the JSON of replies. NULL stands for a lack of memory, and spreads to whatever would hold it. */
#ifndef DAEMON_BASE_JSON_H
#define DAEMON_BASE_JSON_H

#include "core/base/terms.h"

#include <jansson.h>

/* As text, since it has 64 bits. */
json_t *json_of_id(uint64_t id);
json_t *json_of_seconds(int64_t micros);
/* With the fewest digits that give the same float. */
json_t *json_of_float(float value);
json_t *json_of_vector(vec3 value);
json_t *json_of_texts(const char *const *texts, uint32_t count);

/* Takes over `item`. A failure frees the list and leaves it NULL. */
void list_add(json_t **list, json_t *item);
/* Takes over both objects. */
json_t *json_joined(json_t *first, json_t *second);

#endif
