/* New revisions under running agents. */
#include "tests/support/game.h"

#include <signal.h>

/* GUARD with a new key, and Doze in the place of Idle. */
static const char *changed_guard(void)
{
    const char *keys = strstr(GUARD, "  Enemy: actor"), *idle = strstr(GUARD, "Idle");
    return formatted("%.*s  Fear: int\n%.*sDoze}\n", (int)(keys - GUARD), GUARD, (int)(idle - keys), keys);
}

static void only_agents_on_a_changed_branch_start_afresh(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    copse_actor idler = spawn(world, 1, "guard", NULL), chaser = spawn(world, 2, "guard", NULL);
    MUST(world, copse_set_actor(world, chaser, name(world, "Enemy"), idler));
    MUST(world, copse_set_text(world, idler, name(world, "Note"), "kept"));
    tick(world);
    must_push(playing.client, changed_guard());
    MUST(world, copse_set_int(world, chaser, name(world, "Fear"), 4));
    const char *moved = tick(world);
    CHECK_CONTAINS(moved, "1 abort Idle; 1 finish Idle aborted");
    CHECK_CONTAINS(moved, "1 start Doze");
    CHECK(!strstr(moved, "Chase"));
    CHECK_INT(info(world).revision, 2);
    CHECK(key(world, chaser, "Fear").integer == 4 && key(world, idler, "Fear").integer == 0);
    CHECK_TEXT(key(world, idler, "Note").text, "kept");
}

static void a_pinned_world_stays_on_its_revision(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_client *client = playing.client;
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    CHECK_TEXT(ask(client, "world.pin", "{\"world\":\"w\",\"revision\":\"current\"}"),
               "{\"revision\":1,\"pinned\":true}");
    CHECK_INT(copse_request(client, "world.pin", "{\"world\":\"w\",\"revision\":9}", NULL, NULL), COPSE_ERR_NOT_FOUND);
    must_push(client, changed_guard());
    game_restart(&playing, SIGKILL, (copse_world_def){0});
    CHECK_TEXT(tick(playing.world), "");
    CHECK_TEXT(ask(client, "world.pin", "{\"world\":\"w\"}"), "{\"revision\":2,\"pinned\":false}");
    CHECK_CONTAINS(tick(playing.world), "1 start Doze");
}

static void a_world_opens_on_its_revision_and_moves_in_its_next_tick(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    must_push(playing.client, changed_guard());
    game_restart(&playing, SIGTERM, (copse_world_def){0});
    CHECK_INT(info(playing.world).revision, 1);
    CHECK_TEXT(events(playing.world), "1 start Idle resumed");
    CHECK_CONTAINS(tick(playing.world), "1 start Doze");
}

static void a_tree_that_needs_an_undeclared_handler_is_refused(void)
{
    copse_world_def def = {.declares = true, .actions = {(const char *[]){"Chase", "Idle", "Shoot", "Rest"}, 4}};
    game playing = game_start(NULL, def);
    copse_client *client = playing.client;
    copse_world *world = playing.world;
    spawn(world, 1, "guard", NULL);
    copse_agent_def mind = {.size = sizeof mind, .tree = name(world, "sentry")};
    CHECK_FAILS(client, copse_add_agent(world, spawn(world, 2, NULL, NULL), &mind), COPSE_ERR_CONFLICT,
                "condition \"Awake\"");
    tick(world);
    CHECK_FAILS(client, copse_push_tree_texts(client, (const char *[]){changed_guard()}, 1), COPSE_ERR_CONFLICT,
                "action \"Doze\", which the driver of world \"w\"");
    CHECK_INT(copse_detach(world), COPSE_OK);
    must_push(client, changed_guard());
    CHECK_FAILS(client, try_attach(client, def, &world), COPSE_ERR_CONFLICT, "action \"Doze\"");
}

static void no_way_in_passes_by_the_declared_handlers(void)
{
    copse_world_def def = {.declares = true, .actions = {(const char *[]){"Chase", "Idle"}, 2}};
    game playing = game_start(NULL, def);
    copse_world *world = playing.world, *abroad = attach(playing.client, (copse_world_def){.name = "abroad"});
    copse_actor sentry = spawn(abroad, 1, "sentry", NULL), body = spawn(world, 1, NULL, NULL);
    MUST(abroad, copse_publish(abroad, sentry, name(abroad, "Awake"), false));
    tick(abroad);
    copse_bytes state;
    const char *cause = "";
    MUST(abroad, copse_export_agent(abroad, sentry, &state));
    MUST(world, copse_import_agent(world, body, state, 1));
    MUST(world, copse_tick(world, TICK));
    CHECK_INT(copse_refused_inputs(world, &cause), 1);
    CHECK_CONTAINS(cause, "condition \"Awake\"");

    spawn(world, 2, "guard", NULL);
    must_push(playing.client, changed_guard());
    MUST(world, copse_tick(world, TICK));
    CHECK_INT(copse_refused_inputs(world, &cause), 1);
    CHECK_CONTAINS(cause, "action \"Doze\"");
    CHECK_INT(info(world).agents, 0);
}

static void a_restart_during_a_reload_loses_no_key_update(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    copse_world *world = attach(playing.client, (copse_world_def){0});
    copse_world *writer = attach(playing.client, (copse_world_def){.role = COPSE_WRITER});
    MUST(writer, copse_set_int(writer, guard, name(writer, "Health"), 5));
    MUST(writer, copse_submit(writer));
    must_push(playing.client, changed_guard());
    MUST(world, copse_tick_begin(world, TICK));
    MUST(world, copse_restart_agent(world, guard, name(world, "guard")));
    MUST(world, copse_tick_end(world));
    tick(world);
    CHECK_INT(key(world, guard, "Health").integer, 5);
}

static void push_moods(copse_client *client, const char *values)
{
    must_push(client, formatted("{tree: moody, blackboard: {Mood: {type: enum, values: [%s]}}, "
                                "root: {type: selector, children: [{type: action, action: Idle}]}}",
                                values));
}

static void an_enum_is_written_by_its_word_across_a_push(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    push_moods(playing.client, "calm, wary, angry");
    copse_actor npc = spawn(world, 1, "moody", NULL);
    copse_name mood = name(world, "Mood");
    tick(world);
    copse_world *writer = attach(playing.client, (copse_world_def){.role = COPSE_WRITER});
    MUST(world, copse_set_text(world, npc, mood, "angry"));
    push_moods(playing.client, "angry, calm, wary");
    tick(world);
    CHECK_TEXT(key(world, npc, "Mood").text, "angry");

    MUST(writer, copse_set_text(writer, npc, mood, "wary"));
    MUST(writer, copse_submit(writer));
    tick(world);
    CHECK_TEXT(key(world, npc, "Mood").text, "wary");

    push_moods(playing.client, "wary, angry, calm");
    MUST(world, copse_tick_begin(world, TICK));
    MUST(world, copse_set_text(world, npc, mood, "calm"));
    MUST(world, copse_tick_end(world));
    CHECK_TEXT(key(world, npc, "Mood").text, "calm");
    tick(world);

    MUST(world, copse_set_text(world, npc, mood, "wary"));
    push_moods(playing.client, "angry, calm");
    MUST(world, copse_tick(world, TICK));
    CHECK_INT(copse_refused_inputs(world, NULL), 1);
    CHECK_TEXT(key(world, npc, "Mood").text, "calm");
}

static void a_tree_in_use_cannot_be_removed(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree remove guard").err, "in use in world \"w\"");
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    await_reply(playing.client, "world.list", NULL, "\"loaded\":false");
    CHECK_CONTAINS(daemon_cli(playing.daemon, "tree remove guard").err, "in use in world \"w\"");
    copse_world *world = attach(playing.client, (copse_world_def){0});
    MUST(world, copse_remove_agent(world, guard));
    tick(world);
    CHECK_INT(daemon_cli(playing.daemon, "tree remove guard").status, 0);
}

/* Keeps the open runs, and ends a share of the new ones. Returns how many events broke the pairing. */
static size_t follow_runs(copse_world *world, uint64_t *open_runs, size_t *starts)
{
    copse_event_list list = copse_events(world);
    size_t broken = 0;
    for (size_t i = 0; i < list.count; i++) {
        const copse_event *event = &list.items[i];
        uint64_t *open = &open_runs[event->actor.slot];
        if (event->kind == COPSE_EVENT_START) {
            broken += *open != 0;
            *open = event->run;
            if (++*starts % 3 == 0)
                copse_finish(world, event->actor, event->run, COPSE_SUCCESS);
        } else if (event->kind == COPSE_EVENT_FINISH) {
            broken += *open != event->run;
            *open = 0;
        }
    }
    return broken;
}

static void every_start_gets_one_finish_across_reloads(void)
{
    enum { AGENTS = 10000, TICKS = 24 };
    static uint64_t open_runs[AGENTS];
    game playing = game_start("workers: 2", (copse_world_def){0});
    copse_world *world = playing.world;
    size_t starts = 0, broken = 0, left_open = 0;
    for (uint64_t id = 0; id < AGENTS; id++)
        spawn(world, id, "guard", NULL);
    for (uint32_t step = 0; step <= TICKS; step++) {
        if (step % 6 == 3)
            must_push(playing.client, step % 12 == 3 ? changed_guard() : GUARD);
        for (uint32_t slot = step; slot < AGENTS; slot += 37)
            copse_set_actor(world, copse_actor_in_slot(world, slot), name(world, "Enemy"),
                            copse_actor_in_slot(world, 0));
        for (uint32_t slot = 0; step == TICKS && slot < AGENTS; slot++)
            copse_stop_agent(world, copse_actor_in_slot(world, slot));
        MUST(world, copse_tick(world, TICK));
        broken += follow_runs(world, open_runs, &starts);
    }
    for (uint32_t slot = 0; slot < AGENTS; slot++)
        left_open += open_runs[slot] != 0;
    CHECK_INT(info(world).revision, 5);
    CHECK(starts > (size_t)4 * AGENTS);
    CHECK_INT(broken, 0);
    CHECK_INT(left_open, 0);
}

TEST_MAIN(TEST(only_agents_on_a_changed_branch_start_afresh), TEST(a_pinned_world_stays_on_its_revision),
          TEST(a_world_opens_on_its_revision_and_moves_in_its_next_tick),
          TEST(a_tree_that_needs_an_undeclared_handler_is_refused), TEST(no_way_in_passes_by_the_declared_handlers),
          TEST(an_enum_is_written_by_its_word_across_a_push), TEST(a_restart_during_a_reload_loses_no_key_update),
          TEST(a_tree_in_use_cannot_be_removed), TEST(every_start_gets_one_finish_across_reloads))
