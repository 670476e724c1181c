/* Agents lie in chunks, in order of creation. A chunk holds all that its agents change, so it is the unit of work for
 * a worker and of storage for a checkpoint. An agent's seat is its chunk's number times CHUNK_AGENTS plus its place. */
#ifndef CORE_RUN_STATE_CHUNK_H
#define CORE_RUN_STATE_CHUNK_H

#include "core/base/bits.h"
#include "core/base/dense.h"
#include "core/run/state/cone_watch.h"
#include "core/run/state/text_pool.h"

enum { CHUNK_AGENTS = UINT8_MAX + 1, CHUNK_WORDS = CHUNK_AGENTS / 64 };

/* Wake times are kept in units of 64 microseconds, rounded down: an early visit changes nothing. */
enum { WAKE_SHIFT = 6 };

#define WAKE_NEVER INT64_MAX
#define NO_INPUT 0  /* In a workspace, whose first input is a blank. */
#define NO_ANSWER 0 /* A chunk's answers count from 1. */

typedef struct member {
    uint32_t offset;         /* Of its state. */
    uint32_t program_number; /* Its number in the world; 0 once the agent has left. */
} member;

typedef enum input_kind {
    INPUT_CANCELLED,
    INPUT_KEY,
    INPUT_FINISH,
    INPUT_STOP,
    INPUT_COOLDOWN,
    INPUT_SUBTREE,
    INPUT_PUBLISH,
} input_kind;

/* A key's bytes as they lie in an agent's state. In an input, a text is a piece in the world's `input_texts`. */
typedef struct raw_value {
    uint32_t words[3];
} raw_value;

typedef struct agent_input {
    uint8_t kind, row;
    uint8_t detail;  /* A key's type, a result, or whether a cooldown is added. */
    bool from_other; /* The driver does not know of this write. */
    name_id name;
    uint32_t link;   /* In the world's queue, the chunk's input before it; in a workspace, the agent's next. */
    raw_value value; /* Also a run's token, a duration or a tree's name. */
} agent_input;

typedef struct given_answer {
    uint8_t row;
    bool answer;
    attachment_index attachment; /* The observer whose update was asked ahead; NO_ATTACHMENT for the next question that
                                    the agent asks. */
    uint32_t poll;               /* With an attachment: the place of its poll. */
    uint32_t link;               /* The agent's next answer, as of the last plan. */
} given_answer;

typedef struct parked_agent {
    tick_question question;
    uint32_t row;
} parked_agent;

typedef struct key_update {
    uint8_t row;
    key_index key;
    raw_value value;
} key_update;

/* One agent's events from `first` up to the next segment's. */
typedef struct event_segment {
    uint32_t first, row;
} event_segment;

typedef struct path_ticket {
    uint64_t tick, order; /* The queue is sorted by these. */
    actor_ref actor;
    uint32_t lane;
} path_ticket;

typedef ARRAY(tick_event) event_array;

/* When buffers are next checked for being too large. Each trim doubles the wait, so that they settle at the size of
 * a burst that keeps coming back. */
typedef struct trim_plan {
    uint64_t last_tick;
    uint32_t doublings;
} trim_plan;

/* A run of a worker's events. */
typedef struct event_range {
    uint32_t worker, first, count;
} event_range;

struct chunk {
    /* The world's own thread reads every chunk several times in a tick, so the fields are grouped by cache line. An
     * input needs only the first. */
    int64_t next_wake;                /* No agent is due before this. */
    uint32_t last_input, input_count; /* In the world's queue. */
    uint64_t woken[CHUNK_WORDS];
    /* If not 0, all agents have this program and lie in order, so that `members` need not be read. */
    uint32_t uniform_program, uniform_bytes;
    bool watches_cones;
    bool busy;    /* It is in the world's list of that name. */
    bool changed; /* Since the last snapshot. */
    bool members_changed;
    bool disordered; /* The segments are not in the agents' order. */
    bool resends_keys;
    bool shares_polls; /* Some agent has had more than one. */
    bool failed;       /* Memory ran out. */

    /* The usual chunk has all its events from one pass, and leaves them with the worker, whose memory is warm. */
    event_range worker_events;
    uint32_t asked_polls; /* The first so many polls are in the open round. */
    ARRAY(poll_watch) polls;
    ARRAY(parked_agent) parked;
    size_t first_answer;
    uint32_t most_answers, most_events; /* In one tick, since the last trim. */

    event_array events;
    ARRAY(event_segment) segments;
    ARRAY(key_update) updates;
    buffer trace; /* Decisions of traced agents in this tick. */
    ARRAY(path_ticket) tickets;
    ARRAY(given_answer) answers;
    ARRAY(tick_question) poll_questions; /* One for each poll. */

    uint64_t stale_polls[CHUNK_WORDS]; /* Woken by something that may change what their observers ask. */
    uint64_t rewound[CHUNK_WORDS];     /* Parked, with writes of the driver taken back from its copy of their keys. */

    char *states;
    uint32_t first_slot, last_slot; /* Its agents' actors lie within these. */
    uint64_t present[CHUNK_WORDS];
    cone_watches cones;
    buffer text_pool;
    size_t text_pool_limit;       /* Its size at which dead pieces are collected. */
    int64_t wake_base;            /* World time. */
    uint32_t wakes[CHUNK_AGENTS]; /* After the base; UINT32_MAX for never. */

    uint32_t number, count, live;
    dense_pool *pool; /* Holds it and its states. */
    trim_plan trims;
    uint64_t serial; /* Rises with the order of chunks, and names its page. */
    size_t records_size, records_capacity, records_unused;
    uint64_t resend_keys[CHUNK_WORDS]; /* The driver must be sent all their keys. */
    member members[CHUNK_AGENTS];
};

static inline agent_state *chunk_state(const struct chunk *chunk, uint32_t row)
{
    return (agent_state *)(chunk->states +
                           (chunk->uniform_program ? row * chunk->uniform_bytes : chunk->members[row].offset));
}

/* `time` is not before the last chunk_take_due. */
static inline void chunk_set_wake(struct chunk *chunk, uint32_t row, int64_t time)
{
    int64_t units = (time - chunk->wake_base) >> WAKE_SHIFT;
    chunk->wakes[row] = units < UINT32_MAX ? (uint32_t)units : UINT32_MAX - 1;
    chunk->next_wake = time < chunk->next_wake ? time : chunk->next_wake;
}

static inline void chunk_clear_wake(struct chunk *chunk, uint32_t row)
{
    chunk->wakes[row] = UINT32_MAX;
}

/* These have the agent visited in the next run. A needless visit changes nothing. The first is for a cause that cannot
 * change what its polls ask, or the keys that the driver sees in them. */
static inline void chunk_wake(struct chunk *chunk, uint32_t row)
{
    bits_add(chunk->woken, row);
    chunk->next_wake = 0;
}

static inline void chunk_wake_and_drop_polls(struct chunk *chunk, uint32_t row)
{
    chunk_wake(chunk, row);
    if (chunk->polls.count)
        bits_add(chunk->stale_polls, row);
}

static inline void raise_peak(uint32_t *most, uint32_t now)
{
    *most = now > *most ? now : *most;
}

static inline bool is_oversized(uint32_t capacity, uint32_t most_used)
{
    return capacity > 3 * (uint64_t)most_used + 16;
}

struct chunk *chunk_create(dense_pool *pool);
void chunk_destroy(struct chunk *chunk);

/* Room for an agent's state at the end of `states`, which may move. */
bool chunk_allocate(struct chunk *chunk, uint32_t bytes, uint32_t *offset);
/* Adds the agents that are due to `woken`. Their visits set their next deadlines. */
void chunk_take_due(struct chunk *chunk, const kernel_set *kernels, int64_t now);
/* Says whose events those from `first` on are. */
void chunk_claim_events(struct chunk *chunk, uint32_t row, uint32_t first);
/* Puts the events in the order of B2. No more may follow. */
void chunk_sort_events(struct chunk *chunk, event_array *scratch);
void chunk_clear_resends(struct chunk *chunk);
void chunk_clear_output(struct chunk *chunk);
/* Gives back the memory that a flood took, and returns whether there was any. */
bool chunk_trim(struct chunk *chunk);

#endif
