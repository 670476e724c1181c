/* The layout of a query's points, as Unreal's generators have it. The reader counts them to refuse too many, and the
 * engine places them. */
#ifndef CORE_TREE_TYPES_QUERY_LAYOUT_H
#define CORE_TREE_TYPES_QUERY_LAYOUT_H

#include "core/tree/node_params.h"

typedef enum generator_kind {
    GENERATE_GRID,
    GENERATE_CIRCLE,
    GENERATE_RINGS,
    GENERATE_CONE,
    GENERATE_ACTORS,
    GENERATE_SENSED
} generator_kind;

/* A generator's amounts, each the parameter of its name. One that it lacks, or that has no default, is infinite.
 */
typedef enum layout_amount {
    LAYOUT_RADIUS,
    LAYOUT_INNER_RADIUS,
    LAYOUT_SPACING,
    LAYOUT_COUNT,
    LAYOUT_RINGS,
    LAYOUT_ARC,
    LAYOUT_ANGLE_STEP,
    LAYOUT_AMOUNTS
} layout_amount;

typedef struct point_layout {
    generator_kind kind;
    double amounts[LAYOUT_AMOUNTS];
} point_layout;

number_param generator_amount(const node_def *generator, layout_amount amount);

/* The points along a grid's side, on a circle, on a ring of that radius, or on one of a cone's rays. These are doubles,
 * since they may be far beyond the limit. */
double layout_row(const point_layout *layout, double ring_radius);
/* The number of such rows. */
double layout_rows(const point_layout *layout);
/* All points, at most. 0 for actors. */
double layout_points(const point_layout *layout);

#endif
