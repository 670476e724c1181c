/* One agent while it is being run, and the parts of its tick. */
#ifndef CORE_RUN_AGENT_AGENT_RUN_H
#define CORE_RUN_AGENT_AGENT_RUN_H

#include "core/run/sim_internal.h"

typedef struct agent {
    record *state;
    const program *tree;
    const flat_node *nodes;
    const flat_item *items;
    uint64_t *active; /* Observers and services. */
    lane *lanes;
    const sim *world; /* Shared by all workers. */
    chunk *home;
    workspace *space;
    event_array *out;
    int64_t clock; /* World time without its pauses. */
    uint32_t place, worker;
    uint32_t events; /* The subscription; 0 while it is only looked at. */
    bool has_controller, traced;

    /* A check without an answer parks the agent: what it has done is undone, and once the game has answered it runs
     * again from the start of its tick. Until it is unwound, all checks are false. */
    bool parked;
    tick_question question;
    uint32_t first_input, next_input, first_answer, answer_cursor;
    sim_evaluation *evaluation; /* Where the answers come from outside a tick. */
    uint8_t answers_used;
    bool recalls; /* Checks repeat their last answers. One that has none counts as true, and sets `guessed`. */
    bool guessed;
    bool polls;   /* While it is scheduled: it has a poll so far. */
    bool faces;   /* While it is scheduled: it has a facing cone so far. */
    int64_t wake; /* While it is scheduled: the earliest deadline so far, on its own clock. */
} agent;

/* What the loops of a visit run over. Most trees have no parallel and at most 64 items, so the busiest functions are
 * compiled a second time with those counts as constants. */
typedef struct extent {
    uint32_t lanes, item_words;
} extent;

#define NARROW ((extent){1, 1})

static inline extent extent_of(const program *tree)
{
    return (extent){tree->lane_count, tree->item_words};
}

static inline bool is_narrow(const program *tree)
{
    return tree->lane_count == 1 && tree->item_words == 1;
}

/* As `lanes`, but at a constant offset in a narrow tree: they follow the two sets of items (program.h). */
static inline lane *agent_lanes(const agent *self, extent size)
{
    return (lane *)(record_active(self->state) + (size_t)2 * size.item_words);
}

static inline void agent_use_record(agent *self, record *state)
{
    self->state = state;
    self->active = record_active(state);
    self->lanes = record_lanes(state, self->tree);
}

/* Agents of one chunk can take turns in one struct: this once, and then the functions below for each. */
static inline void agent_open_home(agent *self, const sim *world, chunk *home, uint32_t worker)
{
    self->world = world;
    self->home = home;
    self->out = &home->events;
    self->space = &world->workspaces[worker];
    self->worker = worker;
    self->events = world->subscription;
    self->traced = world->traces_all;
    self->recalls = self->parked = false;
    self->first_input = self->next_input = NO_INPUT;
    self->first_answer = self->answer_cursor = NO_ANSWER;
    self->evaluation = NULL;
}

static inline void agent_use_program(agent *self, const program *tree)
{
    self->tree = tree;
    self->nodes = tree->nodes;
    self->items = tree->items;
}

static inline void agent_take_place(agent *self, uint32_t place, record *state)
{
    agent_use_record(self, state);
    self->clock = record_clock(state, self->world->now);
    self->place = place;
    self->has_controller = !(state->flags & AGENT_NO_CONTROLLER);
}

static inline void agent_find_trace(agent *self)
{
    const sim *world = self->world;
    if (world->traced.count)
        self->traced = world->traces_all || map_get(&world->traced, actor_ref_bits(self->state->actor)) != MAP_MISSING;
}

static inline void agent_open(agent *self, const sim *world, seat at, uint32_t worker)
{
    agent_open_home(self, world, at.home, worker);
    agent_use_program(self, seat_program(world, at));
    agent_take_place(self, at.place, seat_record(at));
    agent_find_trace(self);
}

/* Opens it on a copy of its record, so that testing its conditions changes nothing. `answers` may be NULL. */
static inline void agent_open_copy(agent *self, const sim *world, seat at, uint32_t worker, sim_evaluation *answers)
{
    agent_open(self, world, at, worker);
    agent_use_record(self, memcpy(self->space->before_visit, self->state, self->tree->record_bytes));
    self->events = 0;
    self->traced = false;
    self->evaluation = answers;
    self->answers_used = 0;
    self->recalls = !answers;
}

/* B10 */
static inline bool agent_is_in(const agent *self, node_index node)
{
    return program_contains(self->tree, node, self->state->current);
}

static inline int64_t *words_of(const agent *self, const flat_item *item)
{
    return record_at(self->state, item->state_offset);
}

/* Each item has this one bit of state, and its file says what it means. */
static inline bool is_marked(const agent *self, const flat_item *item)
{
    return *(const uint64_t *)record_at(self->state, item->mark_offset) & item->bit;
}

static inline void set_mark(agent *self, const flat_item *item, bool value)
{
    uint64_t *word = record_at(self->state, item->mark_offset);
    *word = (*word & ~item->bit) | (item->bit & -(uint64_t)value);
}

static inline void wake_at(agent *self, int64_t clock)
{
    self->wake = clock < self->wake ? clock : self->wake;
}

static inline void wake_next_tick(agent *self)
{
    self->wake = self->clock;
}

/* ---- events.c ---- */

/* NULL if memory runs out; otherwise the caller may fill in the rest. */
static inline tick_event *agent_add_event(agent *self, event_array *into, event_kind kind, uint32_t node, name_id name)
{
    if (!ARRAY_RESERVE(*into, (size_t)into->count + 1)) {
        self->home->failed = true;
        return NULL;
    }
    tick_event *event = &into->items[into->count++];
    *event = (tick_event){
        .actor = self->state->actor, .user = self->state->user, .node = node, .name = name, .kind = (uint8_t)kind};
    return event;
}

/* These also give NULL if the event is not wanted. */
static inline tick_event *agent_emit(agent *self, event_array *into, event_kind kind, uint32_t node, name_id name)
{
    return self->events >> kind & 1 ? agent_add_event(self, into, kind, node, name) : NULL;
}

tick_event *agent_tell_listed(agent *self, event_array *into, const flat_item *item, event_kind kind, result outcome);

static inline bool item_sends(const agent *self, const flat_item *item, event_kind kind)
{
    return item->sent[self->has_controller] >> kind & 1;
}

/* B57 */
static inline uint8_t item_form(const agent *self, const flat_item *item, event_kind kind)
{
    return self->has_controller && item->params->events.ai >> kind & 1 ? EVENT_FLAG_AI : 0;
}

static inline tick_question agent_question(const agent *self, const flat_item *check)
{
    return (tick_question){
        self->state->actor, self->state->user, check->handle, check->name, item_form(self, check, EVENT_CHECK), 0};
}

static inline tick_event *agent_tell(agent *self, event_array *into, const flat_item *item, event_kind kind,
                                     result outcome)
{
    return (item->sent[self->has_controller] & self->events) >> kind & 1
               ? agent_tell_listed(self, into, item, kind, outcome)
               : NULL;
}

void agent_tell_done(agent *self, result outcome);
/* What it has under way, flagged as resumed. */
void agent_tell_activities(agent *self);

/* ---- requests.c: B27 to B34 ---- */

/* B31, B34 */
bool request_beats_pending(const record *state, search_request request);

static inline void request_offer(record *state, search_request request)
{
    if (state->pending.kind != REQUEST_NONE && !request_beats_pending(state, request))
        return;
    state->pending = request;
    state->flags &= (uint8_t)~AGENT_CAUSED_LATENT;
}

/* Any kind but a takeover. */
static inline void request_make(agent *self, search_request request)
{
    record *state = self->state;
    request_offer(state, request);
    state->flags |= AGENT_UNLIMITED; /* B32 counts the losers too. */
}

void request_self_abort(agent *self, const flat_item *observer);
/* With the admission test of B29. */
void request_takeover(agent *self, const flat_item *observer);
void request_restart(agent *self, node_index node, item_index cause);

/* ---- observers.c ---- */

/* B11 */
bool agent_admits(agent *self, node_index node);
/* B26 */
void observer_react(agent *self, const flat_item *observer);

/* The same, if the `value` of its outermost decorator is known. */
static inline void observer_take_value(agent *self, const flat_item *observer, bool value)
{
    if (value == agent_is_in(self, observer->node))
        return;
    if (value)
        request_takeover(self, observer);
    else
        request_self_abort(self, observer);
}

/* B8 */
void agent_key_changed(agent *self, key_index key);

/* ---- search.c ---- */

/* These two send their events at once. The first tells a main task's decorators that it has ended (B68). */
void search_leave_main(agent *self, node_index task, result outcome);
void search_leave_all(agent *self);

/* ---- commit.c ---- */

/* Phase 3 of B3, for any tree and for a narrow one. No latent abort is awaited. */
void agent_serve_request(agent *self);
void agent_serve_narrow_request(agent *self);
/* B64 */
void agent_start_tree(agent *self, node_index root, int64_t since);
/* B78 */
void agent_stop(agent *self);

/* ---- visit.c ---- */

struct fetch_list;

/* Runs the ticks of the worker's planned visits from `first` up to `end`, which are of the chunk that `self` is open
 * for. Each goes to its end or to a check that needs the game. */
void agents_visit(agent *self, uint32_t first, uint32_t end, struct fetch_list *ahead);

/* ---- checks.c ---- */

/* A `result`: what the game said when the check was last asked. */
static inline uint8_t *last_answer(const agent *self, const flat_item *check)
{
    return record_at(self->state, check->asked_offset);
}

/* B59: the answer, before `invert`. */
bool agent_ask(agent *self, const flat_item *check);
/* The same in an observer's update, whose answer may have been asked ahead. */
bool agent_ask_in_update(agent *self, const flat_item *check);
/* While it is scheduled: has the check asked in every tick. */
void agent_poll(agent *self, const flat_item *check, uint8_t quiet_answer);
/* Sends the driver the keys that it does not have right. */
void agent_report_keys(agent *self);

/* ---- notes.c: what a traced agent decides, in words ---- */

void note_refusal(agent *self, node_index node, const flat_item *decorator);
void note_request(agent *self, const char *what, node_index node, item_index cause);
void note_task(agent *self, node_index task, event_kind kind, result outcome);
void note_abort(agent *self, node_index task, search_request request);
void note_key(agent *self, key_index key);
void note_text(agent *self, const char *text);

#endif
