/* The stand-in's side of motion: it gives actors their motion, reads their poses, and moves and turns those that Copse
 * only steers. */
#ifndef CLI_SCENARIO_RUN_POSES_H
#define CLI_SCENARIO_RUN_POSES_H

#include "cli/scenario/run/internal.h"

void poses_change_motion(struct runner *runner, game_actor *changed, const actor_change *change);
/* After a tick. */
void poses_read(struct runner *runner);
/* Before the next: a game without physics, whose actors do just what they are told. */
void poses_obey(struct runner *runner);

#endif
