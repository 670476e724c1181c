#include "tests/nav/scene.h"

#include "core/base/hash.h"
#include "nav/query/nearest.h"

#include <stdio.h>

#define PATH_STEP 0.02f

float scene_random(scene *drawn, float least, float most)
{
    return least + (most - least) * (float)(random_next(&drawn->random) % 100001) / 100000;
}

/* Every third scene lies along the axes, where walls and the grid's lines coincide. */
static void place_at_random(scene *drawn)
{
    static const double scales[] = {1, 100, 1, 0.3, 0.02, 7, 100};
    static const float distances[] = {0, 30, 3000, 8000, 1};
    drawn->angle = drawn->seed % 3 ? scene_random(drawn, 0, 7) : (double)(drawn->seed / 3 % 4) * M_PI / 2;
    drawn->scale = scales[drawn->seed % COUNT_OF(scales)];
    for (int axis = 0; axis < 3; axis++)
        drawn->offset[axis] =
            scene_random(drawn, -1, 1) * distances[drawn->seed % COUNT_OF(distances)] / (axis == 2 ? 8.0 : 1.0);
    bake_settings_init(&drawn->settings);
    drawn->settings.up = random_next(&drawn->random) % 2 ? UP_Y : UP_Z;
    drawn->settings.unit = drawn->scale == 100 ? UNIT_CM : UNIT_M;
    drawn->settings.radius = AGENT_RADIUS;
    drawn->settings.height = AGENT_HEIGHT;
    drawn->settings.threads = 1;
    drawn->level.file = "scene";
    REQUIRE(ARRAY_PUSH(drawn->level.parts, (level_part){0}));
}

static void empty_scene(scene *drawn)
{
    nav_scratch_free(drawn->query.scratch);
    nav_view_free((nav_view *)drawn->query.view);
    nav_mesh_free(drawn->mesh);
    nav_level_free(&drawn->level);
    bake_settings_free(&drawn->settings);
    buffer_free(&drawn->findings);
    buffer_free(&drawn->baked);
    ARRAY_FREE(drawn->path);
    *drawn = (scene){0};
}

static void release_scene(void *drawn)
{
    empty_scene(drawn);
    free(drawn);
}

void check_scenes(uint32_t count, bool (*check)(scene *))
{
    uint64_t times = suite_number_from("COPSE_SCENES", 1);
    scene *drawn = calloc(1, sizeof *drawn);
    REQUIRE(drawn);
    suite_defer(release_scene, drawn);
    buffer *failed_seeds = test_buffer();
    for (uint64_t seed = 0; seed < count * times; seed++) {
        drawn->seed = drawn->random = seed;
        place_at_random(drawn);
        if (!check(drawn) || count_cracks(drawn->mesh))
            buffer_printf(failed_seeds, " %u", (unsigned)seed);
        empty_scene(drawn);
    }
    CHECK_TEXT(buffer_text(failed_seeds), "");
}

static vec3 to_level(const scene *drawn, vec3 p)
{
    double c = cos(drawn->angle), s = sin(drawn->angle);
    vec3 placed = {(float)((p.x * c - p.y * s + drawn->offset[0]) * drawn->scale),
                   (float)((p.x * s + p.y * c + drawn->offset[1]) * drawn->scale),
                   (float)((p.z + drawn->offset[2]) * drawn->scale)};
    return drawn->settings.up == UP_Z ? placed : (vec3){placed.x, placed.z, -placed.y};
}

static vec3 from_level(const scene *drawn, vec3 placed)
{
    vec3 p = drawn->settings.up == UP_Z ? placed : (vec3){placed.x, -placed.z, placed.y};
    double c = cos(drawn->angle), s = sin(drawn->angle);
    double x = p.x / drawn->scale - drawn->offset[0], y = p.y / drawn->scale - drawn->offset[1];
    return (vec3){(float)(x * c + y * s), (float)(y * c - x * s), (float)(p.z / drawn->scale - drawn->offset[2])};
}

void scene_quad(scene *drawn, vec3 a, vec3 b, vec3 c, vec3 d)
{
    vec3 corners[] = {a, drawn->reversed ? d : b, c, drawn->reversed ? b : d};
    uint32_t face[4];
    bool room = true;
    for (int i = 0; i < 4; i++) {
        face[i] = drawn->level.vertices.count;
        room &= ARRAY_PUSH(drawn->level.vertices, to_level(drawn, corners[i]));
    }
    if (!room || !level_add_face(&drawn->level, face, 4))
        REQUIRE(false);
}

void scene_floor(scene *drawn, float x0, float y0, float x1, float y1, float z)
{
    scene_quad(drawn, (vec3){x0, y0, z}, (vec3){x1, y0, z}, (vec3){x1, y1, z}, (vec3){x0, y1, z});
}

void scene_sides(scene *drawn, vec3 least, vec3 most)
{
    float x[] = {least.x, most.x, most.x, least.x, least.x}, y[] = {least.y, least.y, most.y, most.y, least.y};
    for (int i = 0; i < 4; i++)
        scene_quad(drawn, (vec3){x[i], y[i], least.z}, (vec3){x[i + 1], y[i + 1], least.z},
                   (vec3){x[i + 1], y[i + 1], most.z}, (vec3){x[i], y[i], most.z});
}

void scene_box(scene *drawn, vec3 least, vec3 most)
{
    scene_sides(drawn, least, most);
    scene_floor(drawn, least.x, least.y, most.x, most.y, most.z);
    scene_floor(drawn, least.x, most.y, most.x, least.y, least.z);
}

uint32_t scene_area(scene *drawn, vec3 base, float radius)
{
    nav_metadata *metadata = &drawn->settings.metadata;
    uint32_t area = nav_metadata_add_area(metadata, span_of(formatted("%c", 'a' + metadata->area_count)));
    bake_volume volume = {.kind = VOLUME_CYLINDER,
                          .points = {to_level(drawn, base)},
                          .count = 1,
                          .radius = radius * (float)drawn->scale,
                          .height = (float)drawn->scale,
                          .area = (uint8_t)area};
    REQUIRE(ARRAY_PUSH(drawn->settings.volumes, volume));
    return area;
}

void scene_bake(scene *drawn)
{
    bake_settings *settings = &drawn->settings;
    report found = {0};
    settings->radius *= (float)drawn->scale;
    settings->height *= (float)drawn->scale;
    settings->climb *= settings->climb > 0 ? (float)drawn->scale : 1;
    bool baked = nav_bake(&drawn->level, settings, &drawn->baked, &found);
    report_print(&found, &drawn->findings);
    report_free(&found);
    if (!baked)
        CHECK_TEXT(formatted("seed %u: %s", (unsigned)drawn->seed, buffer_text(&drawn->findings)), "");
    drawn->mesh = baked ? nav_mesh_load(buffer_span(&drawn->baked), NULL) : NULL;
    REQUIRE(drawn->mesh);
    drawn->query.view = nav_view_new(drawn->mesh, (up_axis)settings->up, (length_unit)settings->unit, NULL);
    drawn->query.scratch = nav_scratch_new();
    REQUIRE(drawn->query.view && drawn->query.scratch);
}

nav_answer scene_path(scene *drawn, vec3 from, vec3 to)
{
    nav_path path;
    nav_answer answer = nav_find_path(drawn->query, to_level(drawn, from), to_level(drawn, to), true, &path);
    REQUIRE(ARRAY_RESERVE(drawn->path, path.count + 1));
    drawn->path.count = path.count;
    for (uint32_t i = 0; i < path.count; i++)
        drawn->path.items[i] = from_level(drawn, path.points[i]);
    return answer;
}

void scene_measure_path(const scene *drawn, float (*measure)(const void *shape, vec3 point), const void *shape,
                        float *least, float *most)
{
    for (uint32_t i = 1; i < drawn->path.count; i++) {
        vec3 from = drawn->path.items[i - 1], to = drawn->path.items[i];
        int steps = (int)(point_distance(from, to) / PATH_STEP) + 1;
        for (int step = 0; step <= steps; step++) {
            float value = measure(shape, point_between(from, to, (float)step / (float)steps));
            *least = lesser(*least, value);
            *most = greater(*most, value);
        }
    }
}

/* Whether an edge of `other` runs back along the one from `from` to `to`, for more than a point. */
static bool shares_edge(const nav_mesh *mesh, uint32_t own, uint32_t other, vec3 from, vec3 to)
{
    const mesh_polygon *polygon = &mesh->polygons.items[other];
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        vec3 a = polygon->corners[(i + 1) % polygon->corner_count], b = polygon->corners[i];
        if (flat_turn(from, to, a) != 0 || flat_turn(from, to, b) != 0 ||
            (b.x - a.x) * (to.x - from.x) + (b.z - a.z) * (to.z - from.z) <= 0)
            continue;
        vec3 first = flat_nearest_on_segment(a, from, to), last = flat_nearest_on_segment(b, from, to);
        vec3 middle = point_between(first, last, 0.5f);
        if (flat_distance_squared(first, last) > 0 &&
            fabsf(mesh_height(mesh, own, middle) - mesh_height(mesh, other, middle)) < mesh_floor_slack(mesh))
            return true;
    }
    return false;
}

uint32_t count_cracks(const nav_mesh *mesh)
{
    uint32_t cracks = 0;
    for (uint32_t own = 0; own < mesh->info.polygons; own++) {
        const mesh_polygon *polygon = &mesh->polygons.items[own];
        for (uint32_t other = 0; other < mesh->info.polygons; other++) {
            bool touches = false;
            for (uint32_t i = 0; i < polygon->corner_count; i++)
                touches |= shares_edge(mesh, own, other, polygon->corners[i],
                                       polygon->corners[(i + 1) % polygon->corner_count]);
            for (const mesh_step *step = mesh_steps(mesh, own); touches && step < mesh_steps(mesh, own + 1); step++)
                touches = step->to != other;
            cracks += touches;
        }
    }
    return cracks;
}
