#include "nav/sight/occluders.h"

#include "core/base/invariant.h"

#include <float.h>

enum {
    BINS = 16,
    /* Below this, ranges are halved, so that no arrangement of triangles makes the tree too deep. */
    MOST_CHOSEN_DEPTH = OCCLUDER_MOST_DEPTH - 32,
};

typedef struct boxed_triangle {
    box3 bounds;
    uint32_t number;
} boxed_triangle;

typedef struct triangle_range {
    boxed_triangle *first;
    uint32_t count;
    box3 bounds;
} triangle_range;

static void box_join(box3 *box, box3 other)
{
    box->least = (vec3){lesser(box->least.x, other.least.x), lesser(box->least.y, other.least.y),
                        lesser(box->least.z, other.least.z)};
    box->most = (vec3){greater(box->most.x, other.most.x), greater(box->most.y, other.most.y),
                       greater(box->most.z, other.most.z)};
}

static float half_surface(box3 box)
{
    vec3 size = point_minus(box.most, box.least);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static float largest_part(vec3 point)
{
    return greater(fabsf(point.x), greater(fabsf(point.y), fabsf(point.z)));
}

/* The triangle test rounds the corners by a share of the triangle's size, so the box must be that much larger. */
static box3 padded_bounds(const triangle_soup *soup, uint32_t triangle)
{
    box3 box = BOX_EMPTY;
    for (size_t corner = 0; corner < 3; corner++)
        box_include(&box, soup_corner(soup, triangle, corner));
    float pad = largest_part(point_minus(box.most, box.least)) * 0x1p-19f +
                greater(largest_part(box.least), largest_part(box.most)) * FLT_EPSILON;
    return (box3){point_minus(box.least, (vec3){pad, pad, pad}), point_minus(box.most, (vec3){-pad, -pad, -pad})};
}

static triangle_range range_of(boxed_triangle *first, uint32_t count)
{
    triangle_range range = {first, count, BOX_EMPTY};
    for (uint32_t i = 0; i < count; i++)
        box_join(&range.bounds, first[i].bounds);
    return range;
}

/* ---- Splitting a range by the surface area heuristic ---- */

typedef struct split {
    int axis, last_left_bin;
    float least, bins_per_unit, cost;
} split;

static int bin_of(const split *plane, const boxed_triangle *triangle)
{
    float centre =
        (point_coordinate(triangle->bounds.least, plane->axis) + point_coordinate(triangle->bounds.most, plane->axis)) /
        2;
    return (int)greater(lesser((centre - plane->least) * plane->bins_per_unit, BINS - 1), 0);
}

/* A leaf costs the same however full it is. */
static float cost_of(box3 bounds, uint32_t count)
{
    uint32_t leaves = (count + OCCLUDER_WIDTH - 1) / OCCLUDER_WIDTH;
    return half_surface(bounds) * (float)leaves;
}

static void try_axis(triangle_range range, int axis, split *best)
{
    split plane = {.axis = axis, .least = point_coordinate(range.bounds.least, axis)};
    plane.bins_per_unit = BINS / greater(point_coordinate(range.bounds.most, axis) - plane.least, 1e-20f);
    box3 bounds[BINS], side = BOX_EMPTY;
    uint32_t counts[BINS] = {0}, count = 0;
    for (int bin = 0; bin < BINS; bin++)
        bounds[bin] = BOX_EMPTY;
    for (const boxed_triangle *each = range.first; each < range.first + range.count; each++) {
        int bin = bin_of(&plane, each);
        box_join(&bounds[bin], each->bounds);
        counts[bin]++;
    }
    float right_costs[BINS];
    for (int bin = BINS - 1; bin > 0; bin--) {
        box_join(&side, bounds[bin]);
        right_costs[bin] = cost_of(side, count += counts[bin]);
    }
    side = BOX_EMPTY;
    for (count = 0; plane.last_left_bin < BINS - 1; plane.last_left_bin++) {
        box_join(&side, bounds[plane.last_left_bin]);
        count += counts[plane.last_left_bin];
        plane.cost = cost_of(side, count) + right_costs[plane.last_left_bin + 1];
        if (count && count < range.count && plane.cost < best->cost)
            *best = plane;
    }
}

/* Moves the triangles of the left side to the front, and returns their number. */
static uint32_t partition(triangle_range range, uint32_t depth)
{
    split best = {.cost = INFINITY};
    for (int axis = 0; axis < 3 && depth < MOST_CHOSEN_DEPTH; axis++)
        try_axis(range, axis, &best);
    if (isinf(best.cost))
        return range.count / 2;
    uint32_t left = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        boxed_triangle each = range.first[i];
        if (bin_of(&best, &each) <= best.last_left_bin) {
            range.first[i] = range.first[left];
            range.first[left++] = each;
        }
    }
    return left;
}

/* Splits the largest part until there is one for each child. Returns their number. */
static uint32_t divide(triangle_range range, uint32_t depth, triangle_range parts[OCCLUDER_WIDTH])
{
    uint32_t count = 1;
    for (parts[0] = range; count < OCCLUDER_WIDTH; count++) {
        triangle_range *largest = NULL;
        for (triangle_range *part = parts; part < parts + count; part++)
            if (part->count > OCCLUDER_WIDTH &&
                (!largest || half_surface(part->bounds) > half_surface(largest->bounds)))
                largest = part;
        if (!largest)
            break;
        uint32_t left = partition(*largest, depth);
        parts[count] = range_of(largest->first + left, largest->count - left);
        *largest = range_of(largest->first, left);
    }
    return count;
}

/* ---- Laying out the tree ---- */

static bool add_leaf(occluders *all, const triangle_soup *soup, triangle_range range)
{
    occluder_leaf leaf;
    for (uint32_t place = 0; place < OCCLUDER_WIDTH; place++) {
        uint32_t triangle = range.first[place < range.count ? place : range.count - 1].number;
        for (size_t corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                leaf.corners[corner][axis][place] = point_coordinate(soup_corner(soup, triangle, corner), axis);
        if (soup->areas.count && !ARRAY_PUSH(all->areas, soup->areas.items[triangle]))
            return false;
    }
    return ARRAY_PUSH(all->leaves, leaf);
}

static bool add_node(occluders *all, const triangle_soup *soup, triangle_range range, uint32_t depth)
{
    ASSERT(depth < OCCLUDER_MOST_DEPTH);
    triangle_range parts[OCCLUDER_WIDTH];
    uint32_t number = all->nodes.count, count = divide(range, depth, parts);
    occluder_node node = {0};
    if (!ARRAY_PUSH(all->nodes, node))
        return false;
    for (uint32_t i = 0; i < OCCLUDER_WIDTH; i++) {
        box3 bounds = i < count ? parts[i].bounds : BOX_EMPTY;
        for (int axis = 0; axis < 3; axis++) {
            node.bounds[axis][0][i] = point_coordinate(bounds.least, axis);
            node.bounds[axis][1][i] = point_coordinate(bounds.most, axis);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_leaf = parts[i].count <= OCCLUDER_WIDTH;
        node.children[i] = is_leaf ? OCCLUDER_LEAF | all->leaves.count : all->nodes.count;
        if (!(is_leaf ? add_leaf(all, soup, parts[i]) : add_node(all, soup, parts[i], depth + 1)))
            return false;
    }
    all->nodes.items[number] = node;
    return true;
}

bool occluders_build(occluders *all, const triangle_soup *soup)
{
    uint32_t count = soup_triangles(soup);
    if (!count)
        return true;
    boxed_triangle *triangles = calloc(count, sizeof *triangles);
    for (uint32_t i = 0; triangles && i < count; i++)
        triangles[i] = (boxed_triangle){padded_bounds(soup, i), i};
    bool built = triangles && add_node(all, soup, range_of(triangles, count), 0);
    free(triangles);
    return built;
}

void occluders_free(occluders *all)
{
    ARRAY_FREE(all->nodes);
    ARRAY_FREE(all->leaves);
    ARRAY_FREE(all->areas);
}
