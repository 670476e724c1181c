#include "nav/bake/level.h"

#include "nav/geometry.h"

typedef struct face_shape {
    const vec3 *vertices;
    uint32_t *corners, count;
    vec3 normal;
} face_shape;

static vec3 corner_at(const face_shape *face, uint32_t index)
{
    return face->vertices[face->corners[index % face->count]];
}

/* Positive if the three turn the same way as the face. */
static double turn(const face_shape *face, vec3 a, vec3 b, vec3 c)
{
    vec3 own = triangle_normal(a, b, c);
    return (double)own.x * face->normal.x + (double)own.y * face->normal.y + (double)own.z * face->normal.z;
}

static bool is_ear(const face_shape *face, uint32_t first)
{
    vec3 a = corner_at(face, first), b = corner_at(face, first + 1), c = corner_at(face, first + 2);
    if (turn(face, a, b, c) < 0)
        return false;
    for (uint32_t i = 3; i < face->count; i++) {
        vec3 p = corner_at(face, first + i);
        if (turn(face, a, b, p) > 0 && turn(face, b, c, p) > 0 && turn(face, c, a, p) >= 0)
            return false;
    }
    return true;
}

bool level_add_face(nav_level *level, uint32_t *face, uint32_t count)
{
    face_shape shape = {level->vertices.items, face, count, {0, 0, 0}};
    if (!ARRAY_RESERVE(level->corners, level->corners.count + (size_t)(count - 2) * 3))
        return false;
    for (uint32_t i = 2; i < count; i++)
        shape.normal = point_minus(
            shape.normal, triangle_normal(corner_at(&shape, 0), corner_at(&shape, i), corner_at(&shape, i - 1)));
    /* A face that crosses itself can run out of ears. What is left of it then becomes a fan. */
    for (uint32_t at = 0, misses = 0; shape.count >= 3; at %= shape.count) {
        if (shape.count > 3 && misses < shape.count && !is_ear(&shape, at)) {
            at++;
            misses++;
            continue;
        }
        for (uint32_t i = 0; i < 3; i++)
            level->corners.items[level->corners.count++] = face[(at + i) % shape.count];
        uint32_t tip = (at + 1) % shape.count;
        misses = misses < shape.count ? 0 : misses;
        memmove(face + tip, face + tip + 1, (--shape.count - tip) * sizeof *face);
    }
    return true;
}

void nav_level_free(nav_level *level)
{
    ARRAY_FREE(level->vertices);
    ARRAY_FREE(level->corners);
    ARRAY_FREE(level->parts);
    ARRAY_FREE(level->nodes);
    ARRAY_FREE(level->other_files);
    names_free(&level->names);
}
