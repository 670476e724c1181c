/* These suites play the same small game as the session suites. */
#include "tests/session/game.c" // NOLINT(bugprone-suspicious-include): a folder's helpers are linked only into its own suites.
