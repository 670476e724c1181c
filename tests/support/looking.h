/* Looking at the agents of a game's world "w". */
#ifndef TESTS_SUPPORT_LOOKING_H
#define TESTS_SUPPORT_LOOKING_H

#include "tests/support/game.h"

/* A daemon and a driver, with the actors "bob" (id 1, running `tree`) and "eve" (id 2, no agent). Nothing has ticked.
 */
typedef struct scene {
    game playing;
    copse_world *world;
    copse_client *client;
    copse_actor bob, eve;
} scene;

scene scene_start(const char *tree);
/* The standard output of a `copse` command that must succeed. */
const char *output_of(const scene *stage, const char *command);
/* Checks a command's exit status, and that its message names the cause. */
void check_refusal(const scene *stage, const char *command, int status, const char *cause);
const char *text_in(const json_t *object, const char *member);
/* A line for each decision: its tick if it has one, its kind and its text. */
const char *lines_of(const json_t *decisions);

#endif
