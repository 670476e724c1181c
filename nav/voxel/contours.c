#include "nav/voxel/contours.h"

#include "nav/voxel/outline.h"

enum {
    LEAST_ISLAND_CELLS = 16, /* A smaller floor that leads nowhere, such as the top of a post, is left out. */
    MOST_CORNERS = 48,       /* A longer contour is slow to divide, and gives slivers. */
    FROM_LEAST_Z = 3,        /* The direction in which a region's first cell has an outer edge. */
};

typedef struct contour_builder {
    contour_set *out;
    region_set *set;
    outline traced;
    uint32_t *visits; /* For each column's least corner, the number of the last trace that came by it. */
    uint32_t trace;
    bool changed; /* A region did, which can change the contours around it. */
} contour_builder;

static uint32_t *visit_at(const contour_builder *work, vec3 corner)
{
    return &work->visits[(int)corner.z * job_side(work->set->field->job) + (int)corner.x];
}

/* Seen from above, an outline that winds over itself comes by some corner twice. */
static bool touches_itself(contour_builder *work)
{
    work->trace++;
    ARRAY_EACH (edge, work->traced) {
        if (*visit_at(work, edge->end) == work->trace)
            return true;
        *visit_at(work, edge->end) = work->trace;
    }
    return false;
}

static bool cut(contour_builder *work, uint32_t number, vec3 through)
{
    work->changed = true;
    return regions_cut(work->set, number, through);
}

/* An edge that the outer outline did not pass belongs to a hole. A cut through the hole opens it. */
static bool cut_through_hole(contour_builder *work, uint32_t number)
{
    const floor_field *field = work->set->field;
    const region *owner = region_numbered(work->set, number);
    for (uint32_t i = 0; i < owner->count; i++) {
        const floor_cell *cell = region_member(work->set, owner, i);
        if (cell_next(field, cell, FROM_LEAST_Z)->region == number || *visit_at(work, cell_centre(cell)) == work->trace)
            continue;
        if (!outline_trace(&work->traced, field, cell, FROM_LEAST_Z))
            return false;
        box3 hole = BOX_EMPTY;
        ARRAY_EACH (edge, work->traced)
            box_include(&hole, edge->end);
        return cut(work, number, point_between(hole.least, hole.most, 0.5f));
    }
    return cut(work, number, region_centre(owner));
}

static bool lies_on(vec3 point, vec3 from, vec3 to)
{
    return flat_turn(from, to, point) == 0 &&
           (point.x - from.x) * (point.x - to.x) + (point.z - from.z) * (point.z - to.z) <= 0;
}

static bool is_simple(const vec3 *corners, uint32_t count)
{
    double area = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        vec3 from = corners[before], to = corners[i];
        area += flat_turn(corners[0], from, to);
        for (uint32_t j = 0; j < count; j++) {
            vec3 a = corners[j], b = corners[(j + 1) % count];
            if (j != i && j != before && lies_on(a, from, to))
                return false;
            if (flat_turn(from, to, a) * flat_turn(from, to, b) < 0 && flat_turn(a, b, from) * flat_turn(a, b, to) < 0)
                return false;
        }
    }
    return area > 0;
}

static bool is_speck(const contour_builder *work, const region *owner)
{
    ARRAY_EACH (edge, work->traced)
        if (edge->across != ACROSS_WALL)
            return false;
    return owner->count < LEAST_ISLAND_CELLS;
}

static bool add_contour(contour_builder *work, uint32_t number)
{
    region *owner = region_numbered(work->set, number);
    contour_set *out = work->out;
    if (!outline_trace(&work->traced, work->set->field, region_member(work->set, owner, 0), FROM_LEAST_Z))
        return false;
    if (is_speck(work, owner))
        return true;
    if (touches_itself(work))
        return cut(work, number, region_centre(owner));
    if (work->traced.count < owner->edges)
        return cut_through_hole(work, number);
    outline_simplify(&work->traced, work->set);
    contour made = {.region = number, .first = out->corners.count};
    ARRAY_EACH (edge, work->traced)
        if (edge->kept && !ARRAY_PUSH(out->corners, edge->end))
            return false;
    made.count = out->corners.count - made.first;
    if (made.count > MOST_CORNERS)
        return cut(work, number, region_centre(owner));
    if (!owner->exact && !is_simple(out->corners.items + made.first, made.count))
        owner->exact = work->changed = true;
    return ARRAY_PUSH(out->contours, made);
}

bool contours_build(contour_set *out, region_set *set)
{
    size_t side = (size_t)job_side(set->field->job);
    contour_builder work = {.out = out, .set = set, .visits = calloc(side * side, sizeof(uint32_t)), .changed = true};
    bool room = work.visits;
    while (room && work.changed) {
        work.changed = false;
        out->contours.count = out->corners.count = 0;
        for (uint32_t number = 1; room && number <= set->regions.count; number++)
            room = !region_numbered(set, number)->count || add_contour(&work, number);
    }
    ARRAY_FREE(work.traced);
    free(work.visits);
    return room;
}

void contours_free(contour_set *done)
{
    ARRAY_FREE(done->contours);
    ARRAY_FREE(done->corners);
}
