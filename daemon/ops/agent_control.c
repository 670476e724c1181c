/* agent.pause, agent.resume and agent.restart: an operator's inputs for the next tick. */
#include "daemon/inspect/internal.h"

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

bool agent_pause(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    return set_paused(world, request, true, err);
}

bool agent_resume(live_world *world, struct session *session, struct request *request, error *err)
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

bool agent_restart(live_world *world, struct session *session, struct request *request, error *err)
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
