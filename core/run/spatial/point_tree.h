/* A point tree finds the points near a place. It sorts them along a Z-order curve and puts a box around each run of
 * them, which is cheap enough to do anew in every tick. Its shape decides only how long a search takes, never what the
 * search finds, so it is not stored. */
#ifndef CORE_RUN_SPATIAL_POINT_TREE_H
#define CORE_RUN_SPATIAL_POINT_TREE_H

#include "core/base/array.h"
#include "core/base/terms.h"

enum { POINT_TREE_MOST_LEVELS = 16 };

typedef struct tree_point {
    vec3 place;
    uint32_t id, layer;
    uint32_t cell; /* Set by point_tree_build. */
} tree_point;

typedef struct point_box {
    vec3 least, most;
    uint32_t least_id, least_layer, most_layer;
} point_box;

/* A zeroed tree is empty. */
typedef struct point_tree {
    ARRAY(tree_point) points; /* The owner fills these in, and then builds. */
    ARRAY(tree_point) spare;
    ARRAY(point_box) boxes;                            /* Level by level, from the leaves up. */
    uint32_t level_starts[POINT_TREE_MOST_LEVELS + 1]; /* In `boxes`. */
    uint32_t levels;
} point_tree;

/* Points are ordered by their distance from the centre, and then by id. A search visits those of its layer up to a
 * bound in that order, nearer ones mostly first. `visit` may tighten the bound, as a search for the nearest few does.
 */
typedef struct point_search {
    vec3 centre;
    uint32_t layer;
    double reach_squared;
    uint32_t last_id; /* At exactly that distance. */
    void (*visit)(struct point_search *search, uint32_t id, double distance_squared);
    void *context;
} point_search;

/* In doubles, so that no finite coordinates overflow. */
static inline double distance_squared(vec3 a, vec3 b)
{
    double x = (double)a.x - b.x, y = (double)a.y - b.y, z = (double)a.z - b.z;
    return x * x + y * y + z * z;
}

static inline bool point_search_covers(const point_search *search, double squared, uint32_t id)
{
    return squared < search->reach_squared || (squared == search->reach_squared && id <= search->last_id);
}

/* For a search's `visit`: no more points are wanted. */
static inline void point_search_stop(point_search *search)
{
    search->reach_squared = -1;
}

typedef struct near_point {
    double distance_squared;
    uint32_t id;
} near_point;

/* The nearest few of the points that a search's `visit` accepts, in order. `points` has room for one more. */
typedef struct nearest_few {
    near_point *points;
    uint32_t wanted, count;
} nearest_few;

/* Once there are enough, this tightens the search's bound to the last of them. */
void nearest_few_add(nearest_few *few, point_search *search, near_point point);

static inline bool is_nearer(near_point a, near_point b)
{
    return a.distance_squared < b.distance_squared || (a.distance_squared == b.distance_squared && a.id < b.id);
}

/* The places are finite. False when memory runs out, which leaves the tree empty. */
bool point_tree_build(point_tree *tree, up_axis up, length_unit unit);
void point_tree_search(const point_tree *tree, point_search *search);
void point_tree_free(point_tree *tree);

#endif
