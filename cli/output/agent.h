/* The answers of the agent.* operations, laid out for a terminal. */
#ifndef CLI_OUTPUT_AGENT_H
#define CLI_OUTPUT_AGENT_H

#include <jansson.h>

void print_agents(const json_t *reply);
void print_agent(const json_t *reply);
void print_why(const json_t *reply);
/* One item of agent.watch or agent.history. */
void print_decision(const json_t *item);

#endif
