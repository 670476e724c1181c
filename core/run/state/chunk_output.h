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

/* See core/run/replay.h. It is stored. */
typedef struct logged_answer {
    uint32_t slot;
    uint32_t word; /* The check's node, shifted left past the answer_bits. */
} logged_answer;

enum answer_bits { ANSWER_IS_TRUE = 1, ANSWER_IN_UPDATE = 2, ANSWER_NODE_SHIFT = 2 };

static inline logged_answer logged_answer_to(const tick_question *question, bool in_update, bool answer)
{
    return (logged_answer){question->actor.slot, question->node << ANSWER_NODE_SHIFT |
                                                     (in_update ? ANSWER_IN_UPDATE : 0U) |
                                                     (answer ? ANSWER_IS_TRUE : 0U)};
}

typedef struct chunk_output {
    /* The usual chunk has all its events from one pass, and leaves them with the worker, whose memory is in the cache.
     * Otherwise they are in `events`. */
    event_range worker_events;
    bool disordered;   /* The segments are not in the agents' order. */
    bool resends_keys; /* `resend_keys` is not empty. */
    event_array events;
    ARRAY(event_segment) segments;
    ARRAY(key_update) updates;
    ARRAY(logged_answer) answers;
    ARRAY(work_ticket) tickets;
    buffer trace;                      /* The decisions of traced agents. */
    uint32_t most_events;              /* In one tick, since the last trim. */
    uint64_t resend_keys[CHUNK_WORDS]; /* Agents of which the driver must be sent every key. */
} chunk_output;

#endif
