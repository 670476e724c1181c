#include "cli/scenario/run/internal.h"

bool runner_must(struct runner *runner, copse_status status)
{
    return status == COPSE_OK || RUNNER_FAIL(runner, (error_code)status, "%s", copse_error_text(runner->def.client));
}

copse_name runner_name(struct runner *runner, const char *text)
{
    if (!text || runner->failure.code)
        return 0;
    copse_name name = copse_name_of(runner->world, text);
    if (!name)
        runner_must(runner, copse_error_status(runner->def.client));
    return name;
}

cached_node runner_node(struct runner *runner, copse_node node, copse_name name)
{
    if (node < runner->nodes.count && runner->nodes.items[node].name)
        return runner->nodes.items[node];
    const char *type = copse_node_type(runner->world, node);
    span handler = span_of(copse_name_text(runner->world, name));
    cached_node facts = {.name = copse_node_name(runner->world, node),
                         .is_action = strcmp(type, "action") == 0,
                         .is_move = strcmp(type, "move_to") == 0,
                         .condition = names_find(&runner->scenario->conditions, handler)};
    facts.action = facts.is_action ? names_find(&runner->scenario->actions, handler) : 0;
    if (ARRAY_RESERVE(runner->nodes, (size_t)node + 1)) {
        while (runner->nodes.count <= node)
            runner->nodes.items[runner->nodes.count++] = (cached_node){0};
        runner->nodes.items[node] = facts;
    }
    return facts;
}
