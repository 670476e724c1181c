/* Connectivity says at once whether any path leads from one zone to another, for one set of allowed areas. It holds
 * the groups of zones that two-way steps join, and a matrix of bits for the groups that one-way steps leave and enter.
 */
#ifndef NAV_MESH_CONNECTIVITY_H
#define NAV_MESH_CONNECTIVITY_H

#include "nav/mesh/zones.h"

/* Zones that two-way steps join, given the allowed areas. */
typedef struct zone_group {
    uint32_t row, column; /* In the matrix; NAV_NONE if no one-way step leaves it, or enters it. */
    uint32_t zones;       /* zone_bit of all that it reaches. */
} zone_group;

typedef struct mesh_connectivity {
    uint64_t allowed;
    uint32_t *group_of_zone;
    zone_group *groups; /* Each has the number of its first zone. */
    uint64_t *matrix;
    size_t row_words;
} mesh_connectivity;

/* False when memory runs out. Free it after a failure too. */
bool connectivity_build(mesh_connectivity *connectivity, zone_graph graph, uint64_t allowed);
void connectivity_free(mesh_connectivity *connectivity);

static inline bool connectivity_allows(const mesh_connectivity *connectivity, uint32_t area)
{
    return connectivity->allowed >> area & 1;
}

/* `from` is in an allowed area. */
static inline bool connectivity_joins(const mesh_connectivity *connectivity, uint32_t from_zone, uint32_t to_zone)
{
    uint32_t from = connectivity->group_of_zone[from_zone], to = connectivity->group_of_zone[to_zone];
    if (from == to)
        return true;
    uint32_t row = connectivity->groups[from].row, column = connectivity->groups[to].column;
    return row != NAV_NONE && column != NAV_NONE &&
           connectivity->matrix[row * connectivity->row_words + column / 64] >> column % 64 & 1;
}

#endif
