/* Agents lie in chunks, in order of creation. A chunk holds all that its agents change, so it is the unit of work for
 * a worker and of storage for a checkpoint. An agent's seat is its chunk's number times CHUNK_AGENTS plus its place. */
#ifndef CORE_RUN_CHUNK_H
#define CORE_RUN_CHUNK_H

#include "core/base/bits.h"
#include "core/run/cones.h"
#include "core/run/overflow.h"

enum { CHUNK_AGENTS = 256, CHUNK_WORDS = CHUNK_AGENTS / 64, WAKE_GROUP = 16, WAKE_GROUPS = CHUNK_AGENTS / WAKE_GROUP };

#define WAKE_NEVER INT64_MAX
#define NO_INPUT UINT32_MAX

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
    INPUT_ANSWER,        /* To the next question that the agent asks. */
    INPUT_POLLED_ANSWER, /* To the update of `item`, asked ahead. */
} input_kind;

/* A key's bytes as they lie in a record. In an input, a text is a piece in the world's `input_texts`. */
typedef struct raw_value {
    uint32_t words[3];
} raw_value;

typedef struct agent_input {
    uint8_t kind, agent;
    uint8_t detail;  /* A key's type, a result, or whether a cooldown is added. */
    bool from_other; /* The driver does not know of this write. */
    union {
        name_id name;
        uint32_t item;
    };
    uint32_t next;   /* The agent's next input. */
    raw_value value; /* Also a run's token, a duration or a tree's name. */
} agent_input;

/* A custom observer that is asked in every tick without a visit, as long as the answer changes nothing. */
typedef struct poll_watch {
    actor_ref actor;
    uint64_t user;
    uint32_t node, condition;
    item_index item; /* NO_ITEM once its agent has been woken. */
    uint8_t agent, flags;
    uint8_t quiet_answer; /* 0 or 1; or POLL_ALWAYS_WAKES. */
    uint8_t answer;
} poll_watch;

enum { POLL_ALWAYS_WAKES = 2 };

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

typedef struct chunk {
    /* What a tick reads of a chunk with nothing to do comes first. */
    int64_t next_wake; /* No agent is due before this. */
    ARRAY(poll_watch) polls;
    bool watches_cones;
    bool busy;    /* It is in the world's list of that name. */
    bool changed; /* Since the last snapshot. */
    bool roster_changed;
    bool disordered; /* The segments are not in the agents' order. */
    bool has_new_boards;
    bool failed; /* Memory ran out. */
    uint32_t number, count, live;

    ARRAY(agent_input) inputs;
    event_array events;
    ARRAY(event_segment) segments;
    char *records;
    uint64_t woken[CHUNK_WORDS];
    cone_watches cones;
    uint32_t visits;
    uint32_t asked_polls; /* The first so many polls are in the open round. */
    size_t first_answer;
    ARRAY(parked_agent) parked;
    ARRAY(key_update) updates;
    ARRAY(path_ticket) tickets;
    buffer overflow;
    size_t overflow_limit;             /* Its size at which dead pieces are collected. */
    buffer notes;                      /* Decisions of traced agents in this tick. */
    uint32_t most_inputs, most_events; /* In one tick, since `trimmed_tick`. */

    uint64_t trimmed_tick;
    uint64_t serial; /* Rises with the order of chunks, and names its page. */
    size_t records_size, records_capacity, records_unused;
    uint64_t new_boards[CHUNK_WORDS]; /* The driver must be sent all their keys. */

    int64_t group_wakes[WAKE_GROUPS]; /* Each at most the least of its group. */
    int64_t wakes[CHUNK_AGENTS];      /* World time. */
    member members[CHUNK_AGENTS];
} chunk;

static inline record *chunk_record(const chunk *agents, uint32_t agent)
{
    return (record *)(agents->records + agents->members[agent].offset);
}

static inline void chunk_set_wake(chunk *agents, uint32_t agent, int64_t time)
{
    int64_t *group = &agents->group_wakes[agent / WAKE_GROUP];
    agents->wakes[agent] = time;
    *group = time < *group ? time : *group;
    agents->next_wake = time < agents->next_wake ? time : agents->next_wake;
}

/* Has the agent visited in the next run. A needless visit changes nothing. */
static inline void chunk_rouse(chunk *agents, uint32_t agent)
{
    chunk_set_wake(agents, agent, 0);
}

chunk *chunk_create(void);
void chunk_destroy(chunk *agents);

/* Room for a record at the end of `records`, which may move. */
bool chunk_allocate(chunk *agents, uint32_t bytes, uint32_t *offset);
/* Adds the agents that are due to `woken`, and forgets their deadlines. */
void chunk_take_due(chunk *agents, int64_t now);
/* Says whose events those from `first` on are. */
void chunk_claim_events(chunk *agents, uint32_t agent, uint32_t first);
/* Puts the events in the order of B2. */
void chunk_sort_events(chunk *agents, event_array *scratch);
void chunk_forget_boards(chunk *agents);
void chunk_clear_output(chunk *agents);
/* Gives back the memory that a flood took. */
void chunk_trim(chunk *agents);

#endif
