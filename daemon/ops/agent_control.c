/* agent.set, agent.pause, agent.resume and agent.restart: an operator's inputs for the next tick. */
#include "daemon/ops/operations.h"

#include "daemon/inspect/blackboard.h"
#include "daemon/inspect/find_agent.h"
#include "daemon/world/admin_changes.h"
#include "daemon/world/revision_check.h"
#include "daemon/world/revisions.h"
#include "schema/wire/inputs.h"

static void queue_input(live_world *world, struct request *request, const found_agent *found, input_record record)
{
    buffer records = {0};
    record.actor = found->actor;
    input_put(&records, record, (span){0});
    change_by_inputs(world, request, buffer_span(&records), records.failed ? NULL : json_of_agent(found));
    buffer_free(&records);
}

static bool set_paused(live_world *world, struct request *request, bool paused, error *err)
{
    found_agent found;
    if (!find_agent(world, request, &found, err))
        return false;
    queue_input(world, request, &found, (input_record){.kind = INPUT_PAUSE_AGENT, .option = paused});
    return true;
}

static bool agent_pause(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    return set_paused(world, request, true, err);
}

static bool agent_resume(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    return set_paused(world, request, false, err);
}

/* 0 for a tree that the tick would refuse: nobody would be there to hear of it. */
static name_id name_of_tree(live_world *world, const char *tree, error *err)
{
    if (!world_find_tree(world, tree, err))
        return 0;
    if (!program_spec_compiles(tree, revision_trees(world_coming_revision(world)), err))
        return FAIL(err, err->code == ERROR_DOCUMENT ? ERROR_CONFLICT : err->code, "%s", err->text);
    return sim_name(world->sim, span_of(tree), err);
}

static bool agent_restart(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    found_agent found;
    const char *tree = NULL;
    if (!find_agent(world, request, &found, err) || !request_name(request, "tree", OPTIONAL, &tree, err))
        return false;
    input_record record = {.kind = INPUT_RESTART_AGENT, .name = tree ? name_of_tree(world, tree, err) : 0};
    if (tree && !record.name)
        return false;
    queue_input(world, request, &found, record);
    return true;
}

static bool agent_set(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    found_agent found;
    const char *name = "";
    const json_t *given = json_object_get(request->arguments, "value");
    if (!find_agent(world, request, &found, err) || !request_name(request, "key", NEEDED, &name, err))
        return false;
    if (!given)
        return FAIL(err, ERROR_INVALID, "agent.set needs \"value\"; null clears the key");
    if (found.summary.status == AGENT_IS_OVER)
        return FAIL(err, ERROR_CONFLICT, "the agent is over, and ignores all inputs");
    const catalog_key *key = find_settable_key(world, &found, name, err);
    key_value value;
    if (!key || !key_value_from_json(world, name, key, given, &value, err))
        return false;
    buffer records = {0};
    input_put(&records, input_of_key(found.actor, key->name, &value), value.text);
    json_t *reply = json_pack("{so ss so}", "actor_id", json_of_id(found.body.id), "key", name, "queued",
                              records.failed ? NULL : json_of_formatted(world->sim, found.actor, key->name, &value));
    change_by_inputs(world, request, buffer_span(&records), reply);
    buffer_free(&records);
    return true;
}

const world_operation agent_control_operations[] = {
    {"agent.set", CHANGES, agent_set},
    {"agent.pause", CHANGES, agent_pause},
    {"agent.resume", CHANGES, agent_resume},
    {"agent.restart", CHANGES, agent_restart},
    {0},
};
