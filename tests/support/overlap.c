#include "tests/support/overlap.h"

#include "nav/geometry.h"

#include <stdlib.h>

static int by_x(const void *left, const void *right)
{
    const vec3 *a = left, *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

uint32_t count_overlapping(const vec3 *positions, uint32_t count, float radius)
{
    vec3 *sorted = calloc(count, sizeof *sorted);
    bool *overlaps = calloc(count, sizeof *overlaps);
    if (!sorted || !overlaps)
        abort();
    qsort(memcpy(sorted, positions, count * sizeof *sorted), count, sizeof *sorted, by_x);
    float limit = 0.8F * 2 * radius;
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count && sorted[j].x - sorted[i].x < limit; j++)
            if (point_distance(sorted[i], sorted[j]) < limit)
                overlaps[i] = overlaps[j] = true;
        found += overlaps[i];
    }
    free(sorted);
    free(overlaps);
    return found;
}
