/* Detour's own answers, which the tests and benchmarks hold Copse's against. No program links this. */
#ifndef TESTS_SUPPORT_DETOUR_REFERENCE_H
#define TESTS_SUPPORT_DETOUR_REFERENCE_H

#include "nav/detour/detour.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour_reference detour_reference;

/* With the largest pool of nodes that Detour allows. It borrows `mesh`. */
detour_reference *detour_reference_new(const detour_mesh *mesh);
void detour_reference_free(detour_reference *reference);

/* Polygons are Detour's references here; 0 is none. */
uint32_t detour_reference_nearest(const detour_reference *reference, const float *point, float reach);
/* The number that detour_walk gives the polygon. */
uint32_t detour_reference_number(const detour_reference *reference, uint32_t polygon);
/* A plain flood fill over Detour's links. `marks` has a byte for each polygon's number: it sets those that it reaches
 * to 1, and enters only those that are 0. */
void detour_reference_flood(const detour_reference *reference, uint32_t from, uint8_t *marks);
/* Whether findPath gives a complete path. */
bool detour_reference_path(const detour_reference *reference, uint32_t from, uint32_t to, const float *start,
                           const float *goal);
/* The length of findPath's and findStraightPath's path; negative if it is not complete. */
float detour_reference_length(const detour_reference *reference, uint32_t from, uint32_t to, const float *start,
                              const float *goal);
/* Where moveAlongSurface ends. The height is of no use. */
void detour_reference_move(const detour_reference *reference, uint32_t from, const float *start, const float *goal,
                           float *end);
/* Per unit of length, for the searches from now on. */
void detour_reference_set_cost(detour_reference *reference, int area, float cost);
/* Whether raycast ends in `to`. */
bool detour_reference_ray(const detour_reference *reference, uint32_t from, uint32_t to, const float *start,
                          const float *goal);

#ifdef __cplusplus
}
#endif

#endif
