/* A world's navigation: its meshes, the areas that it has closed, and its workers' scratch. Zeroed, it has none.
 * It changes only on the world's thread, while no query runs. */
#ifndef DAEMON_NAV_WORLD_NAV_H
#define DAEMON_NAV_WORLD_NAV_H

#include "core/run/sim.h"
#include "daemon/store/revision.h"
#include "nav/nav.h"
#include "schema/wire/tick.h"

/* The search that the budget has cut short. It only saves work: without it the search is redone, to the same end. */
typedef struct split_search {
    nav_scratch *scratch;
    const nav_view *view; /* NULL: there is none. */
    uint32_t filter;
    nav_path_request request;
} split_search;

typedef struct world_nav {
    name_table meshes;
    ARRAY(char *) closed_areas;
    bool meshes_changed, areas_changed; /* The views do not show it yet. */
    bool views_replaced;                /* The simulation has not been told yet. */

    revision *source;
    ARRAY(nav_view *) views; /* Of those meshes that the revision has. */
    ARRAY(nav_scratch *) scratches;
    split_search split;
} world_nav;

void world_nav_free(world_nav *nav);
/* Takes over the names, and leaves `meshes` to be freed. */
void world_nav_choose_meshes(world_nav *nav, name_table *meshes);
/* Whether one of its views has the area. */
bool world_nav_has_area(const world_nav *nav, span area);
/* False when memory runs out. */
bool world_nav_set_area(world_nav *nav, span area, bool open);

/* Gives a zeroed `to` the same meshes by name, and the same closed areas. False when memory runs out. */
bool world_nav_copy_choices(world_nav *to, const world_nav *from);
/* Whether its views are of the very meshes that the revision has under its names. */
bool world_nav_has_meshes_of(const world_nav *nav, const revision *source);

typedef struct world_nav_source {
    revision *source;
    up_axis up;
    length_unit unit;
    uint32_t workers;
    sim_navigation (*hooks_of)(world_nav *nav); /* Gives what the simulation is to ask its questions of. */
    bool replan;                                /* If anything changes, the agents that it concerns get new paths. */
} world_nav_source;

/* Brings the views and the simulation up to date. It costs next to nothing when they are. `simulation` may be NULL if
 * there is no `replan`. */
bool world_nav_follow(world_nav *nav, sim *simulation, world_nav_source setting, error *err);

/* There is at least one view. */
const nav_view *world_nav_view_for(const world_nav *nav, float radius, float half_height);
/* NULL when memory runs out. */
nav_scratch *world_nav_scratch(const world_nav *nav, uint32_t worker);

#endif
