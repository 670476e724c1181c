/* Reads a tick's events: it writes the trace, compares the copies, and checks what was resumed after a restart. */
#ifndef CLI_SCENARIO_RUN_EVENTS_H
#define CLI_SCENARIO_RUN_EVENTS_H

#include "cli/scenario/run/internal.h"

/* Gives the tick's events to the game's agents, and appends the trace. */
void events_read(struct runner *runner, buffer *trace);
void events_check_resumed(struct runner *runner);
uint32_t events_wanted(const struct runner *runner);

#endif
