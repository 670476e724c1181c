/* The stand-in game's actors. Each copy of the scenario has its own, which the game creates, changes and moves. */
#ifndef CLI_SCENARIO_RUN_ACTORS_H
#define CLI_SCENARIO_RUN_ACTORS_H

#include "cli/scenario/run/internal.h"

void game_actors_create(struct runner *runner);
void game_actors_change(struct runner *runner, change_list changes);
/* Moves each agent that has a path. */
void game_actors_walk(struct runner *runner);
void game_actors_free(struct runner *runner);

#endif
