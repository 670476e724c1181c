/* The phase of a tick in which the lines of the work queue are served, and how they share the budget. */
#ifndef CORE_RUN_TICK_BUDGETED_WORK_H
#define CORE_RUN_TICK_BUDGETED_WORK_H

#include "core/run/sim.h"

void serve_budgeted_work(sim *world);
/* Looks and query services run inside visits, where no line can be kept. So each agent that has one gets an even share
 * of a fixed amount of work, and this phase counts those agents. */
void count_budget_sharers(sim *world);

#endif
