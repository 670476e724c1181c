/* Reads a scenario's actors and agents, and the changes that its script makes to actors. */
#ifndef CLI_SCENARIO_READ_ACTORS_H
#define CLI_SCENARIO_READ_ACTORS_H

#include "cli/scenario/read/common.h"

void read_actors_and_agents(scenario_reader *in, const doc_value *root);
/* Needs the script in order of ticks. */
void read_actor_changes(scenario_reader *in);

#endif
