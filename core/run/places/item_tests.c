#include "core/run/places/item_tests.h"

#include "core/run/senses/sight.h"

#include <float.h>

enum { WORK_OF_A_LOOKUP = 3, USUAL_WORK_OF_A_PATH = 64 };

static vec3 flattened(const bound_test *bound, vec3 vector)
{
    if (bound->test->is_flat)
        *(bound->run->world->def.up == UP_Z ? &vector.z : &vector.y) = 0;
    return vector;
}

/* Halved, so that it is finite. */
static vec3 direction_between(vec3 from, vec3 to)
{
    return (vec3){to.x / 2 - from.x / 2, to.y / 2 - from.y / 2, to.z / 2 - from.z / 2};
}

bool test_bind(bound_test *bound, query_run *run, const query_test *test)
{
    *bound =
        (bound_test){run, test, .least = amount_of(run->agent, test->least), .most = amount_of(run->agent, test->most)};
    if (test->actors && run->own_set)
        run->failed |= !actor_set_refresh(run->own_set, run->world, test->actors);
    if (test->actors)
        bound->actors = run->own_set ? run->own_set : actor_index_find(run->world, test->actors);
    if (test->place == KEY_NONE)
        return true;
    vec3 toward;
    if (!blackboard_location(run->agent, test->place, &bound->place, &bound->place_slot) ||
        (test->toward != KEY_NONE && !blackboard_location(run->agent, test->toward, &toward, &(uint32_t){0})))
        return false;
    bound->direction =
        test->toward != KEY_NONE ? direction_between(bound->place, toward) : query_forward(run, bound->place_slot);
    return true;
}

/* ---- Values ---- */

static double distance_value(const bound_test *bound, const query_item *item)
{
    vec3 half = direction_between(bound->place, item->place);
    if (bound->test->is_vertical)
        return fmin(2 * fabs((double)(bound->run->world->def.up == UP_Z ? half.z : half.y)), FLT_MAX);
    return fmin(sqrt(distance_squared(flattened(bound, item->place), flattened(bound, bound->place))), FLT_MAX);
}

static double dot_value(const bound_test *bound, const query_item *item)
{
    vec3 a = flattened(bound, bound->direction), b = flattened(bound, direction_between(bound->place, item->place));
    double lengths = sqrt(distance_squared(a, (vec3){0}) * distance_squared(b, (vec3){0}));
    double cosine = lengths > 0 ? ((double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z) / lengths : 0;
    return bound->test->is_absolute ? fabs(cosine) : cosine;
}

static double random_value(const bound_test *bound, const query_item *item)
{
    (void)item;
    return (double)(random_next(&bound->run->random) >> 40) * 0x1p-24;
}

static double tags_value(const bound_test *bound, const query_item *item)
{
    return actor_has_tags(bound->run->world, item->slot, bound->test->tags, bound->test->needs_all);
}

static double path_value(const bound_test *bound, const query_item *item)
{
    const sim *world = bound->run->world;
    path_request way = query_request(bound->run, bound->place, item->place, bound->test->filter);
    return world->has_navigation &&
           world->navigation.exists(world->navigation.context, bound->run->agent->worker, &way, PATH_REGULAR);
}

/* Where the centre of a body of the agent's size is if it stands at the item. A point on the mesh is a pair of feet. */
static vec3 centre_of_item(const query_run *run, const query_item *item)
{
    const sim *world = run->world;
    float half_height = world->actors.bodies[run->slot].half_height;
    if (item->slot != NO_SLOT)
        return actor_centre(world, item->slot);
    return world->has_navigation ? raised(world, item->place, half_height) : centre_at(world, item->place, half_height);
}

typedef struct crowding {
    uint32_t own_slot, item_slot;
    bool is_taken;
} crowding;

static void note_neighbour(point_search *search, uint32_t slot, double squared)
{
    (void)squared;
    crowding *spot = search->context;
    if (slot == spot->own_slot || slot == spot->item_slot)
        return;
    spot->is_taken = true;
    point_search_stop(search);
}

static double free_value(const bound_test *bound, const query_item *item)
{
    const query_run *run = bound->run;
    const sim *world = run->world;
    float radius = length_of(run->agent, bound->test->radius);
    vec3 centre = centre_of_item(run, item);
    crowding spot = {run->slot, item->slot, false};
    actors_search(world, bound->actors, bound->test->actors,
                  &(point_search){centre, actor_layer(world, run->slot), (double)radius * radius, UINT32_MAX,
                                  note_neighbour, &spot});
    path_request disc = query_request(run, centre, centre, NULL);
    return !spot.is_taken &&
           !(world->has_navigation && world->navigation.level->wall_within(world->navigation.context, &disc, radius));
}

/* A vector looks as if the agent stood there. */
static double visible_value(const bound_test *bound, const query_item *item)
{
    const query_run *run = bound->run;
    const actor_body *bodies = run->world->actors.bodies;
    float onlooker = bodies[bound->place_slot == NO_SLOT ? run->slot : bound->place_slot].half_height;
    vec3 eye = eye_over(run->world, centre_at(run->world, bound->place, onlooker), onlooker);
    return sight_reaches_body(run->world, run->slot, eye, centre_of_item(run, item),
                              bodies[item->slot == NO_SLOT ? run->slot : item->slot].half_height);
}

static double path_length_value(const bound_test *bound, const query_item *item)
{
    query_run *run = bound->run;
    const sim_navigation *navigation = &run->world->navigation;
    if (path_value(bound, item) == 0)
        return NAN;
    path_request way = query_request(run, bound->place, item->place, bound->test->filter);
    found_path path = {0};
    path_outcome outcome =
        navigation->find(navigation->context, run->agent->worker, &way, (path_limits){.most_work = UINT32_MAX}, &path);
    double length = 0;
    for (uint32_t i = 1; i < path.points.count; i++)
        length += sqrt(distance_squared(path.points.items[i - 1], path.points.items[i]));
    run->work += path.work;
    run->failed |= outcome == PATH_NO_MEMORY;
    ARRAY_FREE(path.points);
    ARRAY_FREE(path.links);
    return outcome == PATH_COMPLETE ? length : NAN;
}

uint32_t test_estimate_work(const query_test *test)
{
    return test->kind == TEST_PATH_LENGTH ? USUAL_WORK_OF_A_PATH : test->kind >= TEST_PATH ? WORK_OF_A_LOOKUP : 0;
}

bool test_item(const bound_test *bound, query_item *item)
{
    static double (*const values[])(const bound_test *, const query_item *) = {
        [TEST_DISTANCE] = distance_value, [TEST_DOT] = dot_value,
        [TEST_RANDOM] = random_value,     [TEST_TAGS] = tags_value,
        [TEST_PATH] = path_value,         [TEST_FREE] = free_value,
        [TEST_VISIBLE] = visible_value,   [TEST_PATH_LENGTH] = path_length_value};
    const query_test *test = bound->test;
    float value = item->values[test->position] = (float)values[test->kind](bound, item);
    bound->run->work += test->kind >= TEST_PATH ? WORK_OF_A_LOOKUP : 0;
    bool passes = test->is_yes_or_no ? (value != 0) == test->wanted : value >= bound->least && value <= bound->most;
    if (test->filters && !passes)
        item->dropped_by = (int32_t)test->position;
    return item->dropped_by < 0;
}

/* ---- Scores, by Unreal's rules ---- */

static double scored_value(const query_test *test, const query_item *item)
{
    float value = item->values[test->position];
    return test->is_yes_or_no ? (double)((value != 0) == test->wanted) : value;
}

static double curved(score_curve curve, double share)
{
    switch (curve) {
    case CURVE_SQUARE:
        return share * share;
    case CURVE_INVERSE_LINEAR:
        return 1 - share;
    case CURVE_SQUARE_ROOT:
        return sqrt(share);
    case CURVE_CONSTANT:
        return share > 0;
    default:
        return share;
    }
}

void test_score(const bound_test *bound)
{
    const query_run *run = bound->run;
    const query_test *test = bound->test;
    double lowest = test->is_relative ? INFINITY : 0, highest = -INFINITY;
    for (uint32_t i = 0; i < run->count; i++) {
        double value = scored_value(test, &run->items[i]);
        if (run->items[i].dropped_by < 0) {
            lowest = value < lowest ? value : lowest;
            highest = value > highest ? value : highest;
        }
    }
    double weight = amount_of(run->agent, test->weight), ideal = amount_of(run->agent, test->ideal);
    ideal = isinf(ideal) ? highest : ideal;
    double widest = fmax(fabs(ideal - lowest), fabs(ideal - highest));
    for (uint32_t i = 0; i < run->count && lowest < highest; i++) {
        if (run->items[i].dropped_by >= 0)
            continue;
        double miss = fabs(ideal - scored_value(test, &run->items[i])) / widest;
        run->items[i].score += fabs(weight) * curved(test->curve, weight >= 0 ? 1 - miss : miss);
    }
}
