/* Tells the worlds that `copse run` made from all others, so that a run on a shared daemon empties only its own.
 * A run pins its world to a revision that was pushed apart for that world, and the revision's summary says so. */
#ifndef CLI_SCENARIO_RUN_OWNERSHIP_H
#define CLI_SCENARIO_RUN_OWNERSHIP_H

#include "cli/scenario/run/internal.h"

/* Fails unless the runner's world is absent, or was made by a run and driven by nothing else since. */
bool runner_check_ownership(struct runner *runner, bool *exists);
bool runner_refuse_world(struct runner *runner);

#endif
