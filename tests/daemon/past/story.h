/* A short game with a known past. Bob idles from tick 1. In tick 3 the game shows him eve, and he chases her; in tick 5
 * she is gone from his blackboard again. It ends after tick 6. */
#ifndef TESTS_DAEMON_PAST_STORY_H
#define TESTS_DAEMON_PAST_STORY_H

#include "tests/support/looking.h"

/* `settings` may be NULL. */
scene story_play(const char *settings, copse_world_def def);
/* The lines of `copse agent history w ARGUMENTS`. */
const char *history_of(const scene *stage, const char *arguments);
/* A member of the answer of world.past; -1 for null. */
long long past_figure(const scene *stage, const char *member);
/* Stops the daemon with that signal, starts it, and connects the scene's client anew. */
void scene_restart(scene *stage, int signal_number);

#endif
