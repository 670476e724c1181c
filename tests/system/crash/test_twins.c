/* Two daemons get the same calls from a game that uses groups, senses, queries and motion all at once. One of them is
 * killed or stopped again and again, and the game must see no difference. COPSE_TWIN_SEEDS sets the number of games. */
#include "core/base/array.h"
#include "tests/support/game.h"

#include <signal.h>
#include <stdlib.h>

enum { WOLVES = 24, DEER = 5, ACTORS = WOLVES + DEER, FRAMES = 160 };

static const char WOLF[] =
    "tree: wolf\n"
    "blackboard: {Prey: {type: actor, shared: group}, Alarm: {type: int, shared: world}, Seen: bool, Last: vector,\n"
    "             Spot: vector, Hunger: %s}\n"
    "root:\n"
    "  type: selector\n"
    "  services: [{type: sense, tags: [Deer], range: 500, hearing: 600, forget_after: 1, choose: threat,\n"
    "              target: Prey, visible: Seen, last_known: Last}]\n"
    "  children:\n"
    "    - type: selector\n"
    "      name: Hunt\n"
    "      decorators: [{type: blackboard, key: Prey, aborts: both}, {type: custom, condition: Bold}]\n"
    "      children:\n"
    "        - {type: action, action: Howl, durable: true,\n"
    "           decorators: [{type: tag_cooldown, tag: Howl, duration: 3, scope: group}]}\n"
    "        - type: sequence\n"
    "          name: Attack\n"
    "          decorators: [{type: claim, token: Melee, target: Prey, limit: %d, aborts: lower_priority}]\n"
    "          children: [{type: move_to, key: Prey, radius: 60}, {type: action, action: Bite}]\n"
    "        - type: sequence\n"
    "          name: Flank\n"
    "          children:\n"
    "            - {type: run_query, key: Spot, pick: best_25,\n"
    "               generate: {type: circle, around: Prey, radius: 250, count: 12},\n"
    "               tests: [{type: visible, from: Prey}, {type: path_length, weight: -1}]}\n"
    "            - {type: move_to, key: Spot, stuck_after: 1}\n"
    "    - type: random_selector\n"
    "      children:\n"
    "        - {type: sequence, name: Roam, children: [{type: random_point, key: Spot, radius: %d},\n"
    "                                                  {type: move_to, key: Spot, stuck_after: 1}]}\n"
    "        - {type: sequence, name: Patrol, children: [{type: next_patrol_point, key: Spot},\n"
    "                                                    {type: move_to, key: Spot, stuck_after: 1}]}\n"
    "        - {type: sequence, name: Doze, children: [{type: set_key, key: Alarm, value: 0},\n"
    "                                                  {type: wait, duration: 0.4}]}\n";

typedef struct twin {
    game playing;
    copse_world *writer;
    uint64_t random; /* Both draw the same numbers. */
} twin;

static uint32_t draw(uint64_t *random, uint32_t limit)
{
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*random >> 33) % limit;
}

static copse_vec3 some_place(uint64_t *random)
{
    float x = (float)(60 + draw(random, 480) + 1200 * draw(random, 2));
    return (copse_vec3){x, (float)(60 + draw(random, 1080)), 0};
}

static void answer(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        answers[i] = (key(world, questions[i].actor, "Alarm").integer + (int32_t)questions[i].user) % 5;
}

static void push_wolf(twin *each, bool is_first)
{
    const char *type = is_first || draw(&each->random, 2) ? "int" : "float";
    int limit = 1 + (int)draw(&each->random, 3);
    must_push(each->playing.client, formatted(WOLF, type, limit, 400 + 400 * (int)draw(&each->random, 2)));
}

static copse_actor add_body(twin *each, uint64_t id)
{
    copse_world *world = each->playing.world;
    copse_actor actor = spawn(world, id, NULL, NULL);
    MUST(world, copse_set_position(world, actor, some_place(&each->random)));
    if (id >= WOLVES) {
        MUST(world, copse_set_tags(world, actor, &(copse_name){name(world, "Deer")}, 1));
        return actor;
    }
    copse_motion_def motion = {.size = sizeof motion, .motion = id % 6 ? COPSE_MOTION_COPSE : COPSE_MOTION_STEER};
    copse_vec3 points[2];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = some_place(&each->random);
    MUST(world, copse_set_motion(world, actor, &motion));
    MUST(world, copse_set_patrol(world, actor, points, COUNT_OF(points)));
    MUST(world, copse_set_group(world, actor, formatted("pack%d", (int)id % 4)));
    return actor;
}

static twin start_twin(uint64_t seed, const char *settings, copse_transport transport)
{
    static const char *const meshes[] = {"rooms"};
    twin made = {.playing.daemon = daemon_start(settings), .random = seed};
    made.playing.client = daemon_connect(made.playing.daemon, "game");
    REQUIRE(!copse_push_nav_file(made.playing.client, "rooms", formatted("%s/rooms.nav", scratch_folder())));
    push_wolf(&made, true);
    copse_world *world = made.playing.world =
        attach(made.playing.client, (copse_world_def){.transport = transport, .navs = {meshes, 1}, .check = answer});
    for (uint64_t id = 0; id < ACTORS; id++) {
        copse_actor actor = add_body(&made, id);
        copse_agent_def mind = {.size = sizeof mind, .tree = name(world, "wolf"), .user = id};
        if (id < WOLVES)
            MUST(world, copse_add_agent(world, actor, &mind));
    }
    name(world, "water");
    tick(world);
    made.writer = attach(daemon_connect(made.playing.daemon, "ears"), (copse_world_def){.role = COPSE_WRITER});
    return made;
}

static void move_through_export(twin *each, uint64_t id)
{
    copse_world *world = each->playing.world;
    copse_bytes state;
    MUST(world, copse_export_agent(world, copse_find_actor(world, id), &state));
    MUST(world, copse_remove_actor(world, copse_find_actor(world, id), true));
    MUST(world, copse_import_agent(world, add_body(each, id), state, id));
}

static void write_frame(twin *each)
{
    copse_world *world = each->playing.world;
    uint64_t *random = &each->random, id = 1 + draw(random, WOLVES - 1);
    for (size_t i = 0; i < copse_events(world).count; i++) {
        const copse_event *event = &copse_events(world).items[i];
        if (event->kind == COPSE_EVENT_START && event->name != name(world, "move_to"))
            MUST(world, copse_finish(world, event->actor, event->run, COPSE_SUCCESS));
    }
    copse_actor wolf = copse_find_actor(world, id), deer = copse_find_actor(world, WOLVES + draw(random, DEER));
    copse_status status = COPSE_OK;
    switch (draw(random, 14)) {
    case 0:
        move_through_export(each, id);
        break;
    case 1:
        push_wolf(each, false);
        break;
    case 2:
        status = copse_set_group(world, wolf, formatted("pack%u", draw(random, 6)));
        break;
    case 3:
        status = copse_report_damage(world, wolf, deer, 5);
        break;
    case 4:
        status = copse_set_int(world, wolf, name(world, "Alarm"), (int32_t)draw(random, 5));
        break;
    case 5:
        status = copse_set_area_open(world, name(world, "water"), draw(random, 3));
        break;
    case 6:
        status = copse_pause_agent(world, wolf, !draw(random, 3));
        break;
    case 7:
        MUST(each->writer, copse_make_noise(each->writer, deer, NULL, 2));
        ONCE_BACK(status, copse_submit(each->writer));
        break;
    case 8:
        status = copse_set_position(world, wolf, some_place(random));
        break;
    default:
        status = copse_set_position(world, deer, some_place(random));
    }
    MUST(world, status);
}

static const char *text_of_vector(copse_vec3 vector)
{
    return formatted("%a %a %a", (double)vector.x, (double)vector.y, (double)vector.z);
}

static const char *describe_keys(copse_world *world, uint64_t id)
{
    copse_actor wolf = copse_find_actor(world, id);
    return formatted("wolf %d in slot %u: prey %u, alarm %d, seen %d at %s, spot %s", (int)id, wolf.slot,
                     key(world, wolf, "Prey").actor.slot, key(world, wolf, "Alarm").integer,
                     key(world, wolf, "Seen").boolean, text_of_vector(key(world, wolf, "Last").vector),
                     text_of_vector(key(world, wolf, "Spot").vector));
}

static const char *describe_wolf(copse_world *world, uint64_t id)
{
    copse_actor wolf = copse_find_actor(world, id);
    copse_vec3 pose[3] = {0};
    copse_pose_arrays arrays = {.size = sizeof arrays,
                                .first_slot = wolf.slot,
                                .count = 1,
                                .positions = {&pose[0].x, sizeof *pose},
                                .velocities = {&pose[1].x, sizeof *pose},
                                .facings = {&pose[2].x, sizeof *pose}};
    MUST(world, copse_get_poses(world, &arrays));
    return formatted("%s; at %s, going %s, facing %s", describe_keys(world, id), text_of_vector(pose[0]),
                     text_of_vector(pose[1]), text_of_vector(pose[2]));
}

static void require_same_text(const char *moment, const char *got, const char *wanted)
{
    bool same = strcmp(got, wanted) == 0;
    if (!same)
        CHECK_TEXT(formatted("%s: %s", moment, got), wanted);
    REQUIRE(same);
}

static void stop_and_start(const twin *shaky, uint64_t *fate)
{
    for (uint32_t times = 1 + !draw(fate, 4); times--;) {
        daemon_stop(shaky->playing.daemon, draw(fate, 3) ? SIGKILL : SIGTERM);
        daemon_start_again(shaky->playing.daemon);
    }
}

/* The daemon goes before the order, at some moment after it, in a round, or during a checkpoint. */
static void tick_with_mishap(const twin *shaky, uint64_t *fate)
{
    copse_world *world = shaky->playing.world;
    uint32_t moment = draw(fate, 4);
    if (moment == 0)
        MUST(world, copse_sync(world, false));
    if (moment >= 2)
        MUST(world, copse_tick_begin(world, TICK));
    if (moment == 3)
        MUST(world, copse_tick_wait(world, NULL, NULL));
    usleep(draw(fate, 1500));
    stop_and_start(shaky, fate);
    copse_status status = moment >= 2 ? copse_tick_end(world) : COPSE_ERR_NO_DAEMON;
    if (status == COPSE_ERR_NO_DAEMON)
        ONCE_BACK(status, copse_tick(world, TICK));
    MUST(world, status);
}

static void play(uint64_t seed)
{
    twin steady = start_twin(seed, "workers: 1", COPSE_TRANSPORT_BEST),
         shaky = start_twin(seed, "checkpoint_seconds: 0.1", seed % 2 ? COPSE_TRANSPORT_SHM : COPSE_TRANSPORT_SOCKET);
    copse_world *world = shaky.playing.world;
    uint64_t fate = ~seed;
    bool has_bitten = false;
    for (int frame = 1; frame <= FRAMES; frame++) {
        write_frame(&steady);
        write_frame(&shaky);
        MUST(steady.playing.world, copse_tick(steady.playing.world, TICK));
        if (draw(&fate, 12))
            MUST(world, copse_tick(world, TICK));
        else
            tick_with_mishap(&shaky, &fate);
        has_bitten |= strstr(events(world), "start Bite") != NULL;
        /* A driver's copy follows the changes, and a writer's is taken whole. */
        MUST(steady.writer, copse_refresh(steady.writer));
        const char *moment = formatted("seed %d, frame %d", (int)seed, frame);
        require_same_text(moment, events(world), events(steady.playing.world));
        for (uint64_t id = 0; id < WOLVES; id++) {
            require_same_text(moment, describe_keys(steady.playing.world, id), describe_keys(steady.writer, id));
            require_same_text(moment, describe_wolf(world, id), describe_wolf(steady.playing.world, id));
        }
        /* A tick that ended before its daemon did leaves the outage to the next call. */
        copse_status status;
        ONCE_BACK(status, copse_refresh(world));
        MUST(world, status);
    }
    CHECK(has_bitten);
    CHECK_INT(daemon_cli(shaky.playing.daemon, "status").status, 0);
    daemon_stop(shaky.playing.daemon, SIGKILL);
    daemon_stop(steady.playing.daemon, SIGKILL);
}

static void a_game_with_all_systems_sees_nothing_of_crashes(void)
{
    REQUIRE(!shell("copse nav bake tests/conformance/levels/rooms.obj --settings tests/conformance/levels/rooms.yaml "
                   "-o %s/rooms.nav",
                   scratch_folder())
                 .status);
    for (uint64_t seed = 1; seed <= suite_number_from("COPSE_TWIN_SEEDS", 1); seed++)
        play(seed);
}

TEST_MAIN(TEST(a_game_with_all_systems_sees_nothing_of_crashes))
