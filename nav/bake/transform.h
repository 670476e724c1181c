/* A transform places a mesh in a scene: a matrix of three rows, whose last column is the translation. */
#ifndef NAV_BAKE_TRANSFORM_H
#define NAV_BAKE_TRANSFORM_H

#include <stdbool.h>

typedef struct transform {
    double rows[3][4];
} transform;

/* Scales, then rotates by a quaternion (x, y, z, w) of any length, then moves. */
transform transform_of_parts(const double translation[3], const double rotation[4], const double scale[3]);
/* `inner` applies first. */
transform transform_chain(const transform *outer, const transform *inner);
/* A mirror turns faces inside out, unless their corners are swapped too. */
bool transform_mirrors(const transform *placed);

static inline double transform_coordinate(const transform *placed, int axis, const double point[3])
{
    const double *row = placed->rows[axis];
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

#endif
