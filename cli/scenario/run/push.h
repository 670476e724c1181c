/* Stores a scenario's trees and mesh in the daemon. */
#ifndef CLI_SCENARIO_RUN_PUSH_H
#define CLI_SCENARIO_RUN_PUSH_H

#include "cli/scenario/run/internal.h"

/* Returns the new revision, or 0 after a failure. On a shared daemon it is one apart, which never becomes the latest.
 */
json_int_t runner_push(struct runner *runner);

#endif
