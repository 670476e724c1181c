/* What a baked file holds besides its tiles. */
#ifndef NAV_FILE_METADATA_H
#define NAV_FILE_METADATA_H

#include "core/base/limits.h"
#include "nav/nav.h"

enum { NAV_MOST_LINKS = 16384 };
#define NAV_MOST_COST 1e6f

typedef struct nav_filter {
    char name[LIMIT_NAME_BYTES + 1];
    uint64_t excluded;           /* A bit per area. */
    float costs[NAV_MOST_AREAS]; /* Per unit of length, from 1 to NAV_MOST_COST. */
} nav_filter;

typedef struct nav_metadata {
    up_axis up;
    length_unit unit;
    bool unit_is_guess;
    float agent_radius, agent_height;
    uint32_t area_count, filter_count;
    char area_names[NAV_MOST_AREAS][LIMIT_NAME_BYTES + 1];
    nav_filter filters[NAV_MOST_FILTERS];
} nav_metadata;

/* An off-mesh link, in the level's own axes. */
typedef struct nav_link {
    vec3 from, to;
    uint32_t area;
    bool one_way;
} nav_link;

/* The caller makes sure of room. A new filter starts as a copy of the default one, which comes first. */
uint32_t nav_metadata_add_area(nav_metadata *metadata, span name);
nav_filter *nav_metadata_add_filter(nav_metadata *metadata, span name);
/* As nav_mesh_find_area and nav_mesh_find_filter. */
int nav_metadata_find_area(const nav_metadata *metadata, span name);
int nav_metadata_find_filter(const nav_metadata *metadata, span name);

#endif
