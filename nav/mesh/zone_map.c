#include "nav/mesh/zone_map.h"

#include "nav/mesh/surface.h"

enum { CELLS = 8 }; /* Along a square's side. */

/* In agent heights: how far beside, under and over a floor the map takes a point to stand on it. Each is a little less
 * than what the nearest-point search allows. */
#define MOST_BESIDE 0.25f
#define MOST_UNDER 0.24f
#define MOST_OVER 0.55f

/* The zone of a square that has polygons of several. */
#define MIXED_ZONES (NAV_NONE - 1)

typedef struct map_builder {
    nav_mesh *mesh;
    vec3 origin;
    double cell_size;
    float cell_reach; /* No point of a cell is further from its centre, even with rounding. */
    float inset;      /* A cell is on the mesh all over if its centre lies this deep in a polygon. */
} map_builder;

static bool is_convex(const mesh_polygon *polygon)
{
    bool convex = true;
    for (uint32_t i = 0, before = polygon->corner_count - 1u; i < polygon->corner_count; before = i++) {
        convex &= flat_distance_squared(polygon->corners[before], polygon->corners[i]) > 0;
        for (uint32_t other = 0; other < polygon->corner_count; other++)
            convex &= flat_turn(polygon->corners[other], polygon->corners[before], polygon->corners[i]) >= 0;
    }
    return convex;
}

/* Narrows the range of x to what lies deep enough in the polygon at that z. Both are taken from the origin. */
static void clip_row(const map_builder *builder, const mesh_polygon *polygon, double z, double *least, double *most)
{
    for (uint32_t i = 0, before = polygon->corner_count - 1u; i < polygon->corner_count; before = i++) {
        vec3 a = polygon->corners[before], b = polygon->corners[i];
        double along_x = (double)b.x - a.x, along_z = (double)b.z - a.z;
        /* A point is deep enough if its distance along x from `a`, times `along_z`, is at least this. */
        double bound = (z + builder->origin.z - a.z) * along_x + builder->inset * sqrtf(flat_distance_squared(a, b));
        if (along_z > 0)
            *least = fmax(*least, (double)a.x - builder->origin.x + bound / along_z);
        else if (along_z < 0)
            *most = fmin(*most, (double)a.x - builder->origin.x + bound / along_z);
        else if (bound > 0)
            *most = -INFINITY;
    }
}

static void mark_cells(const map_builder *builder, const mesh_polygon *polygon, square_range range)
{
    nav_mesh *mesh = builder->mesh;
    for (size_t row = (size_t)range.first_row * CELLS; row < ((size_t)range.last_row + 1) * CELLS; row++) {
        double least = range.first_column * builder->cell_size * CELLS;
        double most = (range.last_column + 1) * builder->cell_size * CELLS;
        clip_row(builder, polygon, ((double)row + 0.5) * builder->cell_size, &least, &most);
        if (least > most)
            continue;
        zone_square *squares = mesh->zone_map + row / CELLS * mesh->grid.columns;
        size_t end = (size_t)(most / builder->cell_size + 0.5);
        for (size_t column = (size_t)(least / builder->cell_size + 0.5); column < end; column++)
            squares[column / CELLS].cells |= UINT64_C(1) << (row % CELLS * CELLS + column % CELLS);
    }
}

/* A point in a marked cell has a polygon within the cell's reach, so only those that come as near can be its nearest.
 */
static void note_polygon(const map_builder *builder, uint32_t zone, box3 bounds)
{
    nav_mesh *mesh = builder->mesh;
    vec3 margin = {builder->cell_reach, 0, builder->cell_reach};
    square_range range = grid_squares_under(
        mesh, (box3){point_minus(bounds.least, margin), point_minus(bounds.most, point_scaled(margin, -1))});
    for (size_t row = range.first_row; row <= range.last_row; row++) {
        for (size_t column = range.first_column; column <= range.last_column; column++) {
            zone_square *square = &mesh->zone_map[row * mesh->grid.columns + column];
            square->zone = square->zone == NAV_NONE || square->zone == zone ? zone : MIXED_ZONES;
            square->least_floor = lesser(square->least_floor, bounds.least.y);
            square->most_floor = greater(square->most_floor, bounds.most.y);
        }
    }
}

bool mesh_build_zone_map(nav_mesh *mesh)
{
    size_t squares = (size_t)mesh->grid.columns * mesh->grid.rows;
    mesh->zone_map = malloc(squares * sizeof *mesh->zone_map);
    if (!mesh->zone_map)
        return false;
    for (size_t i = 0; i < squares; i++)
        mesh->zone_map[i] = (zone_square){0, INFINITY, -INFINITY, NAV_NONE};
    box3 all = mesh->bvh->bounds;
    float rounding = (point_distance((vec3){0}, all.least) + point_distance((vec3){0}, all.most)) / (1 << 20);
    map_builder builder = {mesh, all.least, .cell_size = 1 / ((double)mesh->grid.squares_per_unit * CELLS)};
    builder.cell_reach = (float)(builder.cell_size * M_SQRT1_2) + rounding;
    builder.inset = greater(builder.cell_reach - mesh->metadata.agent_height * MOST_BESIDE, 0);
    /* Far enough from the origin, rounding is coarser than the cells, and the map stays empty. */
    for (size_t i = 0; rounding < builder.cell_size && i < (size_t)mesh->info.polygons * 2 - 1; i++) {
        const bvh_node *leaf = &mesh->bvh[i];
        if (!(leaf->index & BVH_LEAF))
            continue;
        const mesh_polygon *polygon = &mesh->polygons.items[leaf->index - BVH_LEAF];
        note_polygon(&builder, polygon->zone, leaf->bounds);
        if (is_convex(polygon))
            mark_cells(&builder, polygon, grid_squares_under(mesh, leaf->bounds));
    }
    for (size_t i = 0; i < squares; i++)
        if (mesh->zone_map[i].zone == MIXED_ZONES)
            mesh->zone_map[i].cells = 0;
    return true;
}

uint32_t zone_map_find(const nav_mesh *mesh, vec3 point)
{
    const mesh_grid *grid = &mesh->grid;
    vec3 cell = point_scaled(point_minus(point, mesh->bvh->bounds.least), grid->squares_per_unit * CELLS);
    if (!(cell.x >= 0 && cell.z >= 0 && cell.x < (double)grid->columns * CELLS && cell.z < (double)grid->rows * CELLS))
        return NAV_NONE;
    size_t column = (size_t)cell.x, row = (size_t)cell.z;
    const zone_square *square = &mesh->zone_map[row / CELLS * grid->columns + column / CELLS];
    float height = mesh->metadata.agent_height;
    bool stands =
        point.y >= square->most_floor - height * MOST_UNDER && point.y <= square->least_floor + height * MOST_OVER;
    return stands && square->cells >> (row % CELLS * CELLS + column % CELLS) & 1 ? square->zone : NAV_NONE;
}
