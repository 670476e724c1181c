#include "nav/sight/trace.h"

#include "core/base/hints.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Makes up for the rounding of a box test, so that it errs only towards a hit. */
#define EXIT_SLACK (1 + 0x1p-19f)
/* Of a segment's largest coordinate: a few steps of a float. A hit this near to an end only touches it. */
#define END_MARGIN 0x1p-21f
/* Along an axis, in place of none. Its inverse times any coordinate is finite. */
#define LEAST_TRAVEL 1e-25f

/* The triangle test looks along the axis on which the segment travels farthest, with space sheared so that the segment
 * lies on that axis. */
typedef struct segment {
    float origin[3], inverse[3];
    unsigned entry_side[3]; /* Of a box's two bounds on each axis. */
    unsigned x, y, z;       /* The axes, with that one last. */
    float shear_x, shear_y, margin;
} segment;

/* False if it has no length. */
static ALWAYS_INLINE bool segment_init(segment *ray, vec3 from, vec3 to)
{
    const float origin[3] = {from.x, from.y, from.z}, travel[3] = {to.x - from.x, to.y - from.y, to.z - from.z};
    float largest = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        ray->origin[axis] = origin[axis];
        ray->inverse[axis] = 1 / copysignf(greater(fabsf(travel[axis]), LEAST_TRAVEL), travel[axis]);
        ray->entry_side[axis] = ray->inverse[axis] < 0;
        largest = greater(largest, fabsf(origin[axis]) + fabsf(travel[axis]));
    }
    unsigned z = fabsf(travel[1]) > fabsf(travel[0]);
    ray->z = z = fabsf(travel[2]) > fabsf(travel[z]) ? 2 : z;
    ray->x = (z + 1) % 3;
    ray->y = (z + 2) % 3;
    ray->shear_x = travel[ray->x] * ray->inverse[z];
    ray->shear_y = travel[ray->y] * ray->inverse[z];
    ray->margin = largest * END_MARGIN * fabsf(ray->inverse[z]);
    return fabsf(travel[z]) > LEAST_TRAVEL;
}

/* The share of the way at which the segment meets the triangle, or 1. Products of two floats are exact in a double, so
 * the sign of each edge's number is exact too. */
static ALWAYS_INLINE float hit_of(const segment *ray, const occluder_leaf *leaf, unsigned place)
{
    double x[3], y[3], z[3];
    for (unsigned i = 0; i < 3; i++) {
        float depth = leaf->corners[i][ray->z][place] - ray->origin[ray->z];
        x[i] = (leaf->corners[i][ray->x][place] - ray->origin[ray->x]) - ray->shear_x * depth;
        y[i] = (leaf->corners[i][ray->y][place] - ray->origin[ray->y]) - ray->shear_y * depth;
        z[i] = depth;
    }
    double u = x[2] * y[1] - y[2] * x[1], v = x[0] * y[2] - y[0] * x[2], w = x[1] * y[0] - y[1] * x[0];
    if (((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0)) || u + v + w == 0)
        return 1;
    double share = (u * z[0] + v * z[1] + w * z[2]) / (u + v + w) * ray->inverse[ray->z];
    return share > ray->margin && share < 1 - ray->margin ? (float)share : 1;
}

/* These two kinds of function give a bit for each child or triangle that the segment may meet. */
typedef unsigned box_test(const segment *ray, const occluder_node *node);
typedef unsigned triangle_test(const segment *ray, const occluder_leaf *leaf);

static ALWAYS_INLINE unsigned scalar_boxes(const segment *ray, const occluder_node *node)
{
    unsigned met = 0;
    for (unsigned i = 0; i < OCCLUDER_WIDTH; i++) {
        float entry = 0, leaving = 1;
        for (unsigned axis = 0; axis < 3; axis++) {
            unsigned side = ray->entry_side[axis];
            entry = greater(entry, (node->bounds[axis][side][i] - ray->origin[axis]) * ray->inverse[axis]);
            leaving = lesser(leaving, (node->bounds[axis][side ^ 1][i] - ray->origin[axis]) * ray->inverse[axis]);
        }
        met |= (unsigned)(entry <= leaving * EXIT_SLACK) << i;
    }
    return met;
}

static ALWAYS_INLINE unsigned every_triangle(const segment *ray, const occluder_leaf *leaf)
{
    (void)ray;
    (void)leaf;
    return (1U << OCCLUDER_WIDTH) - 1;
}

/* The share of the way to the first hit, or with `any` to some hit; 1 if there is none. */
static ALWAYS_INLINE float walk(const occluders *all, uint64_t closed, vec3 from, vec3 to, bool any, box_test *boxes,
                                triangle_test *triangles)
{
    segment ray;
    if (!all->nodes.count || !segment_init(&ray, from, to))
        return 1;
    uint32_t stack[OCCLUDER_STACK], waiting = 0;
    float first = 1;
    for (uint32_t next = 0;; next = stack[--waiting]) {
        while (!(next & OCCLUDER_LEAF)) {
            const occluder_node *node = &all->nodes.items[next];
            unsigned met = boxes(&ray, node);
            if (!met)
                break;
            next = node->children[__builtin_ctz(met)];
            while (met &= met - 1)
                stack[waiting++] = node->children[__builtin_ctz(met)];
        }
        uint32_t leaf = next ^ OCCLUDER_LEAF;
        for (unsigned met = next & OCCLUDER_LEAF ? triangles(&ray, &all->leaves.items[leaf]) : 0; met; met &= met - 1) {
            unsigned place = (unsigned)__builtin_ctz(met);
            if (occluder_counts(all, leaf, place, closed))
                first = lesser(first, hit_of(&ray, &all->leaves.items[leaf], place));
            if (any && first < 1)
                return first;
        }
        if (!waiting)
            return first;
    }
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

/* Repeats scalar_boxes operation for operation. */
static ALWAYS_INLINE AVX2 unsigned vector_boxes(const segment *ray, const occluder_node *node)
{
    __m256 entry = _mm256_setzero_ps(), leaving = _mm256_set1_ps(1);
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned side = ray->entry_side[axis];
        __m256 near = _mm256_loadu_ps(node->bounds[axis][side]), far = _mm256_loadu_ps(node->bounds[axis][side ^ 1]);
        entry = _mm256_max_ps(entry, (near - ray->origin[axis]) * ray->inverse[axis]);
        leaving = _mm256_min_ps(leaving, (far - ray->origin[axis]) * ray->inverse[axis]);
    }
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(entry, leaving * EXIT_SLACK, _CMP_LE_OQ));
}

/* The edges of hit_of, in floats. Rounding can turn an edge's number into 0 but cannot change its sign, so this keeps
 * every triangle that hit_of would accept. */
static ALWAYS_INLINE AVX2 unsigned vector_triangles(const segment *ray, const occluder_leaf *leaf)
{
    __m256 x[3], y[3], zero = _mm256_setzero_ps();
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        __m256 depth = _mm256_loadu_ps(leaf->corners[i][ray->z]) - ray->origin[ray->z];
        x[i] = (_mm256_loadu_ps(leaf->corners[i][ray->x]) - ray->origin[ray->x]) - ray->shear_x * depth;
        y[i] = (_mm256_loadu_ps(leaf->corners[i][ray->y]) - ray->origin[ray->y]) - ray->shear_y * depth;
    }
    __m256 u = x[2] * y[1] - y[2] * x[1], v = x[0] * y[2] - y[0] * x[2], w = x[1] * y[0] - y[1] * x[0];
    __m256 none_below = _mm256_cmp_ps(_mm256_min_ps(u, _mm256_min_ps(v, w)), zero, _CMP_GE_OQ);
    __m256 none_above = _mm256_cmp_ps(_mm256_max_ps(u, _mm256_max_ps(v, w)), zero, _CMP_LE_OQ);
    return (unsigned)_mm256_movemask_ps(_mm256_or_ps(none_below, none_above));
}

static AVX2 bool vector_is_blocked(const occluders *all, uint64_t closed, vec3 from, vec3 to)
{
    return walk(all, closed, from, to, true, vector_boxes, vector_triangles) < 1;
}
#endif

static NOINLINE float scalar_walk(const occluders *all, uint64_t closed, vec3 from, vec3 to, bool any)
{
    return walk(all, closed, from, to, any, scalar_boxes, every_triangle);
}

bool trace_is_blocked(const occluders *all, uint64_t closed, vec3 from, vec3 to, bool scalar)
{
#ifdef __x86_64__
    if (!scalar && __builtin_cpu_supports("avx2"))
        return vector_is_blocked(all, closed, from, to);
#endif
    (void)scalar;
    return scalar_walk(all, closed, from, to, true) < 1;
}

float trace_first_hit(const occluders *all, uint64_t closed, vec3 from, vec3 to)
{
    return scalar_walk(all, closed, from, to, false);
}

/* ---- Discs ---- */

typedef struct disc {
    const occluders *all;
    uint64_t closed;
    vec3 centre;
    float radius;
} disc;

static bool wall_crosses(const disc *around, const occluder_leaf *leaf, unsigned place)
{
    vec3 corners[3], cuts[2], origin = {0};
    unsigned count = 0;
    for (unsigned i = 0; i < 3; i++)
        corners[i] = point_minus(occluder_corner(leaf, place, i), around->centre);
    for (unsigned i = 0; i < 3; i++) {
        vec3 a = corners[i], b = corners[(i + 1) % 3];
        if ((a.y > 0) != (b.y > 0))
            cuts[count++] = point_between(a, b, a.y / (a.y - b.y));
    }
    vec3 normal = triangle_normal(corners[0], corners[1], corners[2]);
    return count == 2 && normal.y * normal.y < flat_distance_squared(normal, origin) &&
           flat_distance_squared(flat_nearest_on_segment(origin, cuts[0], cuts[1]), origin) <
               around->radius * around->radius;
}

static bool wall_below(const disc *around, uint32_t child)
{
    const float centre[3] = {around->centre.x, around->centre.y, around->centre.z},
                reach[3] = {around->radius, 0, around->radius};
    uint32_t number = child & ~OCCLUDER_LEAF;
    for (unsigned i = 0; i < OCCLUDER_WIDTH; i++) {
        if (child & OCCLUDER_LEAF) {
            if (occluder_counts(around->all, number, i, around->closed) &&
                wall_crosses(around, &around->all->leaves.items[number], i))
                return true;
            continue;
        }
        const occluder_node *node = &around->all->nodes.items[number];
        bool overlaps = node->children[i];
        for (unsigned axis = 0; axis < 3; axis++)
            overlaps &= node->bounds[axis][0][i] <= centre[axis] + reach[axis] &&
                        node->bounds[axis][1][i] >= centre[axis] - reach[axis];
        if (overlaps && wall_below(around, node->children[i]))
            return true;
    }
    return false;
}

bool trace_wall_within(const occluders *all, uint64_t closed, vec3 centre, float radius)
{
    return all->nodes.count && wall_below(&(disc){all, closed, centre, radius}, 0);
}
