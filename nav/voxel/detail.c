#include "nav/voxel/detail.h"

#define MOST_ERROR_CELL_HEIGHTS 1.5f
#define SAMPLE_SPACING_CELLS 1.5f

enum {
    NO_EDGE = -1,
    MOST_TRIANGLES = 96,   /* Of one polygon. A query for a height tries them one by one. */
    LEAST_CUT_CELLS = 4,   /* A region no wider than this makes do with the triangles that it got. */
    MOST_STRAY_CELLS = 2,  /* A contour runs at most this far outside its region. */
    EDGE_ON_OUTLINE = 0x1, /* Detour keeps two bits of flags for each edge of a triangle. */
};

typedef struct polygon_work {
    detail_mesh *mesh;
    const floor_field *field;
    uint32_t region;
    detour_detail made;
    bool too_rough;
} polygon_work;

static const floor_cell *cell_near(const polygon_work *work, vec3 point)
{
    int side = job_side(work->field->job);
    for (int ring = 0; ring <= MOST_STRAY_CELLS; ring++) {
        for (int z = (int)point.z - ring; z <= (int)point.z + ring; z++) {
            for (int x = (int)point.x - ring; x <= (int)point.x + ring; x++) {
                const floor_cell *cell = &work->field->cells.items[work->mesh->cell_at[z * side + x]];
                if (cell->region == work->region && cell->x == x && cell->z == z)
                    return cell;
            }
        }
    }
    return NULL;
}

/* The point moved onto the floor, by the height of a cell at it and the slopes towards that cell's neighbours. */
static vec3 on_floor(const polygon_work *work, vec3 point)
{
    const floor_cell *cell = cell_near(work, point);
    if (cell) {
        vec3 offset = point_minus(point, cell_centre(cell));
        float rise_x = cell_next(work->field, cell, offset.x < 0 ? 0 : 2)->height - cell->height;
        float rise_z = cell_next(work->field, cell, offset.z < 0 ? 3 : 1)->height - cell->height;
        point.y = cell->height + rise_x * fabsf(offset.x) + rise_z * fabsf(offset.z);
    }
    return point;
}

/* Finds where a line strays most from the floor, between its ends. False if it nowhere strays too much. */
static bool find_worst_point(const polygon_work *work, vec3 from, vec3 to, vec3 *worst)
{
    float most = work->field->job->cell_height * MOST_ERROR_CELL_HEIGHTS;
    int steps = (int)(sqrtf(flat_distance_squared(from, to)) / SAMPLE_SPACING_CELLS) + 1;
    bool strays = false;
    for (int step = 1; step < steps; step++) {
        vec3 sample = point_between(from, to, (float)step / (float)steps), ground = on_floor(work, sample);
        if (fabsf(ground.y - sample.y) > most) {
            most = fabsf(ground.y - sample.y);
            *worst = ground;
            strays = true;
        }
    }
    return strays;
}

/* Tries lines across the triangle, parallel to its edge from `a` to `b`. */
static bool strays_inside(const polygon_work *work, vec3 a, vec3 b, vec3 c)
{
    float width = (float)fabs(flat_turn(a, b, c)) / sqrtf(flat_distance_squared(a, b));
    int lines = (int)(width / SAMPLE_SPACING_CELLS) + 1;
    vec3 worst;
    for (int line = 1; line < lines; line++) {
        float share = (float)line / (float)lines;
        if (find_worst_point(work, point_between(a, c, share), point_between(b, c, share), &worst))
            return true;
    }
    return false;
}

static vec3 *vertices_of(const polygon_work *work)
{
    return work->mesh->vertices.items + work->made.first_vertex;
}

static uint8_t add_vertex(polygon_work *work, vec3 point)
{
    vec3 *vertices = vertices_of(work);
    uint32_t index = 0;
    while (index < work->made.vertices && flat_distance_squared(vertices[index], point) > 0)
        index++;
    if (index == work->made.vertices)
        vertices[work->made.vertices++] = point;
    return (uint8_t)index;
}

/* The ends come in the same order for both triangles that share the edge, so both split it at the same point. */
typedef struct triangle_edge {
    vec3 from, to, tip;
    float length_squared;
} triangle_edge;

static triangle_edge edge_of(const polygon_work *work, detour_triangle triangle, int edge)
{
    const vec3 *vertices = vertices_of(work);
    vec3 a = vertices[triangle.corners[edge]], b = vertices[triangle.corners[(edge + 1) % 3]];
    bool in_order = a.x < b.x || (a.x == b.x && a.z < b.z);
    return (triangle_edge){in_order ? a : b, in_order ? b : a, vertices[triangle.corners[(edge + 2) % 3]],
                           flat_distance_squared(a, b)};
}

/* Chooses the longest edge that strays, at its worst point, which puts corners on a ridge or at the foot of a ramp. If
 * only the inside strays, it is the middle of the longest edge. Returns NO_EDGE for a triangle that follows the floor.
 */
static int choose_split(const polygon_work *work, detour_triangle triangle, vec3 *point)
{
    triangle_edge edges[] = {edge_of(work, triangle, 0), edge_of(work, triangle, 1), edge_of(work, triangle, 2)};
    int longest = 0, chosen = NO_EDGE;
    for (int i = 0; i < 3; i++) {
        longest = edges[i].length_squared > edges[longest].length_squared ? i : longest;
        if ((chosen == NO_EDGE || edges[i].length_squared > edges[chosen].length_squared) &&
            find_worst_point(work, edges[i].from, edges[i].to, point))
            chosen = i;
    }
    if (chosen != NO_EDGE || !strays_inside(work, edges[longest].from, edges[longest].to, edges[longest].tip))
        return chosen;
    *point = on_floor(work, point_between(edges[longest].from, edges[longest].to, 0.5f));
    return longest;
}

/* Splits a triangle in two if it strays from the floor. The second part goes to the end of the list. */
static bool split(polygon_work *work, uint32_t index)
{
    detour_triangle *triangles = work->mesh->triangles.items + work->made.first_triangle;
    vec3 point = {0};
    int from = choose_split(work, triangles[index], &point), to = (from + 1) % 3, tip = (from + 2) % 3;
    work->too_rough = from != NO_EDGE && work->made.triangles == MOST_TRIANGLES;
    if (from == NO_EDGE || work->too_rough)
        return false;
    detour_triangle *first = &triangles[index], *second = &triangles[work->made.triangles++];
    *second = *first;
    first->corners[to] = second->corners[from] = add_vertex(work, point);
    first->edge_flags &= (uint8_t) ~(EDGE_ON_OUTLINE << 2 * to);
    second->edge_flags &= (uint8_t) ~(EDGE_ON_OUTLINE << 2 * tip);
    return true;
}

static void start_with_fan(polygon_work *work, const vec3 *corners, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        vertices_of(work)[work->made.vertices++] = corners[i];
    for (uint32_t i = 2; i < count; i++) {
        int flags = (i == 2) * EDGE_ON_OUTLINE | EDGE_ON_OUTLINE << 2 | (i + 1 == count) * EDGE_ON_OUTLINE << 4;
        work->mesh->triangles.items[work->made.first_triangle + work->made.triangles++] =
            (detour_triangle){{0, (uint8_t)(i - 1), (uint8_t)i}, (uint8_t)flags};
    }
}

static bool is_level(const region *owner, const vec3 *corners, uint32_t count, float error_allowed)
{
    box3 bounds = owner->bounds;
    for (uint32_t i = 0; i < count; i++)
        box_include(&bounds, corners[i]);
    return bounds.most.y - bounds.least.y <= error_allowed;
}

static bool index_region(detail_mesh *mesh, const region_set *set, uint32_t number)
{
    size_t side = (size_t)job_side(set->field->job);
    if (!mesh->cell_at)
        mesh->cell_at = calloc(side * side, sizeof *mesh->cell_at);
    if (!mesh->cell_at)
        return false;
    const region *owner = region_numbered(set, number);
    for (uint32_t i = 0; mesh->latest_region != number && i < owner->count; i++) {
        const floor_cell *cell = region_member(set, owner, i);
        mesh->cell_at[cell->z * side + cell->x] = set->members.items[owner->first + i];
    }
    mesh->latest_region = number;
    return true;
}

detail_result detail_add(detail_mesh *mesh, const region_set *set, uint32_t number, const vec3 *corners, uint32_t count)
{
    const region *owner = region_numbered(set, number);
    bool level = is_level(owner, corners, count, set->field->job->cell_height);
    polygon_work work = {.mesh = mesh,
                         .field = set->field,
                         .region = number,
                         .made = {.first_vertex = mesh->vertices.count, .first_triangle = mesh->triangles.count}};
    if (!ARRAY_RESERVE(mesh->vertices, (size_t)mesh->vertices.count + count + MOST_TRIANGLES) ||
        !ARRAY_RESERVE(mesh->triangles, (size_t)mesh->triangles.count + MOST_TRIANGLES) ||
        !(level || index_region(mesh, set, number)))
        return DETAIL_NO_MEMORY;
    start_with_fan(&work, corners, count);
    for (uint32_t i = 0; !level && !work.too_rough && i < work.made.triangles;)
        i += !split(&work, i);
    vec3 size = point_minus(owner->bounds.most, owner->bounds.least);
    if (work.too_rough && greater(size.x, size.z) >= LEAST_CUT_CELLS)
        return DETAIL_TOO_ROUGH;
    mesh->vertices.count += work.made.vertices;
    mesh->triangles.count += work.made.triangles;
    return ARRAY_PUSH(mesh->polygons, work.made) ? DETAIL_ADDED : DETAIL_NO_MEMORY;
}

void detail_free(detail_mesh *mesh)
{
    ARRAY_FREE(mesh->polygons);
    ARRAY_FREE(mesh->vertices);
    ARRAY_FREE(mesh->triangles);
    free(mesh->cell_at);
    *mesh = (detail_mesh){0};
}
