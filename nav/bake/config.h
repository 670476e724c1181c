/* A bake's settings with nothing left unstated, and the level as Recast takes it. */
#ifndef NAV_BAKE_CONFIG_H
#define NAV_BAKE_CONFIG_H

#include "nav/bake/bake.h"
#include "nav/file/nav_file.h"
#include "nav/geometry.h"

/* A zeroed plan is empty. */
typedef struct bake_plan {
    const nav_level *level;
    const bake_settings *settings;
    report *found;
    up_axis up;
    length_unit unit;
    box3 bounds;            /* Of the faces, in Recast's axes. */
    detour_tile_job common; /* What all tiles share. */
    detour_grid grid;
    uint32_t columns, rows;
    vec3 *vertices; /* In Recast's axes. */
    arena storage;
} bake_plan;

/* The stages, in order. Each reports why it fails. */
bool plan_sizes(bake_plan *plan);
bool plan_areas(bake_plan *plan);
bool plan_bake_tiles(const bake_plan *plan, nav_file *file);

/* Reports why a bake gave no polygons. */
void plan_explain_nothing(const bake_plan *plan);

/* Whether a face with this normal, in the level's axes, is a floor. */
bool face_walkable(vec3 normal, up_axis up, bake_winding winding, float slope);

static inline vec3 level_normal(const nav_level *level, size_t triangle)
{
    return triangle_normal(level_corner(level, triangle, 0), level_corner(level, triangle, 1),
                           level_corner(level, triangle, 2));
}

/* `return PLAN_FAIL(plan, ...)` reports a fault of the level as a whole. */
#define PLAN_FAIL(plan, ...)                                                                                           \
    (report_error((plan)->found, (source_place){.file = (plan)->level->file}, __VA_ARGS__), error_false())

#endif
