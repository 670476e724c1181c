/* A region is a set of joined cells of one area, within the tile proper. Regions start as large as they can be. One
 * that cannot become polygons as it is, because it has a hole or winds over itself, is cut until its parts can. */
#ifndef NAV_VOXEL_REGIONS_H
#define NAV_VOXEL_REGIONS_H

#include "nav/voxel/floors.h"

typedef struct region {
    uint32_t first, count; /* In the set's members. The first has the least Z. The count is 0 once it has been cut. */
    uint32_t edges;        /* The sides of its cells that face no cell of its own. */
    box3 bounds;           /* Of its cells' centres. */
    bool exact;            /* Its contour must follow the cells, since a simplified one crossed itself. */
} region;

/* A zeroed set is empty. */
typedef struct region_set {
    floor_field *field;
    ARRAY(region) regions;   /* The cells of the one at index i have the number i + 1. */
    ARRAY(uint32_t) members; /* Cells. */
} region_set;

/* These return false when memory runs out. Free the set then too. */
bool regions_build(region_set *set, floor_field *field);
/* Cuts a region of two or more cells across its longer side, as near to `through` as leaves cells on both sides. */
bool regions_cut(region_set *set, uint32_t number, vec3 through);
void regions_free(region_set *set);

static inline region *region_numbered(const region_set *set, uint32_t number)
{
    return &set->regions.items[number - 1];
}

static inline floor_cell *region_member(const region_set *set, const region *owner, uint32_t index)
{
    return &set->field->cells.items[set->members.items[owner->first + index]];
}

static inline vec3 region_centre(const region *owner)
{
    return point_between(owner->bounds.least, owner->bounds.most, 0.5f);
}

#endif
