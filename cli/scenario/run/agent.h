/* The game's side of one agent: which inputs it sends and when, and how it answers custom checks. */
#ifndef CLI_SCENARIO_RUN_AGENT_H
#define CLI_SCENARIO_RUN_AGENT_H

#include "cli/scenario/run/internal.h"

void game_agent_write(struct runner *runner, const game_agent *agent, write_list writes);
void game_agent_send(struct runner *runner, game_agent *agent, const agent_inputs *inputs);
/* In the agent's copy. A noise is for no one agent, so game_agent_send leaves it out. */
void game_agent_make_noise(struct runner *runner, const game_agent *agent, const scenario_noise *noise);
/* Sends the reactions, results and acknowledgements that are due in this tick. */
void game_agent_send_due(struct runner *runner, game_agent *agent);
bool game_agent_answer(struct runner *runner, const game_agent *agent, name_id condition);
void game_agent_commit_conditions(game_agent *agent);
void game_agent_handle_event(struct runner *runner, game_agent *agent, const copse_event *event,
                             const cached_node *node);
task_run *game_agent_find_run(const game_agent *agent, uint64_t token);
/* In a round: writes the keys of the reactions to an immediate service of that name (B81). */
void game_agent_run_service(struct runner *runner, const game_agent *agent, const copse_question *call,
                            const char *name);

#endif
