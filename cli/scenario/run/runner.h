/* A runner is a stand-in game that plays one scenario against a daemon, through the public API alone. It can play
 * several copies of the scenario's actors in one world. */
#ifndef CLI_SCENARIO_RUN_RUNNER_H
#define CLI_SCENARIO_RUN_RUNNER_H

#include "cli/scenario/read/scenario.h"
#include "cli/scenario/run/runner_def.h"

struct runner;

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
