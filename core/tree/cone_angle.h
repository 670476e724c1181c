/* The half angle of a cone, in the form that cone tests use. */
#ifndef CORE_TREE_CONE_ANGLE_H
#define CORE_TREE_CONE_ANGLE_H

/* Two directions are within the wedge when sine * dot > cosine * |cross|. Unlike a test on the cosine alone, this needs
 * no root and is exact at 45, 90 and 135 degrees. */
typedef struct wedge {
    float sine, cosine;
} wedge;

/* Strictly less than `degrees` from the axis (B50), or strictly more (B51). The same bits on every machine. */
wedge wedge_within(float degrees);
wedge wedge_beyond(float degrees);

#endif
