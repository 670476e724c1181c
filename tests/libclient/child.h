/* Runs part of a test in a child process, which may change its limits or be killed without harm to the suite. */
#ifndef TESTS_LIBCLIENT_CHILD_H
#define TESTS_LIBCLIENT_CHILD_H

#include "tests/support/game.h"

/* Returns what `body` returns, or 128 and the number of the signal that killed the child. `body` must not use CHECK. */
int in_child(int (*body)(const char *argument), const char *argument);
/* For a child: connects, attaches to the world "w", ticks with one actor, and disconnects. After a failure its
 * status is returned if the error names `cause`, and otherwise the error is printed and 100 is returned. */
int play_once(copse_client_def def, copse_transport transport, const char *cause);

#endif
