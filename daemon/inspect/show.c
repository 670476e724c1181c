#include "daemon/inspect/show.h"

#include "daemon/inspect/blackboard.h"
#include "daemon/inspect/cooldowns.h"
#include "daemon/inspect/find_agent.h"
#include "daemon/inspect/senses.h"

static void add_reason(void *context, const reason *found)
{
    list_add(context, json_pack("{ss ss ss ss ss}", "kind", reason_kind_names[found->kind], "node", found->node, "path",
                                found->path, "decorator", found->decorator, "text", found->text));
}

static void add_line(void *context, const outline_line *line)
{
    json_t *verdict = line->verdict == RESULT_NONE ? json_null() : json_boolean(line->verdict == RESULT_SUCCESS);
    list_add(context, json_pack("{ss ss ss si sb sb ss so ss}", "role", node_role_names[line->type->role], "type",
                                line->type->name, "name", line->name, "depth", (int)line->depth, "active", line->active,
                                "running", line->running, "aborts", abort_mode_names[line->aborts], "verdict", verdict,
                                "text", line->text));
}

static json_t *json_of_cooldowns(const live_world *world, uint64_t actor_id)
{
    cooldown_list running = running_cooldowns(world, actor_id, NULL);
    json_t *rows = running.failed ? NULL : json_array();
    ARRAY_EACH (each, running.found)
        list_add(&rows, json_pack("{ss so}", "tag", each->tag, "seconds", json_of_seconds(each->end - running.now)));
    ARRAY_FREE(running.found);
    return rows;
}

bool agent_why(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    found_agent found;
    const char *node = "";
    int64_t nth = 0;
    if (!find_agent(world, request, &found, err) || !request_text(request, "node", OPTIONAL, &node, err) ||
        !request_integer(request, "nth", OPTIONAL, 1, LIMIT_TREE_NODES, &nth, err))
        return false;
    json_t *reasons = json_array();
    if (!sim_why(world->sim, found.actor, span_of(node), (uint32_t)nth, add_reason, &reasons, err)) {
        json_decref(reasons);
        return false;
    }
    request_reply(request,
                  json_stamped(world, json_joined(json_of_agent(&found), json_pack("{so}", "reasons", reasons))));
    return true;
}

bool agent_show(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    found_agent found;
    if (!find_agent(world, request, &found, err))
        return false;
    json_t *outline = json_array(), *reasons = json_array();
    if (!sim_outline(world->sim, found.actor, add_line, &outline, err) ||
        !sim_why(world->sim, found.actor, span_of(""), 0, add_reason, &reasons, err)) {
        json_decref(outline);
        json_decref(reasons);
        return false;
    }
    json_t *details =
        json_pack("{so so so so so so}", "position", json_of_vector(found.body.position), "forward",
                  json_of_vector(found.body.forward), "outline", outline, "keys", json_of_keys(world, found.actor),
                  "cooldowns", json_of_cooldowns(world, found.body.id), "reasons", reasons);
    details = json_joined(details, json_pack("{ss so}", "group", sim_group_of(world->sim, found.actor),
                                             "shared_cooldowns", json_of_cooldowns_shared_with(world, found.actor)));
    details =
        json_joined(details, json_pack("{so}", "senses", json_of_senses(world->sim, found.actor, (actor_ref){0})));
    sim_motion moves = sim_get_motion(world->sim, found.actor.slot);
    details = json_joined(details, json_pack("{ss sf sI}", "motion", motion_kind_names[moves.motion], "speed",
                                             (double)moves.speed, "pace", (json_int_t)moves.pace));
    request_reply(request, json_stamped(world, json_joined(json_of_agent(&found), details)));
    return true;
}
