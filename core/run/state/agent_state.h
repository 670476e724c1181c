/* An agent's state is one block of memory without pointers, so that a copy of it is a savepoint. Its program says
 * where the parts lie that depend on the tree. These are the parts that every agent has. */
#ifndef CORE_RUN_STATE_AGENT_STATE_H
#define CORE_RUN_STATE_AGENT_STATE_H

#include "core/run/program/program.h"

enum { CHUNK_AGENTS = UINT8_MAX + 1, CHUNK_WORDS = CHUNK_AGENTS / 64 }; /* See chunk.h. */

/* These numbers are stored. */
typedef enum request_kind {
    REQUEST_NONE,
    REQUEST_ENTER_ROOT,
    REQUEST_TASK_ENDED,
    REQUEST_BACKGROUND,
    REQUEST_MAIN_ENDED,
    REQUEST_SELF_ABORT,
    REQUEST_TAKEOVER, /* Also a restart (B30). */
} request_kind;

typedef struct search_request {
    uint8_t kind, result;
    node_index node;
    attachment_index cause; /* The outermost decorator that made it, or NO_ATTACHMENT. */
} search_request;

#define NO_REQUEST ((search_request){REQUEST_NONE, RESULT_NONE, NO_NODE, NO_ATTACHMENT})

/* These too. */
enum agent_flag {
    AGENT_NO_CONTROLLER = 1 << 0,
    AGENT_ONCE = 1 << 1,
    AGENT_PAUSED = 1 << 2,
    AGENT_UNSTARTED = 1 << 3,
    AGENT_OVER = 1 << 4,
    AGENT_UNLIMITED = 1 << 5,     /* B32 sets the pending request no limit. */
    AGENT_CAUSED_LATENT = 1 << 6, /* The pending request caused a latent abort (B34). */
};

typedef struct agent_state {
    actor_ref actor;
    uint64_t user, random;
    int64_t clock_base; /* World time less the agent's clock; while paused, the clock itself. */
    /* The agent's clock at its last upkeep. A countdown's deadline is this plus its value, so ticks in which nothing is
     * due can be skipped. */
    int64_t last_upkeep;
    uint32_t dormant;      /* Pooled dormant_entry list. */
    uint32_t task_started; /* When the current task started: the low bits of the agent's clock in milliseconds. */
    node_index current;
    node_index subtree_root; /* The root that the current task started, or NO_NODE. */
    node_index limit;        /* B32 */
    search_request pending;
    uint8_t flags;
} agent_state;

/* State that outlives (B79) a dynamic subtree which is not in the agent's program, or a published answer for one. */
typedef struct dormant_entry {
    uint64_t id;
    int64_t value;
    uint64_t mark;
} dormant_entry;

typedef enum lane_state { LANE_IDLE, LANE_RUNNING, LANE_AWAITED } lane_state;

typedef struct lane {
    int64_t value; /* A run's token, or a wait's deadline. */
    node_index task;
    uint8_t state;
    /* Of the parallel whose main task has this lane. */
    uint8_t main_result; /* RESULT_NONE while that task is entered. */
    bool main_repeats, background_tried;
} lane;

/* Stored. */
enum move_flag {
    MOVE_GUIDED = 1 << 0, /* The engine finds the paths; otherwise the task is a plain action. */
    MOVE_WAITING = 1 << 1,
    MOVE_HAS_PATH = 1 << 2,
    MOVE_FAILED = 1 << 3,
    MOVE_PARTIAL = 1 << 4,     /* The end of the path is as near as the agent can get. */
    MOVE_FAR = 1 << 5,         /* It waits in the line of far paths. */
    MOVE_SPLIT = 1 << 6,       /* Its search has begun, in an earlier tick. */
    MOVE_KNOWS_AREAS = 1 << 7, /* It has `areas` and `detour`. A path that release 0.1.0 stored has not. */
    MOVE_UNREPORTED = 1 << 8,  /* The present driver has not been told its path. */
};

/* As a move_to fails, its flags get the move_failure from this bit up. */
enum { MOVE_FAILURE_SHIFT = 16 };

/* What a lane adds for a move_to. */
typedef struct move_state {
    uint64_t asked_tick; /* Its place in the queue while it waits. */
    actor_ref goal_actor;
    vec3 goal; /* What the last path was asked for. */
    uint32_t flags;
    union {
        struct { /* With MOVE_HAS_PATH. */
            vec3 end;
            float detour;
        };
        struct { /* With MOVE_SPLIT. The search itself is a function of these, and is redone after a restart. */
            vec3 search_start;
            uint32_t paid_work;
        };
    };
    uint64_t areas; /* A bit for each that its path enters. */
} move_state;

/* The first float of a vector key that is unset. Written values are finite. */
#define UNSET_VECTOR_BITS UINT32_MAX

static inline uint64_t *state_active(const agent_state *state)
{
    return (uint64_t *)(state + 1);
}

static inline void *state_at(const agent_state *state, uint32_t offset)
{
    return (char *)state + offset;
}

static inline int64_t state_clock(const agent_state *state, int64_t now)
{
    return state->flags & AGENT_PAUSED ? state->clock_base : now - state->clock_base;
}

static inline uint32_t clock_millis(int64_t clock)
{
    return (uint32_t)(clock / 1000);
}

static inline lane *state_lanes(const agent_state *state, const struct program *program)
{
    return state_at(state, program->lanes_offset);
}

/* Unlike being in its branch (B10), this holds for a main task while the background runs, and not once it has ended. */
static inline bool state_has_entered(const agent_state *state, const struct program *program, node_index index)
{
    const program_node *node = &program->nodes[index];
    if (!node->is_main)
        return program_contains(program, index, state->current);
    return program_contains(program, node->parent, state->current) &&
           state_lanes(state, program)[node->lane].main_result == RESULT_NONE;
}

static inline move_state *state_move(const agent_state *state, const struct program *program, uint32_t lane_number)
{
    return (move_state *)state_at(state, program->moves_offset) + lane_number;
}

static inline sense_memory *state_memory(const agent_state *state, const sense_def *sense)
{
    return state_at(state, sense->memory_offset);
}

/* The move_to in that lane, if it runs and the engine finds its paths. */
static inline move_state *state_guided_move(const agent_state *state, const struct program *program,
                                            uint32_t lane_number)
{
    if (!program->moves_offset || lane_number >= program->lane_count)
        return NULL;
    const lane *in_lane = &state_lanes(state, program)[lane_number];
    move_state *move = state_move(state, program, lane_number);
    bool moving = in_lane->state == LANE_RUNNING && program->nodes[in_lane->task].moves;
    return moving && move->flags & MOVE_GUIDED ? move : NULL;
}

#endif
