/* Random points and place queries, against plain versions of B96 and B98. */
#include "core/run/query_report.h"
#include "core/run/senses.h"
#include "core/run/spatial/point_tree.h"
#include "tests/core/run/level_stage.h"

#define SEEKER(task)                                                                                                   \
    "{tree: t, unit: m, blackboard: {Enemy: actor, Spot: vector, Size: {type: float, default: 1}}, root: {type: "      \
    "sequence, "                                                                                                       \
    "children: [{" task "}, {type: action, action: Idle}]}}"

enum { SEEKERS = 8, HALF_SIDE = 4 };

#define SPACING 1.5f

static nav_query plain_query(const level_stage *on)
{
    return (nav_query){on->level->view, on->level->scratch, NAV_DEFAULT_FILTER};
}

static bool has_floor(const level_stage *on, vec3 point)
{
    for (uint32_t i = 0; i < nav_mesh_info(on->level->mesh)->polygons; i++) {
        nav_polygon polygon = nav_view_polygon(on->level->view, i);
        bool inside = fabsf(polygon.corners[0].y - point.y) < 5;
        for (uint32_t k = 0; k < polygon.corner_count; k++)
            inside &= flat_turn(point, polygon.corners[k], polygon.corners[(k + 1) % polygon.corner_count]) > 0;
        if (inside)
            return true;
    }
    return false;
}

typedef struct plain_run {
    const level_stage *on;
    vec3 own, enemy;
    key_value written;
    int wrong, picks;
} plain_run;

static bool plainly_passes(const plain_run *run, vec3 place)
{
    return distance_squared(place, run->enemy) >= 4 &&
           nav_path_exists(plain_query(run->on), PATH_REGULAR, run->own, place) == NAV_YES;
}

/* The report supplies only the floors' heights. */
static void compare_option(void *context, const query_report *option)
{
    plain_run *run = context;
    for (int i = 0; i < (2 * HALF_SIDE + 1) * (2 * HALF_SIDE + 1); i++) {
        int row = i / (2 * HALF_SIDE + 1), column = i % (2 * HALF_SIDE + 1);
        vec3 point = {run->own.x + SPACING * (float)(HALF_SIDE - row), run->own.y,
                      run->own.z + SPACING * (float)(HALF_SIDE - column)};
        bool listed = false;
        for (uint32_t k = 0; k < option->item_count; k++)
            listed |= flat_distance_squared(option->items[k].place, point) < 1e-4f;
        run->wrong += !listed && has_floor(run->on, point);
    }
    double farthest = 0, farthest_from_enemy = 0, best = -1;
    const query_item *end = option->items + option->item_count;
    for (const query_item *item = option->items; item < end; item++) {
        if (distance_squared(item->place, run->enemy) >= 4)
            farthest_from_enemy = fmax(farthest_from_enemy, sqrt(distance_squared(item->place, run->enemy)));
        if (plainly_passes(run, item->place))
            farthest = fmax(farthest, sqrt(distance_squared(item->place, run->own)));
    }
    vec3 expected = {0};
    for (const query_item *item = option->items; item < end; item++) {
        bool is_left = plainly_passes(run, item->place) && plainly_visible(run->on, run->enemy, item->place);
        double score = 2 * (1 - sqrt(distance_squared(item->place, run->own)) / farthest) +
                       distance_squared(item->place, run->enemy) / pow(farthest_from_enemy, 2);
        run->wrong += is_left != (item->dropped_by < 0) || (is_left && fabs(score - item->score) > 1e-4);
        if (is_left && score > best) {
            best = score;
            expected = item->place;
        }
    }
    run->picks += best >= 0;
    run->wrong +=
        best < 0 ? !run->written.cleared : run->written.cleared || distance_squared(run->written.vector, expected) > 0;
}

static void compare_with_plain_query(level_stage *on)
{
    plain_run run = {.on = on, .enemy = level_point(on, 10)};
    actor_ref enemy = level_spawn(on, NULL, run.enemy), seekers[SEEKERS];
    vec3 places[SEEKERS];
    for (int i = 0; i < SEEKERS; i++) {
        seekers[i] = level_spawn(on, "t", places[i] = level_point(on, 14));
        stage_set(on->play, seekers[i], "Enemy", ACTOR_VALUE(enemy));
    }
    stage_run(on->play);
    for (int i = 0; i < SEEKERS; i++) {
        run.own = places[i];
        run.written = stage_get(on->play, seekers[i], "Spot");
        CHECK(sim_report_query(on->play->world, seekers[i], span_of(""), compare_option, &run, NULL));
    }
    CHECK_INT(run.wrong, 0);
    CHECK(run.picks > 0);
}

static void a_query_picks_as_a_plain_version_says(void)
{
    check_levels(SEEKER("type: run_query, key: Spot, generate: {type: grid, radius: 6, spacing: 1.5}, tests: [{type: "
                        "distance, weight: -2}, "
                        "{type: visible, from: Enemy}, {type: path}, {type: distance, to: Enemy, min: 2, weight: 1, "
                        "curve: square}]"),
                 compare_with_plain_query);
}

/* The town's walls are upright, and its floor is level. */
static bool town_wall_within(const level_stage *on, vec3 feet, float radius)
{
    const triangle_soup *walls = &on->level->file.walls;
    for (uint32_t i = 0; i < walls->corners.count; i++) {
        vec3 a = soup_corner(walls, i / 3, i % 3), b = soup_corner(walls, i / 3, (i + 1) % 3),
             c = soup_corner(walls, i / 3, (i + 2) % 3);
        if (fminf(a.y, fminf(b.y, c.y)) < feet.y + 0.9f && fmaxf(a.y, fmaxf(b.y, c.y)) > feet.y + 0.9f &&
            flat_distance_squared(feet, flat_nearest_on_segment(feet, a, b)) < radius * radius)
            return true;
    }
    return false;
}

static void compare_values(void *context, const query_report *option)
{
    plain_run *run = context;
    for (const query_item *item = option->items; item < option->items + option->item_count; item++) {
        nav_path path;
        bool has_path = nav_find_path(plain_query(run->on), run->own, item->place, false, &path) == NAV_YES;
        run->wrong += has_path ? !(fabsf(item->values[0] - path.length) < 1e-3f) : item->dropped_by != 0;
        if (!has_path)
            continue;
        bool is_crowded = distance_squared(item->place, run->enemy) <= 4;
        run->picks += item->values[1] == 0;
        if (run->on->is_town)
            run->wrong += (item->values[1] == 0) != (is_crowded || town_wall_within(run->on, item->place, 2));
        else
            run->wrong += is_crowded && item->values[1] != 0;
    }
}

static void compare_lengths_and_room(level_stage *on)
{
    plain_run run = {.on = on, .own = on->hub, .enemy = level_point(on, 4)};
    actor_ref self = level_spawn(on, "t", run.own);
    level_spawn(on, NULL, run.enemy);
    stage_run(on->play);
    CHECK(sim_report_query(on->play->world, self, span_of(""), compare_values, &run, NULL));
    CHECK_INT(run.wrong, 0);
    CHECK(run.picks > 0);
}

static void path_lengths_and_free_room_are_as_a_plain_version_says(void)
{
    check_levels(SEEKER("type: run_query, key: Spot, generate: {type: grid, radius: 12, spacing: 1.5}, "
                        "tests: [{type: path_length}, {type: free, radius: 2, score_only: true}]"),
                 compare_lengths_and_room);
}

static void a_query_can_choose_among_the_sensed(void)
{
    stage *play = stage_create(
        TREES(SEEKER("type: run_query, key: Spot, generate: {type: sensed}, tests: [{type: distance, weight: 1}], "
                     "services: [{type: sense, target: Enemy, range: 5}]")));
    actor_ref self = stage_spawn(play, "t");
    for (int i = 1; i <= 3; i++)
        CHECK(sim_set_vector(play->world, COLUMN_POSITION, stage_spawn(play, NULL), (vec3){200.0f * (float)i, 0, 0},
                             NULL));
    CHECK(sim_set_vector(play->world, COLUMN_FORWARD, self, (vec3){1, 0, 0}, NULL));
    stage_run(play);
    CHECK(stage_get(play, self, "Spot").vector.x == 400);
}

static const char *patrol_in(const char *order)
{
    stage *play = stage_create(TREES(formatted("{tree: t, blackboard: {Spot: vector}, root: {type: sequence, children: "
                                               "[{type: next_patrol_point, key: Spot, order: %s}]}}",
                                               order)));
    actor_ref self = stage_spawn(play, "t");
    CHECK(sim_set_patrol(play->world, self, (const vec3[]){{1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, 3, NULL));
    const char *visited = "";
    for (int i = 0; i < 24; i++) {
        stage_tick(play);
        stage_tick(play);
        visited = formatted("%s%g", visited, stage_get(play, self, "Spot").vector.x);
    }
    return visited;
}

static void patrols_loop_or_draw_another_point(void)
{
    CHECK_CONTAINS(patrol_in("loop"), "123123123123123123123123");
    const char *drawn = patrol_in("random");
    CHECK(!strstr(drawn, "11") && !strstr(drawn, "22") && !strstr(drawn, "33") && strstr(drawn, "13") &&
          strstr(drawn, "12"));
}

static void check_random_points(level_stage *on)
{
    vec3 places[64];
    for (size_t i = 0; i < COUNT_OF(places); i++)
        level_spawn(on, "t", places[i] = level_point(on, 20));
    stage_run(on->play);
    int far = 0;
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        key_value spot = stage_get(on->play, sim_actor_in_slot(on->play->world, i), "Spot");
        CHECK(!spot.cleared && flat_distance_squared(spot.vector, places[i]) <= 64.01f);
        CHECK_INT(nav_path_exists(plain_query(on), PATH_REGULAR, places[i], spot.vector), NAV_YES);
        far += flat_distance_squared(spot.vector, places[i]) > 16;
    }
    CHECK(far > 20);
}

static void random_points_can_be_reached(void)
{
    check_levels(SEEKER("type: random_point, key: Spot, radius: 8"), check_random_points);
}

static void print_items(void *out, const query_report *option)
{
    for (uint32_t number = 0; number < option->item_count; number++)
        for (const query_item *item = option->items; item < option->items + option->item_count; item++)
            if (item->number == number)
                buffer_printf(out, item->score > 0 ? "%g,%g=%.2f " : "%g,%g ", roundf(item->place.x) + 0.0,
                              roundf(item->place.y) + 0.0, item->score);
    buffer_printf(out, "%s", option->obstacle);
}

/* In centimetres, for an agent at the origin that faces +Y. */
static const char *items_of(const char *query)
{
    stage *play = stage_create(TREES(formatted(SEEKER("type: run_query, key: Spot, %s"), query)));
    actor_ref self = stage_spawn(play, "t");
    CHECK(sim_set_vector(play->world, COLUMN_FORWARD, self, (vec3){0, 1, 0}, NULL));
    stage_run(play);
    buffer out = {0};
    CHECK(sim_report_query(play->world, self, span_of("run_query"), print_items, &out, NULL));
    const char *text = formatted("%s", buffer_text(&out));
    buffer_free(&out);
    return text;
}

static void points_are_laid_out_as_in_unreal(void)
{
    CHECK_TEXT(items_of("generate: {type: grid, radius: 0.5, spacing: 1}"), "100,100 100,0 0,100 0,0 ");
    CHECK_TEXT(items_of("generate: {type: circle, radius: 1, count: 4}"), "-100,0 0,-100 100,0 0,100 ");
    CHECK_TEXT(items_of("generate: {type: circle, radius: 1, spacing: 1.6, arc: 180}"), "100,0 0,100 -100,0 ");
    CHECK_TEXT(items_of("generate: {type: rings, inner_radius: 1, radius: 2, rings: 2, count: 2}"),
               "100,0 200,0 -100,0 -200,0 ");
    CHECK_TEXT(items_of("generate: {type: rings, inner_radius: 1, radius: 2, rings: 2, count: 2, spiral: true}"),
               "100,0 -100,0 0,200 0,-200 ");
    CHECK_TEXT(items_of("generate: {type: cone, radius: 2, arc: 180, angle_step: 90, include_centre: true}"),
               "100,0 200,0 0,100 0,200 0,0 ");
    CHECK_TEXT(items_of("generate: {type: grid, radius: 5, spacing: {key: Size}}"),
               "the grid has 1002001 points, over a query's limit of 4096 items");
}

static void values_score_as_in_unreal(void)
{
#define LINE "generate: {type: rings, inner_radius: 2, radius: 10, count: 1}, tests: "
    CHECK_TEXT(items_of(LINE "[{type: distance, weight: 1}]"), "200,0=0.20 600,0=0.60 1000,0=1.00 ");
    CHECK_TEXT(items_of(LINE "[{type: distance, weight: 1, normalize: relative}]"), "200,0 600,0=0.50 1000,0=1.00 ");
    CHECK_TEXT(items_of(LINE "[{type: distance, weight: -2}]"), "200,0=1.60 600,0=0.80 1000,0 ");
    CHECK_TEXT(items_of(LINE "[{type: distance, weight: 1, ideal: 6}]"), "200,0=0.33 600,0=1.00 1000,0=0.33 ");
    CHECK_TEXT(items_of(LINE "[{type: distance, to: Enemy, max: 0, weight: 1}]"), "200,0 600,0 1000,0 ");
    CHECK_TEXT(items_of("generate: {type: circle, radius: 1, count: 4}, tests: [{type: dot, weight: 1}]"),
               "-100,0=0.50 0,-100 100,0=0.50 0,100=1.00 ");
}

typedef enum upset { UPSET_NONE, UPSET_RESTORE, UPSET_RELOAD } upset;

/* Returns a hash of which agent got which point in which tick. */
static uint64_t serve_a_rush(const char *tree, upset between_ticks, int *ticks)
{
    enum { AGENTS = 1100 };
    stage *play = stage_create_with(
        (sim_def){.most_actors = AGENTS, .path_budget = 400000, .trees = stage_trees(TREES(tree))}, ALL_EVENTS);
    for (int i = 0; i < AGENTS; i++)
        stage_spawn(play, "t");
    uint64_t hash = 0;
    int served = 0;
    for (*ticks = 0; served < AGENTS && *ticks < 100; ++*ticks) {
        stage_run(play);
        ARRAY_EACH (event, play->last) {
            if (event->kind != EVENT_KEY_CHANGED)
                continue;
            vec3 spot = stage_get(play, event->actor, "Spot").vector;
            hash = hash_add_span(hash_add(hash_add(hash, (uint64_t)*ticks), event->user),
                                 (span){(const char *)&spot, sizeof spot});
            served++;
        }
        if (between_ticks == UPSET_RESTORE)
            stage_restore(play);
        stage_begin(play);
        const char *longer = formatted("%.*s, {type: wait, duration: %d}]}}", (int)strlen(tree) - 3, tree, *ticks);
        if (between_ticks == UPSET_RELOAD)
            sim_reload(play->world, stage_trees(TREES(longer)));
    }
    CHECK_INT(served, AGENTS);
    return hash;
}

static void a_rush_of_queries_is_spread_the_same_way_across_restarts_and_reloads(void)
{
#define DRAW "pick: best_25, generate: {type: grid, radius: 11}, tests: [{type: random, weight: 1}]"
    static const char *const trees[] = {
        SEEKER("type: run_query, key: Spot, " DRAW),
        SEEKER("type: action, action: Wait, services: [{type: run_query, key: Spot, interval: 100, " DRAW "}]")};
    for (size_t i = 0; i < COUNT_OF(trees); i++) {
        int ticks;
        uint64_t undisturbed = serve_a_rush(trees[i], UPSET_NONE, &ticks);
        CHECK(ticks > 3);
        CHECK_INT(serve_a_rush(trees[i], UPSET_RESTORE, &ticks), undisturbed);
        CHECK_INT(serve_a_rush(trees[i], UPSET_RELOAD, &ticks), undisturbed);
    }
}

static void a_cheap_query_service_writes_at_once_in_a_large_world(void)
{
    enum { AGENTS = 3000 };
    stage *play = stage_create_with((sim_def){.most_actors = AGENTS,
                                              .path_budget = 1,
                                              .trees = stage_trees(TREES(SEEKER(
                                                  "type: action, action: Wait, services: [{type: run_query, key: Spot, "
                                                  "generate: {type: circle, radius: 1, count: 1}}]")))},
                                    0);
    actor_ref last = {0};
    for (int i = 0; i < AGENTS; i++)
        last = stage_spawn(play, "t");
    stage_tick(play);
    stage_tick(play);
    CHECK(stage_get(play, last, "Spot").vector.x == -100);
}

TEST_MAIN(TEST(a_query_picks_as_a_plain_version_says), TEST(path_lengths_and_free_room_are_as_a_plain_version_says),
          TEST(a_query_can_choose_among_the_sensed), TEST(patrols_loop_or_draw_another_point),
          TEST(random_points_can_be_reached), TEST(points_are_laid_out_as_in_unreal), TEST(values_score_as_in_unreal),
          TEST(a_rush_of_queries_is_spread_the_same_way_across_restarts_and_reloads),
          TEST(a_cheap_query_service_writes_at_once_in_a_large_world))
