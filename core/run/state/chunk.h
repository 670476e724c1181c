/* Agents lie in chunks, in order of creation. A chunk holds all that its agents change, so it is the unit of work for
 * a worker and of storage for a checkpoint. An agent's seat is its chunk's number times CHUNK_AGENTS plus its place. */
#ifndef CORE_RUN_STATE_CHUNK_H
#define CORE_RUN_STATE_CHUNK_H

#include "core/base/bits.h"
#include "core/base/dense.h"
#include "core/run/state/text_pool.h"
#include "core/run/tick/cone_watch.h"

enum { CHUNK_AGENTS = UINT8_MAX + 1, CHUNK_WORDS = CHUNK_AGENTS / 64 };

/* Wake times are kept in units of 64 microseconds, rounded down: an early visit changes nothing. */
enum { WAKE_SHIFT = 6 };

#define WAKE_NEVER INT64_MAX
#define NO_INPUT 0  /* In a workspace, whose first input is a blank. */
#define NO_ANSWER 0 /* A chunk's answers count from 1. */

typedef struct member {
    uint32_t offset;  /* Of its record. */
    uint32_t program; /* Its number in the world; 0 once the agent has left. */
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

/* A key's bytes as they lie in a record. In an input, a text is a piece in the world's `input_texts`. */
typedef struct raw_value {
    uint32_t words[3];
} raw_value;

typedef struct agent_input {
    uint8_t kind, agent;
    uint8_t detail;  /* A key's type, a result, or whether a cooldown is added. */
    bool from_other; /* The driver does not know of this write. */
    name_id name;
    uint32_t link;   /* In the world's queue, the chunk's input before it; in a workspace, the agent's next. */
    raw_value value; /* Also a run's token, a duration or a tree's name. */
} agent_input;

typedef struct given_answer {
    uint8_t agent;
    bool answer;
    item_index item; /* The observer whose update was asked ahead; NO_ITEM for the next question that the agent asks. */
    uint32_t poll;   /* With an item: the place of its poll. */
    uint32_t link;   /* The agent's next answer, as of the last plan. */
} given_answer;

typedef struct parked_agent {
    tick_question question;
    uint32_t agent;
} parked_agent;

typedef struct key_update {
    uint8_t agent;
    key_index key;
    raw_value value;
} key_update;

/* One agent's events from `first` up to the next segment's. */
typedef struct event_segment {
    uint32_t first, agent;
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
typedef struct lent_events {
    uint32_t worker, first, count;
} lent_events;

typedef struct chunk {
    /* The world's own thread reads every chunk several times in a tick, so the fields are grouped by cache line. An
     * input needs only the first. */
    int64_t next_wake;                /* No agent is due before this. */
    uint32_t last_input, input_count; /* In the world's queue. */
    uint64_t woken[CHUNK_WORDS];
    /* If not 0, all agents have this program and lie in order, so that `members` need not be read. */
    uint32_t sole_program, sole_bytes;
    bool watches_cones;
    bool busy;    /* It is in the world's list of that name. */
    bool changed; /* Since the last snapshot. */
    bool roster_changed;
    bool disordered; /* The segments are not in the agents' order. */
    bool has_new_boards;
    bool shares_polls; /* Some agent has had more than one. */
    bool failed;       /* Memory ran out. */

    /* The usual chunk has all its events from one pass, and leaves them with the worker, whose memory is warm. */
    lent_events lent;
    uint32_t asked_polls; /* The first so many polls are in the open round. */
    ARRAY(poll_watch) polls;
    ARRAY(parked_agent) parked;
    size_t first_answer;
    uint32_t most_answers, most_events; /* In one tick, since the last trim. */

    event_array events;
    ARRAY(event_segment) segments;
    ARRAY(key_update) updates;
    buffer notes; /* Decisions of traced agents in this tick. */
    ARRAY(path_ticket) tickets;
    ARRAY(given_answer) answers;
    ARRAY(tick_question) poll_questions; /* One for each poll. */

    uint64_t disturbed[CHUNK_WORDS]; /* Woken by something that may change what their observers ask. */
    uint64_t rewound[CHUNK_WORDS];   /* Parked, with writes of the driver taken back from its copy of their keys. */

    char *records;
    uint32_t first_slot, last_slot; /* Its agents' actors lie within these. */
    uint64_t present[CHUNK_WORDS];
    cone_watches cones;
    buffer overflow;
    size_t overflow_limit;        /* Its size at which dead pieces are collected. */
    int64_t wake_base;            /* World time. */
    uint32_t wakes[CHUNK_AGENTS]; /* After the base; UINT32_MAX for never. */

    uint32_t number, count, live;
    dense_pool *pool; /* Holds it and its records. */
    trim_plan trims;
    uint64_t serial; /* Rises with the order of chunks, and names its page. */
    size_t records_size, records_capacity, records_unused;
    uint64_t new_boards[CHUNK_WORDS]; /* The driver must be sent all their keys. */
    member members[CHUNK_AGENTS];
} chunk;

static inline record *chunk_record(const chunk *agents, uint32_t agent)
{
    return (record *)(agents->records +
                      (agents->sole_program ? agent * agents->sole_bytes : agents->members[agent].offset));
}

/* `time` is not before the last chunk_take_due. */
static inline void chunk_set_wake(chunk *agents, uint32_t agent, int64_t time)
{
    int64_t units = (time - agents->wake_base) >> WAKE_SHIFT;
    agents->wakes[agent] = units < UINT32_MAX ? (uint32_t)units : UINT32_MAX - 1;
    agents->next_wake = time < agents->next_wake ? time : agents->next_wake;
}

static inline void chunk_clear_wake(chunk *agents, uint32_t agent)
{
    agents->wakes[agent] = UINT32_MAX;
}

/* These have the agent visited in the next run. A needless visit changes nothing. The first is for a cause that cannot
 * change what its polls ask, or the keys that the driver sees in them. */
static inline void chunk_nudge(chunk *agents, uint32_t agent)
{
    bits_add(agents->woken, agent);
    agents->next_wake = 0;
}

static inline void chunk_rouse(chunk *agents, uint32_t agent)
{
    chunk_nudge(agents, agent);
    if (agents->polls.count)
        bits_add(agents->disturbed, agent);
}

static inline void peak_note(uint32_t *most, uint32_t now)
{
    *most = now > *most ? now : *most;
}

static inline bool is_oversized(uint32_t capacity, uint32_t most_used)
{
    return capacity > 3 * (uint64_t)most_used + 16;
}

chunk *chunk_create(dense_pool *pool);
void chunk_destroy(chunk *agents);

/* Room for a record at the end of `records`, which may move. */
bool chunk_allocate(chunk *agents, uint32_t bytes, uint32_t *offset);
/* Adds the agents that are due to `woken`. Their visits set their next deadlines. */
void chunk_take_due(chunk *agents, const kernel_set *kernels, int64_t now);
/* Says whose events those from `first` on are. */
void chunk_claim_events(chunk *agents, uint32_t agent, uint32_t first);
/* Puts the events in the order of B2. No more may follow. */
void chunk_sort_events(chunk *agents, event_array *scratch);
void chunk_forget_boards(chunk *agents);
void chunk_clear_output(chunk *agents);
/* Gives back the memory that a flood took, and returns whether there was any. */
bool chunk_trim(chunk *agents);

#endif
