#include "nav/voxel/floors.h"

enum { SMOOTHING_ROUNDS = 2 };

/* Fragments of one column that lie too close over each other for an agent to fit between them. */
typedef struct pile {
    const fragment *first, *end;
    float bottom;
} pile;

static pile take_pile(const tile_job *job, const fragment *first, const fragment *end)
{
    pile taken = {first, first + 1, first->low};
    float headroom = job->agent_height - job_rounding(job);
    for (; taken.end < end && taken.bottom - taken.end->high < headroom; taken.end++)
        taken.bottom = lesser(taken.bottom, taken.end->low);
    return taken;
}

/* Where floors coincide the higher number wins, so a named area beats the ground. A blocked floor has the highest
 * number, but a floor that is laid over it, however thinly, covers it. */
static uint8_t area_on_top(const tile_job *job, const fragment *top, const fragment *end)
{
    uint8_t area = job->areas[top->triangle];
    for (const fragment *piece = top + 1; piece < end && top->high - piece->high <= job->cell_height; piece++) {
        uint8_t own = job->areas[piece->triangle];
        bool covered = own == AREA_BLOCKED && top->high - piece->high > job_rounding(job);
        if (own != AREA_NO_FLOOR && !covered && own > area)
            area = own;
    }
    return area;
}

/* An agent can stand on a pile that has a floor at its top, or within a step of it, as under a riser or a kerb. */
static bool find_floor(const tile_job *job, pile under, floor_cell *cell)
{
    const fragment *top = under.first;
    while (top < under.end && job->areas[top->triangle] == AREA_NO_FLOOR)
        top++;
    if (top == under.end || under.first->high - top->high > job->agent_climb + job_rounding(job))
        return false;
    float low = top->low;
    for (const fragment *piece = top + 1; piece < under.end && piece->high >= low - job_rounding(job); piece++)
        if (job->areas[piece->triangle] != AREA_NO_FLOOR)
            low = lesser(low, piece->low);
    cell->high = under.first->high;
    cell->low = cell->high - (top->high - low);
    cell->height = (cell->low + cell->high) / 2;
    cell->area = area_on_top(job, top, under.end);
    return cell->area != AREA_BLOCKED;
}

static bool add_column(floor_field *field, const raster *pieces, int x, int z)
{
    int column = z * job_side(field->job) + x;
    const fragment *next = pieces->fragments + pieces->first[column];
    const fragment *end = pieces->fragments + pieces->first[column + 1];
    for (float ceiling = INFINITY; next < end;) {
        pile under = take_pile(field->job, next, end);
        floor_cell cell = {.ceiling = ceiling,
                           .next = {NO_CELL, NO_CELL, NO_CELL, NO_CELL},
                           .obstacle_x = INFINITY,
                           .obstacle_z = INFINITY,
                           .x = (uint16_t)x,
                           .z = (uint16_t)z};
        if (find_floor(field->job, under, &cell) && !ARRAY_PUSH(field->cells, cell))
            return false;
        ceiling = under.bottom;
        next = under.end;
    }
    field->first[column + 1] = field->cells.count;
    return true;
}

/* The step is the gap between the two floors. On a ramp there is none, however steep it is or wide the cells are. */
static bool can_step(const tile_job *job, const floor_cell *a, const floor_cell *b)
{
    return greater(a->low, b->low) - lesser(a->high, b->high) <= job->agent_climb + job_rounding(job) &&
           lesser(a->ceiling, b->ceiling) - greater(a->high, b->high) >= job->agent_height - job_rounding(job);
}

static void join_columns(floor_field *field, int column, int neighbour, int direction)
{
    uint32_t own = field->first[column], other = field->first[neighbour];
    while (own < field->first[column + 1] && other < field->first[neighbour + 1]) {
        floor_cell *a = &field->cells.items[own], *b = &field->cells.items[other];
        if (can_step(field->job, a, b)) {
            a->next[direction] = other++;
            b->next[(direction + 2) % DIRECTIONS] = own++;
        } else if (a->high > b->high) {
            own++;
        } else {
            other++;
        }
    }
}

/* Smoothing leaves a ramp as it is and turns stairs into one, which a few triangles can follow. */
static void smooth_along(floor_field *field, int direction, float *smoothed)
{
    floor_cell *cells = field->cells.items;
    for (uint32_t i = 0; i < field->cells.count; i++) {
        uint32_t ahead = cells[i].next[direction], behind = cells[i].next[direction + 2];
        smoothed[i] = ahead == NO_CELL || behind == NO_CELL
                          ? cells[i].height
                          : (cells[ahead].height + cells[behind].height) / 4 + cells[i].height / 2;
    }
    for (uint32_t i = 0; i < field->cells.count; i++)
        cells[i].height = smoothed[i];
}

static bool smooth_heights(floor_field *field)
{
    bool level = true;
    ARRAY_EACH (cell, field->cells)
        level &= cell->height == field->cells.items->height;
    if (level)
        return true;
    float *smoothed = calloc(field->cells.count, sizeof *smoothed);
    for (int i = 0; smoothed && i < 2 * SMOOTHING_ROUNDS; i++)
        smooth_along(field, i % 2, smoothed);
    bool done = smoothed;
    free(smoothed);
    return done;
}

bool floors_build(floor_field *field, const raster *pieces)
{
    int side = job_side(pieces->job);
    size_t columns = (size_t)side * (size_t)side;
    field->job = pieces->job;
    field->first = calloc(columns + 1, sizeof *field->first);
    if (!field->first || !ARRAY_RESERVE(field->cells, columns))
        return false;
    for (int z = 0; z < side; z++) {
        for (int x = 0; x < side; x++) {
            if (!add_column(field, pieces, x, z))
                return false;
            if (x)
                join_columns(field, z * side + x, z * side + x - 1, 0);
            if (z)
                join_columns(field, z * side + x, (z - 1) * side + x, 3);
        }
    }
    return smooth_heights(field);
}

void floors_free(floor_field *field)
{
    ARRAY_FREE(field->cells);
    free(field->first);
    field->first = NULL;
}
