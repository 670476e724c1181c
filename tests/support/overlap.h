/* Overlap, the measure of a crowd's avoidance. */
#ifndef TESTS_SUPPORT_OVERLAP_H
#define TESTS_SUPPORT_OVERLAP_H

#include "core/base/terms.h"

/* How many of these actors, all of one radius and with Y up, have another's centre nearer than 0.8 of the two radii. A
 * lack of memory ends the program. */
uint32_t count_overlapping(const vec3 *positions, uint32_t count, float radius);

#endif
