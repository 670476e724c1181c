#include "nav/bake/defaults.h"

/* Unreal's default character, in centimetres. */
#define DEFAULT_RADIUS 34.0f
#define DEFAULT_HEIGHT 176.0f
#define DEFAULT_CLIMB 45.0f
#define HEIGHT_CELLS 32.0f
/* Without a unit, a level this wide or an agent this tall is taken to be in centimetres. */
#define LEAST_WIDTH_IN_CM 1000.0f
#define LEAST_HEIGHT_IN_CM 20.0f
#define LEAST_RADIUS_IN_CM 5.0f

enum {
    USUAL_TILE_CELLS = 96,
    USUAL_MOST_TILES = 4096,
    MOST_SIDE_CELLS = 1 << 16,
    MOST_AGENT_CELLS = 120,
    MORE_BORDER_CELLS = 5, /* Beyond the radius: erosion and smoothing look this far from a tile. */
};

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

/* A third of the radius finds every door that is 2.65 radii wide. A wide agent gets finer cells, so that a cell does
 * not span more stairs than it can climb at once. A thin agent gets coarser ones, so that its bake ends. */
static float usual_cell_size(const tile_job *job)
{
    float for_stairs = greater(job->agent_height / 8, job->agent_radius / 8);
    return greater(lesser(job->agent_radius / 3, for_stairs), job->agent_height / 48);
}

static bool choose_agent_and_cells(bake_config *config)
{
    const bake_settings *settings = config->settings;
    tile_job *job = &config->common;
    float cm_per_unit = config->unit == UNIT_M ? 100 : 1;
    job->agent_radius = stated_or(settings->radius, DEFAULT_RADIUS / cm_per_unit);
    job->agent_height = stated_or(settings->height, DEFAULT_HEIGHT / cm_per_unit);
    job->agent_climb = stated_or(settings->climb, job->agent_height / DEFAULT_HEIGHT * DEFAULT_CLIMB);
    job->cell_size = stated_or(settings->cell_size, usual_cell_size(job));
    job->cell_height = stated_or(settings->cell_height, job->agent_height / HEIGHT_CELLS);
    if (job->agent_climb >= job->agent_height)
        return BAKE_FAIL(config, "the agent's climb, %g, must be less than its height, %g", job->agent_climb,
                         job->agent_height);
    if (job->agent_height < 3 * job->cell_height || job->agent_height > MOST_AGENT_CELLS * job->cell_height)
        return BAKE_FAIL(config, "cell_height is %g, but must be from 1/%d to 1/3 of the agent's height, %g",
                         job->cell_height, MOST_AGENT_CELLS, job->agent_height);
    if (job->agent_radius > MOST_AGENT_CELLS * job->cell_size)
        return BAKE_FAIL(config, "cell_size is %g, but must be at least 1/%d of the agent's radius, %g", job->cell_size,
                         MOST_AGENT_CELLS, job->agent_radius);
    job->border_cells = (int)lroundf(job->agent_radius / job->cell_size) + MORE_BORDER_CELLS;
    return true;
}

static void lay_tiles(bake_config *config, vec3 size, int cells)
{
    float side = (float)cells * config->common.cell_size;
    config->common.cells = cells;
    config->grid =
        (detour_grid){{config->bounds.least.x, config->bounds.least.y, config->bounds.least.z}, {side, side}};
    config->columns = (uint32_t)(size.x / side) + 1;
    config->rows = (uint32_t)(size.z / side) + 1;
}

static bool choose_tiles(bake_config *config, vec3 size)
{
    const tile_job *job = &config->common;
    /* By default the limits go by the agent's size alone. */
    float cell =
        stated_or(config->settings->cell_size, greater(job->agent_radius / 2, job->agent_height / HEIGHT_CELLS));
    if (greater(size.x, size.z) > cell * MOST_SIDE_CELLS)
        return BAKE_FAIL(
            config,
            "the level is %g by %g %s, over the limit of %g a side; check the unit (--unit), or raise cell_size",
            size.x, size.z, length_unit_names[config->unit], cell * MOST_SIDE_CELLS);
    vec3 far = {greater(-config->bounds.least.x, config->bounds.most.x),
                greater(-config->bounds.least.y, config->bounds.most.y),
                greater(-config->bounds.least.z, config->bounds.most.z)};
    if (greater(far.x, far.z) > cell * (1 << 20) || far.y > config->common.cell_height * (1 << 22))
        return BAKE_FAIL(config, "the level lies too far from the origin for 32-bit floats to tell its cells apart");
    bool stated = config->settings->tile_cells > 0;
    lay_tiles(config, size, stated ? config->settings->tile_cells : USUAL_TILE_CELLS);
    while (!stated && config->columns * config->rows > USUAL_MOST_TILES && config->common.cells < BAKE_MOST_TILE_CELLS)
        lay_tiles(config, size, (int)lesser((float)config->common.cells * 2, BAKE_MOST_TILE_CELLS));
    return config->columns * config->rows <= UINT16_MAX ||
           BAKE_FAIL(config, "%u tiles are over the limit of %d; raise tile_cells", config->columns * config->rows,
                     UINT16_MAX);
}

static bool check_stated_axes(const bake_config *config)
{
    const nav_level *level = config->level;
    int up = config->settings->up, unit = config->settings->unit;
    if ((up == BAKE_NOT_STATED || up == (int)level->up) && (unit == BAKE_NOT_STATED || unit == (int)level->unit))
        return true;
    return BAKE_FAIL(
        config, "this glTF level has %s up and is in %s, so leave out the up axis and the unit%s",
        up_axis_names[level->up], length_unit_names[level->unit],
        level->editor == EDITOR_NONE ? "; --editor bakes it in the coordinates of the program that exported it" : "");
}

bool config_choose_sizes(bake_config *config)
{
    const bake_settings *settings = config->settings;
    const nav_level *level = config->level;
    if (level->states_axes && !check_stated_axes(config))
        return false;
    int up = level->states_axes ? (int)level->up : settings->up;
    int unit = level->states_axes ? (int)level->unit : settings->unit;
    config->up = up == BAKE_NOT_STATED ? guess_up(level) : (up_axis)up;
    config->bounds = bounds_of_faces(level, config->up);
    vec3 size = point_minus(config->bounds.most, config->bounds.least);
    config->unit = unit == BAKE_NOT_STATED ? guess_unit(settings, size) : (length_unit)unit;
    config->common.grid = &config->grid;
    return choose_agent_and_cells(config) && choose_tiles(config, size);
}

static double floor_area(const bake_config *config, up_axis up, bake_winding winding)
{
    double area = 0;
    for (uint32_t i = 0; i < level_triangles(config->level); i++) {
        vec3 normal = level_normal(config->level, i);
        if (face_walkable(normal, up, winding, config->settings->slope))
            area += fabsf(up == UP_Y ? normal.y : normal.z) / 2;
    }
    return area;
}

static bool any_face_open(const bake_config *config)
{
    for (uint32_t i = 0; i < level_triangles(config->level); i++)
        if (config->common.areas[i] < AREA_NO_FLOOR)
            return true;
    return false;
}

void explain_nothing_walkable(const bake_config *config)
{
    bake_winding winding = config->settings->winding;
    up_axis other_up = config->up == UP_Y ? UP_Z : UP_Y;
    double floors = floor_area(config, config->up, winding);
    double reversed = floor_area(config, config->up, WINDING_EITHER) - floors;
    double sideways = floor_area(config, other_up, WINDING_EITHER) / 2;
    vec3 size = point_minus(config->bounds.most, config->bounds.least);
    const char *unit = length_unit_names[config->unit];
    if (reversed > 2 * floors && reversed >= sideways)
        (void)BAKE_FAIL(config,
                        "nothing is walkable: the floors face down, so their winding is reversed; flip their normals, "
                        "or use --winding %s",
                        winding == WINDING_CLOCKWISE ? "counter_clockwise" : "clockwise");
    else if (sideways > 2 * floors && config->level->states_axes)
        (void)BAKE_FAIL(config,
                        "nothing is walkable: the floors stand on edge; export the level with Y up, as glTF requires");
    else if (sideways > 2 * floors)
        (void)BAKE_FAIL(config, "nothing is walkable with %s as the up axis; the floors face along %s, so try --up %s",
                        up_axis_names[config->up], up_axis_names[other_up], up_axis_names[other_up]);
    else if (floors == 0)
        (void)BAKE_FAIL(config, "nothing is walkable: no face is within %g degrees of level; check the up axis (--up)",
                        config->settings->slope);
    else if (!any_face_open(config))
        (void)BAKE_FAIL(config, "nothing is walkable: the settings block every floor");
    else
        (void)BAKE_FAIL(config,
                        "nothing is walkable: no floor has room for an agent %g %s in radius and %g %s tall, in a "
                        "level %g by %g %s; check the scale (%s) and the agent's size%s%s",
                        config->common.agent_radius, unit, config->common.agent_height, unit, size.x, size.z, unit,
                        config->unit == UNIT_CM ? "try --unit m" : "--unit",
                        config->settings->cell_size > 0 ? ", and cell_size" : "",
                        config->settings->volumes.count ? ", and any blocked volumes" : "");
}
