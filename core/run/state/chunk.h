/* Agents lie in chunks of 256 rows, in order of creation. A chunk holds all that its agents can change, so it is the
 * unit of work for a worker and of storage for a checkpoint, and workers need no locks. */
#ifndef CORE_RUN_STATE_CHUNK_H
#define CORE_RUN_STATE_CHUNK_H

#include "core/base/bits.h"
#include "core/base/dense.h"
#include "core/base/invariant.h"
#include "core/run/state/agent_input.h"
#include "core/run/state/chunk_checks.h"
#include "core/run/state/chunk_output.h"
#include "core/run/state/cone_watch.h"
#include "core/run/state/watches.h"

/* Wake times are kept in units of 64 microseconds, rounded down: an early visit changes nothing. */
enum { WAKE_SHIFT = 6 };

#define WAKE_NEVER INT64_MAX

typedef struct member {
    uint32_t offset;         /* Of its state, in `states`. */
    uint32_t program_number; /* In the program cache; 0 once the agent has left. */
} member;

/* When buffers are next checked for being too large. Each trim doubles the wait, so that they settle at the size of
 * a burst that keeps coming back. */
typedef struct trim_plan {
    uint64_t last_tick;
    uint32_t doublings;
} trim_plan;

struct chunk {
    /* Queuing an input needs only these fields, which fill the first cache line. */
    int64_t next_wake;                /* No agent is due before this. */
    uint32_t last_input, input_count; /* In the world's queue. */
    uint64_t woken[CHUNK_WORDS];      /* The agents that the next pass visits. */
    /* If not 0, all agents have this program and lie in order, so that `members` need not be read. */
    uint32_t uniform_program, uniform_bytes;
    bool watches_places;           /* Cones or distances. */
    bool busy;                     /* It is in the simulation's list of that name. */
    bool changed, members_changed; /* Since it was last copied for a snapshot. A visit sets `visited` instead. */
    bool failed;                   /* Memory ran out. */

    chunk_checks checks;
    chunk_output output;

    /* What a pass reads. */
    char *states;
    uint32_t first_slot, last_slot; /* Its agents' actors lie within these. */
    uint64_t present[CHUNK_WORDS];  /* The rows that have an agent. */
    uint64_t visited[CHUNK_WORDS];  /* Since it was last copied for a snapshot. */
    chunk_watches *watches;         /* May be NULL. */
    cone_watches cones;
    buffer text_pool;
    size_t text_pool_limit;       /* The size at which its dead pieces are collected. */
    int64_t wake_base;            /* World time. */
    uint32_t wakes[CHUNK_AGENTS]; /* After the base; UINT32_MAX for never. */

    /* What only adding, removing and storing agents needs. */
    uint32_t number;      /* An agent's packed address is this times CHUNK_AGENTS, plus its row. */
    uint32_t count, live; /* Rows that were ever used, and those that have an agent now. */
    uint64_t serial;      /* Rises with the order of chunks, and names its page in a checkpoint. */
    dense_pool *pool;     /* Holds the chunk and its states. */
    trim_plan trims;
    size_t states_size, states_capacity, states_unused;
    member members[CHUNK_AGENTS];
};

static inline agent_state *chunk_state(const struct chunk *chunk, uint32_t row)
{
    ASSERT(row < chunk->count);
    return (agent_state *)(chunk->states +
                           (chunk->uniform_program ? row * chunk->uniform_bytes : chunk->members[row].offset));
}

/* `time` is not before the last chunk_take_due. */
static inline void chunk_set_wake(struct chunk *chunk, uint32_t row, int64_t time)
{
    ASSERT(time >= chunk->wake_base);
    int64_t units = (time - chunk->wake_base) >> WAKE_SHIFT;
    chunk->wakes[row] = units < UINT32_MAX ? (uint32_t)units : UINT32_MAX - 1;
    chunk->next_wake = time < chunk->next_wake ? time : chunk->next_wake;
}

static inline void chunk_clear_wake(struct chunk *chunk, uint32_t row)
{
    chunk->wakes[row] = UINT32_MAX;
}

/* Has the agent visited in the next pass. A needless visit changes nothing. This one is only for a cause that cannot
 * change what the agent's polls ask, or the keys that the driver sees while it answers them. */
static inline void chunk_wake(struct chunk *chunk, uint32_t row)
{
    bits_add(chunk->woken, row);
    chunk->next_wake = 0;
}

/* The same for any cause. The visit asks its own questions. */
static inline void chunk_wake_and_drop_polls(struct chunk *chunk, uint32_t row)
{
    chunk_wake(chunk, row);
    if (chunk->checks.polls.count)
        bits_add(chunk->checks.stale_polls, row);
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
/* Frees the memory that a burst of events or checks took, and returns whether there was any. */
bool chunk_trim(struct chunk *chunk);

#endif
