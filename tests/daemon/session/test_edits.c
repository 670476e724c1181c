/* What agents keep when their tree is edited: their nodes, their values and their observers. */
#include "tests/support/game.h"

#include <signal.h>

static const char *tree_text(const char *keys, const char *children)
{
    return formatted("{tree: mob, blackboard: {%s}, root: {type: selector, children: [%s]}}", keys, children);
}

static game start_with(const char *keys, const char *children, copse_world_def def)
{
    game playing = game_start(NULL, def);
    must_push(playing.client, tree_text(keys, children));
    return playing;
}

static shell_result push_by_command(const game *playing, const char *options, const char *keys, const char *children)
{
    return daemon_cli(playing->daemon, "tree push %s %s", options, scratch_file("mob.yaml", tree_text(keys, children)));
}

#define IDLE "{type: action, action: Idle}"
#define HOURLY(tasks) "{type: sequence, decorators: [{type: cooldown, duration: 3600}], children: [" tasks "]}"
#define LOOT "{type: action, action: Loot}"
#define IS_OPEN "{type: blackboard, key: Open, op: is_set}"
/* A namesake of HOURLY that is never entered. */
#define GATED "{type: sequence, decorators: [" IS_OPEN ", {type: cooldown, duration: 3600}], children: [{type: wait}]}"

/* ---- Nodes ---- */

/* It has looted, and idles. */
static copse_actor spawn_looter(copse_world *world)
{
    copse_actor mob = spawn(world, 1, "mob", NULL);
    CHECK_TEXT(tick(world), "1 start Loot");
    MUST(world, copse_finish(world, mob, run_of(world, mob), COPSE_FAILURE));
    CHECK_CONTAINS(tick(world), "1 start Idle");
    return mob;
}

static const char *restart_and_tick(copse_world *world, copse_actor mob)
{
    MUST(world, copse_restart_agent(world, mob, 0));
    return strrchr(tick(world), ';');
}

static void a_cooldown_stays_with_its_content(void)
{
    static const char *const edits[] = {
        GATED ", " HOURLY(LOOT) ", " IDLE,                             /* A namesake goes before it. */
        GATED ", " GATED ", " HOURLY(LOOT ", {type: wait}") ", " IDLE, /* And it is edited too. */
        HOURLY(LOOT ", {type: wait}") ", " GATED ", " IDLE,            /* It moves up. */
        GATED ", " HOURLY(LOOT) ", " IDLE,
        "{type: sequence, decorators: [{type: cooldown, duration: 0}, {type: cooldown, duration: 3600}], children: "
        "[" LOOT "]}, " IDLE,
    };
    game playing = start_with("", HOURLY(LOOT) ", " IDLE, (copse_world_def){0});
    copse_actor mob = spawn_looter(playing.world);
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        must_push(playing.client, tree_text("Open: bool", edits[i]));
        CHECK_TEXT(tick(playing.world), "");
        game_restart(&playing, SIGTERM, (copse_world_def){0});
        CHECK_TEXT(restart_and_tick(playing.world, mob), "; 1 start Idle");
    }
}

static void an_export_finds_its_nodes_in_an_edited_tree(void)
{
    game playing = start_with("", HOURLY(LOOT) ", " IDLE, (copse_world_def){0});
    copse_bytes state;
    MUST(playing.world, copse_export_agent(playing.world, spawn_looter(playing.world), &state));
    must_push(playing.client, tree_text("Open: bool", GATED ", " HOURLY(LOOT) ", " IDLE));
    copse_world *abroad = attach(playing.client, (copse_world_def){.name = "abroad"});
    copse_actor body = spawn(abroad, 1, NULL, NULL);
    MUST(abroad, copse_import_agent(abroad, body, state, 1));
    CHECK_TEXT(tick(abroad), "1 start Idle resumed");
    CHECK_TEXT(restart_and_tick(abroad, body), "; 1 start Idle");
}

static void a_replaced_subtree_keeps_its_cooldown(void)
{
    const char *working = "{type: sequence, children: [{type: run_behavior_dynamic, tag: Job}]}, " IDLE;
    game playing = start_with("Open: bool", working, (copse_world_def){0});
    copse_world *world = playing.world;
    must_push(playing.client, formatted("{tree: job, root: {type: selector, children: [%s]}}", HOURLY(LOOT)));
    copse_actor mob = spawn(world, 1, "mob", NULL);
    MUST(world, copse_set_subtree(world, mob, name(world, "Job"), name(world, "job")));
    tick(world);
    CHECK_CONTAINS(tick(world), "1 start Loot");
    MUST(world, copse_set_subtree(world, mob, name(world, "Job"), 0));
    restart_and_tick(world, mob);
    must_push(playing.client, tree_text("Open: bool", formatted(GATED ", %s", working)));
    tick(world);
    must_push(playing.client, formatted("{tree: job, blackboard: {Open: bool}, root: {type: selector, children: [%s]}}",
                                        GATED ", " HOURLY(LOOT)));
    tick(world);
    MUST(world, copse_set_subtree(world, mob, name(world, "Job"), name(world, "job")));
    restart_and_tick(world, mob);
    CHECK_TEXT(tick(world), "1 start Idle");
}

static void an_agent_goes_on_in_a_branch_that_has_moved(void)
{
    const char *serving = "{type: sequence, services: [{type: custom, service: Look, interval: 100, events: "
                          "[activated, deactivated]}], children: [" IDLE "]}";
    copse_world_def def = {.events = 1 << COPSE_EVENT_START | 1 << COPSE_EVENT_ABORT | 1 << COPSE_EVENT_FINISH |
                                     1 << COPSE_EVENT_ACTIVATED | 1 << COPSE_EVENT_DEACTIVATED};
    game playing = start_with("Open: bool", serving, def);
    copse_world *world = playing.world;
    copse_actor mob = spawn(world, 1, "mob", NULL);
    CHECK_TEXT(tick(world), "1 activated Look; 1 start Idle");
    uint64_t run = run_of(world, mob);
    copse_node service = copse_events(world).items[0].node;
    must_push(playing.client, tree_text("Open: bool", formatted(GATED ", %s", serving)));
    CHECK_TEXT(tick(world), "1 deactivated Look; 1 activated Look");
    CHECK(copse_events(world).items[0].node == service && copse_events(world).items[1].node != service);
    MUST(world, copse_finish(world, mob, run, COPSE_SUCCESS));
    CHECK_CONTAINS(tick(world), "1 finish Idle success");
}

/* ---- Values ---- */

static void values_that_convert_are_kept(void)
{
    game playing = start_with(
        "A: int, B: float, C: bool, D: name, E: {type: enum, values: [calm, angry]}, F: string, G: int, H: int", IDLE,
        (copse_world_def){0});
    copse_world *world = playing.world;
    copse_actor mob = spawn(world, 1, "mob", NULL);
    MUST(world, copse_set_int(world, mob, name(world, "A"), 42));
    MUST(world, copse_set_float(world, mob, name(world, "B"), -3));
    MUST(world, copse_set_bool(world, mob, name(world, "C"), true));
    MUST(world, copse_set_text(world, mob, name(world, "D"), "west"));
    MUST(world, copse_set_text(world, mob, name(world, "E"), "angry"));
    MUST(world, copse_set_text(world, mob, name(world, "F"), "Wolf"));
    tick(world);
    copse_world *writer = attach(playing.client, (copse_world_def){.role = COPSE_WRITER});
    MUST(world, copse_set_int(world, mob, name(world, "G"), 7));
    must_push(playing.client, tree_text("A: float, B: int, C: int, D: {type: enum, values: [east, west]}, E: string, "
                                        "F: class, G: float, H: float, New: int",
                                        IDLE));
    MUST(writer, copse_set_int(writer, mob, name(writer, "H"), 8));
    MUST(writer, copse_submit(writer));
    /* Writing the new key moves the mirror ahead, so it has to convert by itself. */
    MUST(world, copse_set_int(world, mob, name(world, "New"), 1));
    for (int ticked = 0; ticked < 2; ticked++) {
        CHECK(key(world, mob, "A").type == COPSE_KEY_FLOAT && key(world, mob, "A").real == 42);
        CHECK(key(world, mob, "B").integer == -3 && key(world, mob, "C").integer == 1 &&
              key(world, mob, "G").real == 7);
        CHECK_TEXT(
            formatted("%s %s %s", key(world, mob, "D").text, key(world, mob, "E").text, key(world, mob, "F").text),
            "west angry Wolf");
        CHECK_TEXT(tick(world), "");
    }
    CHECK(key(world, mob, "H").real == 8);
}

static void a_key_of_another_tree_does_not_convert(void)
{
    game playing = start_with("Health: {type: float, default: 0.5}", IDLE, (copse_world_def){0});
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    MUST(playing.world, copse_restart_agent(playing.world, guard, name(playing.world, "mob")));
    CHECK(key(playing.world, guard, "Health").real == 0.5);
    tick(playing.world);
    CHECK(key(playing.world, guard, "Health").real == 0.5);
}

/* Two of its three agents have a speed that is no whole number. */
static void spawn_runners(copse_world *world)
{
    for (uint64_t id = 1; id <= 3; id++)
        MUST(world, copse_set_float(world, spawn(world, id, "mob", NULL), name(world, "Speed"), (float)id / 2));
    tick(world);
}

static void a_push_that_would_lose_values_is_refused_unless_forced(void)
{
    game playing = start_with("Speed: float, Unused: {type: int, default: 5}", IDLE, (copse_world_def){0});
    copse_world *world = playing.world, *stored = attach(playing.client, (copse_world_def){.name = "stored"});
    spawn_runners(world);
    spawn_runners(stored);
    CHECK_INT(copse_detach(stored), COPSE_OK);
    await_reply(playing.client, "world.list", NULL, "\"loaded\":false");
    const char *whole = "Speed: {type: int, default: 9}, Unused: vector";
    shell_result refused = push_by_command(&playing, "", whole, IDLE);
    CHECK_INT(refused.status, 1);
    CHECK_CONTAINS(refused.err, "4 agents hold values that cannot convert");
    CHECK_CONTAINS(refused.err, "key \"Speed\" of tree \"mob\" changes from float to int");
    CHECK_INT(push_by_command(&playing, "--dry-run", whole, IDLE).status, 1);
    CHECK_CONTAINS(push_by_command(&playing, "--dry-run --force", whole, IDLE).out, "4 agents would lose a value");
    CHECK_INT(push_by_command(&playing, "--force", whole, IDLE).status, 0);
    /* The stored world has not moved yet, but that loss was accepted. */
    CHECK_INT(push_by_command(&playing, "", formatted("%s, More: int", whole), IDLE).status, 0);
    tick(world);
    CHECK(key(world, copse_find_actor(world, 1), "Speed").integer == 9 &&
          key(world, copse_find_actor(world, 2), "Speed").integer == 1);
}

static void a_rollback_and_a_pin_are_checked_too(void)
{
    game playing = start_with("Mood: {type: enum, values: [calm]}", IDLE, (copse_world_def){0});
    copse_world *world = playing.world;
    must_push(playing.client, tree_text("Mood: {type: enum, values: [calm, angry]}",
                                        "{type: action, action: Rage, decorators: [{type: blackboard, key: Mood, op: "
                                        "not_equal, value: calm, aborts: self}]}, " IDLE));
    copse_actor mob = spawn(world, 1, "mob", NULL);
    MUST(world, copse_set_text(world, mob, name(world, "Mood"), "angry"));
    CHECK_TEXT(tick(world), "1 start Rage");
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree rollback").err, "1 agent holds a value that cannot convert");
    CHECK_CONTAINS(daemon_cli(playing.daemon, "world pin w 2").err, "loses its value \"angry\"");
    /* The branch is unedited, but its condition has turned false. */
    CHECK_INT(push_by_command(&playing, "--force", "Mood: {type: enum, values: [calm, wary]}",
                              "{type: action, action: Rage, decorators: [{type: blackboard, key: Mood, op: not_equal, "
                              "value: calm, aborts: self}]}, " IDLE)
                  .status,
              0);
    CHECK_TEXT(tick(world), "1 abort Rage; 1 finish Rage aborted; 1 start Idle");
}

static void a_push_is_checked_while_a_round_is_open(void)
{
    game playing = start_with("Speed: float", IDLE, (copse_world_def){0});
    spawn_runners(playing.world);
    spawn(playing.world, 4, "sentry", NULL);
    MUST(playing.world, copse_tick_begin(playing.world, TICK));
    CHECK_FAILS(playing.client,
                copse_push_tree_texts(playing.client, (const char *[]){tree_text("Speed: int", IDLE)}, 1),
                COPSE_ERR_CONFLICT, "2 agents");
    CHECK_FAILS(playing.client, copse_request(playing.client, "world.census", "{\"world\":\"w\"}", NULL, NULL),
                COPSE_ERR_NOT_FOUND, "no operation");
}

/* ---- Observers ---- */

#define FLEE(decorators) "{type: action, action: Flee, decorators: [" decorators "]}"
#define BELOW(health) "{type: blackboard, key: Health, op: less, value: " #health ", aborts: lower_priority}"
#define INSIDE(child) "{type: selector, children: [" child "]}"

static void an_observer_whose_condition_an_edit_made_true_reacts(void)
{
    static const struct {
        const char *before, *after;
        bool flees;
    } edits[] = {
        {FLEE(BELOW(30)) ", " IDLE, FLEE(BELOW(50)) ", " IDLE, true},
        {FLEE(BELOW(30)) ", " IDLE, FLEE(BELOW(35)) ", " IDLE, false},
        {IDLE, FLEE(BELOW(50)) ", " IDLE, true},
        {IDLE ", " FLEE(BELOW(50)), FLEE(BELOW(50)) ", " IDLE, true},
        {INSIDE(FLEE(BELOW(30))) ", " IDLE, INSIDE(FLEE(BELOW(50))) ", " IDLE, true},
        {FLEE(BELOW(50) ", " IS_OPEN) ", " IDLE, FLEE(BELOW(50)) ", " IDLE, true},
        {FLEE(BELOW(30) ", {type: custom, condition: Coward}") ", " IDLE,
         FLEE(BELOW(50) ", {type: custom, condition: Coward}") ", " IDLE, true},
    };
    const char *keys = "Health: {type: int, default: 40}, Open: bool";
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        must_push(playing.client, tree_text(keys, edits[i].before));
        copse_actor mob = spawn(world, 1, "mob", NULL);
        MUST(world, copse_publish(world, mob, name(world, "Coward"), true));
        CHECK_TEXT(tick(world), "1 start Idle");
        must_push(playing.client, tree_text(keys, edits[i].after));
        CHECK_TEXT(tick(world), edits[i].flees ? "1 abort Idle; 1 finish Idle aborted; 1 start Flee" : "");
        MUST(world, copse_remove_actor(world, mob, false));
        tick(world);
    }
}

static void a_branch_that_has_had_its_turn_gets_no_other(void)
{
    const char *keys = "Health: {type: int, default: 10}";
    game playing = start_with(keys, FLEE(BELOW(30)) ", " IDLE, (copse_world_def){0});
    copse_actor mob = spawn(playing.world, 1, "mob", NULL);
    tick(playing.world);
    MUST(playing.world, copse_finish(playing.world, mob, run_of(playing.world, mob), COPSE_FAILURE));
    CHECK_CONTAINS(tick(playing.world), "1 start Idle");
    must_push(playing.client, tree_text(keys, FLEE(BELOW(50)) ", " IDLE));
    CHECK_TEXT(tick(playing.world), "");
}

static void a_dry_run_counts_the_agents_that_would_start_afresh(void)
{
    const char *keys = "Health: int, Open: bool";
    game playing = start_with(keys, FLEE(BELOW(30)) ", " INSIDE(IDLE), (copse_world_def){0});
    copse_world *world = playing.world;
    for (uint64_t id = 1; id <= 6; id++)
        MUST(world, copse_set_int(world, spawn(world, id, "mob", NULL), name(world, "Health"), id <= 2 ? 10 : 90));
    tick(world);
    /* Actor 6 keeps a pending takeover, whose node the last edit removes. */
    MUST(world, copse_pause_agent(world, copse_find_actor(world, 6), true));
    MUST(world, copse_set_int(world, copse_find_actor(world, 6), name(world, "Health"), 10));
    tick(world);
    CHECK_CONTAINS(
        push_by_command(&playing, "--dry-run", keys, FLEE(BELOW(30)) ", " INSIDE(GATED) ", " INSIDE(IDLE)).out,
        "\n0 agents would start afresh");
    CHECK_CONTAINS(push_by_command(&playing, "--dry-run", keys, FLEE(BELOW(30)) ", " INSIDE(LOOT)).out,
                   "\n4 agents would start afresh");
    CHECK_CONTAINS(push_by_command(&playing, "--dry-run", keys, INSIDE(IDLE)).out, "\n3 agents would start afresh");
    CHECK_TEXT(tick(world), "");
    must_push(playing.client, tree_text(keys, INSIDE(IDLE)));
    int stopped = 0;
    for (const char *rest = tick(world); (rest = strstr(rest, " done ")); rest++)
        stopped++;
    CHECK_INT(stopped, 3);
}

TEST_MAIN(TEST(a_cooldown_stays_with_its_content), TEST(an_export_finds_its_nodes_in_an_edited_tree),
          TEST(a_replaced_subtree_keeps_its_cooldown), TEST(an_agent_goes_on_in_a_branch_that_has_moved),
          TEST(values_that_convert_are_kept), TEST(a_key_of_another_tree_does_not_convert),
          TEST(a_push_that_would_lose_values_is_refused_unless_forced), TEST(a_rollback_and_a_pin_are_checked_too),
          TEST(a_push_is_checked_while_a_round_is_open), TEST(an_observer_whose_condition_an_edit_made_true_reacts),
          TEST(a_branch_that_has_had_its_turn_gets_no_other), TEST(a_dry_run_counts_the_agents_that_would_start_afresh))
