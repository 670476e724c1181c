/* Groups, senses, motion and the calls for many actors, and a session that outlasts its daemon.
 *
 * A transcript is compared byte for byte, but a later release may round a walker's steps otherwise. So all that moves
 * here goes along an axis, at a speed and in ticks that are powers of two, where nothing needs rounding. */
#include "tests/compat/game/game.h"

#define DT 0x1p-5
#define COLUMN(array) ((copse_column){array, sizeof *(array)})

static const char *const TREES[] = {
    "{tree: wolf, unit: m, blackboard: {Prey: {type: actor, shared: group}, Hunger: float, Post: vector},"
    " root: {type: selector, services: [{type: sense, tags: [Deer], range: 8, hearing: 8, target: Prey,"
    "                                    interval: 4, deviation: 0}], children: ["
    "  {type: sequence, name: Hunt,"
    "   decorators: [{type: blackboard, key: Prey, aborts: both}, {type: claim, token: Melee, target: Prey}],"
    "   services: [{type: custom, service: Sniff, immediate: true, interval: 4, deviation: 0, events: [search_start]}],"
    "   children: [{type: action, action: Bite, durable: true, params: {wounds: [1, 2]}}]},"
    "  {type: sequence, children: [{type: next_patrol_point, key: Post}, {type: action, action: Watch},"
    "   {type: run_query, key: Post, generate: {type: grid, radius: 1, spacing: 1},"
    "    tests: [{type: distance, distance: 2d, max: 0.5, weight: 1}]}]}]}}",
    "{tree: walker, unit: m, blackboard: {Goal: vector},"
    " root: {type: sequence, children: [{type: move_to, key: Goal, radius: 0.5}]}}"};

static copse_world *world;
static copse_actor wolves[2], deer;

static copse_name name(const char *text)
{
    return copse_name_of(world, text);
}

static copse_actor spawn(uint64_t id, const char *actor_name, copse_vec3 position, const char *tree)
{
    copse_actor_def body = {.size = sizeof body, .id = id, .name = actor_name, .position = position};
    copse_actor actor;
    MUST(copse_add_actor(world, &body, &actor));
    if (tree)
        MUST(copse_add_agent(world, actor,
                             &(copse_agent_def){.size = sizeof(copse_agent_def), .tree = name(tree), .once = true}));
    return actor;
}

/* Answers the immediate service by writing a key. */
static void tick(void)
{
    copse_name hunger = name("Hunger");
    copse_question_list round;
    MUST(copse_tick_begin(world, DT));
    for (bool finished = false; MUST(copse_tick_wait(world, &round, &finished)), !finished;) {
        for (size_t i = 0; i < round.count; i++)
            MUST(copse_set_float(world, round.items[i].actor, hunger, 0.5F));
        MUST(copse_tick_answer(world, (bool[2]){0}, round.count));
    }
}

static const copse_event *find_event(copse_event_kind kind)
{
    copse_event_list events = copse_events(world);
    for (size_t i = 0; i < events.count; i++)
        if (events.items[i].kind == kind)
            return &events.items[i];
    return NULL;
}

static const copse_event *tick_until(copse_event_kind kind)
{
    for (int ticks = 0; ticks < 30; ticks++) {
        tick();
        if (find_event(kind))
            break;
    }
    REQUIRE(find_event(kind));
    return find_event(kind);
}

static void hunt(void)
{
    wolves[0] = spawn(1, "ash", (copse_vec3){2, 4, 0}, "wolf");
    wolves[1] = spawn(2, "birch", (copse_vec3){10, 4, 0}, "wolf");
    deer = spawn(3, "deer", (copse_vec3){6, 4, 0}, NULL);
    MUST(copse_set_position_origin(world, COPSE_ORIGIN_CENTRE));
    MUST(copse_set_position_origin(world, COPSE_ORIGIN_FEET));
    MUST(copse_set_tags(world, deer, &(copse_name){name("Deer")}, 1));
    MUST(copse_set_layer(world, deer, 7));
    for (int i = 0; i < 2; i++) {
        MUST(copse_set_group(world, wolves[i], "north"));
        MUST(copse_set_layer(world, wolves[i], 7));
        MUST(copse_set_patrol(world, wolves[i], (copse_vec3[]){{2, 2, 0}, {4, 2, 0}}, 2));
    }
    MUST(copse_set_group_cooldown(world, "north", name("Howl"), 30, false));
    MUST(copse_set_world_cooldown(world, name("Horn"), 60, true));
    const copse_event *bite = tick_until(COPSE_EVENT_START);
    REQUIRE(bite->flags & COPSE_FLAG_DURABLE && copse_param_count(world, bite->node, "wounds") == 2);

    MUST(copse_make_noise(world, deer, NULL, 1));
    MUST(copse_make_noise(world, deer, &(copse_vec3){6, 5, 0}, 2));
    MUST(copse_report_damage(world, wolves[0], deer, 4));
    tick();
}

static void ask_about_the_pack(void)
{
    const char *group;
    copse_actor actors[2];
    size_t count;
    double seconds;
    MUST(copse_get_group(world, wolves[1], &group));
    MUST(copse_get_members(world, group, actors, 2, &count));
    REQUIRE(count == 2);
    EXPECT(copse_get_members(world, "south", actors, 2, &count), COPSE_ERR_NOT_FOUND);
    MUST(copse_get_holders(world, name("Melee"), deer, "north", actors, 2, &count));
    MUST(copse_get_holders(world, name("Melee"), deer, NULL, actors, 2, &count));
    MUST(copse_get_group_cooldown(world, "north", name("Howl"), &seconds));
    MUST(copse_get_world_cooldown(world, name("Horn"), &seconds));

    copse_memory memories[2];
    uint32_t found[2];
    MUST(copse_get_memories(world, wolves, 2, 1, memories, found));
    REQUIRE(found[0] == 1 && memories[0].threat == 4);
    MUST(copse_actors_near(world, name("Deer"), 0, &(copse_near_query){{2, 4, 0}, 5, 7}, 1, 2, actors, found));
    REQUIRE(found[0] == 1);
}

static void ask_about_the_level(void)
{
    const copse_nav_query queries[] = {{.from = {18, 2, 0}, .to = {26, 2, 0}}, {.from = {11, 7, 1}, .to = {13, 7, 1}}};
    copse_nav_answer answers[2];
    MUST(copse_find_paths(world, queries, 1, answers));
    REQUIRE(copse_answer_links(world, 0).count == 1);
    MUST(copse_raycasts(world, queries, 1, answers));
    REQUIRE(copse_answer_normal(world, 0).x == -1);
    MUST(copse_move_along_surface(world, &(copse_nav_query){.from = {2, 2, 0}, .to = {4, 2, 0}}, 1, answers));
    MUST(copse_sight_rays(world, queries, 2, answers));
    REQUIRE(answers[1].verdict == COPSE_NAV_NO);
}

static void write_columns(void)
{
    const float hungers[] = {0.25F, 0.75F};
    const copse_vec3 places[] = {{2, 5, 0}, {10, 5, 0}}, east = {1, 0, 0};
    const bool answers[] = {true, false};
    MUST(copse_set_keys(world, COLUMN(wolves), 2, name("Hunger"), COPSE_KEY_FLOAT, COLUMN(hungers)));
    MUST(copse_set_actor_positions(world, COLUMN(wolves), 2, COLUMN(places)));
    MUST(copse_set_actor_forwards(world, COLUMN(wolves), 2, (copse_column){&east, 0}));
    MUST(copse_publish_answers(world, COLUMN(wolves), 2, name("CanSee"), COLUMN(answers)));
    MUST(copse_forget(world, wolves[1], deer));
    MUST(copse_forget(world, wolves[1], (copse_actor){0}));
    tick();
}

static copse_actor spawn_walker(uint64_t id, copse_motion who_moves, copse_vec3 from, copse_vec3 to)
{
    copse_actor walker = spawn(id, NULL, from, "walker");
    copse_motion_def motion = {sizeof motion, who_moves, .speed = 32, .acceleration = 0x1p20F, .turn_rate = 720};
    MUST(copse_set_motion(world, walker, &motion));
    MUST(copse_set_vector(world, walker, name("Goal"), to));
    return walker;
}

static void walk(void)
{
    copse_actor jumper = spawn_walker(4, COPSE_MOTION_COPSE, (copse_vec3){17, 2, 0}, (copse_vec3){30, 2, 0});
    REQUIRE(copse_path_links(world, tick_until(COPSE_EVENT_PATH)).count == 1);
    tick_until(COPSE_EVENT_LINK_ENTERED);
    tick_until(COPSE_EVENT_LINK_LEFT);
    REQUIRE(copse_changed_slots(world).count == 1);
    MUST(copse_remove_actor(world, jumper, true));

    copse_actor steered = spawn_walker(5, COPSE_MOTION_STEER, (copse_vec3){25, 5, 0}, (copse_vec3){31, 5, 0});
    tick();
    tick();
    copse_vec3 velocity = {0};
    MUST(copse_get_poses(world, &(copse_pose_arrays){sizeof(copse_pose_arrays), steered.slot, 1,
                                                     .velocities = {&velocity.x, sizeof velocity}}));
    REQUIRE(velocity.x == 32);
    MUST(copse_remove_actor(world, steered, true));
    tick();

    spawn_walker(6, COPSE_MOTION_COPSE, (copse_vec3){90, 2, 0}, (copse_vec3){2, 2, 0});
    REQUIRE(copse_why_move_failed(tick_until(COPSE_EVENT_FINISH)) == COPSE_MOVE_OFF_MESH);
}

/* The recorder takes this request for itself: it kills its daemon, and starts another. */
static void outlast_a_crash(void)
{
    MUST(copse_set_group(world, wolves[1], "south"));
    MUST(copse_request(client, "recorder.crash", NULL, NULL, NULL));
    EXPECT(copse_tick(world, DT), COPSE_ERR_NO_DAEMON);
    copse_status status = COPSE_ERR_NO_DAEMON;
    for (int frames = 0; frames < 1000 && status == COPSE_ERR_NO_DAEMON; frames++)
        status = copse_tick(world, DT);
    MUST(status);
}

void play_with_a_pack(void)
{
    MUST(copse_push_tree_texts(client, TREES, 2));
    copse_world_def def = {.size = sizeof def,
                           .name = "forest",
                           .transport = COPSE_TRANSPORT_SHM,
                           .up = COPSE_UP_Z,
                           .unit = COPSE_UNIT_M,
                           .navs = {(const char *[]){"field"}, 1},
                           .events = COPSE_SUBSCRIBE_ALL,
                           .answer_timeout_ms = 120000};
    MUST(copse_attach(client, &def, &world));
    hunt();
    ask_about_the_pack();
    ask_about_the_level();
    write_columns();
    look_at_a_pack();
    walk();
    outlast_a_crash();
    MUST(copse_detach(world));
    MUST(copse_request(client, "world.remove", "{\"world\": \"forest\"}", NULL, NULL));
}
