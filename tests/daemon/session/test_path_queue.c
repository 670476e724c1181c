/* The queue of path searches (B65): crowds in a maze, through a daemon. */
#include "core/base/hash.h"
#include "tests/support/game.h"
#include "tests/support/levels.h"

#include <signal.h>

enum { ROOMS = 16, CROWD = 10000, MOST_TICKS = 2000, NEVER = 0 };

static const char WALKER[] = "{tree: walker, blackboard: {Goal: vector}, root: {type: sequence, children: ["
                             "{type: move_to, key: Goal}]}}";
static const char DOUBTER[] = "{tree: doubter, blackboard: {Goal: vector}, root: {type: sequence, children: ["
                              "{type: move_to, key: Goal, decorators: [{type: custom, condition: Dares}]}]}}";

static void agree(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)context, (void)world, (void)questions;
    memset(answers, true, count);
}

static game start_in_maze_of(uint32_t rooms, const char *settings, uint32_t subscription)
{
    game playing = game_start(settings, (copse_world_def){.name = "bare"});
    buffer letters = {0}, baked = {0};
    bool made = grid_bake(grid_maze(rooms, 0, 1, &letters), 0.25F, &baked);
    const char *file = scratch_bytes("maze.nav", buffer_span(&baked));
    buffer_free(&letters);
    buffer_free(&baked);
    REQUIRE(made && copse_push_nav_file(playing.client, "maze", file) == COPSE_OK);
    must_push(playing.client, WALKER);
    must_push(playing.client, DOUBTER);
    playing.world = attach(playing.client, (copse_world_def){.up = COPSE_UP_Y,
                                                             .unit = COPSE_UNIT_M,
                                                             .navs = {(const char *[]){"maze"}, 1},
                                                             .events = subscription,
                                                             .check = agree});
    return playing;
}

static game start_in_maze(const char *settings, uint32_t subscription)
{
    return start_in_maze_of(ROOMS, settings, subscription);
}

static copse_vec3 room(uint64_t number)
{
    uint64_t column = number % ROOMS, row = number / ROOMS % ROOMS;
    return (copse_vec3){(float)column * 2 + 1.5F, 0, (float)row * 2 + 1.5F};
}

static copse_actor send(copse_world *world, uint64_t id, const char *tree, copse_vec3 from, copse_vec3 to)
{
    copse_actor walker = spawn(world, id, tree, NULL);
    if (copse_set_position(world, walker, from) || copse_set_vector(world, walker, name(world, "Goal"), to))
        REQUIRE(false);
    return walker;
}

/* Agents `first` to `last`, each between two rooms of its own. */
static void send_crowd(copse_world *world, uint64_t first, uint64_t last, const char *tree)
{
    for (uint64_t id = first; id <= last; id++) {
        uint64_t random = id, from = random_next(&random) % 1000;
        send(world, id, tree, room(from), room(from + 1 + random_next(&random) % (ROOMS * ROOMS - 1)));
    }
}

typedef struct flood {
    uint64_t served, resumed, out_of_turn, ticks;
    uint64_t most_in_a_tick;
    uint64_t digest; /* Of who got which waypoints in which tick. */
} flood;

static void note_paths(copse_world *world, flood *seen)
{
    copse_event_list list = copse_events(world);
    uint64_t before = seen->served;
    for (size_t i = 0; i < list.count; i++) {
        const copse_event *event = &list.items[i];
        if (event->kind != COPSE_EVENT_PATH)
            continue;
        if (event->flags & COPSE_FLAG_RESUMED) {
            seen->out_of_turn += event->user != ++seen->resumed;
            continue;
        }
        copse_point_list path = copse_waypoints(world, event);
        seen->out_of_turn += event->user != ++seen->served;
        seen->digest = hash_add_span(seen->digest + seen->ticks,
                                     (span){(const char *)path.items, path.count * sizeof *path.items});
    }
    seen->most_in_a_tick = seen->served - before > seen->most_in_a_tick ? seen->served - before : seen->most_in_a_tick;
}

static void tick_and_note(copse_world *world, flood *seen)
{
    MUST(world, copse_tick(world, TICK));
    REQUIRE(++seen->ticks < MOST_TICKS);
    note_paths(world, seen);
}

static flood run_flood(const char *settings, uint64_t crash_after)
{
    game playing = start_in_maze(settings, 0);
    send_crowd(playing.world, 1, CROWD, "walker");
    flood seen = {0};
    while (seen.served < CROWD) {
        tick_and_note(playing.world, &seen);
        if (seen.ticks != crash_after)
            continue;
        MUST(playing.world, copse_sync(playing.world, true));
        MUST(playing.world, copse_tick(playing.world, TICK)); /* The crash loses this one. */
        game_restart_at_checkpoint(&playing, (copse_world_def){0});
        note_paths(playing.world, &seen);
        CHECK(seen.resumed == seen.served && seen.served < CROWD);
    }
    CHECK_TEXT(tick(playing.world), "");
    CHECK_INT(seen.out_of_turn, 0);
    return seen;
}

static void a_crowd_is_served_in_turn_whatever_the_workers_and_across_a_crash(void)
{
    flood alone = run_flood("workers: 1", NEVER), shared = run_flood("workers: 4", NEVER);
    flood crashed = run_flood("{workers: 4, checkpoint_seconds: 3600}", alone.ticks / 2);
    CHECK(alone.ticks > 5 && alone.most_in_a_tick < CROWD / 5);
    CHECK(shared.ticks == alone.ticks && shared.digest == alone.digest);
    CHECK(crashed.ticks == alone.ticks && crashed.digest == alone.digest);
}

static void an_earlier_request_goes_before_an_older_agent(void)
{
    game playing = start_in_maze("path_budget: 1", 1 << COPSE_EVENT_PATH);
    copse_world *world = playing.world;
    send_crowd(world, 1, 6, "walker");
    CHECK_TEXT(tick(world), "1 path move_to; 2 path move_to");
    MUST(world, copse_restart_agent(world, copse_find_actor(world, 1), 0));
    MUST(world, copse_remove_actor(world, copse_find_actor(world, 4), false));
    CHECK_TEXT(tick(world), "3 path move_to; 5 path move_to");
    CHECK_TEXT(tick(world), "1 path move_to; 6 path move_to");
}

/* Cheap searches make the waves grow. The dear ones that follow must not be served by the wave. */
static void dear_searches_after_cheap_ones_keep_to_the_budget(void)
{
    enum { CHEAP = 130, DEAR = 300 };
    game playing = start_in_maze("workers: 4", 0);
    copse_vec3 corner = room(ROOMS * ROOMS - 1), far = room(ROOMS * ROOMS - ROOMS);
    for (uint64_t id = 1; id <= CHEAP + DEAR; id++)
        send(playing.world, id, "walker", id <= CHEAP ? room(0) : corner, id <= CHEAP ? room(1) : far);
    flood seen = {0};
    tick_and_note(playing.world, &seen);
    uint64_t with_cheap = seen.served - CHEAP;
    tick_and_note(playing.world, &seen);
    uint64_t without = seen.served - CHEAP - with_cheap;
    CHECK(with_cheap > 0 && with_cheap < without && seen.served < CHEAP + DEAR);
}

static void a_new_driver_gets_the_paths_of_a_large_crowd_over_several_ticks(void)
{
    game playing = start_in_maze("path_budget: 1000000", 0);
    for (uint64_t id = 1; id <= CROWD; id++)
        send(playing.world, id, "walker", room(ROOMS * ROOMS - 1), room(ROOMS * ROOMS - ROOMS));
    flood seen = {0};
    while (seen.served < CROWD)
        tick_and_note(playing.world, &seen);
    copse_world *world = attach(playing.client, (copse_world_def){.take_over = true});
    note_paths(world, &seen);
    CHECK(seen.resumed > 0 && seen.resumed < CROWD);
    while (seen.resumed < CROWD)
        tick_and_note(world, &seen);
    CHECK_TEXT(tick(world), "");
    CHECK(seen.served == CROWD && !seen.out_of_turn);
}

static void checks_and_paths_in_one_tick_keep_the_order_of_events(void)
{
    enum { AGENTS = 600 };
    game playing = start_in_maze("{workers: 4, path_budget: 1000000}", COPSE_SUBSCRIBE_ALL);
    buffer expected = {0};
    for (uint64_t id = 1; id <= AGENTS; id++) {
        send_crowd(playing.world, id, id, id % 3 ? "walker" : "doubter");
        if (id % 3 == 0)
            buffer_printf(&expected, "%d check Dares success; ", (int)id);
        buffer_printf(&expected, "%1$d start move_to; %1$d path move_to; ", (int)id);
    }
    const char *text = formatted("%s", buffer_text(&expected));
    buffer_free(&expected);
    CHECK_TEXT(formatted("%s; ", tick(playing.world)), text);
}

enum { WIDE_ROOMS = 64, HIKERS = 4 };

/* Each search takes several ticks' budgets, and the hikers shuffle about meanwhile. */
static flood run_hikes(const char *workers, bool crashes)
{
    game playing = start_in_maze_of(WIDE_ROOMS, formatted("{path_budget: 1, workers: %s}", workers), 0);
    float edge = WIDE_ROOMS * 2 - 0.5F;
    for (uint64_t id = 1; id <= HIKERS; id++)
        send(playing.world, id, "walker", (copse_vec3){(float)id * 2 - 0.5F, 0, edge}, (copse_vec3){edge, 0, edge});
    flood seen = {0};
    while (seen.served < HIKERS) {
        tick_and_note(playing.world, &seen);
        if (crashes) {
            MUST(playing.world, copse_sync(playing.world, true));
            game_restart(&playing, SIGKILL, (copse_world_def){0});
        }
        for (uint64_t id = 1; id <= HIKERS; id++)
            MUST(playing.world,
                 copse_set_position(playing.world, copse_find_actor(playing.world, id),
                                    (copse_vec3){(float)id * 2 - 0.5F + (float)seen.ticks / 200, 0, edge}));
    }
    return seen;
}

static void a_split_search_ends_alike_with_a_crash_after_every_tick(void)
{
    flood plain = run_hikes("1", false), crashed = run_hikes("4", true);
    CHECK(plain.ticks >= UINT64_C(2) * HIKERS && !plain.out_of_turn);
    CHECK(crashed.ticks == plain.ticks && crashed.digest == plain.digest);
}

TEST_MAIN(TEST(a_split_search_ends_alike_with_a_crash_after_every_tick),
          TEST(a_crowd_is_served_in_turn_whatever_the_workers_and_across_a_crash),
          TEST(an_earlier_request_goes_before_an_older_agent), TEST(dear_searches_after_cheap_ones_keep_to_the_budget),
          TEST(a_new_driver_gets_the_paths_of_a_large_crowd_over_several_ticks),
          TEST(checks_and_paths_in_one_tick_keep_the_order_of_events))
