/* What a chunk's agents produce in one tick, until the world's thread reads it: events, changes of keys that the
 * driver must be sent, tickets for budgeted work, and the trace. */
#ifndef CORE_RUN_STATE_CHUNK_OUTPUT_H
#define CORE_RUN_STATE_CHUNK_OUTPUT_H

#include "core/run/state/key_storage.h"
#include "core/run/state/work_ticket.h"

typedef ARRAY(tick_event) event_array;

/* One agent's events, from `first` up to the next segment's. */
typedef struct event_segment {
    uint32_t first, row;
} event_segment;

/* Some consecutive events in a worker's own array. */
typedef struct event_range {
    uint32_t worker, first, count;
} event_range;

typedef struct key_update {
    uint8_t row;
    key_index key;
    raw_value value;
} key_update;

typedef struct chunk_output {
    /* The usual chunk has all its events from one pass, and leaves them with the worker, whose memory is in the cache.
     * Otherwise they are in `events`. */
    event_range worker_events;
    bool disordered;   /* The segments are not in the agents' order. */
    bool resends_keys; /* `resend_keys` is not empty. */
    event_array events;
    ARRAY(event_segment) segments;
    ARRAY(key_update) updates;
    ARRAY(work_ticket) tickets;
    buffer trace;                      /* The decisions of traced agents. */
    uint32_t most_events;              /* In one tick, since the last trim. */
    uint64_t resend_keys[CHUNK_WORDS]; /* Agents of which the driver must be sent every key. */
} chunk_output;

#endif
