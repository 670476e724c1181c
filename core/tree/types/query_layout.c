#include "core/tree/types/query_layout.h"

#include "core/tree/node_params.h"

#include <math.h>

/* A spacing such as 0.1 is not exact as a float, and must not gain or lose a point by that. */
#define ROUNDING 1e-6

number_param generator_amount(const node_def *generator, layout_amount amount)
{
    static const char *const names[LAYOUT_AMOUNTS] = {"radius", "inner_radius", "spacing",   "count",
                                                      "rings",  "arc",          "angle_step"};
    const param_value *value = node_find_param(generator, names[amount]);
    return value ? value->number : (number_param){INFINITY, KEY_NONE};
}

double layout_row(const point_layout *layout, double ring_radius)
{
    const double *amounts = layout->amounts, radius = amounts[LAYOUT_RADIUS], spacing = amounts[LAYOUT_SPACING];
    if (radius <= 0 || spacing <= 0)
        return 0;
    if (layout->kind == GENERATE_GRID)
        return floor(2 * radius / spacing * (1 + ROUNDING) + 1);
    if (layout->kind == GENERATE_CONE)
        return floor(radius / spacing * (1 + ROUNDING));
    if (isinf(spacing) && isfinite(amounts[LAYOUT_COUNT]))
        return floor(amounts[LAYOUT_COUNT]);
    double turn = layout->kind == GENERATE_CIRCLE ? amounts[LAYOUT_ARC] * M_PI / 180 : 2 * M_PI;
    return ceil(turn * ring_radius / spacing * (1 - ROUNDING)) + 1;
}

double layout_rows(const point_layout *layout)
{
    const double *amounts = layout->amounts;
    if (layout->kind == GENERATE_GRID)
        return layout_row(layout, 0);
    if (layout->kind == GENERATE_CONE)
        return ceil(amounts[LAYOUT_ARC] / fmax(amounts[LAYOUT_ANGLE_STEP], 1) * (1 - ROUNDING));
    if (layout->kind == GENERATE_RINGS)
        return amounts[LAYOUT_INNER_RADIUS] > amounts[LAYOUT_RADIUS] ? 0 : floor(amounts[LAYOUT_RINGS]);
    return amounts[LAYOUT_ARC] > 0;
}

double layout_points(const point_layout *layout)
{
    return layout->kind >= GENERATE_ACTORS ? 0
                                           : layout_rows(layout) * layout_row(layout, layout->amounts[LAYOUT_RADIUS]);
}
