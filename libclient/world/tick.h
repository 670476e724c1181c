/* The driver's side of a tick: it sends orders, and waits for their replies. */
#ifndef LIBCLIENT_WORLD_TICK_H
#define LIBCLIENT_WORLD_TICK_H

#include "libclient/world/session.h"

/* Gives the questions to the check callback, and leaves a byte for each in `world->answers`. */
copse_status world_ask_game(copse_world *world, copse_question_list questions);

#endif
