/* Occluders are the triangles of a soup in a bounding volume hierarchy, for asking whether anything lies between two
 * points. A node has eight children and a leaf eight triangles, laid out so that one vector instruction serves all.
 *
 * The triangle test is the watertight one of Woop, Benthin and Wald: two triangles that share an edge compute the same
 * number for it, so no ray passes between them. Vector instructions only rule triangles out, and one scalar function
 * decides every hit, so every CPU gives the same answer. */
#ifndef NAV_SIGHT_OCCLUDERS_H
#define NAV_SIGHT_OCCLUDERS_H

#include "nav/sight/soup.h"

enum {
    OCCLUDER_WIDTH = 8,
    OCCLUDER_MOST_DEPTH = 56,
    OCCLUDER_STACK = OCCLUDER_MOST_DEPTH * OCCLUDER_WIDTH, /* Children that a walk may have yet to visit. */
};

/* Set in a child that is the number of a leaf. */
#define OCCLUDER_LEAF (UINT32_C(1) << 31)

typedef struct occluder_node {
    float bounds[3][2][OCCLUDER_WIDTH]; /* By axis, the least and the most. An unused child has an empty box. */
    uint32_t children[OCCLUDER_WIDTH];
} occluder_node;

/* Spare places repeat the last triangle. */
typedef struct occluder_leaf {
    float corners[3][3][OCCLUDER_WIDTH]; /* By corner, then by axis. */
} occluder_leaf;

/* Zeroed, there are none. */
typedef struct occluders {
    ARRAY(occluder_node) nodes; /* The root comes first. */
    ARRAY(occluder_leaf) leaves;
    ARRAY(uint8_t) areas; /* For each place in each leaf, if the soup has areas. */
} occluders;

static inline vec3 occluder_corner(const occluder_leaf *leaf, unsigned place, unsigned corner)
{
    return (vec3){leaf->corners[corner][0][place], leaf->corners[corner][1][place], leaf->corners[corner][2][place]};
}

/* Whether the triangle blocks while those areas are closed. */
static inline bool occluder_counts(const occluders *all, uint32_t leaf, unsigned place, uint64_t closed)
{
    return !all->areas.count || closed >> all->areas.items[(size_t)leaf * OCCLUDER_WIDTH + place] & 1;
}

/* False when memory runs out. Free them then too. */
bool occluders_build(occluders *all, const triangle_soup *soup);
void occluders_free(occluders *all);

#endif
