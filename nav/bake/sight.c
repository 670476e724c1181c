#include "nav/bake/sight.h"

#include "nav/mesh/mesh.h"

enum { CYLINDER_SIDES = 32 };

_Static_assert((int)CYLINDER_SIDES <= (int)BAKE_MOST_OUTLINE, "a cylinder is made into a prism");

/* Vertices are numbered as the faces first use them, so the file does not depend on how a tool wrote the level. */
static bool take_triangles(triangle_soup *soup, const nav_level *level, up_axis up, float scale)
{
    soup->vertices.count = soup->corners.count = 0;
    uint32_t *numbers = calloc((size_t)level->vertices.count + 1, sizeof *numbers); /* Plus 1. */
    bool room = numbers && ARRAY_RESERVE(soup->vertices, level->vertices.count) &&
                ARRAY_RESERVE(soup->corners, level->corners.count);
    for (uint32_t i = 0; room && i < level->corners.count; i++) {
        uint32_t vertex = level->corners.items[i];
        if (!numbers[vertex]) {
            vec3 at = to_recast_axes(point_scaled(level->vertices.items[vertex], scale), up);
            soup->vertices.items[soup->vertices.count] = (vec3){at.x + 0, at.y + 0, at.z + 0}; /* No negative zero. */
            numbers[vertex] = ++soup->vertices.count;
        }
        soup->corners.items[soup->corners.count++] = numbers[vertex] - 1;
    }
    free(numbers);
    return room;
}

/* In Recast's axes, and with the heights of the points that were given. Returns the number of points. */
static uint32_t outline_of(const bake_volume *volume, up_axis up, vec3 outline[BAKE_MOST_OUTLINE])
{
    vec3 first = to_recast_axes(volume->points[0], up), second = to_recast_axes(volume->points[1], up);
    if (volume->kind == VOLUME_BOX) {
        outline[0] = first;
        outline[1] = (vec3){first.x, first.y, second.z};
        outline[2] = second;
        outline[3] = (vec3){second.x, second.y, first.z};
        return 4;
    }
    uint32_t count = volume->kind == VOLUME_PRISM ? volume->count : CYLINDER_SIDES;
    for (uint32_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * i / count;
        outline[i] = volume->kind == VOLUME_PRISM ? to_recast_axes(volume->points[i], up)
                                                  : (vec3){first.x + volume->radius * (float)cos(angle), first.y,
                                                           first.z + volume->radius * (float)sin(angle)};
    }
    return count;
}

/* Adds the faces of an upright prism. Each point of the outline has a vertex at the bottom, and the next at the top. */
static bool add_volume(nav_level *faces, const bake_volume *volume, up_axis up)
{
    vec3 outline[BAKE_MOST_OUTLINE];
    uint32_t count = outline_of(volume, up, outline), first = faces->vertices.count, ends[2][BAKE_MOST_OUTLINE];
    box3 bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        box_include(&bounds, outline[i]);
    const float heights[2] = {bounds.least.y, lesser(bounds.most.y + volume->height, NAV_MOST_COORDINATE)};
    for (uint32_t i = 0; i < 2 * count; i++) {
        ends[i % 2][i / 2] = first + i;
        if (!ARRAY_PUSH(faces->vertices, (vec3){outline[i / 2].x, heights[i % 2], outline[i / 2].z}))
            return false;
    }
    for (uint32_t i = 0, before = count - 1; i < count; before = i++)
        if (!level_add_face(faces, (uint32_t[]){ends[0][before], ends[0][i], ends[1][i], ends[1][before]}, 4))
            return false;
    return level_add_face(faces, ends[0], count) && level_add_face(faces, ends[1], count);
}

static bool take_volumes(triangle_soup *soup, const bake_config *config)
{
    nav_level faces = {0};
    bool room = true;
    ARRAY_EACH (volume, config->settings->volumes) {
        if (volume->area == BAKE_BLOCKED || config->settings->transparent_areas >> volume->area & 1)
            continue;
        room = room && add_volume(&faces, volume, config->up);
        while (room && soup->areas.count < level_triangles(&faces))
            room = ARRAY_PUSH(soup->areas, volume->area);
    }
    room = room && take_triangles(soup, &faces, UP_Y, 1);
    nav_level_free(&faces);
    return room;
}

bool write_with_sight(const bake_config *config, nav_file *file, buffer *out)
{
    size_t start = out->size;
    if (!config->settings->drops_triangles &&
        !(take_triangles(&file->walls, config->level, config->up, 1) && take_volumes(&file->volumes, config)))
        return BAKE_FAIL(config, "out of memory");
    nav_file_write(file, out);
    if (out->size - start > NAV_MOST_BYTES)
        return BAKE_FAIL(config,
                         "with its %u triangles the file is over the limit of %d MiB; bake the collision geometry, or "
                         "set `sight: false`",
                         level_triangles(config->level), NAV_MOST_BYTES >> 20);
    return !out->failed || BAKE_FAIL(config, "out of memory");
}

/* A level in other axes or another unit would load, and then block the wrong lines. */
static bool check_fit(const triangle_soup *walls, const nav_mesh *mesh, error *err)
{
    box3 level = BOX_EMPTY, floors = mesh->bvh->bounds;
    ARRAY_EACH (vertex, walls->vertices)
        box_include(&level, *vertex);
    box3 both = level;
    box_include(&both, floors.least);
    box_include(&both, floors.most);
    float beyond = greater(point_distance(both.least, level.least), point_distance(both.most, level.most));
    return beyond <= 2 * mesh->metadata.agent_height ||
           FAIL(err, ERROR_INVALID,
                "the mesh reaches %g %s beyond the level; give the level that it was made from, with %s up", beyond,
                length_unit_names[mesh->metadata.unit], up_axis_names[mesh->metadata.up]);
}

bool nav_add_level(span data, const nav_level *level, buffer *out, error *err)
{
    nav_file file = {0};
    nav_mesh *mesh = nav_mesh_load(data, err);
    bool added = mesh && nav_file_read(&file, data, err);
    if (added) {
        const nav_metadata *own = &file.metadata;
        bool scales = level->states_axes && !own->unit_is_guess && level->unit != own->unit;
        float scale = !scales ? 1 : own->unit == UNIT_M ? 0.01f : 100;
        added =
            (take_triangles(&file.walls, level, level->states_axes ? level->up : own->up, scale) || FAIL_MEMORY(err)) &&
            check_fit(&file.walls, mesh, err);
    }
    if (added)
        nav_file_write(&file, out);
    nav_file_free(&file);
    nav_mesh_free(mesh);
    return added && (!out->failed || FAIL_MEMORY(err));
}
