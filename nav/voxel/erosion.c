/* A cell that lacks a neighbour searches the triangles around it for its nearest obstacle. Those points then spread
 * from cell to cell, so they reach only the floor that is joined to them, and not the storeys over and under it. */
#include "nav/voxel/erosion.h"

/* In cells. A crack in the floor that is narrower than this is no ledge. */
#define CRACK_CELLS 1.0f
/* In cells. A floor this near to an edge goes on from it. */
#define SEAM_CELLS 0.03f
/* In cells, beyond the eroded band: far enough to reach every cell that touches it. */
#define SPREAD_CELLS 1.5f

enum {
    LEDGE_SAMPLES = 8,    /* For each cell's length of an edge. */
    LEDGE_ROUNDS = 3,     /* The tip of a pit's corner can lie this many cells from the first cell that has no floor. */
    UNSEARCHED_LINES = 2, /* At the field's sides, where cells lack neighbours only because the field ends. */
};

typedef struct erosion {
    floor_field *field;
    const raster *pieces;
    const tile_job *job;
    ARRAY(uint32_t) queue; /* Cells whose nearest obstacle has changed. */
    bool *searched;        /* For each cell, whether it was searched for ledges. */
    bool failed;           /* Memory ran out. */
} erosion;

typedef struct fragment_range {
    const fragment *first, *end;
} fragment_range;

static fragment_range fragments_at(const erosion *work, int x, int z)
{
    const uint32_t *first = &work->pieces->first[z * job_side(work->job) + x];
    return (fragment_range){work->pieces->fragments + first[0], work->pieces->fragments + first[1]};
}

static vec3 corner_of(const clip_polygon *polygon, uint32_t index)
{
    const double *corner = polygon->corners[index % polygon->count];
    return (vec3){(float)corner[AXIS_X], (float)corner[AXIS_Y], (float)corner[AXIS_Z]};
}

static float clearance_squared(const floor_cell *cell)
{
    return flat_distance_squared(cell_centre(cell), cell_obstacle(cell));
}

static bool is_nearer(const floor_cell *cell, vec3 point)
{
    return flat_distance_squared(cell_centre(cell), point) < clearance_squared(cell);
}

static void offer_obstacle(erosion *work, floor_cell *cell, vec3 point)
{
    if (cell && is_nearer(cell, point)) {
        uint32_t index = (uint32_t)(cell - work->field->cells.items);
        cell->obstacle_x = point.x;
        cell->obstacle_z = point.z;
        if (!work->queue.count || work->queue.items[work->queue.count - 1] != index)
            work->failed |= !ARRAY_PUSH(work->queue, index);
    }
}

/* Offers whatever in a column is too high to step on and too low to pass under. False if there is nothing. */
static bool find_walls(erosion *work, floor_cell *cell, int x, int z)
{
    const tile_job *job = work->job;
    fragment_range column = fragments_at(work, x, z);
    float top = cell->high + job->agent_height - job_rounding(job);
    bool any = false;
    for (const fragment *piece = column.first; piece < column.end; piece++) {
        float step =
            job->areas[piece->triangle] == AREA_BLOCKED ? -job_rounding(job) : job->agent_climb + job_rounding(job);
        if (piece->high < cell->high + step || piece->low > top)
            continue;
        clip_polygon wall;
        raster_triangle(job, piece->triangle, &wall);
        polygon_clip(&wall, AXIS_X, x, x + 1, &wall);
        polygon_clip(&wall, AXIS_Z, z, z + 1, &wall);
        polygon_clip(&wall, AXIS_Y, cell->high + step, top, &wall);
        for (uint32_t i = 0; i < wall.count; i++)
            offer_obstacle(work, cell,
                           flat_nearest_on_segment(cell_centre(cell), corner_of(&wall, i), corner_of(&wall, i + 1)));
        any |= wall.count > 0;
    }
    return any;
}

static bool supports(const tile_job *job, const fragment *piece, const floor_cell *cell)
{
    float step = job->agent_climb + job_rounding(job) + (cell->high - cell->low); /* A ramp goes on rising. */
    return job->areas[piece->triangle] < AREA_NO_FLOOR && piece->high >= cell->low - step &&
           piece->low <= cell->high + step;
}

/* Whether a point in the cell's column, or in one beside it, has a floor within a step of the cell's own. */
static bool has_floor(const erosion *work, const floor_cell *cell, vec3 point)
{
    fragment_range column = fragments_at(work, (int)point.x, (int)point.z);
    for (const fragment *piece = column.first; piece < column.end; piece++) {
        if (!supports(work->job, piece, cell))
            continue;
        clip_polygon face;
        raster_triangle(work->job, piece->triangle, &face);
        bool left = false, right = false;
        for (uint32_t i = 0; i < face.count; i++) {
            double turn = flat_turn(point, corner_of(&face, i), corner_of(&face, i + 1));
            left |= turn > 0;
            right |= turn < 0;
        }
        if (!(left && right))
            return true;
    }
    return false;
}

/* The point may be the tip of a corner, which is nearest only to the cells around it. */
static void offer_ledge(erosion *work, floor_cell *cell, vec3 point)
{
    offer_obstacle(work, cell, point);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        floor_cell *next = cell_next(work->field, cell, direction);
        offer_obstacle(work, next, point);
        offer_obstacle(work, cell_next(work->field, next, direction_after(direction)), point);
    }
}

/* An edge of a floor's triangle is a ledge wherever no floor lies just beyond it. */
static bool try_ledge(erosion *work, floor_cell *cell, const clip_polygon *face, uint32_t index)
{
    vec3 from = corner_of(face, index), to = corner_of(face, index + 1);
    clip_polygon edge = {.corners = {{from.x, 0, from.z}, {to.x, 0, to.z}}, .count = 2};
    polygon_clip(&edge, AXIS_X, cell->x, cell->x + 1, &edge);
    polygon_clip(&edge, AXIS_Z, cell->z, cell->z + 1, &edge);
    if (!edge.count || flat_turn(from, to, corner_of(face, index + 2)) == 0)
        return false;
    /* Clipping can give an end twice. */
    vec3 first = corner_of(&edge, 0), last = first;
    for (uint32_t i = 1; i < edge.count; i++)
        if (flat_distance_squared(first, corner_of(&edge, i)) > flat_distance_squared(first, last))
            last = corner_of(&edge, i);
    vec3 inward = flat_normal_towards(from, to, corner_of(face, index + 2));
    bool any = false;
    int samples = (int)(sqrtf(flat_distance_squared(first, last)) * LEDGE_SAMPLES) + 1;
    for (int i = 0; i < samples; i++) {
        vec3 point = point_between(first, last, ((float)i + 0.5f) / (float)samples);
        if (!has_floor(work, cell, point_minus(point, point_scaled(inward, SEAM_CELLS))) &&
            !has_floor(work, cell, point_minus(point, point_scaled(inward, CRACK_CELLS)))) {
            offer_ledge(work, cell, point);
            any = true;
        }
    }
    return any;
}

static bool is_searched_at_all(const tile_job *job, const floor_cell *cell)
{
    int end = job_side(job) - UNSEARCHED_LINES;
    return cell->x >= UNSEARCHED_LINES && cell->z >= UNSEARCHED_LINES && cell->x < end && cell->z < end;
}

static bool find_ledges(erosion *work, floor_cell *cell)
{
    fragment_range column = fragments_at(work, cell->x, cell->z);
    bool any = false;
    work->searched[cell - work->field->cells.items] = true;
    for (const fragment *piece = column.first; piece < column.end; piece++) {
        if (!supports(work->job, piece, cell))
            continue;
        clip_polygon face;
        raster_triangle(work->job, piece->triangle, &face);
        for (uint32_t i = 0; i < face.count; i++)
            any |= try_ledge(work, cell, &face, i);
    }
    return any;
}

static bool lacks_diagonal(const floor_field *field, const floor_cell *cell, int direction)
{
    int after = direction_after(direction);
    return !cell_next(field, cell_next(field, cell, direction), after) &&
           !cell_next(field, cell_next(field, cell, after), direction);
}

/* A cell without all four neighbours leaves the mesh, whatever the radius. */
static void find_obstacle(erosion *work, floor_cell *cell)
{
    bool at_edge = false;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        at_edge |= cell->next[direction] == NO_CELL || lacks_diagonal(work->field, cell, direction);
    bool ledge = at_edge && find_ledges(work, cell);
    for (int direction = 0; at_edge && direction < DIRECTIONS; direction++) {
        int x = direction_x(direction), z = direction_z(direction), after = direction_after(direction);
        if (lacks_diagonal(work->field, cell, direction))
            find_walls(work, cell, cell->x + x + direction_x(after), cell->z + z + direction_z(after));
        if (cell->next[direction] != NO_CELL)
            continue;
        cell->area = AREA_BLOCKED;
        vec3 centre = cell_centre(cell);
        if (!find_walls(work, cell, cell->x + x, cell->z + z) && !ledge)
            offer_obstacle(work, cell, (vec3){centre.x + (float)x / 2, 0, centre.z + (float)z / 2});
    }
}

/* Each round searches the cells to which the one before offered a point. */
static void follow_ledges(erosion *work)
{
    for (uint32_t round = 0, i = 0; round < LEDGE_ROUNDS; round++) {
        for (uint32_t end = work->queue.count; i < end; i++) {
            floor_cell *cell = &work->field->cells.items[work->queue.items[i]];
            if (!work->searched[work->queue.items[i]] && is_searched_at_all(work->job, cell))
                find_ledges(work, cell);
        }
    }
}

static void spread_obstacles(erosion *work, float reach)
{
    for (uint32_t i = 0; i < work->queue.count; i++) {
        const floor_cell *cell = &work->field->cells.items[work->queue.items[i]];
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            floor_cell *next = cell_next(work->field, cell, direction);
            if (next && flat_distance_squared(cell_centre(next), cell_obstacle(cell)) <= reach * reach)
                offer_obstacle(work, next, cell_obstacle(cell));
        }
    }
}

bool erode_floors(floor_field *field, const raster *pieces)
{
    erosion work = {.field = field, .pieces = pieces, .job = field->job};
    float least = work.job->agent_radius / work.job->cell_size + EROSION_MARGIN_CELLS;
    work.searched = calloc((size_t)field->cells.count + 1, sizeof *work.searched);
    if (!work.searched)
        return false;
    ARRAY_EACH (cell, field->cells)
        if (is_searched_at_all(work.job, cell))
            find_obstacle(&work, cell);
    follow_ledges(&work);
    spread_obstacles(&work, least + SPREAD_CELLS);
    ARRAY_EACH (index, work.queue)
        if (clearance_squared(&field->cells.items[*index]) < least * least)
            field->cells.items[*index].area = AREA_BLOCKED;
    ARRAY_FREE(work.queue);
    free(work.searched);
    return !work.failed;
}
