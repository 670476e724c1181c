#include "core/run/program/behaviour.h"

#define BEHAVIOUR(name, role) extern const role##_behaviour name##_##role;
#include "node_behaviours.inc"
#undef BEHAVIOUR

#define BEHAVIOUR(name, role) {#name, #role, &name##_##role},
static const struct {
    const char *name, *role;
    const void *behaviour;
} behaviours[] = {
#include "node_behaviours.inc" // NOLINT(readability-duplicate-include): once to declare, once to list.
};

const void *behaviour_of(const node_type *type)
{
    for (size_t i = 0; i < COUNT_OF(behaviours); i++)
        if (strcmp(behaviours[i].name, type->name) == 0 && strcmp(behaviours[i].role, node_role_names[type->role]) == 0)
            return behaviours[i].behaviour;
    return NULL;
}
