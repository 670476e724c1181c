/* A timeline is a world's past as one look back finds it: from its keyframes up to the present at the time of asking.
 * A *stretch* is a keyframe with the entries up to the next one, or up to that present. */
#ifndef DAEMON_LOOKBACK_TIMELINE_H
#define DAEMON_LOOKBACK_TIMELINE_H

#include "daemon/past/past_reader.h"
#include "daemon/world/state/live_world.h"

typedef struct timeline {
    world_set *set;
    char name[LIMIT_NAME_BYTES + 1];
    uint64_t edition;
    bool is_recording;
    past_files keyframes;    /* One for each stretch, oldest first. */
    past_file old_decisions; /* Of another kind if there are none. */
    error absence;           /* Why there are no keyframes. */

    uint64_t last_sequence, last_tick;
    int64_t world_time, real_time; /* Of the present. */
} timeline;

/* On the world's thread, between ticks. Free it after a failure too. */
bool timeline_take(timeline *past, live_world *world, error *err);
void timeline_free(timeline *past);

/* Fails, with the cause, if it has no stretch. The functions below need one. */
bool timeline_exists(const timeline *past, error *err);
past_source timeline_source(const timeline *past);
const keyframe_head *stretch_start(const timeline *past, uint32_t stretch);
uint64_t stretch_last_sequence(const timeline *past, uint32_t stretch);
uint64_t stretch_last_tick(const timeline *past, uint32_t stretch);
/* That in which the tick is run, or the first. */
uint32_t stretch_of_tick(const timeline *past, uint64_t tick);
/* The last that starts no later, or the first. */
uint32_t stretch_of_time(const timeline *past, int64_t real_time);

/* Fails with ERROR_NOT_FOUND: the text, and then the range that is kept. */
bool timeline_refuse(const timeline *past, error *err, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
