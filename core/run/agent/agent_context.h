/* A worker's view of the agent that it is running: where its state and its program are, and what the visit has found
 * so far. It lives on the worker's stack, and nothing in it is stored. */
#ifndef CORE_RUN_AGENT_AGENT_CONTEXT_H
#define CORE_RUN_AGENT_AGENT_CONTEXT_H

#include "core/run/program/behaviour.h"
#include "core/run/state/sim_state.h"

/* A trial is a search's test of a node's decorators (B11), as opposed to an admission, an observer's test or a look. */
typedef enum trial_kind { TRIAL_NONE, TRIAL_FIRST, TRIAL_NEXT_PASS } trial_kind;

typedef struct agent_context {
    agent_state *state;
    const struct program *program;
    const program_node *nodes;
    const struct attachment *attachments;
    uint64_t *active; /* Observers and services. */
    lane *lanes;
    const sim *world; /* Shared by all workers. */
    struct chunk *chunk;
    struct workspace *workspace;
    event_array *out;
    int64_t clock; /* World time without its pauses. */
    uint32_t row, worker;
    uint32_t events; /* The subscription; 0 while it is only looked at. */
    bool has_controller, traced;
    uint8_t trial; /* trial_kind. It is set only for the decorators that notice it. */

    /* A check without an answer parks the agent: what it has done is undone, and once the game has answered it runs
     * again from the start of its tick. Until it is unwound, all checks are false. */
    bool parked;
    parked_agent parking;
    uint32_t first_input, next_input, first_answer, answer_cursor;
    sim_evaluation *evaluation; /* Where the answers come from outside a tick. */
    uint8_t answers_used;
    bool uses_last_answers; /* Checks repeat their last answers. One that has none counts as true, and sets
                               `lacked_answer`. */
    bool lacked_answer;
    bool polls;           /* While it is scheduled: it has a poll so far. */
    bool has_facing_cone; /* While it is scheduled: it has a facing cone so far. */
    int64_t wake;         /* While it is scheduled: the earliest deadline so far, on its own clock. */
} agent_context;

/* What the loops of a visit run over. Most trees have no parallel and at most 64 attachments, so the busiest functions
 * are compiled a second time with those counts as constants. */
typedef struct loop_bounds {
    uint32_t lanes, attachment_words;
} loop_bounds;

#define NARROW ((loop_bounds){1, 1})

static inline loop_bounds bounds_of(const struct program *program)
{
    return (loop_bounds){program->lane_count, program->attachment_words};
}

static inline bool is_narrow(const struct program *program)
{
    return program->lane_count == 1 && program->attachment_words == 1;
}

/* As `lanes`, but at a constant offset in a narrow tree: they follow the two sets of attachments (program.h). */
static inline lane *agent_lanes(const agent_context *agent, loop_bounds size)
{
    return (lane *)(state_active(agent->state) + (size_t)2 * size.attachment_words);
}

static inline void agent_use_state(agent_context *agent, agent_state *state)
{
    agent->state = state;
    agent->active = state_active(state);
    agent->lanes = state_lanes(state, agent->program);
}

/* Agents of one chunk can take turns in one struct: this once, and then the functions below for each. */
static inline void agent_open_chunk(agent_context *agent, const sim *world, struct chunk *chunk, uint32_t worker)
{
    agent->world = world;
    agent->chunk = chunk;
    agent->out = &chunk->output.events;
    agent->workspace = &world->workspaces[worker];
    agent->worker = worker;
    agent->events = world->subscription;
    agent->traced = world->traces_all;
    agent->uses_last_answers = agent->parked = false;
    agent->first_input = agent->next_input = NO_INPUT;
    agent->first_answer = agent->answer_cursor = NO_ANSWER;
    agent->evaluation = NULL;
    agent->trial = TRIAL_NONE;
}

static inline void agent_use_program(agent_context *agent, const struct program *program)
{
    agent->program = program;
    agent->nodes = program->nodes;
    agent->attachments = program->attachments;
}

static inline void agent_take_row(agent_context *agent, uint32_t row, agent_state *state)
{
    agent_use_state(agent, state);
    agent->clock = state_clock(state, agent->world->now);
    agent->row = row;
    agent->has_controller = !(state->flags & AGENT_NO_CONTROLLER);
}

static inline void agent_find_trace(agent_context *agent)
{
    const sim *world = agent->world;
    if (world->traced.count)
        agent->traced =
            world->traces_all || map_get(&world->traced, actor_ref_bits(agent->state->actor)) != MAP_MISSING;
}

static inline void agent_open(agent_context *agent, const sim *world, agent_address at, uint32_t worker)
{
    agent_open_chunk(agent, world, at.chunk, worker);
    agent_use_program(agent, program_at(world, at));
    agent_take_row(agent, at.row, state_of(at));
    agent_find_trace(agent);
}

/* Opens it on a copy of its state, so that testing its conditions changes nothing. `answers` may be NULL. */
static inline void agent_open_copy(agent_context *agent, const sim *world, agent_address at, uint32_t worker,
                                   sim_evaluation *answers)
{
    agent_open(agent, world, at, worker);
    agent_use_state(agent, memcpy(agent->workspace->before_visit, agent->state, agent->program->state_bytes));
    agent->events = 0;
    agent->traced = false;
    agent->evaluation = answers;
    agent->answers_used = 0;
    agent->uses_last_answers = !answers;
}

/* B10 */
static inline bool agent_is_in(const agent_context *agent, node_index node)
{
    return program_contains(agent->program, node, agent->state->current);
}

/* The words of state of an attachment or composite. */
static inline int64_t *composite_words(const agent_context *agent, const program_node *composite)
{
    return state_at(agent->state, composite->state.offset);
}

static inline int64_t *state_words(const agent_context *agent, const struct attachment *attachment)
{
    return state_at(agent->state, attachment->state.offset);
}

/* Each attachment has this one bit of state, and its file says what it means. */
static inline bool is_marked(const agent_context *agent, const struct attachment *attachment)
{
    return *(const uint64_t *)state_at(agent->state, attachment->mark_offset) & attachment->bit;
}

static inline void set_mark(agent_context *agent, const struct attachment *attachment, bool value)
{
    uint64_t *word = state_at(agent->state, attachment->mark_offset);
    *word = (*word & ~attachment->bit) | (attachment->bit & -(uint64_t)value);
}

/* With `invert`. A decorator without a condition is true (B11). */
static inline bool attachment_holds(agent_context *agent, const struct attachment *attachment)
{
    return !attachment->behaviour->holds || attachment->behaviour->holds(agent, attachment) != attachment->inverts;
}

static inline void wake_at(agent_context *agent, int64_t clock)
{
    agent->wake = clock < agent->wake ? clock : agent->wake;
}

static inline void wake_next_tick(agent_context *agent)
{
    agent->wake = agent->clock;
}

#endif
