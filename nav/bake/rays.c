#include "nav/bake/rays.h"

enum { LEAF_TRIANGLES = 8, MOST_DEPTH = 64, SIDE_RAYS = 8 };

/* Sets a node's bounds, and moves to its front the triangles that lie in the first half of it. Returns their count. */
static uint32_t divide(ray_caster *caster, ray_node *node)
{
    uint32_t *triangles = caster->triangles + node->first, before = 0;
    box3 centres = node->bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < node->count; i++) {
        box_include(&centres, config_centre(caster->config, triangles[i]));
        for (size_t corner = 0; corner < 3; corner++)
            box_include(&node->bounds, config_corner(caster->config, triangles[i], corner));
    }
    vec3 size = point_minus(centres.most, centres.least);
    int axis = size.x >= greater(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    float middle = point_coordinate(point_between(centres.least, centres.most, 0.5f), axis);
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t triangle = triangles[i];
        if (point_coordinate(config_centre(caster->config, triangle), axis) < middle) {
            triangles[i] = triangles[before];
            triangles[before++] = triangle;
        }
    }
    return before;
}

bool ray_caster_build(ray_caster *caster, const bake_config *config)
{
    uint32_t count = level_triangles(config->level);
    caster->config = config;
    caster->triangles = calloc(count, sizeof *caster->triangles);
    if (!caster->triangles || !ARRAY_PUSH(caster->nodes, (ray_node){.count = count}))
        return false;
    for (uint32_t i = 0; i < count; i++)
        caster->triangles[i] = i;
    for (uint32_t i = 0, depth = 0, depth_end = 0; i < caster->nodes.count; i++) {
        if (i == depth_end) {
            depth++;
            depth_end = caster->nodes.count;
        }
        uint32_t before = divide(caster, &caster->nodes.items[i]);
        ray_node node = caster->nodes.items[i];
        if (node.count <= LEAF_TRIANGLES || !before || before == node.count || depth == MOST_DEPTH)
            continue;
        caster->nodes.items[i].first_child = caster->nodes.count;
        if (!ARRAY_PUSH(caster->nodes, (ray_node){.first = node.first, .count = before}) ||
            !ARRAY_PUSH(caster->nodes, (ray_node){.first = node.first + before, .count = node.count - before}))
            return false;
    }
    return true;
}

void ray_caster_free(ray_caster *caster)
{
    ARRAY_FREE(caster->nodes);
    ARRAY_FREE(caster->hits);
    free(caster->triangles);
    caster->triangles = NULL;
}

static bool meets_box(vec3 from, vec3 direction, const box3 *box)
{
    double enters = 0, leaves = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double least = (double)point_coordinate(box->least, axis) - point_coordinate(from, axis),
               speed = point_coordinate(direction, axis);
        double most = (double)point_coordinate(box->most, axis) - point_coordinate(from, axis);
        if (speed == 0 && (least > 0 || most < 0))
            return false;
        if (speed != 0) {
            enters = fmax(enters, (speed > 0 ? least : most) / speed);
            leaves = fmin(leaves, (speed > 0 ? most : least) / speed);
        }
    }
    return enters <= leaves;
}

/* The signed volume that three vectors span. Swapping the last two gives exactly its negative, so no ray slips between
 * two triangles that share an edge. */
static double volume_of(vec3 a, vec3 b, vec3 c)
{
    return a.x * ((double)b.y * c.z - (double)b.z * c.y) + a.y * ((double)b.z * c.x - (double)b.x * c.z) +
           a.z * ((double)b.x * c.y - (double)b.y * c.x);
}

static void try_triangle(ray_caster *caster, vec3 from, vec3 direction, uint32_t triangle)
{
    const bake_config *config = caster->config;
    vec3 a = point_minus(config_corner(config, triangle, 0), from);
    vec3 b = point_minus(config_corner(config, triangle, 1), from);
    vec3 c = point_minus(config_corner(config, triangle, 2), from);
    double ab = volume_of(direction, a, b), bc = volume_of(direction, b, c), ca = volume_of(direction, c, a);
    double facing = ab + bc + ca;
    if (facing == 0 || ab * facing < 0 || bc * facing < 0 || ca * facing < 0)
        return;
    /* The way from Z up to Recast's axes is a mirror. */
    bool reversed = (config->up == UP_Z) != (config->settings->winding == WINDING_CLOCKWISE);
    ray_hit hit = {volume_of(a, b, c) / facing, triangle, (facing < 0) != reversed};
    if (hit.distance < 0)
        return;
    hit.distance += hit.front ? 0 : job_rounding(&config->common);
    caster->failed |= !ARRAY_PUSH(caster->hits, hit);
}

static int compare_hits(const void *first, const void *second)
{
    const ray_hit *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

const ray_hit *ray_cast(ray_caster *caster, vec3 from, vec3 direction)
{
    uint32_t stack[MOST_DEPTH + 1] = {0};
    caster->hits.count = 0;
    for (uint32_t depth = 1; depth;) {
        const ray_node *node = &caster->nodes.items[stack[--depth]];
        if (!meets_box(from, direction, &node->bounds))
            continue;
        if (node->first_child) {
            stack[depth++] = node->first_child;
            stack[depth++] = node->first_child + 1;
        } else {
            for (uint32_t i = 0; i < node->count; i++)
                try_triangle(caster, from, direction, caster->triangles[node->first + i]);
        }
    }
    if (!caster->hits.count)
        return NULL;
    qsort(caster->hits.items, caster->hits.count, sizeof(ray_hit), compare_hits);
    return caster->hits.items;
}

typedef enum ray_verdict { RAY_OUTSIDE, RAY_INSIDE, RAY_GROUNDED } ray_verdict;

/* A ray that runs into rising ground tells nothing, since the ground has no other side by which to leave it. */
static ray_verdict judge_ray(ray_caster *caster, vec3 from, vec3 direction)
{
    int entered = 0;
    bool grounded = false;
    ray_cast(caster, from, direction);
    ARRAY_EACH (hit, caster->hits) {
        entered += hit->front ? 1 : -1;
        if (entered < 0)
            return RAY_INSIDE;
        grounded |=
            hit == caster->hits.items && hit->front && caster->config->common.areas[hit->triangle] != AREA_NO_FLOOR;
    }
    return grounded ? RAY_GROUNDED : RAY_OUTSIDE;
}

bool inside_solid(ray_caster *caster, vec3 point)
{
    /* All are askew, since levels have their edges along the axes and diagonals. */
    static const vec3 upward = {0.013f, 1, 0.029f};
    static const vec3 sideways[SIDE_RAYS] = {{0.98f, 0, 0.21f},  {0.54f, 0, 0.84f},   {-0.21f, 0, 0.98f},
                                             {-0.84f, 0, 0.54f}, {-0.98f, 0, -0.21f}, {-0.54f, 0, -0.84f},
                                             {0.21f, 0, -0.98f}, {0.84f, 0, -0.54f}};
    bool walled = false;
    if (judge_ray(caster, point, upward) != RAY_INSIDE)
        return false;
    for (int i = 0; i < SIDE_RAYS; i++) {
        ray_verdict verdict = judge_ray(caster, point, sideways[i]);
        if (verdict == RAY_OUTSIDE)
            return false;
        walled |= verdict == RAY_INSIDE;
    }
    return walled;
}
