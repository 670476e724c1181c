/* Changes of trees that worlds could not follow are refused. */
#include "tests/support/game.h"

#define TREE(tree, keys, task) "{tree: " tree ", blackboard: {" keys "}, root: {type: selector, children: [" task "]}}"
#define ACTION(action) "{type: action, action: " action "}"
#define CALL(tree) "{type: run_behavior, tree: " tree "}"
#define DYNAMIC "{type: run_behavior_dynamic, tag: Job}"

static copse_status push(const game *playing, const char *first, const char *second)
{
    return copse_push_tree_texts(playing->client, (const char *[]){first, second}, second ? 2 : 1);
}

static void unload(const game *playing)
{
    CHECK_INT(copse_detach(playing->world), COPSE_OK);
    await_reply(playing->client, "world.list", NULL, "\"loaded\":false");
}

/* Agent 1 runs "worker", and in it the dynamic subtree "miner", which calls "digging". */
static game start_mining(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    must_push(playing.client, TREE("digging", "", ACTION("Dig")));
    must_push(playing.client, TREE("miner", "Ore: int", CALL("digging")));
    must_push(playing.client, TREE("worker", "Ore: int", DYNAMIC));
    MUST(world, copse_set_subtree(world, spawn(world, 1, "worker", NULL), name(world, "Job"), name(world, "miner")));
    tick(world); /* Each subtree takes a tick to enter (B73). */
    tick(world);
    CHECK_CONTAINS(tick(world), "1 start Dig");
    return playing;
}

static void check_misfits_are_refused(const game *playing)
{
    CHECK_FAILS(playing->client, push(playing, TREE("miner", "Ore: int, Gold: int", CALL("digging")), NULL),
                COPSE_ERR_CONFLICT,
                "agents of tree \"worker\" in world \"w\": tree 'worker' must declare key 'Gold' (int), which its "
                "subtree 'miner' has");
    CHECK_FAILS(playing->client, push(playing, TREE("worker", "Ore: float", DYNAMIC), NULL), COPSE_ERR_CONFLICT,
                "key 'Ore' is float in tree 'worker' but int in its subtree 'miner'");
}

static void a_dynamic_subtree_must_go_on_fitting_its_agents(void)
{
    game playing = start_mining();
    check_misfits_are_refused(&playing);
    unload(&playing);
    check_misfits_are_refused(&playing);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree remove miner").err, "in use in world \"w\"");
    CHECK_INT(push(&playing, TREE("worker", "Ore: float", DYNAMIC), TREE("miner", "Ore: float", CALL("digging"))),
              COPSE_OK);
    copse_world *world = attach(playing.client, (copse_world_def){0});
    CHECK_TEXT(tick(world), "");
    CHECK_CONTAINS(daemon_cli(playing.daemon, "agent list w").out, "Dig");
}

static void a_subtree_that_was_taken_back_holds_up_no_push(void)
{
    game playing = start_mining();
    copse_world *world = playing.world;
    MUST(world, copse_set_subtree(world, copse_find_actor(world, 1), name(world, "Job"), 0));
    tick(world);
    unload(&playing);
    CHECK_INT(push(&playing, TREE("miner", "Gold: int", CALL("digging")), NULL), COPSE_OK);
}

/* A tree that another calls need not declare the keys of its own subtrees, unless agents run it. */
static void a_called_tree_that_agents_run_must_go_on_fitting(void)
{
    game playing = start_mining();
    must_push(playing.client, TREE("foreman", "Ore: int, Depth: int", CALL("miner")));
    const char *deeper = TREE("digging", "Depth: int", ACTION("Dig"));
    CHECK_FAILS(playing.client, push(&playing, deeper, NULL), COPSE_ERR_CONFLICT, "'worker' must declare key 'Depth'");
    must_push(playing.client, TREE("worker", "Ore: int, Depth: int", DYNAMIC));
    copse_actor miner = spawn(playing.world, 2, "miner", NULL);
    tick(playing.world);
    CHECK_FAILS(playing.client, push(&playing, deeper, NULL), COPSE_ERR_CONFLICT, "'miner' must declare key 'Depth'");
    MUST(playing.world, copse_remove_agent(playing.world, miner));
    tick(playing.world);
    CHECK_INT(push(&playing, deeper, NULL), COPSE_OK);
    shell_result restart = daemon_cli(playing.daemon, "agent restart w 1 --tree miner");
    CHECK_CONTAINS(restart.err, "'miner' must declare key 'Depth'");
    CHECK_INT(restart.status, 1);
}

static void a_pin_lets_a_misfit_pass_and_then_stays(void)
{
    game playing = start_mining();
    CHECK_INT(daemon_cli(playing.daemon, "world pin w").status, 0);
    CHECK_INT(push(&playing, TREE("worker", "", DYNAMIC), NULL), COPSE_OK);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "world pin w latest").err, "'worker' must declare key 'Ore'");
}

static void a_removal_heeds_pinned_worlds_unless_told_not_to(void)
{
    game playing = start_mining();
    const char *cause = "is in use in world \"w\", which is pinned";
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree remove miner --ignore-pinned").err, "in use in world \"w\"\n");
    CHECK_INT(daemon_cli(playing.daemon, "world pin w").status, 0);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree remove worker").err, cause);
    unload(&playing);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree remove miner").err, cause);
    CHECK_INT(daemon_cli(playing.daemon, "tree remove guard").status, 0);
    CHECK_INT(daemon_cli(playing.daemon, "tree remove miner --ignore-pinned").status, 0);
    CHECK_TEXT(tick(attach(playing.client, (copse_world_def){0})), "");
    CHECK_CONTAINS(daemon_cli(playing.daemon, "world pin w latest").err, "tree \"miner\" is in use");
}

static void a_refused_rollback_names_its_revision(void)
{
    game playing = start_mining();
    shell_result refused = daemon_cli(playing.daemon, "tree rollback 1");
    CHECK_CONTAINS(refused.err, "cannot go back to revision 1: tree \"");
    CHECK_CONTAINS(refused.err, "is in use in world \"w\"");
    CHECK_INT(refused.status, 1);
}

TEST_MAIN(TEST(a_refused_rollback_names_its_revision), TEST(a_dynamic_subtree_must_go_on_fitting_its_agents),
          TEST(a_subtree_that_was_taken_back_holds_up_no_push), TEST(a_called_tree_that_agents_run_must_go_on_fitting),
          TEST(a_pin_lets_a_misfit_pass_and_then_stays), TEST(a_removal_heeds_pinned_worlds_unless_told_not_to))
