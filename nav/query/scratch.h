/* A scratch is one thread's working memory for queries. It holds the whole of a path's search, which can therefore
 * stop and go on later. A search ends with a corridor: the polygons from the start's to the goal's. */
#ifndef NAV_QUERY_SCRATCH_H
#define NAV_QUERY_SCRATCH_H

#include "nav/mesh/surface.h"
#include "nav/mesh/view.h"

/* What a search knows of a polygon, or of a node of the hierarchy. */
typedef struct search_node {
    vec3 entry;
    float cost;
    uint32_t node, parent;
    union {
        uint32_t step; /* Into a polygon. */
        uint32_t way;  /* To a node of the hierarchy. */
    };
    uint32_t place; /* In the open list; NAV_NONE once it is closed. */
} search_node;

/* An entry of the open list has a key and a node. One of a corridor has a polygon and the step into it. */
typedef struct search_item {
    union {
        float key;
        uint32_t step;
    };
    union {
        uint32_t node, polygon;
    };
} search_item;

/* Where a path bends as seen from above, begins or ends. */
typedef struct path_corner {
    vec3 point;
    uint32_t place;  /* In the corridor. */
    bool takes_link; /* To the next corner. */
    bool cut_across; /* The way from the last corner may leave the corridor. */
} path_corner;

typedef enum search_status { SEARCH_UNFINISHED, SEARCH_FOUND, SEARCH_FAILED } search_status;

typedef enum search_stage {
    STAGE_FAILED,
    STAGE_ASTAR,
    STAGE_HIERARCHY,
    STAGE_CORRIDOR_FOUND,
    STAGE_CORNERS_FOUND
} search_stage;

typedef struct path_search {
    const nav_mesh *mesh;
    const float *costs; /* Per area. */
    uint64_t allowed;
    mesh_spot start, goal;
    nav_answer answer; /* If the search gets through; in STAGE_FAILED, why it did not. */
    search_stage stage;
    uint32_t work, astar_ends_at;

    bool climbs_from_goal; /* The first half of STAGE_HIERARCHY. */
    uint32_t meeting;      /* The best node so far that both halves have reached. */
    float meeting_cost;

    uint32_t corridor_count, corner_count;
    uint64_t areas; /* That the path enters. */
} path_search;

/* The five plain arrays have room for any search on the meshes so far, so none runs out. The reached nodes are a
 * sparse set, so a search touches little of that memory, and is forgotten at no cost. */
struct nav_scratch {
    uint32_t node_capacity, polygon_capacity;
    uint32_t reached_count, open_count;
    search_node *reached;
    uint32_t *reached_places;  /* Per node. A place counts only if `reached` has that node there. */
    search_item *items;        /* The open list, and then the corridor. */
    uint32_t *corridor_places; /* Per polygon. A place counts only if the corridor has that polygon there. */
    path_corner *corners;
    path_search path;
    ARRAY(vec3) points;
    ARRAY(uint8_t) takes_link;
    ARRAY(nav_path_link) links;
};

static inline bool node_is_reached(const nav_scratch *scratch, uint32_t node)
{
    uint32_t place = scratch->reached_places[node];
    return place < scratch->reached_count && scratch->reached[place].node == node;
}

/* Of a node that is reached. */
static inline search_node *scratch_node(const nav_scratch *scratch, uint32_t node)
{
    return &scratch->reached[scratch->reached_places[node]];
}

/* Adds a node that is not reached yet. */
static inline search_node *scratch_reach(nav_scratch *scratch, uint32_t node)
{
    scratch->reached_places[node] = scratch->reached_count;
    scratch->reached[scratch->reached_count].node = node;
    return &scratch->reached[scratch->reached_count++];
}

/* The step into the polygon at a place in the corridor. */
static inline const mesh_step *scratch_step_into(const nav_scratch *scratch, const nav_mesh *mesh, uint32_t place)
{
    return &mesh->steps[scratch->items[place].step];
}

/* The allowed areas that cost no more than `most`. */
static inline uint64_t search_areas_up_to(const path_search *search, float most)
{
    uint64_t areas = 0;
    for (uint32_t area = 0; area < search->mesh->metadata.area_count; area++)
        areas |= (uint64_t)(search->costs[area] <= most) << area;
    return areas & search->allowed;
}

/* Makes room for the mesh and forgets the last search. */
bool scratch_begin(nav_scratch *scratch, const nav_mesh *mesh);
/* Leaves every node unreached. */
void scratch_forget(nav_scratch *scratch);

#endif
