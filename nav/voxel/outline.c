#include "nav/voxel/outline.h"

#include "nav/voxel/erosion.h"

/* How far an edge may stray from the cells that it stands for. */
#define MOST_ERROR_CELLS 1.0f
/* In agent heights. Detour joins two tiles only where their edges run at about the same height. */
#define MOST_TILE_SIDE_ERROR 0.125f

enum {
    WIDE_CELLS = 4,  /* A floor this wide stays open when both of its edges stray inward. */
    MOST_MISSES = 8, /* Corners in a row that an edge cannot reach, before the search for a longer one stops. */
};

/* A run of edges with the same thing across them. Its points are numbered from 0 to `length`, perhaps backwards. */
typedef struct stretch {
    const region_set *set;
    const outline *traced;
    uint32_t start, length;
    uint32_t across;
    bool backwards, exact;
} stretch;

static uint32_t what_is_across(const tile_job *job, const floor_cell *next, int direction)
{
    int along = (direction % 2 ? next->z : next->x) - job->border_cells;
    return along < 0 || along >= job->cells ? ACROSS_TILE_SIDE + (uint32_t)direction : next->region;
}

/* The sum is the same from each of the four cells around the corner. */
static vec3 corner_after(const floor_field *field, const floor_cell *cell, int direction)
{
    int after = direction_after(direction);
    const floor_cell *ahead = cell_next(field, cell, direction), *beside = cell_next(field, cell, after);
    const floor_cell *diagonal = cell_next(field, ahead, after);
    diagonal = diagonal ? diagonal : cell_next(field, beside, direction);
    vec3 centre = cell_centre(cell);
    return (vec3){centre.x + (float)(direction_x(direction) + direction_x(after)) / 2,
                  ((cell->height + (diagonal ? diagonal : cell)->height) + (ahead->height + beside->height)) / 4,
                  centre.z + (float)(direction_z(direction) + direction_z(after)) / 2};
}

bool outline_trace(outline *out, const floor_field *field, const floor_cell *start, int direction)
{
    const floor_cell *cell = start;
    int facing = direction;
    out->count = 0;
    do {
        const floor_cell *next = cell_next(field, cell, facing);
        if (next->region == cell->region) {
            cell = next;
            facing = (facing + DIRECTIONS - 1) % DIRECTIONS;
            continue;
        }
        outline_edge edge = {.end = corner_after(field, cell, facing),
                             .inside = cell,
                             .across = what_is_across(field->job, next, facing),
                             .direction = (uint8_t)facing};
        if (!ARRAY_PUSH(*out, edge))
            return false;
        facing = direction_after(facing);
    } while (cell != start || facing != direction);
    return true;
}

/* The edge that ends at a point of the stretch, in the outline's own direction. */
static outline_edge *edge_at(const stretch *run, uint32_t point)
{
    return &run->traced->items[(run->start + (run->backwards ? run->length - point : point)) % run->traced->count];
}

static bool is_corner(const stretch *run, uint32_t point)
{
    return edge_at(run, point)->direction != edge_at(run, run->backwards ? point - 1 : point + 1)->direction;
}

static float squared_distance_to_edge(vec3 point, vec3 from, vec3 to)
{
    return flat_distance_squared(point, flat_nearest_on_segment(point, from, to));
}

static bool is_narrow(const floor_field *field, const outline_edge *edge)
{
    const floor_cell *cell = edge->inside;
    for (int i = 1; i < WIDE_CELLS && cell->region == edge->inside->region; i++)
        cell = cell_next(field, cell, (edge->direction + 2) % DIRECTIONS);
    return cell->region != edge->inside->region;
}

static bool suits_wall(const floor_field *field, const outline_edge *edge, vec3 from, vec3 to)
{
    vec3 obstacle = cell_obstacle(edge->inside);
    if (isfinite(obstacle.x)) {
        float room = greater(field->job->agent_radius / field->job->cell_size - EROSION_ERROR_CELLS, 0);
        float at_ends = lesser(flat_distance_squared(obstacle, from), flat_distance_squared(obstacle, to));
        if (squared_distance_to_edge(obstacle, from, to) < lesser(room * room, at_ends))
            return false;
    }
    return flat_turn(from, to, cell_centre(edge->inside)) > 0 || !is_narrow(field, edge);
}

/* Whether one straight edge can stand for the stretch from its point `first` to `last`. */
static bool can_join(const stretch *run, uint32_t first, uint32_t last)
{
    const floor_field *field = run->set->field;
    vec3 from = edge_at(run, first)->end, to = edge_at(run, last)->end;
    if (flat_distance_squared(from, to) == 0)
        return false;
    for (uint32_t i = first + 1; i <= last; i++) {
        const outline_edge *edge = edge_at(run, i);
        vec3 nearest = flat_nearest_on_segment(edge->end, from, to);
        if (flat_distance_squared(edge->end, nearest) > MOST_ERROR_CELLS * MOST_ERROR_CELLS ||
            (run->across == ACROSS_WALL && !suits_wall(field, edge, from, to)) ||
            (run->across >= ACROSS_TILE_SIDE &&
             fabsf(nearest.y - edge->end.y) > field->job->agent_height * MOST_TILE_SIDE_ERROR))
            return false;
    }
    return true;
}

/* The last point that a straight edge from `first` can reach. The nearest candidate needs no test. */
static uint32_t reach_from(const stretch *run, uint32_t first)
{
    uint32_t reached = first;
    for (uint32_t last = first + 1, misses = 0; last <= run->length && misses < MOST_MISSES; last++) {
        if (last < run->length && run->across < ACROSS_TILE_SIDE && !is_corner(run, last))
            continue;
        bool joined = reached == first || (!run->exact && can_join(run, first, last));
        reached = joined ? last : reached;
        misses = joined ? 0 : misses + 1;
    }
    return reached;
}

static void simplify_stretch(const outline *traced, const region_set *set, uint32_t start, uint32_t length)
{
    const outline_edge *edge = &traced->items[(start + 1) % traced->count];
    uint32_t own = edge->inside->region;
    stretch run = {.set = set, .traced = traced, .start = start, .length = length, .across = edge->across};
    bool shared = run.across != ACROSS_WALL && run.across < ACROSS_TILE_SIDE;
    run.backwards = shared && run.across < own;
    run.exact = run.across < ACROSS_TILE_SIDE &&
                (region_numbered(set, own)->exact || (shared && region_numbered(set, run.across)->exact));
    edge_at(&run, 0)->kept = edge_at(&run, length)->kept = true;
    if (!run.exact && can_join(&run, 0, length))
        return;
    for (uint32_t point = 0; point < length;)
        edge_at(&run, point = reach_from(&run, point))->kept = true;
}

static bool ends_stretch(const outline *traced, uint32_t index)
{
    return traced->items[index % traced->count].across != traced->items[(index + 1) % traced->count].across;
}

void outline_simplify(outline *traced, const region_set *set)
{
    uint32_t start = 0;
    while (start < traced->count && !ends_stretch(traced, start))
        start++;
    for (uint32_t end = start + traced->count; start < end;) {
        uint32_t length = 1;
        while (start + length < end && !ends_stretch(traced, start + length))
            length++;
        simplify_stretch(traced, set, start, length);
        start += length;
    }
}
