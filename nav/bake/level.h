/* A level is the geometry to bake: triangles in the level's own axes and unit, with the names that choose areas. */
#ifndef NAV_BAKE_LEVEL_H
#define NAV_BAKE_LEVEL_H

#include "core/base/names.h"
#include "core/base/report.h"
#include "core/base/terms.h"

enum { LEVEL_MOST_BYTES = 1 << 30, LEVEL_MOST_FACE_CORNERS = 1024 };

/* A run of triangles under the same `o`, `g` and `usemtl` lines. It ends where the next begins. */
typedef struct level_part {
    uint32_t first_triangle;
    name_id object, groups, material;
} level_part;

/* A zeroed level is empty. */
typedef struct nav_level {
    const char *file; /* For messages. Borrowed. */
    ARRAY(vec3) vertices;
    ARRAY(uint32_t) corners; /* Three vertices for each triangle. */
    ARRAY(level_part) parts;
    name_table names;
} nav_level;

void nav_level_free(nav_level *level);

/* Appends a face, which may be concave, as triangles. `face` has 3 or more vertices and is used up. */
bool level_add_face(nav_level *level, uint32_t *face, uint32_t count);

static inline uint32_t level_triangles(const nav_level *level)
{
    return level->corners.count / 3;
}

static inline uint32_t level_part_end(const nav_level *level, const level_part *part)
{
    return part + 1 < level->parts.items + level->parts.count ? part[1].first_triangle : level_triangles(level);
}

static inline vec3 level_corner(const nav_level *level, size_t triangle, size_t corner)
{
    return level->vertices.items[level->corners.items[triangle * 3 + corner]];
}

#endif
