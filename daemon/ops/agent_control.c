/* agent.pause, agent.resume and agent.restart: an operator's inputs for the next tick. */
#include "daemon/inspect/internal.h"

#include "schema/wire/inputs.h"

static void queue_input(live_world *world, request *asked, const subject *found, input_record record)
{
    buffer records = {0};
    record.actor = found->actor;
    input_put(&records, record, (span){0});
    change_by_inputs(world, asked, buffer_span(&records), records.failed ? NULL : json_of_subject(found));
    buffer_free(&records);
}

static bool set_paused(live_world *world, request *asked, bool paused, error *err)
{
    subject found;
    if (!subject_find(world, asked, &found, err))
        return false;
    queue_input(world, asked, &found, (input_record){.kind = INPUT_PAUSE_AGENT, .option = paused});
    return true;
}

bool agent_pause(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    return set_paused(world, asked, true, err);
}

bool agent_resume(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    return set_paused(world, asked, false, err);
}

/* 0 for a tree that the tick would refuse: nobody would be there to hear of it. */
static name_id name_of_tree(live_world *world, const char *tree, error *err)
{
    if (!world_find_tree(world, tree, err))
        return 0;
    if (!recipe_compiles(tree, revision_trees(world_coming_revision(world)), err))
        return FAIL(err, err->code == ERROR_DOCUMENT ? ERROR_CONFLICT : err->code, "%s", err->text);
    return sim_name(world->sim, span_of(tree), err);
}

bool agent_restart(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    subject found;
    const char *tree = NULL;
    if (!subject_find(world, asked, &found, err) || !request_name(asked, "tree", OPTIONAL, &tree, err))
        return false;
    input_record record = {.kind = INPUT_RESTART_AGENT, .name = tree ? name_of_tree(world, tree, err) : 0};
    if (tree && !record.name)
        return false;
    queue_input(world, asked, &found, record);
    return true;
}
