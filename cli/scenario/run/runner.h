/* A runner is a stand-in game that plays one scenario against a daemon, through the public API alone. It can play
 * several copies of the scenario's actors in one world. */
#ifndef CLI_SCENARIO_RUN_RUNNER_H
#define CLI_SCENARIO_RUN_RUNNER_H

#include "cli/scenario/read/scenario.h"
#include "libclient/copse.h"

struct runner;

typedef struct runner_def {
    copse_client *client;
    const char *world; /* Also the name of its mesh. */
    copse_transport transport;
    copse_persist persist;
    uint32_t copies;
    bool shares_daemon;  /* Others use it too, so nothing may change but a world that a run has made. */
    bool restarts;       /* runner_restart will be called. */
    int64_t crash_every; /* The private daemon is killed inside and after each tick that is a multiple. 0: never. */
} runner_def;

/* Pushes the trees and the mesh, empties the world, and adds the actors. `scenario` must outlive the runner. */
struct runner *runner_open(const struct scenario *scenario, const runner_def *def, error *err);
/* Plays the next tick and appends its trace. Fails if a copy gives another. */
bool runner_tick(struct runner *runner, buffer *trace, error *err);
/* Appends a line of CSV, `tick,actor,x,y,z`, for each actor of the first copy. */
void runner_put_positions(const struct runner *runner, buffer *out);
/* Saves the world, kills the private daemon, resumes, and checks that the same runs are under way. */
bool runner_restart(struct runner *runner, error *err);
/* Frees the runner even if the last checkpoint fails. `err` may be NULL. */
bool runner_close(struct runner *runner, error *err);

#endif
