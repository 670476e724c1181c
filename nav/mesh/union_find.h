/* Union-find: disjoint sets of numbers, each named by its least member. `parents[i]` starts as i. */
#ifndef NAV_MESH_UNION_FIND_H
#define NAV_MESH_UNION_FIND_H

#include <stdint.h>

static inline uint32_t sets_find(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = sets_find(parents, a);
    b = sets_find(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
