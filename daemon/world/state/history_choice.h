/* How much of its past a world is to keep, as `copse world history` has chosen. */
#ifndef DAEMON_WORLD_STATE_HISTORY_CHOICE_H
#define DAEMON_WORLD_STATE_HISTORY_CHOICE_H

#include <stdbool.h>
#include <stdint.h>

enum { DEFAULT_HISTORY_SECONDS = 600, MOST_HISTORY_SECONDS = 366 * 86400, MOST_HISTORY_LENGTH = 10000 };

/* Zeroed, a world keeps its past for the default duration. Like its other settings, this outlasts a fresh start. */
typedef struct history_choice {
    bool is_made;
    uint32_t seconds;
    uint32_t length; /* How many decisions agent.history lists if it is not told. 0: as many as it can. */
} history_choice;

#endif
