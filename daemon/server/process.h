/* The daemon as a process: signals, limits, and its parent, which is systemd, a shell or a game. */
#ifndef DAEMON_SERVER_PROCESS_H
#define DAEMON_SERVER_PROCESS_H

#include "core/base/error.h"

typedef struct process {
    bool is_private;     /* It belongs to a game: see ENDPOINT_PARENT_DESCRIPTOR. */
    int stop_descriptor; /* Readable once the daemon should stop. */
    int parent;          /* A pidfd, or -1. */
} process;

/* Before any thread starts. */
bool process_prepare(process *self, bool is_private, error *err);
/* Whether the game that it belongs to has gone. */
bool process_is_orphan(const process *self);

void process_announce_ready(const process *self);
void process_announce_stopping(const process *self);
void process_announce_failure(const process *self, const error *err);

#endif
