/* One agent while it is being run, and the parts of its tick. */
#ifndef CORE_RUN_AGENT_AGENT_CONTEXT_H
#define CORE_RUN_AGENT_AGENT_CONTEXT_H

#include "core/run/state/sim_state.h"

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

    /* A check without an answer parks the agent: what it has done is undone, and once the game has answered it runs
     * again from the start of its tick. Until it is unwound, all checks are false. */
    bool parked;
    tick_question question;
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
    agent->out = &chunk->events;
    agent->workspace = &world->workspaces[worker];
    agent->worker = worker;
    agent->events = world->subscription;
    agent->traced = world->traces_all;
    agent->uses_last_answers = agent->parked = false;
    agent->first_input = agent->next_input = NO_INPUT;
    agent->first_answer = agent->answer_cursor = NO_ANSWER;
    agent->evaluation = NULL;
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

static inline int64_t *state_words(const agent_context *agent, const struct attachment *attachment)
{
    return state_at(agent->state, attachment->state_offset);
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

static inline void wake_at(agent_context *agent, int64_t clock)
{
    agent->wake = clock < agent->wake ? clock : agent->wake;
}

static inline void wake_next_tick(agent_context *agent)
{
    agent->wake = agent->clock;
}

/* ---- events.c ---- */

/* NULL if memory runs out; otherwise the caller may fill in the rest. */
static inline tick_event *agent_add_event(agent_context *agent, event_array *into, event_kind kind, uint32_t node,
                                          name_id name)
{
    if (!ARRAY_RESERVE(*into, (size_t)into->count + 1)) {
        agent->chunk->failed = true;
        return NULL;
    }
    tick_event *event = &into->items[into->count++];
    *event = (tick_event){
        .actor = agent->state->actor, .user = agent->state->user, .node = node, .name = name, .kind = (uint8_t)kind};
    return event;
}

/* These also give NULL if the event is not wanted. */
static inline tick_event *agent_emit(agent_context *agent, event_array *into, event_kind kind, uint32_t node,
                                     name_id name)
{
    return agent->events >> kind & 1 ? agent_add_event(agent, into, kind, node, name) : NULL;
}

tick_event *agent_send_listed(agent_context *agent, event_array *into, const struct attachment *attachment,
                              event_kind kind, result outcome);

static inline bool attachment_sends(const agent_context *agent, const struct attachment *attachment, event_kind kind)
{
    return attachment->sent[agent->has_controller] >> kind & 1;
}

/* B57 */
static inline uint8_t attachment_form(const agent_context *agent, const struct attachment *attachment, event_kind kind)
{
    return agent->has_controller && attachment->params->events.ai >> kind & 1 ? EVENT_FLAG_AI : 0;
}

static inline tick_question agent_question(const agent_context *agent, const struct attachment *check)
{
    return (tick_question){agent->state->actor,
                           agent->state->user,
                           check->handle,
                           check->name,
                           attachment_form(agent, check, EVENT_CHECK),
                           0};
}

static inline tick_event *agent_send(agent_context *agent, event_array *into, const struct attachment *attachment,
                                     event_kind kind, result outcome)
{
    return (attachment->sent[agent->has_controller] & agent->events) >> kind & 1
               ? agent_send_listed(agent, into, attachment, kind, outcome)
               : NULL;
}

void agent_send_done(agent_context *agent, result outcome);
/* What it has under way, flagged as resumed. */
void agent_send_activities(agent_context *agent);

/* ---- requests.c: B27 to B34 ---- */

/* B31, B34 */
bool request_beats_pending(const agent_state *state, search_request request);

static inline void request_offer(agent_state *state, search_request request)
{
    if (state->pending.kind != REQUEST_NONE && !request_beats_pending(state, request))
        return;
    state->pending = request;
    state->flags &= (uint8_t)~AGENT_CAUSED_LATENT;
}

/* Any kind but a takeover. */
static inline void request_make(agent_context *agent, search_request request)
{
    agent_state *state = agent->state;
    request_offer(state, request);
    state->flags |= AGENT_UNLIMITED; /* B32 counts the losers too. */
}

void request_self_abort(agent_context *agent, const struct attachment *observer);
/* With the admission test of B29. */
void request_takeover(agent_context *agent, const struct attachment *observer);
void request_restart(agent_context *agent, node_index node, attachment_index cause);

/* ---- observers.c ---- */

/* B11 */
bool agent_admits(agent_context *agent, node_index node);
/* B26 */
void observer_react(agent_context *agent, const struct attachment *observer);

/* The same, if the `value` of its outermost decorator is known. */
static inline void observer_take_value(agent_context *agent, const struct attachment *observer, bool value)
{
    if (value == agent_is_in(agent, observer->node))
        return;
    if (value)
        request_takeover(agent, observer);
    else
        request_self_abort(agent, observer);
}

/* B8 */
void agent_key_changed(agent_context *agent, key_index key);

/* ---- search.c ---- */

/* These two send their events at once. The first tells a main task's decorators that it has ended (B68). */
void search_leave_main(agent_context *agent, node_index task, result outcome);
void search_leave_all(agent_context *agent);

/* ---- commit.c ---- */

/* Phase 3 of B3, for any tree and for a narrow one. No latent abort is awaited. */
void agent_serve_request(agent_context *agent);
void agent_serve_narrow_request(agent_context *agent);
/* B64 */
void agent_start_tree(agent_context *agent, node_index root, int64_t since);
/* B78 */
void agent_stop(agent_context *agent);

/* ---- visit.c ---- */

struct prefetch_list;

/* Runs the ticks of the worker's planned visits from `first` up to `end`, which are of the chunk that `agent` is open
 * for. Each goes to its end or to a check that needs the game. */
void agents_visit(agent_context *agent, uint32_t first, uint32_t end, struct prefetch_list *ahead);

/* ---- checks.c ---- */

/* A `result`: what the game said when the check was last asked. */
static inline uint8_t *last_answer(const agent_context *agent, const struct attachment *check)
{
    return state_at(agent->state, check->asked_offset);
}

/* B59: the answer, before `invert`. */
bool agent_ask(agent_context *agent, const struct attachment *check);
/* The same in an observer's update, whose answer may have been asked ahead. */
bool agent_ask_in_update(agent_context *agent, const struct attachment *check);
/* While it is scheduled: has the check asked in every tick. */
void agent_poll(agent_context *agent, const struct attachment *check, uint8_t quiet_answer);
/* Sends the driver the keys that it does not have right. */
void agent_report_keys(agent_context *agent);

/* ---- notes.c: what a traced agent decides, in words ---- */

void trace_refusal(agent_context *agent, node_index node, const struct attachment *decorator);
void trace_request(agent_context *agent, const char *what, node_index node, attachment_index cause);
void trace_task(agent_context *agent, node_index task, event_kind kind, result outcome);
void trace_abort(agent_context *agent, node_index task, search_request request);
void trace_key(agent_context *agent, key_index key);
void trace_dropped_request(agent_context *agent, const char *text);

#endif
