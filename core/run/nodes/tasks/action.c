/* B19: it runs until the game sends its result. */
#include "core/run/nodes/nodes.h"

const task_behaviour action_behaviour = {.by_game = true};
