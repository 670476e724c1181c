/* Meshes for the navigation suites. What these return lasts until the running test ends. */
#ifndef TESTS_NAV_FIXTURES_H
#define TESTS_NAV_FIXTURES_H

#include "nav/geometry.h"
#include "tests/support/levels.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

/* Y up, in metres. A yard from (0, 0) to (30, 10) with a door across x = 10 and a pond from x = 18 to 22 that leaves
 * a dry strip beyond z = 8; a balcony 3 m over its corner at the origin; and an island from x = 100 to 110, to which
 * a one-way link leads from (28, 5). */
extern const char yard_obj[], yard_settings[];

/* A level rectangle as OBJ, Y up. */
const char *floor_obj(float x0, float z0, float x1, float z1, float y);
/* Runs `copse nav bake` into the scratch file out.nav. `settings` may be NULL. */
shell_result bake_text(const char *obj, const char *settings, const char *flags);
span baked_bytes(const char *obj, const char *settings);
span baked_grid(grid_map grid, float cell_size);
mesh_pair *open_pair(span bytes);
nav_query query_of(const mesh_pair *pair, const char *filter);
void close_area(const mesh_pair *pair, const char *area);
buffer *test_buffer(void);

/* The mesh's tiles as RecastDemo saves them. With a seed, one polygon in five becomes water. */
span as_tile_set(span bytes, bool wide_references, uint64_t water_seed);
#endif
