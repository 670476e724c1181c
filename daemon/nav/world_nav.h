/* A world's navigation: its meshes, the areas that it has closed, and its workers' scratch. Zeroed, it has none.
 * It changes only on the world's thread, while no query runs. */
#ifndef DAEMON_NAV_WORLD_NAV_H
#define DAEMON_NAV_WORLD_NAV_H

#include "core/run/sim.h"
#include "daemon/store/revision.h"
#include "nav/nav.h"
#include "schema/wire/tick.h"

typedef struct terrain {
    name_table meshes;
    ARRAY(char *) closed_areas;
    bool meshes_changed, areas_changed; /* The views do not show it yet. */

    revision *source;
    ARRAY(nav_view *) views; /* Of those meshes that the revision has. */
    ARRAY(nav_scratch *) scratches;
    sim_navigation hooks;
} terrain;

void terrain_free(terrain *land);
/* Takes over the names, and leaves `meshes` to be freed. */
void terrain_choose_meshes(terrain *land, name_table *meshes);
/* Whether one of its views has the area. */
bool terrain_has_area(const terrain *land, span area);
/* False when memory runs out. */
bool terrain_set_area(terrain *land, span area, bool open);

typedef struct terrain_setting {
    revision *source;
    up_axis up;
    length_unit unit;
    uint32_t workers;
    bool replan; /* If anything changes, agents on their way get new paths. */
} terrain_setting;

/* Brings the views and the simulation up to date. It costs next to nothing when they are. */
bool terrain_follow(terrain *land, sim *world, terrain_setting setting, error *err);

/* For the queries in terrain_queries.c. There is at least one view. */
const nav_view *terrain_view_for(const terrain *land, float radius, float half_height);
/* NULL when memory runs out. */
nav_scratch *terrain_scratch(const terrain *land, uint32_t worker);

/* Answers a game's batch of nav_call_query records. `names` gives their filters. */
bool terrain_answer(const terrain *land, sim_executor workers, const name_table *names, length_unit unit, nav_call call,
                    span queries, buffer *out, error *err);

#endif
