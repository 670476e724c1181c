/* The lines that `show_keys` adds to a trace. */
#ifndef CLI_SCENARIO_RUN_SHOWN_KEYS_H
#define CLI_SCENARIO_RUN_SHOWN_KEYS_H

#include "cli/scenario/run/internal.h"

/* After a tick: appends " AGENT key NAME VALUE" for each shown key of the agent that has changed. */
void shown_keys_put_changes(struct runner *runner, game_agent *agent, buffer *lines);

#endif
