/* A store's revisions may come from an *origin* outside it, which is the fleet. That numbers them, and the store keeps
 * copies. */
#ifndef DAEMON_STORE_REVISION_ORIGIN_H
#define DAEMON_STORE_REVISION_ORIGIN_H

#include "core/base/error.h"

#include <stdint.h>

struct revision;

typedef struct revision_note {
    uint64_t number; /* The store fills in the time, and this if it is 0. */
    int64_t time;
    const char *client, *summary;
    bool imported; /* It came with a world or was pushed apart, and never becomes the latest. */
    uint64_t base; /* The revision that was the latest when the draft was begun. */
} revision_note;

typedef struct revision_origin {
    void *context;
    /* Keeps the draft for good, and numbers it. ERROR_STALE if the note's `base` is no longer the latest. */
    bool (*publish)(void *context, struct revision *draft, revision_note note, error *err);
    /* Copies a revision that the store lacks, if the origin has it. */
    bool (*fetch)(void *context, uint64_t number, error *err);
} revision_origin;

#endif
