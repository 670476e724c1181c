/* A plain, slow test of every triangle in doubles, for the suites to compare sight with. */
#ifndef TESTS_SUPPORT_PLAIN_SIGHT_H
#define TESTS_SUPPORT_PLAIN_SIGHT_H

#include "core/base/hash.h"
#include "nav/sight/soup.h"

static inline float random_between(uint64_t *random, float least, float most)
{
    return least + (most - least) * (float)(random_next(random) >> 40) * 0x1p-24f;
}

/* Six times the signed volume of a tetrahedron. */
static inline double plain_volume(vec3 a, vec3 b, vec3 c, vec3 d)
{
    const double u[] = {(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z},
                 v[] = {(double)c.x - a.x, (double)c.y - a.y, (double)c.z - a.z},
                 w[] = {(double)d.x - a.x, (double)d.y - a.y, (double)d.z - a.z};
    return u[0] * (v[1] * w[2] - v[2] * w[1]) - u[1] * (v[0] * w[2] - v[2] * w[0]) + u[2] * (v[0] * w[1] - v[1] * w[0]);
}

/* The share of the way at which the first triangle lies, or 1. */
static inline double plain_first_hit(const triangle_soup *soup, vec3 from, vec3 to)
{
    double first = 1;
    for (uint32_t i = 0; i < soup_triangles(soup); i++) {
        vec3 a = soup_corner(soup, i, 0), b = soup_corner(soup, i, 1), c = soup_corner(soup, i, 2);
        double before = plain_volume(a, b, c, from), after = plain_volume(a, b, c, to);
        if (before * after >= 0)
            continue;
        double u = plain_volume(from, to, a, b), v = plain_volume(from, to, b, c), w = plain_volume(from, to, c, a);
        if ((u >= 0 && v >= 0 && w >= 0) || (u <= 0 && v <= 0 && w <= 0))
            first = fmin(first, before / (before - after));
    }
    return first;
}

#endif
