/* A caller that does not want the cause of a failure passes NULL for its error. */
#include "core/run/reload_preview.h"
#include "core/run/replay.h"
#include "tests/core/run/sim_fixture.h"

#define WAITING "{tree: t, root: {type: sequence, children: [{type: wait}]}}"

static void a_catalog_with_a_bad_name_is_refused(void)
{
    stage *play = stage_create(TREES(WAITING));
    /* No name is left out, and one follows, which is a space. */
    span bytes = {"\0\1\1 ", 4};
    error err;
    CHECK(!sim_extend_catalog(play->world, bytes, NULL));
    CHECK(!sim_extend_catalog(play->world, bytes, &err) && err.code == ERROR_DAMAGED);
}

static void a_restart_with_an_unknown_tree_is_refused(void)
{
    stage *play = stage_create(TREES(WAITING));
    actor_ref npc = stage_spawn(play, "t");
    error err;
    CHECK(!sim_restart_agent(play->world, npc, name(play, "gone"), NULL));
    CHECK(!sim_restart_agent(play->world, npc, name(play, "gone"), &err) && err.code == ERROR_NOT_FOUND);
}

static void a_preview_passes_over_a_tree_that_does_not_compile(void)
{
    stage *play = stage_create(TREES(WAITING));
    stage_spawn(play, "t");
    stage_run(play);
    /* The set is sound, but t lacks the key of its subtree, and so cannot be an agent's top tree. */
    tree_set next = stage_trees(
        TREES("{tree: top, blackboard: {Key: int}, root: {type: sequence, children: [{type: run_behavior, tree: t}]}}",
              "{tree: t, root: {type: sequence, children: [{type: run_behavior, tree: below}]}}",
              "{tree: below, blackboard: {Key: int}, root: {type: sequence, children: [{type: wait}]}}"));
    reload_preview preview;
    CHECK(sim_preview_reload(play->world, play->def.trees, next, true, &preview, NULL));
    CHECK_INT(preview.afresh, 0);
}

TEST_MAIN(TEST(a_catalog_with_a_bad_name_is_refused), TEST(a_restart_with_an_unknown_tree_is_refused),
          TEST(a_preview_passes_over_a_tree_that_does_not_compile))
