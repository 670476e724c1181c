/* A config is a bake's settings with nothing left unstated, and the level as Recast takes it. The stages of a bake
 * fill it in and share it. */
#ifndef NAV_BAKE_CONFIG_H
#define NAV_BAKE_CONFIG_H

#include "nav/bake/settings.h"
#include "nav/file/nav_file.h"
#include "nav/voxel/job.h"

/* A zeroed config is empty. */
typedef struct bake_config {
    const nav_level *level;
    const bake_settings *settings;
    report *found;
    up_axis up;
    length_unit unit;
    box3 bounds;     /* Of the faces, in Recast's axes. */
    tile_job common; /* What all tiles share. */
    detour_grid grid;
    uint32_t columns, rows;
    vec3 *vertices;              /* In Recast's axes. */
    const uint8_t *chosen_areas; /* For each triangle, by the settings alone, whether it is a floor or not. */
    uint8_t *areas;              /* The same, or AREA_NO_FLOOR. The tiles read these. */
    arena storage;
} bake_config;

/* Whether a face with this normal, in the level's axes, is a floor. */
static inline bool face_walkable(vec3 normal, up_axis up, bake_winding winding, float slope)
{
    double rise = up == UP_Y ? normal.y : normal.z;
    double length = sqrt((double)normal.x * normal.x + (double)normal.y * normal.y + (double)normal.z * normal.z);
    rise = winding == WINDING_EITHER ? fabs(rise) : winding == WINDING_CLOCKWISE ? -rise : rise;
    return rise > 0 && rise >= length * cos(slope * M_PI / 180) * (1 - 1e-6);
}

static inline vec3 level_normal(const nav_level *level, size_t triangle)
{
    return triangle_normal(level_corner(level, triangle, 0), level_corner(level, triangle, 1),
                           level_corner(level, triangle, 2));
}

/* In Recast's axes. */
static inline vec3 config_corner(const bake_config *config, size_t triangle, size_t corner)
{
    return config->vertices[config->level->corners.items[triangle * 3 + corner]];
}

static inline vec3 config_centre(const bake_config *config, size_t triangle)
{
    return triangle_centre(config_corner(config, triangle, 0), config_corner(config, triangle, 1),
                           config_corner(config, triangle, 2));
}

/* `return BAKE_FAIL(config, ...)` reports a fault of the level as a whole. */
#define BAKE_FAIL(config, ...)                                                                                         \
    (report_error((config)->found, (source_place){.file = (config)->level->file}, __VA_ARGS__), error_false())

#endif
