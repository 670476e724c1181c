/* A contour is a region's simplified outline, which Recast divides into convex polygons. Recast can do so only for a
 * simple polygon, and drops or garbles any other. So every contour is checked, and its region changed until it is one.
 */
#ifndef NAV_VOXEL_CONTOURS_H
#define NAV_VOXEL_CONTOURS_H

#include "nav/voxel/regions.h"

typedef struct contour {
    uint32_t region;
    uint32_t first, count; /* In the set's corners. */
} contour;

/* A zeroed set is empty. */
typedef struct contour_set {
    ARRAY(contour) contours;
    ARRAY(vec3) corners;
} contour_set;

/* Replaces the contours, and cuts regions where that is needed. False when memory runs out. */
bool contours_build(contour_set *out, region_set *set);
void contours_free(contour_set *done);

#endif
