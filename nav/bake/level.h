/* A level is the geometry to bake: triangles in the level's own axes and unit, with the names that choose areas. */
#ifndef NAV_BAKE_LEVEL_H
#define NAV_BAKE_LEVEL_H

#include "core/base/names.h"
#include "core/base/report.h"
#include "core/base/terms.h"

enum {
    LEVEL_MOST_BYTES = 1 << 30,
    LEVEL_MOST_FACE_CORNERS = 1024,
    LEVEL_MOST_TRIANGLES = 20000000, /* Of glTF, in which a small file can place a mesh many times. */
};

/* The program that exported a glTF file, whose own coordinates the level is to have. */
typedef enum level_editor { EDITOR_NONE, EDITOR_UNREAL, EDITOR_UNITY, EDITOR_GODOT, EDITOR_BLENDER } level_editor;

/* A node of a glTF scene. Nodes are numbered from 1, parents first; 0 is none. */
typedef struct level_node {
    name_id name;
    uint32_t parent;
} level_node;

/* A run of triangles with the same names. It ends where the next begins. In glTF, the object is the mesh. */
typedef struct level_part {
    uint32_t first_triangle;
    name_id object, groups, material;
    uint32_t node;
} level_part;

/* A zeroed level is empty. */
typedef struct nav_level {
    const char *file;    /* For messages. Borrowed. */
    level_editor editor; /* Set it before reading. */
    bool states_axes;    /* Otherwise `up` and `unit` mean nothing. */
    up_axis up;
    length_unit unit;
    ARRAY(vec3) vertices;
    ARRAY(uint32_t) corners; /* Three vertices for each triangle. */
    ARRAY(level_part) parts;
    ARRAY(level_node) nodes;
    ARRAY(name_id) other_files; /* The paths of those that were read for it. */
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
