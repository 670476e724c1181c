#include "cli/scenario/run/internal.h"

#include "core/tree/types/node_table.h"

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
    const node_type *task = node_type_find(ROLE_TASK, span_of(copse_node_type(runner->world, node)));
    span handler = span_of(copse_name_text(runner->world, name));
    cached_node facts = {.name = copse_node_name(runner->world, node),
                         .is_action = node_type_has_handler(task),
                         .is_move = task && task->moves,
                         .condition = names_find(&runner->scenario->conditions, handler)};
    facts.action = facts.is_action ? names_find(&runner->scenario->actions, handler) : 0;
    if (ARRAY_RESERVE(runner->nodes, (size_t)node + 1)) {
        while (runner->nodes.count <= node)
            runner->nodes.items[runner->nodes.count++] = (cached_node){0};
        runner->nodes.items[node] = facts;
    }
    return facts;
}

json_t *runner_request(struct runner *runner, const char *operation, json_t *arguments, span bytes,
                       copse_status *status)
{
    char *text = json_dumps(arguments, JSON_COMPACT);
    json_decref(arguments);
    copse_reply reply;
    *status = text ? copse_request(runner->def.client, operation, text, &(copse_bytes){bytes.bytes, bytes.size}, &reply)
                   : COPSE_OK;
    json_t *answer = text && !*status ? json_loads(reply.json, 0, NULL) : NULL;
    free(text);
    if (!answer && !*status)
        RUNNER_FAIL_MEMORY(runner);
    return answer;
}

json_t *runner_must_request(struct runner *runner, const char *operation, json_t *arguments, span bytes)
{
    copse_status status;
    json_t *answer = runner_request(runner, operation, arguments, bytes, &status);
    runner_must(runner, status);
    return answer;
}
