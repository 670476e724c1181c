/* Checks a trace against a scenario's `require`, a tick at a time, so that the trace need not be kept. */
#ifndef CLI_SCENARIO_RUN_REQUIREMENTS_H
#define CLI_SCENARIO_RUN_REQUIREMENTS_H

#include "cli/scenario/read/scenario.h"

/* `first_ticks` has a tick for each requirement: the first above its `after` in which its line came, or 0. It starts
 * zeroed. */
void requirements_observe(const struct scenario *scenario, int64_t tick, span lines, int64_t *first_ticks);
/* After the last tick: reports each that is not met. */
void requirements_report(const struct scenario *scenario, const int64_t *first_ticks, report *found);

#endif
