/* Actors and agents that cross to another world. */
#include "tests/support/game.h"

#include "core/base/hash.h"

typedef struct border {
    game playing;
    copse_world *home, *abroad;
} border;

static border border_open(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    return (border){playing, playing.world, attach(playing.client, (copse_world_def){.name = "abroad"})};
}

/* Gives `to` an actor with that id, and what `from` exports of `actor`. */
static copse_actor cross(copse_world *from, copse_actor actor, copse_world *to, uint64_t id)
{
    copse_bytes state;
    copse_actor body = spawn(to, id, NULL, NULL);
    MUST(from, copse_export_agent(from, actor, &state));
    MUST(to, copse_import_agent(to, body, state, id));
    return body;
}

static copse_actor spawn_chaser(copse_world *world, copse_actor *prey)
{
    copse_actor guard = spawn(world, 1, "guard", NULL);
    *prey = spawn(world, 2, NULL, NULL);
    MUST(world, copse_set_actor(world, guard, name(world, "Enemy"), *prey));
    CHECK_TEXT(tick(world), "1 start Chase");
    return guard;
}

static const char GIVES_UP[] = "1 start Chase resumed; 1 abort Chase; 1 finish Chase aborted; 1 start Idle";

static void a_target_that_the_new_world_lacks_is_cleared(void)
{
    border at = border_open();
    copse_actor prey, guard = spawn_chaser(at.home, &prey), arrival = cross(at.home, guard, at.abroad, 1);
    CHECK(!key(at.abroad, arrival, "Enemy").is_set);
    CHECK_TEXT(tick(at.abroad), GIVES_UP);
    CHECK(!key(at.abroad, arrival, "Enemy").is_set);

    /* So is one that was removed at home, without its keys. */
    copse_world *third = attach(at.playing.client, (copse_world_def){.name = "third"});
    MUST(at.home, copse_remove_actor(at.home, prey, false));
    CHECK_TEXT(tick(at.home), "");
    cross(at.home, guard, third, 1);
    CHECK_TEXT(tick(third), GIVES_UP);
}

static void a_target_may_arrive_later_in_the_same_frame(void)
{
    border at = border_open();
    copse_actor prey, arrival = cross(at.home, spawn_chaser(at.home, &prey), at.abroad, 1);
    prey = spawn(at.abroad, 2, NULL, NULL);
    CHECK_TEXT(tick(at.abroad), "1 start Chase resumed");
    CHECK(key(at.abroad, arrival, "Enemy").is_set && key(at.abroad, arrival, "Enemy").actor.slot == prey.slot);
}

static void a_shared_key_takes_a_late_target_to_the_whole_group(void)
{
    border at = border_open();
    must_push(at.playing.client, "{tree: wolf, blackboard: {Prey: {type: actor, shared: world}}, root: {type: "
                                 "selector, children: [{type: action, action: Idle}]}}");
    copse_actor wolf = spawn(at.home, 1, "wolf", NULL), resident = spawn(at.abroad, 3, "wolf", NULL);
    MUST(at.home, copse_set_actor(at.home, wolf, name(at.home, "Prey"), spawn(at.home, 2, NULL, NULL)));
    cross(at.home, wolf, at.abroad, 1);
    copse_actor prey = spawn(at.abroad, 2, NULL, NULL);
    tick(at.abroad);
    copse_actor newcomer = spawn(at.abroad, 4, "wolf", NULL);
    tick(at.abroad);
    CHECK(key(at.abroad, resident, "Prey").actor.slot == prey.slot &&
          key(at.abroad, newcomer, "Prey").actor.slot == prey.slot);
}

static void keys_can_be_used_straight_after_an_import(void)
{
    border at = border_open();
    copse_world *home = at.home, *abroad = at.abroad;
    copse_actor prey, guard = spawn_chaser(home, &prey);
    MUST(home, copse_set_text(home, guard, name(home, "Mood"), "angry"));
    MUST(home, copse_set_text(home, guard, name(home, "Note"), "hurt"));
    MUST(home, copse_set_vector(home, guard, name(home, "Post"), (copse_vec3){1, 2, 3}));
    prey = spawn(abroad, 2, NULL, NULL);
    copse_actor bodies[] = {spawn(abroad, 1, NULL, NULL), spawn(abroad, 3, NULL, NULL), spawn(abroad, 4, NULL, NULL)};
    copse_bytes state;
    MUST(home, copse_export_agent(home, guard, &state));
    MUST(abroad, copse_import_agent(abroad, bodies[0], state, 1));
    CHECK_TEXT(key(abroad, bodies[0], "Mood").text, "angry");
    CHECK_TEXT(key(abroad, bodies[0], "Note").text, "hurt");
    CHECK(key(abroad, bodies[0], "Post").vector.z == 3 && key(abroad, bodies[0], "Health").integer == 100);
    CHECK(key(abroad, bodies[0], "Enemy").is_set && key(abroad, bodies[0], "Enemy").actor.slot == prey.slot);
    MUST(abroad, copse_clear_key(abroad, bodies[0], name(abroad, "Enemy")));
    MUST(abroad, copse_set_text(abroad, bodies[0], name(abroad, "Note"), "healed"));
    CHECK_TEXT(tick(abroad), GIVES_UP);
    CHECK_TEXT(key(abroad, bodies[0], "Note").text, "healed");

    /* The bytes have outlasted those requests. */
    MUST(abroad, copse_import_agent(abroad, bodies[1], state, 3));
    MUST(abroad, copse_tick_begin(abroad, TICK));
    MUST(abroad, copse_import_agent(abroad, bodies[2], state, 4));
    CHECK_TEXT(key(abroad, bodies[1], "Note").text, "hurt");
    MUST(abroad, copse_set_int(abroad, bodies[2], name(abroad, "Health"), 7));
    MUST(abroad, copse_tick_end(abroad));
    MUST(abroad, copse_restart_agent(abroad, bodies[2], name(abroad, "sentry")));
    MUST(abroad, copse_publish(abroad, bodies[2], name(abroad, "Awake"), false));
    tick(abroad);
    CHECK_INT(key(abroad, bodies[2], "Health").integer, 7);
}

static void a_cooldown_that_was_cleared_abroad_stays_cleared(void)
{
    border at = border_open();
    copse_actor guard = spawn(at.home, 1, "guard", NULL);
    MUST(at.home, copse_set_cooldown(at.home, guard, name(at.home, "Hunt"), 3600, false));
    MUST(at.home, copse_set_cooldown(at.home, guard, name(at.home, "Shout"), 3600, false));
    tick(at.home);
    copse_actor arrival = cross(at.home, guard, at.abroad, 1);
    MUST(at.home, copse_remove_actor(at.home, guard, true));
    tick(at.home);
    tick(at.abroad);
    CHECK_INT(daemon_cli(at.playing.daemon, "cooldown clear abroad 1").status, 0);
    tick(at.abroad);
    guard = cross(at.abroad, arrival, at.home, 1);
    tick(at.home);
    CHECK(cooldown(at.home, guard, "Hunt") == 0 && cooldown(at.home, guard, "Shout") == 0);
}

static void an_actor_without_an_agent_takes_its_cooldowns_along(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *home = playing.world;
    copse_world *abroad = attach(playing.client, (copse_world_def){.name = "abroad", .up = COPSE_UP_Y});
    copse_actor player = spawn(home, 1, NULL, NULL);
    MUST(home, copse_set_cooldown(home, player, name(home, "Daily"), 1000, false));
    MUST(home, copse_tick(home, 400));
    MUST(home, copse_tick(home, 400));
    MUST(home, copse_set_cooldown(home, player, name(home, "Potion"), 30, false));
    /* It logs in again within the frame. */
    MUST(home, copse_remove_actor(home, player, true));
    copse_actor arrival = cross(home, spawn(home, 1, NULL, NULL), abroad, 1);
    CHECK_INT(copse_stop_agent(abroad, arrival), COPSE_ERR_NOT_FOUND);
    MUST(abroad, copse_tick(abroad, 0));
    CHECK(cooldown(abroad, arrival, "Daily") == 600 && cooldown(abroad, arrival, "Potion") == 30);
    CHECK_INT(info(abroad).agents, 0);
}

static void an_export_covers_what_others_have_queued(void)
{
    border at = border_open();
    copse_actor guard = spawn(at.home, 1, "guard", NULL);
    tick(at.home);
    copse_world *writer = attach(at.playing.client, (copse_world_def){.role = COPSE_WRITER});
    MUST(at.home, copse_set_int(at.home, guard, name(at.home, "Health"), 1));
    MUST(writer, copse_set_int(writer, guard, name(writer, "Health"), 2));
    MUST(writer, copse_set_cooldown(writer, guard, name(writer, "Shout"), 30, true));
    MUST(writer, copse_submit(writer));
    MUST(writer, copse_set_text(writer, guard, name(writer, "Note"), "not submitted"));
    CHECK_INT(daemon_cli(at.playing.daemon, "agent set w 1 Mood angry").status, 0);
    MUST(at.home, copse_set_cooldown(at.home, guard, name(at.home, "Shout"), 10, true));
    MUST(at.home, copse_sync(at.home, true));
    copse_actor by_driver = cross(at.home, guard, at.abroad, 1), by_writer = cross(writer, guard, at.abroad, 2);
    MUST(at.abroad, copse_tick(at.abroad, 0));
    CHECK_INT(key(at.abroad, by_driver, "Health").integer, 2);
    CHECK_TEXT(key(at.abroad, by_driver, "Mood").text, "angry");
    CHECK_TEXT(key(at.abroad, by_driver, "Note").text, "");
    CHECK(cooldown(at.abroad, by_driver, "Shout") == 40);
    CHECK_TEXT(key(at.abroad, by_writer, "Note").text, "not submitted");
}

/* ---- Any frame of inputs: the copy abroad must do what the original does at home ---- */

static const char WORKER[] =
    "{tree: worker, blackboard: {Enemy: actor, Boss: {type: actor, default: king}, Health: int,"
    "                            Mood: {type: enum, values: [calm, angry]}},"
    " root: {type: selector, children: ["
    "  {type: action, action: Chase, decorators: [{type: blackboard, key: Enemy, op: is_set, aborts: both}]},"
    "  {type: action, action: Rage, decorators: [{type: blackboard, key: Mood, op: equal, value: angry, aborts: both},"
    "                                            {type: tag_cooldown, tag: Rage, duration: 5, aborts: "
    "lower_priority}]},"
    "  {type: action, action: Pray, decorators: [{type: custom, condition: Pious, aborts: both}]},"
    "  {type: run_behavior_dynamic, tag: Job},"
    "  {type: sequence, children: [{type: action, action: Dig}, {type: action, action: Carry}]}]}}";
static const char FARMING[] = "{tree: farming, root: {type: sequence, children: [{type: action, action: Sow}]}}";

static void answer_no(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)context, (void)world, (void)questions;
    memset(answers, 0, count);
}

typedef struct subject {
    copse_actor actor;
    uint64_t run;
    const char *doing; /* Its open action. */
} subject;

static void follow(copse_world *world, subject *agent, uint64_t id)
{
    copse_event_list list = copse_events(world);
    for (size_t i = 0; i < list.count; i++) {
        const copse_event *event = &list.items[i];
        if (event->user == id && event->kind == COPSE_EVENT_START)
            *agent = (subject){agent->actor, event->run, formatted("%s", copse_name_text(world, event->name))};
        else if (event->user == id && event->kind == COPSE_EVENT_FINISH)
            agent->doing = "";
    }
}

/* A call that is refused, as for an agent that was removed, is one more case. */
static void write_at_random(copse_world *world, const subject *agent, uint64_t id, uint64_t *random)
{
    copse_actor actor = agent->actor;
    uint64_t choice = random_next(random) % 13, coin = random_next(random) % 2;
    copse_bytes state;
    if (choice == 0)
        copse_set_actor(world, actor, name(world, "Enemy"), coin ? copse_find_actor(world, 1) : (copse_actor){0});
    else if (choice == 1)
        copse_set_int(world, actor, name(world, "Health"), (int32_t)(random_next(random) % 100));
    else if (choice == 2)
        copse_set_text(world, actor, name(world, "Mood"), coin ? "angry" : "calm");
    else if (choice <= 4)
        copse_finish(world, actor, agent->run, COPSE_SUCCESS);
    else if (choice == 5)
        copse_set_cooldown(world, actor, name(world, coin ? "Rage" : "Shout"), 50, true);
    else if (choice == 6)
        copse_publish(world, actor, name(world, "Pious"), coin);
    else if (choice == 7)
        copse_set_subtree(world, actor, name(world, "Job"), coin ? name(world, "farming") : 0);
    else if (choice == 8)
        coin ? copse_stop_agent(world, actor) : copse_restart_agent(world, actor, 0);
    else if (choice == 9)
        copse_pause_agent(world, actor, coin);
    else if (choice == 10 && copse_export_agent(world, actor, &state) == COPSE_OK &&
             copse_remove_agent(world, actor) == COPSE_OK)
        MUST(world, copse_import_agent(world, actor, state, id));
    else if (choice == 11 && (copse_remove_agent(world, actor) != COPSE_OK || coin))
        MUST(world, copse_add_agent(world, actor,
                                    &(copse_agent_def){
                                        .size = sizeof(copse_agent_def), .tree = name(world, "worker"), .user = id}));
}

static const char *describe(copse_world *world, const subject *agent)
{
    const char *text = formatted("%s, %g, %g", agent->doing, cooldown(world, agent->actor, "Rage"),
                                 cooldown(world, agent->actor, "Shout"));
    if (copse_get_key(world, agent->actor, name(world, "Health"), &(copse_value){0}) != COPSE_OK)
        return text;
    return formatted("%s, %d %d %d %s", text, key(world, agent->actor, "Enemy").is_set,
                     key(world, agent->actor, "Boss").is_set, key(world, agent->actor, "Health").integer,
                     key(world, agent->actor, "Mood").text);
}

/* `plain` gets the same inputs as `home`, and nothing is exported from it at the end of a frame. */
static void the_copy_does_what_the_original_does_and_the_original_is_untouched(void)
{
    enum { HOME, PLAIN, ABROAD, ROUNDS = 200 };
    game playing = game_start(NULL, (copse_world_def){.check = answer_no});
    must_push(playing.client, FARMING);
    must_push(playing.client, WORKER);
    copse_world *worlds[] = {playing.world,
                             attach(playing.client, (copse_world_def){.name = "plain", .check = answer_no}),
                             attach(playing.client, (copse_world_def){.name = "abroad", .check = answer_no})};
    for (int i = HOME; i <= ABROAD; i++) {
        spawn(worlds[i], 1, NULL, "king");
        tick(worlds[i]);
    }
    for (uint64_t id = 2; id < ROUNDS; id++) {
        subject agents[3] = {{.doing = ""}, {.doing = ""}, {.doing = ""}};
        for (int i = HOME; i <= PLAIN; i++) {
            uint64_t random = id;
            agents[i].actor = spawn(worlds[i], id, "worker", NULL);
            for (uint64_t frame = 0; frame <= id % 3; frame++) {
                if (frame) {
                    MUST(worlds[i], copse_tick(worlds[i], 0));
                    follow(worlds[i], &agents[i], id);
                }
                for (uint64_t writes = random_next(&random) % 5; writes--;)
                    write_at_random(worlds[i], &agents[i], id, &random);
            }
        }
        agents[ABROAD].actor = cross(worlds[HOME], agents[HOME].actor, worlds[ABROAD], id);
        for (int i = HOME; i <= ABROAD; i++) {
            MUST(worlds[i], copse_tick(worlds[i], 0));
            follow(worlds[i], &agents[i], id);
        }
        CHECK_TEXT(events(worlds[HOME]), events(worlds[PLAIN]));
        for (int i = PLAIN; i <= ABROAD; i++)
            CHECK_TEXT(formatted("%d: %s", (int)id, describe(worlds[i], &agents[i])),
                       formatted("%d: %s", (int)id, describe(worlds[HOME], &agents[HOME])));
        for (int i = HOME; i <= ABROAD; i++)
            MUST(worlds[i], copse_remove_actor(worlds[i], agents[i].actor, false));
    }
}

/* Release 0.1.0 exported them from this tree: actor 1 chases actor 2, with Health 40 and 30 seconds of Shout. */
static void exports_of_the_first_release_still_import(void)
{
    border at = border_open();
    must_push(at.playing.client,
              "{tree: hunter, blackboard: {Enemy: actor, Health: int}, root: {type: selector, children: ["
              " {type: action, action: Chase, decorators: [{type: blackboard, key: Enemy, op: is_set, aborts: both}]},"
              " {type: action, action: Idle}]}}");
    static const struct {
        const char *file, *events;
        bool has_target;
    } cases[] = {
        {"chasing", "1 start Chase resumed", true}, {"chasing", GIVES_UP, false}, {"target-removed", GIVES_UP, true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        copse_world *world = attach(at.playing.client, (copse_world_def){.name = formatted("w%zu", i)});
        span state = file_contents(formatted("tests/daemon/session/fixtures/%s-0.1.0.agent", cases[i].file));
        copse_actor body = spawn(world, 1, NULL, NULL);
        spawn(world, cases[i].has_target ? 2 : 3, NULL, NULL);
        MUST(world, copse_import_agent(world, body, (copse_bytes){state.bytes, state.size}, 1));
        CHECK_INT(key(world, body, "Health").integer, 40);
        CHECK_TEXT(tick(world), cases[i].events);
        CHECK(cooldown(world, body, "Shout") > 29);
    }
}

static void the_keys_of_a_damaged_import_say_so(void)
{
    border at = border_open();
    copse_actor body = spawn(at.home, 1, NULL, NULL);
    MUST(at.home, copse_import_agent(at.home, body, (copse_bytes){"rubbish", 7}, 1));
    CHECK_FAILS(at.playing.client, copse_set_int(at.home, body, name(at.home, "Health"), 1), COPSE_ERR_DAMAGED,
                "not a whole exported agent");
}

/* Each has the right checksum, so that it reaches the decoder. */
static void an_export_with_any_byte_changed_is_refused_whole_or_runs(void)
{
    border at = border_open();
    copse_actor prey, guard = spawn_chaser(at.home, &prey);
    MUST(at.home, copse_set_text(at.home, guard, name(at.home, "Mood"), "angry"));
    MUST(at.home, copse_set_actor(at.home, guard, name(at.home, "Enemy"), prey));
    MUST(at.home, copse_set_cooldown(at.home, guard, name(at.home, "Hunt"), 5, false));
    MUST(at.home, copse_publish(at.home, guard, name(at.home, "Awake"), true));
    MUST(at.home, copse_finish(at.home, guard, run_of(at.home, guard), COPSE_SUCCESS));
    copse_bytes state;
    MUST(at.home, copse_export_agent(at.home, guard, &state));
    char changed[1024];
    REQUIRE(state.size <= sizeof changed);
    size_t sealed = state.size - sizeof(uint64_t), refused = 0;
    uint64_t random = 1;
    for (size_t i = 0; i < 4 * sealed; i++) {
        memcpy(changed, state.data, state.size);
        changed[i / 4] = (char)(i % 2 ? random_next(&random) : (uint8_t)changed[i / 4] + 1U - i % 4);
        memcpy(changed + sealed, &(uint64_t){hash_add_span(0, (span){changed, sealed})}, sizeof(uint64_t));
        MUST(at.abroad, copse_import_agent(at.abroad, spawn(at.abroad, 10 + i, NULL, NULL),
                                           (copse_bytes){changed, state.size}, i));
        if (i % 64 == 63 || i + 1 == 4 * sealed) {
            MUST(at.abroad, copse_tick(at.abroad, TICK));
            refused += copse_refused_inputs(at.abroad, NULL);
        }
    }
    CHECK(refused > 0);
    CHECK_INT(info(at.abroad).agents + refused, 4 * sealed);
}

TEST_MAIN(TEST(an_export_with_any_byte_changed_is_refused_whole_or_runs),
          TEST(a_target_that_the_new_world_lacks_is_cleared), TEST(a_target_may_arrive_later_in_the_same_frame),
          TEST(a_shared_key_takes_a_late_target_to_the_whole_group), TEST(keys_can_be_used_straight_after_an_import),
          TEST(a_cooldown_that_was_cleared_abroad_stays_cleared),
          TEST(an_actor_without_an_agent_takes_its_cooldowns_along), TEST(an_export_covers_what_others_have_queued),
          TEST(the_copy_does_what_the_original_does_and_the_original_is_untouched),
          TEST(exports_of_the_first_release_still_import), TEST(the_keys_of_a_damaged_import_say_so))
