/* Generated levels, and Detour's opinion of a mesh. Benchmarks use these too, so nothing here asserts. */
#ifndef TESTS_SUPPORT_LEVELS_H
#define TESTS_SUPPORT_LEVELS_H

#include "nav/file/nav_file.h"
#include "tests/support/detour_reference.h"

#include <copse.h>

/* Rows of `width` letters, each ended by a newline: '.' is floor, and anything else is wall. */
typedef struct grid_map {
    const char *letters;
    uint32_t width, height;
} grid_map;

/* A maze with one way between any two of its `rooms` x `rooms` rooms, except that a wall shuts off the last `cut_off`
 * rows of them. The map borrows `letters`. */
grid_map grid_maze(uint32_t rooms, uint32_t cut_off, uint64_t seed, buffer *letters);
/* Bakes it Y-up in metres, with squares 1 m wide, for an agent one cell in radius. */
bool grid_bake(grid_map grid, float cell_size, buffer *baked);

/* Appends a square town, Y up in metres: blocks of houses, sheds and low walls, with a street 8 m wide along every
 * multiple of 40 m. */
void town_obj(uint32_t side, uint64_t seed, buffer *obj);
/* Bakes it with default settings. */
bool town_bake(uint32_t side, uint64_t seed, buffer *baked);

/* Starts a private daemon with default settings, and pushes the mesh and the tree. Disconnect after a failure too. */
bool connect_with_level(copse_client **client, const char *name, span mesh, const char *tree);

/* Well inside a polygon of a mesh pair's view, on its surface. */
vec3 point_in_polygon(const nav_view *view, uint32_t polygon, uint64_t *random);

/* A Y-up mesh, as Copse and as Detour see it. */
typedef struct mesh_pair {
    nav_mesh *mesh;
    nav_view *view;
    nav_scratch *scratch;
    nav_file file;
    detour_mesh *joined;
    detour_reference *detour;
} mesh_pair;

mesh_pair *mesh_pair_open(span bytes, error *err);
/* The town of that side, with seed 1. A failure ends the program. */
mesh_pair *town_open(uint32_t side);
void mesh_pair_close(void *pair);
/* Detour's reference for the polygon at a point. */
uint32_t mesh_pair_locate(const mesh_pair *pair, vec3 point);

#endif
