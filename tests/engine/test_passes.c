/* However a tick is cut into jobs, and in whatever order they run, its work is done once. */
#include "core/base/hash.h"
#include "core/run/pass.h"
#include "tests/engine/stage.h"

static void in_turn(void *workers, uint32_t count, sim_job *job, void *data)
{
    while (count--)
        job(data, count, count % *(const uint32_t *)workers);
}

/* One tick wakes all agents, and each later one fewer, down to none in most chunks. */
static bool is_chosen(const stage *play, uint64_t slot)
{
    uint64_t tick = sim_get_info(play->world).tick;
    return hash_add(tick, slot) % (UINT64_C(1) << 3 * (tick - 2)) == 0;
}

static bool agrees(const stage *play, const tick_question *question)
{
    (void)play;
    return question->actor.slot % 3;
}

static void check_tick(stage *play, uint32_t agents)
{
    name_id count = name(play, "Count"), yes = name(play, "Yes"), no = name(play, "No");
    for (actor_ref actor = {0, 1}; actor.slot < agents; actor.slot++)
        if (is_chosen(play, actor.slot))
            REQUIRE(sim_write_key(play->world, actor, count, &INT_VALUE((int32_t)sim_get_info(play->world).tick), true,
                                  NULL));
    stage_run(play);
    uint32_t seen = 0, right = 0;
    for (uint32_t slot = 0; slot < agents; slot++) {
        if (!is_chosen(play, slot))
            continue;
        REQUIRE(seen < play->last.count);
        const tick_event *event = &play->last.items[seen++];
        right += event->actor.slot == slot && event->name == (slot % 3 ? yes : no);
    }
    CHECK_INT(play->last.count, seen);
    CHECK_INT(right, seen);
    CHECK_INT(play->questions, seen);
    stage_begin(play);
}

static void check_world(uint32_t agents, const uint32_t *workers)
{
    tree_set trees = stage_trees(
        TREES("{tree: t, blackboard: {Count: int}, root: {type: selector, children: [{type: selector, decorators: ["
              "{type: blackboard, key: Count, op: greater, value: 0, notify: on_value_change, aborts: both}], "
              "children: [{type: action, action: Yes, decorators: [{type: custom, condition: Agrees}]}, "
              "{type: action, action: No}]}, {type: action, action: Idle}]}}"));
    stage *play = stage_create_with((sim_def){.trees = trees, .executor = {(void *)workers, *workers, in_turn}},
                                    1U << EVENT_START);
    play->answer = agrees;
    for (uint32_t i = 0; i < agents; i++)
        stage_spawn(play, "t");
    stage_run(play);
    stage_begin(play);
    for (int tick = 0; tick < 5; tick++)
        check_tick(play, agents);
}

static void any_number_of_workers_shares_any_number_of_chunks(void)
{
    static const uint32_t workers[] = {1, 2, 3, 7, 20}, chunks[] = {1, 2, 5, 13};
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        for (size_t j = 0; j < COUNT_OF(chunks); j++)
            check_world(chunks[j] * CHUNK_AGENTS - 3, &workers[i]);
}

static void a_job_may_have_more_chunks_than_a_worker_holds(void)
{
    static const uint32_t one = 1;
    check_world((PASS_MOST_CHUNKS + 2) * CHUNK_AGENTS, &one);
}

static bool has_path(void *context, uint32_t worker, const path_request *request, path_query query)
{
    (void)context, (void)worker, (void)request, (void)query;
    return true;
}

static path_outcome foresee_path(void *context, uint32_t worker, const path_request *request)
{
    (void)context, (void)worker, (void)request;
    return PATH_COMPLETE;
}

/* Cheap searches make the waves large, and then costly ones use up the budget in the middle of a wave. */
static path_outcome find_path(void *searches, uint32_t worker, const path_request *request, point_array *points,
                              uint32_t *work)
{
    (void)worker;
    ++*(uint32_t *)searches;
    *work = (uint32_t)request->to.x % 100 < 80 ? 10 : 2000;
    return ARRAY_PUSH(*points, request->to) ? PATH_COMPLETE : PATH_NO_MEMORY;
}

static void no_path_is_searched_out_of_turn(void)
{
    static const uint32_t workers = 3;
    static uint32_t searches;
    tree_set trees = stage_trees(
        TREES("{tree: t, blackboard: {Goal: vector}, root: {type: sequence, children: [{type: move_to, key: Goal}]}}"));
    stage *play = stage_create_with((sim_def){.trees = trees, .executor = {(void *)&workers, workers, in_turn}},
                                    1U << EVENT_PATH);
    sim_set_navigation(play->world, &(sim_navigation){&searches, has_path, foresee_path, find_path}, false);
    for (int i = 0; i < 500; i++)
        stage_set(play, stage_spawn(play, "t"), "Goal", (key_value){.type = KEY_VECTOR, .vector = {1000 + (float)i}});
    for (int tick = 0; tick < 8; tick++) {
        searches = 0;
        stage_tick(play);
        CHECK(searches);
        CHECK_INT(searches, play->last.count);
    }
}

TEST_MAIN(TEST(no_path_is_searched_out_of_turn), TEST(any_number_of_workers_shares_any_number_of_chunks),
          TEST(a_job_may_have_more_chunks_than_a_worker_holds))
