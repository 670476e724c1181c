/* A small game whose inputs are a function of its number, its tick and what its agents have under way. So it can take
 * its world up at any tick, and must then see the events of a run that was never disturbed. */
#ifndef TESTS_DAEMON_FLEET_ZONE_H
#define TESTS_DAEMON_FLEET_ZONE_H

#include "tests/support/game.h"

enum { ZONE_ACTORS = 12, MOST_OPEN_RUNS = 2 };

typedef struct zone_run {
    uint64_t token;
    copse_name action;
} zone_run;

typedef struct zone {
    uint32_t number; /* Set this. */
    copse_world *world;
    uint64_t tick;
    bool has_written; /* The next tick's inputs. */
    copse_name enemy, health, tag;
    zone_run runs[ZONE_ACTORS][MOST_OPEN_RUNS];
} zone;

void zones_push_trees(copse_client *client);
/* `self` must stay where it is. */
copse_status zone_attach(zone *self, copse_client *client);
/* Plays one frame, and gives a hash of its events. After COPSE_ERR_NO_DAEMON, call it again. */
copse_status zone_tick(zone *self, uint64_t *hash);

#endif
