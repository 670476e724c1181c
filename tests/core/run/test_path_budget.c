/* The work queue and replanning, on made-up navigation in which a goal says what its search costs. */
#include "core/base/hash.h"
#include "core/run/state/sim_state.h"
#include "tests/core/run/sim_fixture.h"

enum { NEAR = 1000, FAR = 100000, DOOR = 1 << 1, GATE = 1 << 2 };

/* Its search takes `work`, and its path enters the ground and these areas. */
static key_value goal(float distance, uint32_t work, uint32_t areas)
{
    return (key_value){.type = KEY_VECTOR, .vector = {distance, (float)work / 1024, (float)areas}};
}

static path_outcome foresee_path(void *context, uint32_t worker, const path_request *request)
{
    (void)context, (void)worker, (void)request;
    return PATH_COMPLETE;
}

static uint64_t searched_work;

static path_outcome find_path(void *context, uint32_t worker, const path_request *request, path_limits limits,
                              found_path *path)
{
    (void)context, (void)worker;
    uint32_t work = (uint32_t)(request->to.y * 1024);
    path->work = work > limits.most_work ? limits.most_work + 1 : work;
    searched_work += path->work;
    if (work > limits.most_work)
        return PATH_UNFINISHED;
    path->areas = 1 | (uint64_t)request->to.z;
    path->detour = request->to.x == FAR ? 1.0F : 0.0F;
    return ARRAY_PUSH(path->points, request->from) && ARRAY_PUSH(path->points, request->to) ? PATH_COMPLETE
                                                                                            : PATH_NO_MEMORY;
}

static bool may_shorten(void *context, const path_request *request, uint64_t areas, float detour)
{
    (void)context, (void)request, (void)areas;
    return detour > 0;
}

static void give_navigation(stage *play)
{
    sim_set_navigation(
        play->world, &(sim_navigation){.foresee = foresee_path, .find = find_path, .may_shorten = may_shorten}, false);
}

static void run_backwards(void *context, uint32_t count, sim_job *job, void *data)
{
    (void)context;
    while (count--)
        job(data, count, count % 3);
}

static stage *create_with_budget(uint32_t budget, bool with_workers)
{
    tree_set trees = stage_trees(TREES("{tree: t, blackboard: {Goal: vector}, root: {type: sequence, children: ["
                                       "{type: move_to, key: Goal, observe_key: true}]}}"));
    sim_executor workers = {NULL, 3, with_workers ? run_backwards : NULL};
    stage *play =
        stage_create_with((sim_def){.trees = trees, .path_budget = budget, .executor = workers}, 1U << EVENT_PATH);
    give_navigation(play);
    return play;
}

static actor_ref send(stage *play, key_value place)
{
    actor_ref walker = stage_spawn(play, "t");
    stage_set(play, walker, "Goal", place);
    return walker;
}

static void a_long_search_is_split_and_holds_up_no_short_one(void)
{
    stage *play = create_with_budget(1000, false);
    send(play, goal(FAR, 3500, 0));
    send(play, goal(FAR, 300, 0));
    CHECK_TEXT(stage_tick(play), "");
    send(play, goal(NEAR, 20, 0));
    CHECK_TEXT(stage_tick(play), "3:path move_to");
    CHECK_TEXT(stage_tick(play), "");
    CHECK_TEXT(stage_tick(play), "path move_to, 2:path move_to");
}

static void a_near_goal_with_a_long_way_steps_aside(void)
{
    stage *play = create_with_budget(1000, false);
    send(play, goal(NEAR, 1500, 0));
    send(play, goal(NEAR, 20, 0));
    CHECK_TEXT(stage_tick(play), "2:path move_to");
    CHECK_TEXT(stage_tick(play), "path move_to");
}

static void a_flood_of_short_searches_starves_no_long_one(void)
{
    stage *play = create_with_budget(4000, false);
    for (int i = 0; i < 300; i++)
        send(play, goal(NEAR, 96, 0));
    send(play, goal(FAR, 1900, 0));
    stage_tick(play);
    /* Asking has taken three quarters of the first tick's budget, which leaves each line its reserve. */
    CHECK_INT(play->last.count, 10);
    CHECK_CONTAINS(stage_tick(play), "301:path");
    CHECK_INT(play->last.count, 31);
}

static void a_tick_whose_budget_goes_on_asking_searches_little(void)
{
    stage *play = create_with_budget(4000, false);
    for (int i = 0; i < 500; i++)
        send(play, goal(NEAR, 96, 0));
    stage_tick(play);
    CHECK_INT(play->last.count, 2);
    stage_tick(play);
    CHECK(play->last.count >= 30);
}

static void a_goal_that_keeps_moving_gets_its_path(void)
{
    stage *play = create_with_budget(1000, false);
    actor_ref chaser = send(play, goal(FAR, 2500, 0));
    for (int tick = 1; tick <= 3; tick++) {
        stage_set(play, chaser, "Goal", goal(FAR + 500 * (float)tick, 2500, 0));
        CHECK_TEXT(stage_tick(play), tick < 3 ? "" : "path move_to");
    }
}

static void a_near_goal_in_place_of_a_far_one_leaves_the_long_line(void)
{
    stage *play = create_with_budget(1000, false);
    send(play, goal(FAR, 9000, 0));
    actor_ref fickle = send(play, goal(FAR, 9000, 0));
    stage_tick(play);
    stage_set(play, fickle, "Goal", goal(NEAR, 20, 0));
    CHECK_TEXT(stage_tick(play), "2:path move_to");
}

static uint32_t paths_in_second_tick(uint32_t budget, uint32_t agents)
{
    stage *play = create_with_budget(budget, false);
    for (uint32_t i = 0; i < agents; i++)
        send(play, goal(FAR, 496, 0));
    stage_tick(play);
    searched_work = 0;
    stage_run(play);
    CHECK(searched_work <= (play->last.count + 1) * UINT64_C(496));
    return play->last.count;
}

static void the_default_budget_grows_with_the_agents(void)
{
    CHECK_INT(paths_in_second_tick(0, 200), 30);
    CHECK_INT(paths_in_second_tick(0, 2500), 100);
    CHECK_INT(paths_in_second_tick(0, 10000), 200);
    CHECK_INT(paths_in_second_tick(7000, 10000), 14);
}

static const char *tick_after(stage *play, area_change change)
{
    sim_change_areas(play->world, change);
    return stage_tick(play);
}

static void a_door_replans_only_those_whom_it_concerns(void)
{
    stage *play = create_with_budget(0, false);
    send(play, goal(NEAR, 20, 0));
    send(play, goal(NEAR, 20, DOOR));
    send(play, goal(FAR, 20, GATE));
    stage_run(play);
    stage_restore(play);
    give_navigation(play);
    stage_begin(play);
    CHECK_TEXT(tick_after(play, (area_change){.closed = DOOR}), "2:path move_to");
    CHECK_TEXT(tick_after(play, (area_change){.closed = 1 << 3}), "");
    CHECK_TEXT(tick_after(play, (area_change){.opened = DOOR}), "3:path move_to");
}

/* Without the flag, a move is encoded as release 0.1.0 did it. */
static void any_door_replans_a_path_whose_areas_were_not_stored(void)
{
    stage *play = create_with_budget(0, false);
    actor_ref walker = send(play, goal(NEAR, 20, 0));
    stage_run(play);
    agent_address at;
    REQUIRE(sim_find_address(play->world, walker, &at, NULL));
    state_move(state_of(at), program_at(play->world, at), 0)->flags = MOVE_GUIDED | MOVE_HAS_PATH;
    stage_restore(play);
    give_navigation(play);
    stage_begin(play);
    CHECK_TEXT(tick_after(play, (area_change){.closed = DOOR}), "path move_to");
    CHECK_TEXT(tick_after(play, (area_change){.closed = GATE}), "");
}

enum { CROWD = 700, TICKS = 120 };

static key_value random_goal(uint64_t *random)
{
    uint64_t bits = random_next(random);
    uint32_t work = (uint32_t)(bits >> 32) % (bits % 50 ? 400 : 20000) + 1;
    return goal(bits >> 8 & 1 ? FAR : NEAR + (float)(bits >> 20 & 255), work, bits >> 12 & (DOOR | GATE));
}

static void change_something(stage *play, uint64_t *random)
{
    actor_ref walker = sim_actor_in_slot(play->world, (uint32_t)(random_next(random) % CROWD));
    uint64_t kind = random_next(random) % 100;
    sim_agent agent;
    if (!sim_get_agent(play->world, walker, &agent, NULL))
        return;
    if (kind == 0)
        sim_change_areas(play->world, (area_change){.closed = DOOR});
    else if (kind < 20)
        CHECK(sim_remove_agent(play->world, walker, NULL));
    else if (kind < 30)
        CHECK(sim_restart_agent(play->world, walker, 0, NULL));
    else if (kind < 70)
        CHECK(sim_set_vector(play->world, COLUMN_POSITION, walker, (vec3){-(float)kind, 0, 0}, NULL));
    else
        stage_set(play, walker, "Goal", random_goal(random));
}

/* A digest of who got which path in which tick. Removals make chunks merge on the way. */
static uint64_t play_crowd(uint64_t seed, bool with_workers, bool restores, uint32_t *paths)
{
    stage *play = create_with_budget(3000, with_workers);
    uint64_t digest = 0;
    for (int i = 0; i < CROWD; i++)
        send(play, random_goal(&seed));
    for (uint64_t tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < 40; i++)
            change_something(play, &seed);
        stage_run(play);
        ARRAY_EACH (event, play->last) {
            span points = {(const char *)sim_path(play->world, event->path)->points.items, 2 * sizeof(vec3)};
            digest = hash_add_span(digest + (tick << 32) + event->user, points);
            ++*paths;
        }
        if (restores) {
            stage_restore(play);
            give_navigation(play);
        }
        stage_begin(play);
    }
    return digest;
}

static void paths_come_alike_for_any_workers_and_across_restores(void)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        uint32_t paths = 0;
        uint64_t plain = play_crowd(seed, false, false, &paths);
        CHECK(paths > CROWD / 2);
        CHECK(play_crowd(seed, true, false, &paths) == plain);
        CHECK(play_crowd(seed, true, true, &paths) == plain);
    }
}

static void paths_that_a_driver_is_still_owed_outlast_a_restore(void)
{
    stage *play = create_with_budget(INT32_MAX, false);
    for (int i = 0; i < 3; i++)
        send(play, goal(FAR, 3000000, 0));
    stage_run(play);
    sim_report_activities(play->world);
    CHECK_INT(sim_path_count(play->world), 2);
    stage_restore(play);
    give_navigation(play);
    stage_begin(play);
    CHECK_TEXT(stage_tick(play), "3:resumed path move_to");
    CHECK_TEXT(stage_tick(play), "");
}

TEST_MAIN(TEST(a_long_search_is_split_and_holds_up_no_short_one), TEST(a_near_goal_with_a_long_way_steps_aside),
          TEST(a_flood_of_short_searches_starves_no_long_one), TEST(a_tick_whose_budget_goes_on_asking_searches_little),
          TEST(a_goal_that_keeps_moving_gets_its_path), TEST(a_near_goal_in_place_of_a_far_one_leaves_the_long_line),
          TEST(the_default_budget_grows_with_the_agents), TEST(a_door_replans_only_those_whom_it_concerns),
          TEST(any_door_replans_a_path_whose_areas_were_not_stored),
          TEST(paths_come_alike_for_any_workers_and_across_restores),
          TEST(paths_that_a_driver_is_still_owed_outlast_a_restore))
