#include "nav/bake/mirrored.h"

#include "nav/mesh/surface.h"

#define PARALLEL_COSINE 0.9999

enum { MOST_WARNINGS = 10 };

static vec3 raised(vec3 point, float by)
{
    return (vec3){point.x, point.y + by, point.z};
}

/* Whether there is a floor at this distance from a point, at a height that a slope of 45 degrees could reach. */
static bool floor_beyond(ray_caster *caster, vec3 point, vec3 inward, float distance)
{
    const ray_hit *hit =
        ray_cast(caster, raised(point_minus(point, point_scaled(inward, distance)), distance), (vec3){0, -1, 0});
    return hit && hit->front && caster->config->common.areas[hit->triangle] != AREA_NO_FLOOR &&
           hit->distance <= 2 * distance;
}

/* Whether a floor as wide as the agent goes on from an edge of the triangle, with no wall between them. */
static bool adjoins_floor(ray_caster *caster, uint32_t triangle)
{
    const tile_job *job = &caster->config->common;
    for (size_t i = 0; i < 3; i++) {
        vec3 from = config_corner(caster->config, triangle, i),
             to = config_corner(caster->config, triangle, (i + 1) % 3);
        vec3 inward = flat_normal_towards(from, to, config_centre(caster->config, triangle));
        vec3 middle = point_between(from, to, 0.5f), beside = point_minus(middle, point_scaled(inward, job->cell_size));
        if (!floor_beyond(caster, middle, inward, job->cell_size) ||
            !floor_beyond(caster, middle, inward, job->cell_size + 2 * job->agent_radius))
            continue;
        const ray_hit *wall = ray_cast(caster, raised(beside, job->agent_height / 2), inward);
        if (!wall || wall->distance > job->agent_radius + 2 * job->cell_size)
            return true;
    }
    return false;
}

static bool are_parallel(const nav_level *level, uint32_t triangle, uint32_t other)
{
    vec3 a = level_normal(level, triangle), b = level_normal(level, other), zero = {0};
    return fabs((double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z) >
           PARALLEL_COSINE * point_distance(a, zero) * point_distance(b, zero);
}

/* A ceiling has a floor under it. One that is parallel and too near for an agent is rather a slab's other side. */
static bool is_ceiling(ray_caster *caster, uint32_t triangle, vec3 under)
{
    const ray_hit *below = ray_cast(caster, under, (vec3){0, -1, 0});
    return below && below->front &&
           (below->distance >= caster->config->common.agent_height ||
            !are_parallel(caster->config->level, triangle, below->triangle));
}

static bool is_lost_floor(ray_caster *caster, uint32_t triangle)
{
    const bake_config *config = caster->config;
    const tile_job *job = &config->common;
    vec3 reversed = point_scaled(level_normal(config->level, triangle), -1);
    if (config->chosen_areas[triangle] == AREA_BLOCKED ||
        !face_walkable(reversed, config->up, config->settings->winding, config->settings->slope))
        return false;
    /* From just under the face, so as to find a second side that points up, or the ground on which it rests. */
    vec3 centre = config_centre(config, triangle), under = raised(centre, -job->cell_height / 2);
    ray_cast(caster, under, (vec3){0, 1, 0});
    ARRAY_EACH (hit, caster->hits)
        if (hit->distance < job->agent_height && (!hit->front || hit->distance > job->cell_height))
            return false;
    return (!is_ceiling(caster, triangle, under) || adjoins_floor(caster, triangle)) &&
           !inside_solid(caster, raised(centre, job->agent_height / 2));
}

static void warn_of_part(const bake_config *config, const level_part *part, vec3 point)
{
    name_id node = part->node ? config->level->nodes.items[part->node - 1].name : 0;
    const char *name = names_text(&config->level->names, node ? node : part->object ? part->object : part->groups);
    vec3 at = from_recast_axes(point, config->up);
    report_warning(config->found, (source_place){.file = config->level->file},
                   "the floor at [%g, %g, %g]%s%s%s faces down and is left out; if the piece is mirrored, flip its "
                   "normals or use --winding either, and if it is no floor, list it under `blocked`",
                   at.x, at.y, at.z, *name ? " in '" : "", name, *name ? "'" : "");
}

static bool is_near(const box3 *box, vec3 point, float reach)
{
    vec3 before = point_minus(box->least, point), after = point_minus(point, box->most);
    return greater(greater(before.x, after.x), greater(greater(before.y, after.y), greater(before.z, after.z))) <=
           reach;
}

/* Lost triangles that follow each other in the file and lie together. They may belong to several parts, as the steps of
 * a flight do. */
typedef struct lost_patch {
    box3 bounds;
    double area;
    vec3 point; /* The centre of the last triangle. */
} lost_patch;

/* Adds a part's lost triangles to the patch. True once that has room for an agent, unlike the undersides of lamps or
 * leaves. */
static bool grow_patch(ray_caster *caster, const level_part *part, lost_patch *patch)
{
    const bake_config *config = caster->config;
    double width = 2 * greater(config->common.agent_radius, config->common.cell_size);
    for (uint32_t i = part->first_triangle; i < level_part_end(config->level, part); i++) {
        if (!is_lost_floor(caster, i))
            continue;
        vec3 corners[] = {config_corner(config, i, 0), config_corner(config, i, 1), config_corner(config, i, 2)};
        vec3 centre = config_centre(config, i);
        if (!is_near(&patch->bounds, centre, config->common.agent_height))
            *patch = (lost_patch){.bounds = BOX_EMPTY};
        for (size_t corner = 0; corner < 3; corner++)
            box_include(&patch->bounds, corners[corner]);
        patch->area += outline_area(corners, 3);
        patch->point = centre;
        if (patch->area >= width * width)
            return true;
    }
    return false;
}

void warn_of_mirrored_floors(ray_caster *caster)
{
    const bake_config *config = caster->config;
    uint32_t parts = 0;
    lost_patch patch = {.bounds = BOX_EMPTY};
    ARRAY_EACH (part, config->level->parts) {
        if (!grow_patch(caster, part, &patch))
            continue;
        if (parts++ < MOST_WARNINGS)
            warn_of_part(config, part, patch.point);
        patch = (lost_patch){.bounds = BOX_EMPTY};
    }
    if (parts > MOST_WARNINGS)
        report_warning(config->found, (source_place){.file = config->level->file},
                       "%u more pieces have floors that face down", parts - MOST_WARNINGS);
}
