/* A replica is a copy of a world that is restored from a keyframe and given the entries that follow, by the same code
 * that a recovery and a live tick use. It belongs to the lookback's thread. */
#ifndef DAEMON_LOOKBACK_REPLICA_H
#define DAEMON_LOOKBACK_REPLICA_H

#include "daemon/lookback/timeline.h"
#include "daemon/world/replay.h"

typedef struct replica {
    live_world world; /* First, so that a hook can find the rest. */
    struct replica_hooks hooks;
    void *context; /* For the hooks. */
    replay run;
    uint64_t edition, keyframe_sequence;
    int64_t used_at;
    struct replica *next;
} replica;

/* At the start of the stretch. ERROR_NOT_FOUND or ERROR_DAMAGED if that is lost. */
replica *replica_restore(const timeline *past, uint32_t stretch, error *err);
/* Accepts NULL. */
void replica_free(replica *copy);
uint64_t replica_tick(const replica *copy);

typedef enum replica_stop {
    STOPPED_FOR_TIME,  /* It can go on. */
    STOPPED_AT_TICK,   /* That of the `last_tick`, or one at which the visitor said so. */
    STOPPED_AT_END,    /* Of the stretch. */
    STOPPED_AT_HOLE,   /* The next entry is lost. */
    STOPPED_BY_FAILURE /* An entry did not do what it did the first time, or memory ran out. */
} replica_stop;

typedef struct replica_course {
    uint32_t stretch;
    uint64_t last_tick;
    int64_t deadline; /* On the monotonic clock. It runs one tick at least. */
    /* Called after each entry has been taken; may be NULL. If it returns false, the replica stops at a tick's end. */
    bool (*after_entry)(void *context, const journal_entry *entry);
    void *context;
} replica_course;

/* After a hole or a failure, `why` says what has happened. */
replica_stop replica_advance(replica *copy, const timeline *past, const replica_course *course, error *why);

#endif
