/* One agent's tick (B3), and its parking at a check that needs the game. */
#include "core/run/input/iterate.h"
#include "core/run/nodes/nodes.h"
#include "core/run/tick/prefetch.h"

static ALWAYS_INLINE void write_key(agent *self, const agent_input *input)
{
    key_index key = key_of(self, input);
    if (key == KEY_NONE)
        return;
    bool ignored = self->state->flags & AGENT_OVER;
    if (input->from_other || ignored)
        board_touch(self, key);
    if (!ignored && board_store_raw(self, key, &input->value, &self->world->input_texts))
        agent_key_changed(self, key);
}

/* B19, B33 */
static ALWAYS_INLINE void finish_run(agent *self, extent size, int64_t token, result outcome)
{
    for (uint32_t i = 0; i < size.lanes; i++) {
        lane *each = &agent_lanes(self, size)[i];
        if (each->state == LANE_IDLE || each->value != token || !self->nodes[each->task].by_game)
            continue;
        if (each->state == LANE_RUNNING) {
            agent_end_task(self, each, outcome);
        } else {
            each->state = LANE_IDLE;
            agent_tell_task(self, self->out, each->task, EVENT_FINISH, RESULT_ABORTED);
        }
        return;
    }
}

/* B75. The agent already has the program with the new tree; what is left is to restart the tasks that run another. */
static NOINLINE void restart_subtrees(agent *self, name_id tag, name_id tree)
{
    const flat_label *labels = self->tree->node_labels;
    node_index root = self->state->subtree_root != NO_NODE ? self->state->subtree_root : self->state->current;
    for (; root != NO_NODE && root != ROOT_NODE; root = self->nodes[root].parent) {
        node_index task = self->nodes[root].parent;
        if (labels[task].tag == tag && (tree ? labels[root].tree != tree : self->nodes[task].subtree != root))
            request_restart(self, task, NO_ITEM);
    }
}

static NOINLINE void publish(agent *self, name_id condition, result answer)
{
    uint32_t offset = program_use(self->tree, condition)->published_offset;
    if (offset) {
        *(uint8_t *)record_at(self->state, offset) = (uint8_t)answer;
        return;
    }
    /* A subtree that the agent is given later may need it. */
    dormant_entry published = {dormant_answer_id(world_text(self->world, condition)), answer, 0};
    span old = overflow_read(&self->home->overflow, self->state->dormant);
    buffer *list = &self->space->bytes;
    buffer_clear(list);
    for (size_t i = 0; i < dormant_count(old); i++) {
        dormant_entry entry = dormant_at(old, i);
        if (entry.id == published.id && entry.value == answer)
            return;
        if (entry.id != published.id)
            buffer_put(list, &entry, sizeof entry);
    }
    if (answer != RESULT_NONE)
        buffer_put(list, &published, sizeof published);
    self->home->failed |= list->failed;
    self->state->dormant = overflow_store(&self->home->overflow, buffer_span(list));
}

static ALWAYS_INLINE void apply_input(agent *self, extent size, const agent_input *input)
{
    int64_t number;
    memcpy(&number, &input->value, sizeof number);
    if (input->kind == INPUT_KEY)
        write_key(self, input);
    else if (input->kind == INPUT_FINISH)
        finish_run(self, size, number, input->detail);
    else if (input->kind == INPUT_COOLDOWN) /* It belongs to the actor, so it counts even when the agent is over. */
        cooldown_start(record_at(self->state, program_use(self->tree, input->name)->tag_offset), self->world->now,
                       number, input->detail);
    else if (input->kind == INPUT_PUBLISH)
        publish(self, input->name, input->detail);
    else if (input->kind == INPUT_SUBTREE)
        restart_subtrees(self, input->name, (name_id)number);
    else if (input->kind == INPUT_STOP && !(self->state->flags & AGENT_OVER))
        agent_stop(self);
}

/* After the inputs, so that no key is left holding such an actor. */
static NOINLINE void clear_removed_actors(agent *self)
{
    for (key_index key = 0; key < self->tree->key_count && !(self->state->flags & AGENT_OVER); key++) {
        if (!world_clears_key(self->world, self->state, &self->tree->keys[key]))
            continue;
        board_store(self, key, &(key_value){.type = KEY_ACTOR, .cleared = true});
        board_touch(self, key);
        agent_key_changed(self, key);
    }
}

/* B76. The first writes are the initial values, which the start may read. Returns the input after them. */
static NOINLINE uint32_t start(agent *self)
{
    uint32_t next = self->first_input;
    for (const agent_input *input; (input = input_at(self, next)) && input->kind == INPUT_KEY; next = input->link)
        write_key(self, input);
    self->state->flags &= (uint8_t)~AGENT_UNSTARTED;
    self->state->upkept = self->clock - self->world->dt;
    agent_start_tree(self, ROOT_NODE, self->state->upkept);
    return next;
}

/* B33 */
static inline bool awaits_abort(const agent *self, extent size)
{
    for (uint32_t i = 0; i < size.lanes; i++)
        if (agent_lanes(self, size)[i].state == LANE_AWAITED)
            return true;
    return false;
}

enum { UNUSUAL_FLAGS = AGENT_UNSTARTED | AGENT_PAUSED | AGENT_NO_CONTROLLER };

/* A visit is compiled several times, with some of these as constants. */
typedef struct visit_kind {
    extent size;
    bool narrow, asks;
    bool ordinary; /* The agent has none of the UNUSUAL_FLAGS, none is traced singly, and no keys are being cleared. */
} visit_kind;

static inline bool is_parked(const agent *self, visit_kind kind)
{
    return kind.asks && self->parked;
}

static ALWAYS_INLINE void apply_inputs(agent *self, visit_kind kind, uint32_t next)
{
    if (!kind.ordinary && (self->state->flags & (AGENT_UNSTARTED | AGENT_PAUSED)) == AGENT_UNSTARTED)
        next = start(self);
    while (next != NO_INPUT && !is_parked(self, kind)) {
        const agent_input *input = &self->space->inputs.items[next];
        next = input->link;
        if (kind.asks)
            self->next_input = next;
        apply_input(self, kind.size, input);
    }
    if (!kind.ordinary && self->world->cleared_actors.count)
        clear_removed_actors(self);
}

/* Phases 2 to 4. */
static ALWAYS_INLINE void advance(agent *self, visit_kind kind, record *state)
{
    int64_t elapsed = self->clock - state->upkept;
    state->upkept = self->clock;
    BITS_EACH (item, word, kind.size.item_words, record_active(state)[word] & self->tree->polled[word])
        self->items[item].update(self, &self->items[item], elapsed);
    if (state->pending.kind != REQUEST_NONE && !is_parked(self, kind) && !awaits_abort(self, kind.size))
        (kind.narrow ? agent_serve_narrow_request : agent_serve_request)(self);
    for (uint32_t i = 0; i < kind.size.lanes && !is_parked(self, kind); i++) {
        lane *each = &agent_lanes(self, kind.size)[i];
        if (each->state != LANE_RUNNING)
            continue;
        const flat_node *task = &self->nodes[each->task];
        result outcome = task->progresses ? task->behaviour->progress(self, task, each) : RESULT_NONE;
        if (outcome != RESULT_NONE)
            agent_end_task(self, each, outcome);
    }
}

/* Says when the agent must next be visited, if no input comes first. */
static ALWAYS_INLINE void schedule(agent *self, extent size, const record *state)
{
    chunk *home = self->home;
    self->wake = WAKE_NEVER;
    self->polls = self->faces = false;
    cones_forget_others(&home->cones, self->place);
    if (!(state->flags & (AGENT_OVER | AGENT_PAUSED))) {
        BITS_EACH (item, word, size.item_words, record_active(state)[word] & self->tree->polled[word])
            self->items[item].schedule(self, &self->items[item]);
        for (uint32_t i = 0; i < size.lanes; i++) {
            const lane *each = &agent_lanes(self, size)[i];
            if (each->state == LANE_RUNNING && self->nodes[each->task].schedules)
                self->nodes[each->task].behaviour->schedule(self, &self->nodes[each->task], each);
        }
        if (state->pending.kind != REQUEST_NONE && !awaits_abort(self, size))
            wake_next_tick(self);
    }
    if (!self->faces)
        cones_forget_first(&home->cones, self->place);
    if (self->wake == WAKE_NEVER)
        chunk_clear_wake(home, self->place);
    else
        chunk_set_wake(home, self->place, self->world->now + (self->wake > self->clock ? self->wake - self->clock : 0));
}

static ALWAYS_INLINE void visit(agent *self, visit_kind kind, const planned_visit *plan)
{
    record *state = plan->state;
    workspace *space = self->space;
    uint32_t first_event = self->out->count;
    size_t first_note = self->home->notes.size;
    if (kind.asks || !kind.ordinary)
        self->first_input = plan->first_input;
    if (kind.asks) {
        self->first_answer = self->answer_cursor = plan->first_answer;
        memcpy(space->before_visit, state, self->tree->record_bytes);
    }

    apply_inputs(self, kind, plan->first_input);
    if (!(state->flags & (AGENT_OVER | AGENT_PAUSED)) && !is_parked(self, kind))
        advance(self, kind, state);

    if (is_parked(self, kind)) {
        memcpy(state, space->before_visit, self->tree->record_bytes);
        self->out->count = first_event;
        self->home->notes.size = first_note;
        self->home->failed |= !ARRAY_PUSH(self->home->parked, (parked_agent){self->question, self->place});
        self->parked = false;
        self->next_input = NO_INPUT;
        space->touched.count = 0;
        space->visits--;
        return;
    }
    if (space->touched.count || (kind.asks && bits_has(self->home->rewound, self->place))) {
        agent_report_keys(self);
        space->touched.count = 0;
    }
    if (self->out != &space->events)
        chunk_claim_events(self->home, self->place, first_event);
    schedule(self, kind.size, state);
}

static NOINLINE void visit_any(agent *self, const planned_visit *plan)
{
    agent_take_place(self, plan->place, plan->state);
    agent_find_trace(self);
    visit(self, (visit_kind){.size = extent_of(plan->tree), .asks = plan->tree->asks}, plan);
}

/* Goes on while the agents are ordinary and have the same tree. Returns the next visit. */
static ALWAYS_INLINE const planned_visit *visit_ordinary(agent *self, visit_kind kind, const planned_visit *plan,
                                                         const planned_visit *end, fetch_list *ahead)
{
    const sim *world = self->world;
    self->has_controller = true;
    do {
        fetch_for_visit(world, plan, ahead);
        record *state = plan->state;
        self->state = state;
        self->active = record_active(state);
        self->lanes = agent_lanes(self, kind.size);
        self->clock = world->now - state->clock_base;
        self->place = plan->place;
        visit(self, kind, plan);
    } while (++plan < end && plan->tree == self->tree && !(plan->state->flags & UNUSUAL_FLAGS));
    return plan;
}

static NOINLINE const planned_visit *visit_narrow(agent *self, const planned_visit *plan, const planned_visit *end,
                                                  fetch_list *ahead)
{
    return visit_ordinary(self, (visit_kind){NARROW, .narrow = true, .ordinary = true}, plan, end, ahead);
}

static NOINLINE const planned_visit *visit_narrow_asking(agent *self, const planned_visit *plan,
                                                         const planned_visit *end, fetch_list *ahead)
{
    return visit_ordinary(self, (visit_kind){NARROW, .narrow = true, .asks = true, .ordinary = true}, plan, end, ahead);
}

static NOINLINE const planned_visit *visit_wide(agent *self, const planned_visit *plan, const planned_visit *end,
                                                fetch_list *ahead)
{
    return visit_ordinary(self, (visit_kind){extent_of(self->tree), .asks = self->tree->asks, .ordinary = true}, plan,
                          end, ahead);
}

void agents_visit(agent *self, uint32_t first, uint32_t end, fetch_list *ahead)
{
    const sim *world = self->world;
    workspace *space = self->space;
    const planned_visit *plan = space->planned.items + first, *last = space->planned.items + end;
    bool calm = !world->traced.count && !world->cleared_actors.count;
    space->touched.count = 0;
    space->visits += end - first;
    while (plan < last) {
        agent_use_program(self, plan->tree);
        if (!calm || plan->state->flags & UNUSUAL_FLAGS) {
            fetch_for_visit(world, plan, ahead);
            visit_any(self, plan++);
        } else if (!is_narrow(plan->tree)) {
            plan = visit_wide(self, plan, last, ahead);
        } else {
            plan = (plan->tree->asks ? visit_narrow_asking : visit_narrow)(self, plan, last, ahead);
        }
    }
}
