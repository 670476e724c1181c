/* The state folder, which one daemon has at a time. */
#ifndef DAEMON_SERVER_STATE_FOLDER_H
#define DAEMON_SERVER_STATE_FOLDER_H

#include "daemon/base/settings.h"

/* Creates the folder, locks it, and sets `state_was_used`. Returns the lock's descriptor, to be left open, or -1. */
int folder_claim(struct settings *settings, error *err);
/* From now on a new daemon waits for the folder instead of being refused. */
void folder_announce_stopping(int lock);

#endif
