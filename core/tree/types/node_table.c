#include "core/tree/types/node_table.h"

#include "core/base/text.h"
#include "core/tree/types/rows.h"

const node_type *node_type_next(const node_type *type)
{
    static const node_type *const by_role[] = {composite_types, task_types, decorator_types, service_types, NULL};
    if (!type)
        return by_role[0];
    return type[1].name ? type + 1 : by_role[type->role + 1];
}

const node_type *node_type_find(node_role role, span name)
{
    NODE_TYPES_EACH (type) {
        bool fits = type->role == role || (type->role <= ROLE_TASK && role <= ROLE_TASK);
        if (fits && text_equal_folded(span_of(type->name), name))
            return type;
    }
    return NULL;
}

bool node_type_has_handler(const node_type *type)
{
    for (uint32_t i = 0; type && i < type->param_count; i++)
        if (type->params[i].names == NAMES_HANDLER)
            return true;
    return false;
}
