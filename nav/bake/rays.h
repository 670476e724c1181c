/* Rays through the level's triangles. A face has a front and a back, so the faces that a ray passes tell what a tile
 * by itself cannot: whether a place is inside a solid, and whether a face that points down is a ceiling. */
#ifndef NAV_BAKE_RAYS_H
#define NAV_BAKE_RAYS_H

#include "nav/bake/config.h"

typedef struct ray_hit {
    double distance;
    uint32_t triangle;
    bool front; /* The face points against the ray. */
} ray_hit;

/* A node of a tree of boxes. Its children, if it has any, are `first_child` and the one after that. */
typedef struct ray_node {
    box3 bounds;
    uint32_t first, count; /* In the caster's triangles. */
    uint32_t first_child;
} ray_node;

/* A zeroed caster is empty. */
typedef struct ray_caster {
    const bake_config *config;
    ARRAY(ray_node) nodes;
    uint32_t *triangles;
    ARRAY(ray_hit) hits; /* Of the last ray, nearest first. Where two faces coincide, a front comes before a back. */
    bool failed;         /* Memory ran out, so hits may be missing. */
} ray_caster;

/* False when memory runs out. Free the caster then too. */
bool ray_caster_build(ray_caster *caster, const bake_config *config);
void ray_caster_free(ray_caster *caster);

/* Points are in Recast's axes, and `direction` has a length of about 1. Returns the first hit, or NULL. */
const ray_hit *ray_cast(ray_caster *caster, vec3 from, vec3 direction);

/* Whether rays upward and to all sides each leave a solid that they did not enter. A solid may be open below, and may
 * overlap others. A room is none: its faces point inward. */
bool inside_solid(ray_caster *caster, vec3 point);

#endif
