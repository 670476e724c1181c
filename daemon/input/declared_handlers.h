/* What a driver has declared that it implements, and whether trees need more. */
#ifndef DAEMON_INPUT_DECLARED_HANDLERS_H
#define DAEMON_INPUT_DECLARED_HANDLERS_H

#include "core/base/names.h"
#include "core/tree/def.h"

#include <jansson.h>

/* Zeroed: nothing was declared, so anything goes. */
typedef struct declared_handlers {
    bool declared;
    name_table actions, conditions, services;
} declared_handlers;

/* Adds the names of a JSON list, or of nothing if that is NULL or null. */
bool names_from_json(name_table *names, const json_t *list, const char *what, error *err);

/* `declaration` is {"actions", "conditions", "services"}, or NULL or null. */
bool handlers_read(declared_handlers *known, const json_t *declaration, error *err);
/* The stored forms. Reading marks the reader as failed for bad bytes, and is false when memory runs out. */
void names_encode(const name_table *names, buffer *out);
bool names_decode(name_table *names, reader *in);
void handlers_encode(const declared_handlers *known, buffer *out);
bool handlers_decode(declared_handlers *known, reader *in);
void declared_handlers_free(declared_handlers *known);

/* Whether the tree is in the set, and it and all that it calls need only what is declared. `world` is for the message.
 */
bool handlers_can_run(const declared_handlers *known, tree_set trees, const char *name, const char *world, error *err);
/* The same in `to` for each tree in use. One that `from` lacks already takes its agents with it in any case. */
bool handlers_can_move(const declared_handlers *known, const name_table *used, tree_set from, tree_set to,
                       const char *world, error *err);

#endif
