/* The half angle of a cone, in the form that cone tests use. */
#ifndef CORE_RUN_KERNELS_CONE_ANGLE_H
#define CORE_RUN_KERNELS_CONE_ANGLE_H

/* Two directions are within the wedge when sine * dot > cosine * |cross|. Unlike a test on the cosine alone, this needs
 * no root and is exact at 45, 90 and 135 degrees. */
typedef struct cone_angle {
    float sine, cosine;
} cone_angle;

/* Strictly less than `degrees` from the axis (B50), or strictly more (B51). The same bits on every machine. */
cone_angle cone_angle_within(float degrees);
cone_angle cone_angle_beyond(float degrees);

#endif
