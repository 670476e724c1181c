#include "nav/bake/risers.h"

/* In degrees. A steeper face of a step's height is far narrower than a cell. */
#define UPRIGHT_SLOPE 87.0f

enum { PROBES_PER_CLIMB = 8, MOST_PROBES = 2 * PROBES_PER_CLIMB };

/* The heights of the ground along a line across a riser. */
typedef struct profile {
    float low, high;
} profile;

static float highest_step(const bake_config *config)
{
    return config->common.agent_climb + job_rounding(&config->common);
}

static bool faces_up(const bake_config *config, uint32_t triangle, float slope)
{
    return config->chosen_areas[triangle] != AREA_BLOCKED &&
           face_walkable(level_normal(config->level, triangle), config->up, config->settings->winding, slope);
}

/* Extends the profile from a point, against `backward`, to the first floor that is a cell wide. False if the ground
 * ends before that, or rises or falls by more than a step. Rays start at the head, so that they find a wall's top. */
static bool find_tread(ray_caster *caster, vec3 point, vec3 backward, profile *ground)
{
    const bake_config *config = caster->config;
    const vec3 down = {0, -1, 0};
    point.y += config->common.agent_height;
    for (int i = 1; i <= MOST_PROBES; i++) {
        vec3 head =
            point_minus(point, point_scaled(backward, config->common.agent_climb * (float)i / PROBES_PER_CLIMB));
        const ray_hit *hit = ray_cast(caster, head, down);
        if (!hit)
            return false;
        float height = head.y - (float)hit->distance;
        *ground = (profile){lesser(ground->low, height), greater(ground->high, height)};
        if (ground->high - ground->low > highest_step(config))
            return false;
        if (!faces_up(config, hit->triangle, config->settings->slope))
            continue;
        hit = ray_cast(caster, point_minus(head, point_scaled(backward, config->common.cell_size)), down);
        if (hit && faces_up(config, hit->triangle, config->settings->slope))
            return true;
    }
    return false;
}

static bool is_sloped_riser(ray_caster *caster, uint32_t triangle)
{
    const bake_config *config = caster->config;
    vec3 corners[] = {config_corner(config, triangle, 0), config_corner(config, triangle, 1),
                      config_corner(config, triangle, 2)};
    vec3 normal = triangle_normal(corners[0], corners[1], corners[2]);
    float flat_length = sqrtf(flat_distance_squared(normal, (vec3){0})), width = 0;
    vec3 across = {normal.x / flat_length, 0, normal.z / flat_length};
    for (size_t i = 0; i < 3; i++) {
        vec3 edge = point_minus(corners[i], corners[(i + 1) % 3]);
        width = greater(width, fabsf(edge.x * across.z - edge.z * across.x));
    }
    /* The quotient is the most that the face itself rises along its fall line. This spares most faces the rays. */
    if (!(flat_length / width <= highest_step(config)))
        return false;
    for (size_t i = 0; i < 3; i++) {
        vec3 point = point_between(config_centre(config, triangle), corners[i], 0.5f);
        profile ground = {point.y, point.y};
        if (!find_tread(caster, point, across, &ground) ||
            !find_tread(caster, point, point_scaled(across, -1), &ground))
            return false;
    }
    return true;
}

void mark_sloped_risers(ray_caster *caster, bake_config *config)
{
    for (uint32_t i = 0; i < level_triangles(config->level); i++)
        if (config->areas[i] == AREA_NO_FLOOR && faces_up(config, i, UPRIGHT_SLOPE) && is_sloped_riser(caster, i))
            config->areas[i] = config->chosen_areas[i];
}
