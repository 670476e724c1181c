/* Works out the axis, unit and sizes that nobody stated, and explains a bake that found no floor. */
#include "nav/bake/config.h"

/* Unreal's default character, in centimetres. */
#define DEFAULT_RADIUS 34.0f
#define DEFAULT_HEIGHT 176.0f
#define DEFAULT_CLIMB 45.0f
#define HEIGHT_CELLS 32.0f
/* Without a unit, a level this wide or an agent this tall is taken to be in centimetres. */
#define LEAST_WIDTH_IN_CM 1000.0f
#define LEAST_HEIGHT_IN_CM 20.0f
#define LEAST_RADIUS_IN_CM 5.0f

enum { USUAL_TILE_CELLS = 64, USUAL_MOST_TILES = 4096, MOST_SIDE_CELLS = 1 << 16, MOST_AGENT_CELLS = 120 };

bool face_walkable(vec3 normal, up_axis up, bake_winding winding, float slope)
{
    double rise = up == UP_Y ? normal.y : normal.z;
    double length = sqrt((double)normal.x * normal.x + (double)normal.y * normal.y + (double)normal.z * normal.z);
    rise = winding == WINDING_EITHER ? fabs(rise) : winding == WINDING_CLOCKWISE ? -rise : rise;
    return rise > 0 && rise >= length * cos(slope * M_PI / 180) * (1 - 1e-6);
}

static box3 bounds_of_faces(const nav_level *level, up_axis up)
{
    box3 bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < level->corners.count; i++)
        box_include(&bounds, to_recast_axes(level->vertices.items[level->corners.items[i]], up));
    return bounds;
}

/* Levels are wider than they are tall. In one that is not, walls face each other and cancel out, and floors do not. */
static up_axis guess_up(const nav_level *level)
{
    box3 bounds = bounds_of_faces(level, UP_Y);
    vec3 size = point_minus(bounds.most, bounds.least);
    if (size.y * 2 < size.z || size.z * 2 < size.y)
        return size.y < size.z ? UP_Y : UP_Z;
    double facing_y = 0, facing_z = 0;
    for (uint32_t i = 0; i < level_triangles(level); i++) {
        facing_y += level_normal(level, i).y;
        facing_z += level_normal(level, i).z;
    }
    return fabs(facing_z) > 2 * fabs(facing_y) + 0.01 * size.x * size.y ? UP_Z : UP_Y;
}

static length_unit guess_unit(const bake_settings *settings, vec3 size)
{
    if (settings->height > 0)
        return settings->height >= LEAST_HEIGHT_IN_CM ? UNIT_CM : UNIT_M;
    if (settings->radius > 0)
        return settings->radius >= LEAST_RADIUS_IN_CM ? UNIT_CM : UNIT_M;
    return greater(size.x, size.z) >= LEAST_WIDTH_IN_CM ? UNIT_CM : UNIT_M;
}

static float stated_or(float stated, float usual)
{
    return stated >= 0 ? stated : usual;
}

static bool choose_agent_and_cells(bake_plan *plan)
{
    const bake_settings *settings = plan->settings;
    detour_tile_job *job = &plan->common;
    float cm_per_unit = plan->unit == UNIT_M ? 100 : 1;
    job->agent_radius = stated_or(settings->radius, DEFAULT_RADIUS / cm_per_unit);
    job->agent_height = stated_or(settings->height, DEFAULT_HEIGHT / cm_per_unit);
    job->agent_climb = stated_or(settings->climb, job->agent_height / DEFAULT_HEIGHT * DEFAULT_CLIMB);
    job->cell_size = stated_or(settings->cell_size, greater(job->agent_radius / 2, job->agent_height / HEIGHT_CELLS));
    job->cell_height = stated_or(settings->cell_height, job->agent_height / HEIGHT_CELLS);
    if (job->agent_climb >= job->agent_height)
        return PLAN_FAIL(plan, "the agent's climb, %g, must be less than its height, %g", job->agent_climb,
                         job->agent_height);
    if (job->agent_height < 3 * job->cell_height || job->agent_height > MOST_AGENT_CELLS * job->cell_height)
        return PLAN_FAIL(plan, "cell_height is %g, but must be from 1/%d to 1/3 of the agent's height, %g",
                         job->cell_height, MOST_AGENT_CELLS, job->agent_height);
    if (job->agent_radius > MOST_AGENT_CELLS * job->cell_size)
        return PLAN_FAIL(plan, "cell_size is %g, but must be at least 1/%d of the agent's radius, %g", job->cell_size,
                         MOST_AGENT_CELLS, job->agent_radius);
    job->border_cells = (int)ceilf(job->agent_radius / job->cell_size) + 3;
    return true;
}

static void lay_tiles(bake_plan *plan, vec3 size, int cells)
{
    float side = (float)cells * plan->common.cell_size;
    plan->common.cells = cells;
    plan->grid = (detour_grid){{plan->bounds.least.x, plan->bounds.least.y, plan->bounds.least.z}, {side, side}};
    plan->columns = (uint32_t)(size.x / side) + 1;
    plan->rows = (uint32_t)(size.z / side) + 1;
}

static bool choose_tiles(bake_plan *plan, vec3 size)
{
    float cell = plan->common.cell_size;
    if (greater(size.x, size.z) > cell * MOST_SIDE_CELLS)
        return PLAN_FAIL(plan,
                         "the level is %g by %g %s, over the limit of %d cells of %g a side; check the unit "
                         "(--unit), or raise cell_size",
                         size.x, size.z, length_unit_names[plan->unit], MOST_SIDE_CELLS, cell);
    vec3 far = {greater(-plan->bounds.least.x, plan->bounds.most.x),
                greater(-plan->bounds.least.y, plan->bounds.most.y),
                greater(-plan->bounds.least.z, plan->bounds.most.z)};
    if (greater(far.x, far.z) > cell * (1 << 20) || far.y > plan->common.cell_height * (1 << 22))
        return PLAN_FAIL(plan, "the level lies too far from the origin for 32-bit floats to tell its cells apart");
    bool stated = plan->settings->tile_cells > 0;
    lay_tiles(plan, size, stated ? plan->settings->tile_cells : USUAL_TILE_CELLS);
    while (!stated && plan->columns * plan->rows > USUAL_MOST_TILES && plan->common.cells < BAKE_MOST_TILE_CELLS)
        lay_tiles(plan, size, plan->common.cells * 2);
    return plan->columns * plan->rows <= UINT16_MAX ||
           PLAN_FAIL(plan, "%u tiles are over the limit of %d; raise tile_cells", plan->columns * plan->rows,
                     UINT16_MAX);
}

bool plan_sizes(bake_plan *plan)
{
    const bake_settings *settings = plan->settings;
    plan->up = settings->up == BAKE_NOT_STATED ? guess_up(plan->level) : (up_axis)settings->up;
    plan->bounds = bounds_of_faces(plan->level, plan->up);
    vec3 size = point_minus(plan->bounds.most, plan->bounds.least);
    plan->unit = settings->unit == BAKE_NOT_STATED ? guess_unit(settings, size) : (length_unit)settings->unit;
    plan->common.grid = &plan->grid;
    return choose_agent_and_cells(plan) && choose_tiles(plan, size);
}

static double floor_area(const bake_plan *plan, up_axis up, bake_winding winding)
{
    double area = 0;
    for (uint32_t i = 0; i < level_triangles(plan->level); i++) {
        vec3 normal = level_normal(plan->level, i);
        if (face_walkable(normal, up, winding, plan->settings->slope))
            area += fabsf(up == UP_Y ? normal.y : normal.z) / 2;
    }
    return area;
}

static bool any_face_open(const bake_plan *plan)
{
    for (uint32_t i = 0; i < level_triangles(plan->level); i++)
        if (plan->common.areas[i] != DETOUR_NOT_WALKABLE)
            return true;
    return false;
}

void plan_explain_nothing(const bake_plan *plan)
{
    bake_winding winding = plan->settings->winding;
    up_axis other_up = plan->up == UP_Y ? UP_Z : UP_Y;
    double floors = floor_area(plan, plan->up, winding);
    double reversed = floor_area(plan, plan->up, WINDING_EITHER) - floors;
    double sideways = floor_area(plan, other_up, WINDING_EITHER) / 2;
    vec3 size = point_minus(plan->bounds.most, plan->bounds.least);
    const char *unit = length_unit_names[plan->unit];
    if (reversed > 2 * floors && reversed >= sideways)
        (void)PLAN_FAIL(plan,
                        "nothing is walkable: the floors face down, so their winding is reversed; flip their normals, "
                        "or use --winding %s",
                        winding == WINDING_CLOCKWISE ? "counter_clockwise" : "clockwise");
    else if (sideways > 2 * floors)
        (void)PLAN_FAIL(plan, "nothing is walkable with %s as the up axis; the floors face along %s, so try --up %s",
                        up_axis_names[plan->up], up_axis_names[other_up], up_axis_names[other_up]);
    else if (floors == 0)
        (void)PLAN_FAIL(plan, "nothing is walkable: no face is within %g degrees of level; check the up axis (--up)",
                        plan->settings->slope);
    else if (!any_face_open(plan))
        (void)PLAN_FAIL(plan, "nothing is walkable: the settings block every floor");
    else
        (void)PLAN_FAIL(plan,
                        "nothing is walkable: no floor has room for an agent %g %s in radius and %g %s tall, in a "
                        "level %g by %g %s; check the scale (%s) and the agent's size%s",
                        plan->common.agent_radius, unit, plan->common.agent_height, unit, size.x, size.z, unit,
                        plan->unit == UNIT_CM ? "try --unit m" : "--unit",
                        plan->settings->volumes.count ? ", and any blocked volumes" : "");
}
