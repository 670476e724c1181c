#include "core/run/places/generators.h"

enum { FLOOR_REACH_CM = 1024, WORK_OF_A_FLOOR = 2, WORK_OF_A_WALK = 5, WORK_OF_A_LOOKUP = 2, USUAL_NEAR_ACTORS = 32 };

static void add_item(query_run *run, vec3 place, uint32_t slot)
{
    buffer *items = &run->agent->workspace->query_items;
    query_item item = {.place = place, .slot = slot, .number = run->count, .dropped_by = -1};
    memset(item.values, 0xFF, sizeof item.values); /* NaN. */
    buffer_put(items, &item, sizeof item);
    run->failed |= items->failed;
    run->items = (query_item *)items->bytes;
    run->count = (uint32_t)(items->size / sizeof item);
}

/* ---- Points ---- */

typedef struct placing {
    query_run *run;
    const query_generator *generator;
    point_layout layout;
    vec3 centre;
    vec2 heading; /* Of length 1. */
} placing;

static point_layout layout_of(const agent_context *agent, const query_generator *generator)
{
    point_layout layout = {.kind = generator->kind};
    for (layout_amount amount = 0; amount < LAYOUT_AMOUNTS; amount++)
        layout.amounts[amount] =
            number_within(agent, generator->amounts[amount], 0, amount == LAYOUT_ARC ? 360 : INFINITY);
    return layout;
}

/* `x` and `y` are from the centre, along the two level axes. */
static void add_point(const placing *at, double x, double y)
{
    query_run *run = at->run;
    const sim *world = run->world;
    const sim_navigation *navigation = &world->navigation;
    vec3 point = at->centre;
    point.x += (float)x;
    *(world->def.up == UP_Z ? &point.y : &point.z) += (float)y;
    run->work += WORK_OF_A_FLOOR;
    if (!vec3_is_finite(point))
        return;
    if (world->has_navigation) {
        path_request way = query_request(run, at->centre, point, at->generator->filter);
        if (at->generator->pulls_in) {
            navigation->level->walk_straight(navigation->context, &way, &point);
            run->work += WORK_OF_A_WALK;
        }
        path_request over = query_request(run, point, point, at->generator->filter);
        if (!navigation->level->project(navigation->context, &over,
                                        world->def.unit == UNIT_M ? FLOOR_REACH_CM / 100.0f : FLOOR_REACH_CM, &point))
            return;
        way.to = point;
        run->work += at->generator->reachable ? WORK_OF_A_LOOKUP : 0;
        if (at->generator->reachable &&
            !navigation->exists(navigation->context, run->agent->worker, &way, PATH_REGULAR))
            return;
    }
    add_item(run, point, NO_SLOT);
}

/* `degrees` is from the heading, and from -360 to 360. The sines are those of cones, which every machine gives alike.
 */
static void add_at_angle(const placing *at, double degrees, double radius)
{
    degrees += degrees > 180 ? -360 : degrees < -180 ? 360 : 0;
    cone_angle turn = cone_angle_within((float)fabs(degrees));
    double sine = fabs(degrees) == 180 ? 0 : copysign(turn.sine, degrees), cosine = turn.cosine;
    add_point(at, radius * (cosine * at->heading.x - sine * at->heading.y),
              radius * (sine * at->heading.x + cosine * at->heading.y));
}

static void place_grid(const placing *at)
{
    int side = (int)layout_rows(&at->layout), half = side / 2;
    double spacing = at->layout.amounts[LAYOUT_SPACING];
    for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
            add_point(at, spacing * (half - i), spacing * (half - j));
}

static void place_circle(const placing *at)
{
    const double *amounts = at->layout.amounts, arc = amounts[LAYOUT_ARC];
    int count = (int)layout_points(&at->layout);
    double step = arc / (isinf(amounts[LAYOUT_SPACING]) || count < 2 ? count : count - 1);
    for (int i = 0; i < count; i++)
        add_at_angle(at, i * step - arc / 2, amounts[LAYOUT_RADIUS]);
}

static void place_on_ring(const placing *at, int ring, int spoke)
{
    const double *amounts = at->layout.amounts, rings = layout_rows(&at->layout);
    double radius = amounts[LAYOUT_INNER_RADIUS] +
                    (ring ? (amounts[LAYOUT_RADIUS] - amounts[LAYOUT_INNER_RADIUS]) * ring / (rings - 1) : 0);
    double spokes = layout_row(&at->layout, radius),
           degrees = (spoke + (at->generator->spirals ? ring / rings : 0)) * 360 / spokes;
    if (spoke < spokes && fmin(degrees, 360 - degrees) <= amounts[LAYOUT_ARC] / 2 + 0.01)
        add_at_angle(at, degrees, radius);
}

static void place_rings(const placing *at)
{
    int rings = (int)layout_rows(&at->layout), spokes = (int)layout_row(&at->layout, at->layout.amounts[LAYOUT_RADIUS]);
    for (int i = 0; i < rings * spokes; i++)
        if (at->generator->spirals)
            place_on_ring(at, i / spokes, i % spokes);
        else
            place_on_ring(at, i % rings, i / rings);
}

static void place_cone(const placing *at)
{
    const double *amounts = at->layout.amounts;
    int rays = (int)layout_rows(&at->layout), along = (int)layout_row(&at->layout, 0);
    for (int ray = 0; ray < rays; ray++)
        for (int i = 1; i <= along; i++)
            add_at_angle(at, ray * fmax(amounts[LAYOUT_ANGLE_STEP], 1) - amounts[LAYOUT_ARC] / 2,
                         i * amounts[LAYOUT_SPACING]);
    if (at->generator->includes_centre)
        add_point(at, 0, 0);
}

/* A whole circle follows the world's first axis. */
static vec2 heading_of(const placing *at, uint32_t centre_slot)
{
    const query_generator *generator = at->generator;
    up_axis up = at->run->world->def.up;
    vec2 heading = {1, 0};
    vec3 toward;
    if (generator->toward != KEY_NONE &&
        blackboard_location(at->run->agent, generator->toward, &toward, &(uint32_t){0}))
        heading = vec2_between(horizontal_part(at->centre, up), horizontal_part(toward, up));
    else if (generator->kind == GENERATE_CONE || at->layout.amounts[LAYOUT_ARC] < 360)
        heading = horizontal_part(query_forward(at->run, generator->kind == GENERATE_CONE ? centre_slot : NO_SLOT), up);
    double length = sqrt((double)heading.x * heading.x + (double)heading.y * heading.y);
    return length > 0 && isfinite(length) ? (vec2){(float)(heading.x / length), (float)(heading.y / length)}
                                          : (vec2){1, 0};
}

static void generate_points(query_run *run, const query_generator *generator, vec3 centre, uint32_t centre_slot)
{
    static void (*const placers[])(const placing *) = {[GENERATE_GRID] = place_grid,
                                                       [GENERATE_CIRCLE] = place_circle,
                                                       [GENERATE_RINGS] = place_rings,
                                                       [GENERATE_CONE] = place_cone};
    placing at = {run, generator, layout_of(run->agent, generator), centre, {0, 0}};
    double points = layout_points(&at.layout);
    at.heading = heading_of(&at, centre_slot);
    if (!(points >= 1 && points <= LIMIT_QUERY_ITEMS))
        return;
    if (run->world->has_navigation) {
        const sim_navigation *navigation = &run->world->navigation;
        path_request around = query_request(run, centre, centre, NULL);
        navigation->level->prefetch_around(navigation->context, &around, (float)at.layout.amounts[LAYOUT_RADIUS]);
    }
    placers[generator->kind](&at);
}

/* ---- Actors ---- */

static void add_actor(query_run *run, uint32_t slot)
{
    add_item(run, column_get(&run->world->actors.positions, slot), slot);
}

/* Every match is an item, and their order decides ties. The agent itself may be among the nearest, and is left out. */
static void generate_actors(query_run *run, const query_generator *generator, vec3 centre)
{
    const sim *world = run->world;
    buffer *found = &run->agent->workspace->near_actors;
    actors_within(world, actor_index_find(world, generator->actors), generator->actors, centre,
                  actor_layer(world, run->slot), length_of(run->agent, generator->amounts[LAYOUT_RADIUS]),
                  LIMIT_QUERY_ITEMS + 1, found);
    size_t count = found->size / sizeof(near_point);
    run->failed |= found->failed;
    run->work += WORK_OF_A_LOOKUP + count;
    for (size_t i = 0; i < count && run->count < LIMIT_QUERY_ITEMS; i++)
        if (((const near_point *)found->bytes)[i].id != run->slot)
            add_actor(run, ((const near_point *)found->bytes)[i].id);
}

static bool has_actor(const query_run *run, uint32_t slot)
{
    for (uint32_t i = 0; i < run->count; i++)
        if (run->items[i].slot == slot)
            return true;
    return false;
}

static void generate_sensed(query_run *run, const query_generator *generator)
{
    for (const sense_def *sense = run->agent->program->senses; sense; sense = sense->next) {
        const sense_memory *memory = state_memory(run->agent->state, sense);
        for (uint32_t i = 0; i < memory->count && bits_has(run->agent->active, sense->attachment); i++) {
            const remembered_actor *each = &memory->actors[i];
            if (actor_is_live(&run->world->actors, each->actor) && (each->is_seen || !generator->seen_only) &&
                !has_actor(run, each->actor.slot))
                add_actor(run, each->actor.slot);
        }
    }
}

void query_generate(query_run *run, const query_generator *generator)
{
    vec3 centre;
    uint32_t slot;
    buffer_clear(&run->agent->workspace->query_items);
    run->count = 0;
    if (generator->kind == GENERATE_SENSED)
        generate_sensed(run, generator);
    else if (!blackboard_location(run->agent, generator->around, &centre, &slot))
        return;
    else if (generator->kind == GENERATE_ACTORS)
        generate_actors(run, generator, centre);
    else
        generate_points(run, generator, centre, slot);
}

double generator_estimate_items(const agent_context *agent, const query_generator *generator)
{
    if (generator->kind >= GENERATE_ACTORS)
        return generator->kind == GENERATE_SENSED ? LIMIT_REMEMBERED_ACTORS : USUAL_NEAR_ACTORS;
    point_layout layout = layout_of(agent, generator);
    double points = layout_points(&layout);
    return points <= LIMIT_QUERY_ITEMS ? points : 0;
}

void generator_describe_obstacle(const agent_context *agent, const query_generator *generator, buffer *out)
{
    point_layout layout = layout_of(agent, generator);
    if (generator->around != KEY_NONE && !blackboard_is_set(agent, generator->around))
        blackboard_describe(agent, generator->around, out);
    else if (layout_points(&layout) > LIMIT_QUERY_ITEMS)
        buffer_printf(out, "the %s has %.10g points, over a query's limit of %d items", generator->name,
                      layout_points(&layout), LIMIT_QUERY_ITEMS);
    else if (generator->kind == GENERATE_SENSED && !agent->program->senses)
        buffer_printf(out, "the tree has no sense service");
}
