/* Finding the agents of a chunk that have something to do, and adding their visits to a worker's plan. */
#ifndef CORE_RUN_TICK_WAKE_SCAN_H
#define CORE_RUN_TICK_WAKE_SCAN_H

#include "core/run/tick/pass_plan.h"

/* Empties the plan. False if memory runs out. */
bool plan_begin(struct workspace *workspace);
void plan_chunk(const pass *run, struct chunk *chunk, struct workspace *workspace);
/* Repeats the last visit, if there is one, in RECORD_LEAD spare entries after it. */
void plan_pad(struct workspace *workspace);
/* Takes so many visits off the front, at least one. */
void plan_drop(struct workspace *workspace, uint32_t done);

#endif
