/* Stores a scenario's trees and mesh in the daemon, and makes sure that its world runs that revision. */
#ifndef CLI_SCENARIO_RUN_PUSH_H
#define CLI_SCENARIO_RUN_PUSH_H

#include "cli/scenario/run/internal.h"

bool runner_push(struct runner *runner);

#endif
