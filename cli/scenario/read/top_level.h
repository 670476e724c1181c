/* Reads a scenario from its top level down: its settings, trees, classes, script and reactions. */
#ifndef CLI_SCENARIO_READ_TOP_LEVEL_H
#define CLI_SCENARIO_READ_TOP_LEVEL_H

#include "cli/scenario/read/scenario.h"

/* These report every error. `path` must outlast the scenario, which is to be freed after a failure too. */
bool scenario_parse(struct scenario *scenario, span bytes, const char *path, report *found);
bool scenario_read(struct scenario *scenario, const char *path, report *found);

#endif
