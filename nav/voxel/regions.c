#include "nav/voxel/regions.h"

/* The columns that a new region may take: from `least` up to, but without, `end`. */
typedef struct window {
    int least_x, least_z, end_x, end_z;
} window;

static bool in_window(window within, const floor_cell *cell)
{
    return cell->x >= within.least_x && cell->x < within.end_x && cell->z >= within.least_z && cell->z < within.end_z;
}

/* Makes a region of all that is joined to a cell and has the same area and the same region so far. The members have
 * room for it. */
static bool flood(region_set *set, uint32_t seed, window within)
{
    floor_cell *cells = set->field->cells.items;
    uint32_t old_number = cells[seed].region, number = set->regions.count + 1, *members = set->members.items;
    region made = {.first = set->members.count, .bounds = BOX_EMPTY};
    uint32_t end = made.first, lowest = made.first;
    cells[members[end++] = seed].region = number;
    for (uint32_t i = made.first; i < end; i++) {
        const floor_cell *cell = &cells[members[i]];
        box_include(&made.bounds, cell_centre(cell));
        lowest = members[i] < members[lowest] ? i : lowest;
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            floor_cell *next = &cells[cell->next[direction]];
            if (next->region == old_number && next->area == cell->area && in_window(within, next)) {
                next->region = number;
                members[end++] = cell->next[direction];
            }
            made.edges += next->region != number;
        }
    }
    members[made.first] = members[lowest];
    members[lowest] = seed;
    made.count = end - made.first;
    set->members.count = end;
    return ARRAY_PUSH(set->regions, made);
}

static window whole_tile(const tile_job *job)
{
    int end = job->border_cells + job->cells;
    return (window){job->border_cells, job->border_cells, end, end};
}

bool regions_build(region_set *set, floor_field *field)
{
    window tile = whole_tile(field->job);
    set->field = field;
    if (!ARRAY_RESERVE(set->members, field->cells.count))
        return false;
    for (uint32_t i = 0; i < field->cells.count; i++) {
        const floor_cell *cell = &field->cells.items[i];
        if (!cell->region && cell->area != AREA_BLOCKED && in_window(tile, cell) && !flood(set, i, tile))
            return false;
    }
    return true;
}

static int line_within(float wanted, float least_centre, float most_centre)
{
    return (int)lesser(greater(wanted + 0.5f, least_centre + 1), most_centre);
}

bool regions_cut(region_set *set, uint32_t number, vec3 through)
{
    region whole = *region_numbered(set, number);
    vec3 least = whole.bounds.least, most = whole.bounds.most;
    window before = whole_tile(set->field->job), after = before;
    if (most.x - least.x >= most.z - least.z)
        before.end_x = after.least_x = line_within(through.x, least.x, most.x);
    else
        before.end_z = after.least_z = line_within(through.z, least.z, most.z);
    if (!ARRAY_RESERVE(set->members, (size_t)set->members.count + whole.count))
        return false;
    region_numbered(set, number)->count = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        const floor_cell *cell = region_member(set, &whole, i);
        if (cell->region == number &&
            !flood(set, set->members.items[whole.first + i], in_window(before, cell) ? before : after))
            return false;
    }
    return true;
}

void regions_free(region_set *set)
{
    ARRAY_FREE(set->regions);
    ARRAY_FREE(set->members);
}
