/* However a tick is cut into jobs, and in whatever order they run, its work is done once. */
#include "core/base/hash.h"
#include "core/run/bulk_input.h"
#include "core/run/tick/pass_plan.h"
#include "tests/core/run/sim_fixture.h"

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

static vec3 place_of(uint32_t slot)
{
    return (vec3){(float)slot, (float)slot + 0.25F, -(float)slot};
}

static void check_bulk_copy(up_axis up, uint32_t first)
{
    enum { ACTORS = 40000, EMPTY_EVERY = 2501, FLAWED = 20007 };
    static const uint32_t workers = 2;
    static vec3 values[ACTORS];
    stage *play = stage_create_with((sim_def){.up = up, .executor = {(void *)&workers, workers, in_turn}}, 0);
    for (uint32_t slot = 0; slot < ACTORS; slot++) {
        stage_spawn(play, NULL);
        values[slot] = place_of(slot + 1);
    }
    for (actor_ref actor = {0, 1}; actor.slot < ACTORS; actor.slot += EMPTY_EVERY)
        REQUIRE(sim_remove_actor(play->world, actor, false, NULL));
    values[FLAWED].z = NAN;
    error err;
    CHECK(!sim_set_vectors(
        play->world,
        &(sim_vectors){
            .column = COLUMN_POSITION, .first_slot = first, .count = ACTORS - first, .values = values + first},
        &err));
    CHECK(strncmp(err.text, "1 of the positions", strlen("1 of the positions")) == 0);
    uint32_t wrong = 0;
    for (actor_ref actor = {0, 1}; actor.slot < ACTORS; actor.slot++) {
        vec3 wanted = actor.slot < first || actor.slot == FLAWED ? (vec3){0} : values[actor.slot];
        sim_actor found;
        if (sim_get_actor(play->world, actor, &found, NULL))
            wrong += found.position.x != wanted.x || found.position.y != wanted.y || found.position.z != wanted.z;
        else
            wrong += actor.slot % EMPTY_EVERY != 0;
    }
    CHECK_INT(wrong, 0);
}

/* Workers that share a copy write past the caches, where the slots are aligned for that. */
static void a_shared_copy_sets_every_finite_vector(void)
{
    for (up_axis up = UP_Z; up <= UP_Y; up++)
        for (uint32_t first = 0; first < 4; first++)
            check_bulk_copy(up, first);
}

/* A round that large is written past the caches too. */
static void a_round_of_many_polls_has_each_agents_question(void)
{
    enum { AGENTS = 40000, PAGE = 1001 };
    stage *play =
        stage_create(TREES("{tree: t, root: {type: selector, children: [{type: action, action: Flee, decorators: "
                           "[{type: custom, condition: Hurt, aborts: both}]}, {type: action, action: Idle}]}}"));
    for (uint32_t i = 0; i < AGENTS; i++)
        stage_spawn(play, "t");
    stage_run(play);
    stage_begin(play);
    REQUIRE(sim_run(play->world) == AGENTS);
    static tick_question page[PAGE];
    name_id hurt = name(play, "Hurt");
    uint32_t seen = 0, right = 0;
    for (size_t count; (count = sim_read_questions(play->world, page, PAGE));)
        for (size_t i = 0; i < count; i++, seen++)
            right += page[i].actor.slot == seen && page[i].user == seen + 1 && page[i].condition == hurt;
    CHECK_INT(seen, AGENTS);
    CHECK_INT(right, AGENTS);
}

TEST_MAIN(TEST(a_shared_copy_sets_every_finite_vector), TEST(a_round_of_many_polls_has_each_agents_question),
          TEST(any_number_of_workers_shares_any_number_of_chunks), TEST(a_job_may_have_more_chunks_than_a_worker_holds))
