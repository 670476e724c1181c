/* What a world keeps for those who look at its agents, and the calls by which it keeps that up. All of it belongs to
 * the world's thread. While nobody looks, each call is a test or two. */
#ifndef DAEMON_INSPECT_INSPECTION_H
#define DAEMON_INSPECT_INSPECTION_H

#include "core/base/buffer.h"

struct live_world;

enum { HISTORY_MOST_LENGTH = 10000 };

/* Zeroed: nobody looks. */
typedef struct inspection {
    struct watch *watches;
    struct history *history; /* NULL until it is needed. */
    uint32_t history_length; /* The world's choice. Like its other settings, it outlasts a fresh start. */
    int64_t stays_until;     /* A world without sessions stays loaded for whoever has just looked. 0: nobody has. */
} inspection;

/* Takes the tick's notes. */
void inspection_after_tick(struct live_world *world);
/* Answers the watchers that are due, and lets go of those that have fallen silent. */
void inspection_attend(struct live_world *world, int64_t now);
/* The earlier of `deadline` and the next time to attend; 0 stands for none. */
int64_t inspection_deadline(const struct live_world *world, int64_t deadline);
bool inspection_holds_world(const struct live_world *world);
/* Before the simulation goes: ends the watches and puts the history away. */
void inspection_close(struct live_world *world);

/* Before the first tick of a simulation. It may read the disk. */
void history_resume(struct live_world *world);
/* Between ticks. 0 turns it off and deletes it. */
void history_choose_length(struct live_world *world, uint32_t length);
/* Writes it to its file, if it has changed. It waits for the disk, so it is for a world without a driver. */
void history_save(struct live_world *world);

#endif
