/* Reads what a scenario sends to agents: key writes, other inputs, and the results of actions. */
#ifndef CLI_SCENARIO_READ_INPUTS_H
#define CLI_SCENARIO_READ_INPUTS_H

#include "cli/scenario/read/common.h"

/* `recipient` is an agent's position, EVERY_AGENT or SOME_AGENT. These need every agent and actor to be known. */
write_list read_writes(scenario_reader *in, const doc_value *value, uint32_t recipient);
agent_inputs read_inputs(scenario_reader *in, const doc_value *entry, uint32_t recipient);
condition_list read_conditions(scenario_reader *in, const doc_value *value);
void read_actions(scenario_reader *in, const doc_value *value);

#endif
