/* A scene is a level that a test draws in metres with Z up, for the default agent. It is baked turned, scaled and
 * moved at random, with either up axis, and answers in the test's own coordinates. So one drawing tries a kind of level
 * at any size, offset and direction. */
#ifndef TESTS_NAV_SCENE_H
#define TESTS_NAV_SCENE_H

#include "nav/bake/bake.h"
#include "tests/nav/fixtures.h"

#define AGENT_RADIUS 0.34f
#define AGENT_HEIGHT 1.76f

typedef struct scene {
    uint64_t seed, random;
    double angle, scale, offset[3];
    bool reversed; /* While set, faces are added inside out, as a mirrored piece's are. */
    nav_level level;
    bake_settings settings; /* Its lengths are in metres until the bake. */
    buffer findings, baked;
    nav_mesh *mesh;
    nav_query query;
    ARRAY(vec3) path; /* The last one found. */
} scene;

/* Runs `check` on a new scene for each seed, and names each seed for which it returns false or the mesh has a crack.
 * COPSE_SCENES=N runs N times as many. */
void check_scenes(uint32_t count, bool (*check)(scene *));
float scene_random(scene *drawn, float least, float most);

/* Seen from its front, a face runs counter-clockwise. */
void scene_quad(scene *drawn, vec3 a, vec3 b, vec3 c, vec3 d);
void scene_floor(scene *drawn, float x0, float y0, float x1, float y1, float z);
/* The four sides of a box, and then the whole of one. */
void scene_sides(scene *drawn, vec3 least, vec3 most);
void scene_box(scene *drawn, vec3 least, vec3 most);

/* Adds an area, named by a letter, to the floor within an upright cylinder. Returns its number. */
uint32_t scene_area(scene *drawn, vec3 base, float radius);

/* Ends the test if the bake fails. */
void scene_bake(scene *drawn);
/* Gives partial paths too. */
nav_answer scene_path(scene *drawn, vec3 from, vec3 to);
/* The least and the most that `measure` gives along the last path. */
void scene_measure_path(const scene *drawn, float (*measure)(const void *shape, vec3 point), const void *shape,
                        float *least, float *most);

/* The places where two polygons touch at the same height but no step leads from one to the other. */
uint32_t count_cracks(const nav_mesh *mesh);

#endif
