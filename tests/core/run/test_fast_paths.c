/* Random trees run in two worlds. In the plain one, every agent is visited in every tick and walks its tree. The quick
 * one follows kept routes, and visits only those that a deadline, a cone or a poll wakes. Their events must be equal.
 */
#include "core/base/hash.h"
#include "core/run/explain.h"
#include "core/run/state/sim_state.h"
#include "tests/core/run/random_tree.h"

enum { MOST_AGENTS = 600 };

typedef struct twins {
    stage *plain, *quick;
    uint64_t seed;
    uint32_t agents;
    uint64_t runs[MOST_AGENTS][2]; /* The last two that each agent started. */
} twins;

static bool answer(const stage *play, const tick_question *question)
{
    return hash_add(hash_add(sim_get_info(play->world).tick / 4, question->user), question->node) % 3;
}

static void add_agent(stage *play, actor_ref actor)
{
    sim_agent def = {.tree = name(play, "top"),
                     .user = actor.slot + 1,
                     .no_controller = actor.slot % 5 == 1,
                     .once = actor.slot % 7 == 1};
    sim_add_agent(play->world, actor, &def, NULL);
}

static stage *populate(tree_set trees, uint32_t agents, uint32_t events)
{
    stage *play = stage_create_with((sim_def){.trees = trees}, events);
    play->answer = answer;
    for (uint32_t i = 0; i < agents; i++)
        add_agent(play, stage_spawn(play, NULL));
    return play;
}

static twins twins_create(uint64_t seed, tree_set trees, uint32_t agents)
{
    uint32_t events = seed % 2 ? ALL_EVENTS : ALL_EVENTS & ~(1U << EVENT_CHECK);
    twins both = {populate(trees, agents, events), populate(trees, agents, events), seed, agents, {{0}}};
    sim_trace_all(both.plain->world, true);
    return both;
}

/* An input for an agent that is gone is refused in both. */
static void send_input(const twins *both, stage *play, actor_ref actor)
{
    sim *world = play->world;
    uint64_t choice = hash_add(hash_add(both->seed, sim_get_info(world).tick), actor.slot), value = choice >> 16;
    vec3 point = {(float)(value % 9) - 4, (float)(value / 9 % 9) - 4, 0};
    actor_ref other = {(uint32_t)(value % both->agents), value / 1024 % 4 != 0};
    uint64_t kind = choice % 100;
    if (kind < 8)
        sim_write_key(world, actor, name(play, "Count"), &INT_VALUE((int32_t)(value % 10)), true, NULL);
    else if (kind < 20)
        sim_write_key(world, actor, name(play, kind % 2 ? "Foe" : "Friend"), &ACTOR_VALUE(other), true, NULL);
    else if (kind < 24)
        sim_write_key(world, actor, name(play, "Home"), &(key_value){.type = KEY_VECTOR, .vector = point}, true, NULL);
    else if (kind < 40)
        sim_set_vector(world, kind % 2 ? COLUMN_POSITION : COLUMN_FORWARD, actor, point, NULL);
    else if (kind < 65)
        sim_finish(world, actor, both->runs[actor.slot][value % 4 == 0], kind % 2 ? RESULT_SUCCESS : RESULT_FAILURE,
                   NULL);
    else if (kind == 65)
        sim_set_subtree(world, actor, name(play, "Job"), name(play, value % 2 ? "job" : "part"), NULL);
    else if (kind == 66 && sim_remove_agent(world, actor, NULL))
        add_agent(play, actor);
}

static const char *event_text(const stage *play, uint32_t index)
{
    if (index >= play->last.count)
        return "nothing";
    const tick_event *event = &play->last.items[index];
    return formatted("agent %d: %s of node %u", (int)event->user, event_kind_names[event->kind], event->node);
}

static bool events_equal(const tick_event *a, const tick_event *b)
{
    return a->user == b->user && a->run == b->run && a->node == b->node && a->kind == b->kind &&
           a->result == b->result && a->flags == b->flags && a->cause == b->cause;
}

static void compare_events(twins *both)
{
    const stage *plain = both->plain, *quick = both->quick;
    uint32_t same = 0;
    while (same < plain->last.count && same < quick->last.count &&
           events_equal(&plain->last.items[same], &quick->last.items[same]))
        same++;
    if (same < plain->last.count || same < quick->last.count)
        suite_abandon(formatted("seed %d, tick %d: %s, but plainly %s", (int)both->seed,
                                (int)sim_get_info(plain->world).tick, event_text(quick, same), event_text(plain, same)),
                      __FILE__, __LINE__);
    CHECK_INT(quick->questions, plain->questions);
}

static void twins_run(twins *both, int ticks)
{
    while (ticks--) {
        for (actor_ref actor = {0, 1}; actor.slot < both->agents; actor.slot++) {
            send_input(both, both->plain, actor);
            send_input(both, both->quick, actor);
            sim_set_user(both->plain->world, actor, actor.slot + 1, NULL); /* That has it visited. */
        }
        stage_run(both->plain);
        stage_run(both->quick);
        compare_events(both);
        ARRAY_EACH (event, both->plain->last) {
            uint64_t *runs = both->runs[event->actor.slot];
            if (event->kind == EVENT_START && event->run) {
                runs[1] = runs[0];
                runs[0] = event->run;
            }
        }
        stage_begin(both->plain);
        stage_begin(both->quick);
    }
}

static const struct program *top_of(const twins *both)
{
    agent_address at;
    REQUIRE(sim_address_of(both->quick->world, 0, &at));
    return program_at(both->quick->world, at);
}

static void trees_of_every_shape_run_alike(void)
{
    bool met[2][2] = {0};
    for (uint64_t seed = 0; seed < 24; seed++) {
        twins both = twins_create(seed, random_trees(seed, seed / 2 % 2 ? 120 : 14, seed / 4 % 2), 130);
        twins_run(&both, 40);
        met[top_of(&both)->attachment_words > 1][top_of(&both)->lane_count > 1] = true;
    }
    CHECK(met[0][0] && met[0][1] && met[1][0] && met[1][1]);
}

static void a_full_cache_of_routes_changes_nothing(void)
{
    twins both = twins_create(100, random_trees(100, 60, true), 60);
    const search_cache *cache = &both.quick->world->workspaces[0].searches;
    uint32_t emptied = 0;
    for (int tick = 0; tick < 300; tick++) {
        uint32_t uncached = cache->uncached;
        twins_run(&both, 1);
        emptied += uncached > cache->capacity / 2 && cache->uncached < uncached;
    }
    CHECK(emptied);
}

/* A new program often gets the address of one that a reload has freed. */
static void routes_do_not_outlive_their_programs(void)
{
    twins both = twins_create(200, random_trees(200, 10, false), 20);
    for (uint64_t seed = 201; seed < 230; seed++) {
        twins_run(&both, 2);
        tree_set trees = random_trees(seed, 10, false);
        sim_reload(both.plain->world, trees);
        sim_reload(both.quick->world, trees);
    }
}

/* With one node more, a tree keeps its first half and gets another second one. The reload's own assertion checks each
 * copied state against the codec. */
static void agents_survive_edits_of_half_their_tree(void)
{
    for (uint64_t seed = 300; seed < 312; seed++) {
        twins both = twins_create(seed, random_trees(seed, 40, seed % 2), 100);
        for (uint32_t edit = 1; edit <= 6; edit++) {
            twins_run(&both, 6);
            tree_set trees = random_trees(seed, 40 + edit % 2, seed % 2);
            sim_reload(both.plain->world, trees);
            sim_reload(both.quick->world, trees);
        }
        twins_run(&both, 6);
    }
}

static void cones_stay_with_their_agents_as_chunks_merge(void)
{
    tree_set trees = stage_trees(TREES(
        "{tree: top, blackboard: {Count: int, Foe: actor, Friend: actor, Home: vector}, root: {type: selector, "
        "children: ["
        "{type: action, action: A, decorators: [{type: cone_check, origin: SelfActor, observed: Foe, aborts: both}]},"
        "{type: action, action: B, decorators: [{type: cone_check, origin: Foe, observed: Friend, aborts: both}]},"
        "{type: action, action: C, decorators: [{type: cone_check, origin: SelfActor, observed: Home, aborts: both}]},"
        "{type: action, action: D, decorators: [{type: keep_in_cone, observed: Friend, axis: forward}]},"
        "{type: wait}]}}"));
    twins both = twins_create(300, trees, MOST_AGENTS);
    twins_run(&both, 40);
    uint32_t chunks = both.quick->world->ordered.count;
    for (actor_ref actor = {0, 1}; actor.slot < MOST_AGENTS; actor.slot++)
        if (actor.slot % 4)
            REQUIRE(sim_remove_agent(both.plain->world, actor, NULL) &&
                    sim_remove_agent(both.quick->world, actor, NULL));
    twins_run(&both, 40);
    CHECK(both.quick->world->ordered.count < chunks);
}

/* Room that a chunk keeps is resident, since it lies in huge pages. */
static void a_reload_leaves_no_great_room_beside_the_records(void)
{
    stage *play = stage_create(TREES("{tree: t, root: {type: sequence, children: [{type: wait}]}}"));
    for (int i = 0; i < 2 * CHUNK_AGENTS; i++)
        stage_spawn(play, "t");
    stage_tick(play);
    sim_reload(play->world,
               stage_trees(TREES("{tree: t, blackboard: {A: int}, root: {type: sequence, children: [{type: wait}]}}")));
    ARRAY_EACH (home, play->world->ordered) {
        size_t used = (*home)->states_size - (*home)->states_unused;
        CHECK_INT((*home)->states_capacity / used, 1);
    }
}

TEST_MAIN(TEST(trees_of_every_shape_run_alike), TEST(a_full_cache_of_routes_changes_nothing),
          TEST(routes_do_not_outlive_their_programs), TEST(agents_survive_edits_of_half_their_tree),
          TEST(cones_stay_with_their_agents_as_chunks_merge), TEST(a_reload_leaves_no_great_room_beside_the_records))
