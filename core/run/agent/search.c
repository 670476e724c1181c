/* The search for the next task (B11 to B16, B21, B22, B28 to B32, B45 to B47, B68 to B73).
 *
 * No set of entered nodes is kept: they are the current task, its ancestors, and the main tasks that have not ended of
 * the parallels among those.
 *
 * Searches are kept as routes. So this file reads and changes nothing of an agent but what routes.h takes for its start
 * and position; all else goes through `perform` or route_admits. */
#include "core/run/agent/search_steps.h"

typedef struct search {
    agent *self;
    event_array *events;
    route_draft *draft;
    search_outcome outcome;
    node_index limit;
    node_index target;    /* The node that a takeover is still on its way to. */
    unsigned fresh_depth; /* From this depth down, the nodes on the way were entered by this search. */
    bool loops_repeat, discarded;
} search;

typedef enum step_kind { STEP_TRY, STEP_TRY_AGAIN, STEP_LEAVE, STEP_OVER } step_kind;

typedef struct step {
    step_kind kind;
    node_index node;
    uint8_t result; /* For STEP_LEAVE. */
} step;

/* What telling a node's decorators came to. */
typedef struct parting {
    result outcome;
    bool again;
} parting;

static inline bool perform(search *run, route_action action, uint32_t subject, uint8_t detail)
{
    bool verdict = route_perform(run->self, run->events, action, (uint16_t)subject, detail);
    route_note(run->draft, (route_step){(uint8_t)action, detail, verdict, (uint16_t)subject, 0});
    return verdict;
}

static inline void end_in_word(search *run, uint32_t word, uint64_t items)
{
    workspace *space = run->self->space;
    run->self->active[word] &= ~items;
    for (uint64_t rest = items & space->unended[word]; rest; rest &= rest - 1)
        space->netted[run->outcome.ended++] = (item_index)(word * 64 + (uint32_t)__builtin_ctzll(rest));
    space->unended[word] &= ~items;
}

static inline void end_items(search *run, uint32_t first, uint32_t end)
{
    if (end < 64) /* Without branches that depend on the node. */
        end_in_word(run, 0, (UINT64_MAX << (first & 63)) & ((UINT64_C(1) << end) - 1));
    else
        for (uint32_t word = first / 64; first < end && word * 64 < end; word++)
            end_in_word(run, word, bits_range(word, first, end));
}

static inline void end_item(search *run, uint32_t item)
{
    end_in_word(run, item / 64, UINT64_C(1) << item % 64);
}

static void end_below(search *run, const flat_node *node)
{
    end_items(run, node->own_end, node->branch_end);
}

static bool breaks_limit(search *run, node_index node)
{
    run->discarded = program_contains(run->self->tree, node, run->limit);
    return run->discarded;
}

/* B14, B21. In what an abort unwinds, results are `forced`: force_success has no say (B28). */
static parting tell_decorators_left(search *run, const flat_node *node, result outcome, bool forced)
{
    agent *self = run->self;
    bool again = false;
    for (uint32_t index = node->first_item; index < node->first_service; index++) {
        const flat_item *item = &self->items[index];
        if (item->kind == DECORATOR_FORCE_SUCCESS && outcome == RESULT_FAILURE && !forced)
            outcome = RESULT_SUCCESS;
        if (item_sends(self, item, EVENT_EXECUTION_FINISH))
            perform(run, ROUTE_TELL_FINISH, index, (uint8_t)outcome);
        if (item->behaviour->leave)
            again |= perform(run, ROUTE_LEAVE, index, 0);
        if (item->aborts == ABORTS_SELF)
            end_item(run, index);
        else if (item->aborts == ABORTS_LOWER_PRIORITY && outcome != RESULT_ABORTED)
            bits_add(self->active, index);
    }
    return (parting){outcome, again};
}

static parting leave(search *run, node_index index, result outcome, bool forced)
{
    agent *self = run->self;
    const record *state = self->state;
    const flat_node *node = &self->nodes[index];
    const lane *own = &self->lanes[node->lane];
    if (own->state == LANE_RUNNING && own->task == index)
        run->outcome.left_lanes |= UINT64_C(1) << node->lane;
    if (node->runs_subtree && (index != state->current || state->subtree_root != NO_NODE)) {
        end_below(run, node);
        perform(run, ROUTE_FINISH_SUBTREE, index, (uint8_t)outcome);
    }
    if (index != ROOT_NODE || state->flags & AGENT_ONCE)
        end_items(run, node->first_service, node->own_end);
    if (node->ends_branch)
        end_below(run, node);
    return tell_decorators_left(run, node, outcome, forced);
}

/* Leaves what is entered below `top`, innermost first. If that is a parallel, `spares_main` keeps its main task. */
static void unwind(search *run, node_index top, result outcome, bool spares_main)
{
    const agent *self = run->self;
    for (node_index index = self->state->current; index != top; index = self->nodes[index].parent) {
        const flat_node *node = &self->nodes[index];
        if (!node->is_main)
            leave(run, index, outcome, true);
        if (!(node->is_main || node->is_background) || (spares_main && node->parent == top))
            continue;
        if (self->lanes[self->nodes[node->parent].lane].main_result == RESULT_NONE)
            leave(run, node->parent + 1, RESULT_ABORTED, true); /* B72 */
    }
}

/* B13, B21 */
static void enter(search *run, const flat_node *node, bool repeat)
{
    agent *self = run->self;
    run->fresh_depth = node->depth < run->fresh_depth ? node->depth : run->fresh_depth;
    for (uint32_t index = node->first_item; index < node->first_service; index++) {
        const flat_item *item = &self->items[index];
        if (item_sends(self, item, EVENT_EXECUTION_START))
            perform(run, ROUTE_TELL_START, index, RESULT_NONE);
        if (item->behaviour->enter)
            perform(run, ROUTE_ENTER, index, repeat);
        if (item->aborts == ABORTS_LOWER_PRIORITY)
            end_item(run, index);
        else if (item->aborts != ABORTS_NONE)
            bits_add(self->active, index);
    }
    if (node->is_main) {
        lane *own = &self->lanes[node->lane];
        own->main_result = RESULT_NONE;
        own->main_repeats = false;
        own->background_tried &= repeat;
    }
    for (uint32_t index = node->first_service; !node->is_task && index < node->own_end; index++) {
        bits_add(self->active, index);
        perform(run, ROUTE_ENTER, index, repeat);
    }
}

static node_index first_child(const search *run, node_index parent)
{
    node_index child = parent + 1;
    while (run->target != NO_NODE && run->self->nodes[child].end <= run->target)
        child = run->self->nodes[child].end;
    return child;
}

static step choose(search *run, node_index task, bool rests)
{
    run->outcome.task = task;
    run->outcome.rests = rests;
    return (step){.kind = STEP_OVER};
}

/* B71: the main task has ended, and no background pass is under way. */
static step close_parallel(const search *run, node_index parallel)
{
    const lane *main = &run->self->lanes[run->self->nodes[parallel].lane];
    return main->main_repeats ? (step){STEP_TRY_AGAIN, parallel + 1, RESULT_NONE}
                              : (step){STEP_LEAVE, parallel, main->main_result};
}

/* B15, B69. A `fresh` node was refused, or entered and left, in this search. */
static inline step return_to_parent(search *run, node_index index, result outcome, bool fresh)
{
    const agent *self = run->self;
    const flat_node *node = &self->nodes[index];
    if (index == ROOT_NODE) {
        run->outcome.tree_result = (uint8_t)outcome;
        return choose(run, NO_NODE, false);
    }
    const flat_node *parent = &self->nodes[node->parent];
    if (node->is_background) {
        if (self->lanes[parent->lane].main_result != RESULT_NONE)
            return close_parallel(run, node->parent);
        return fresh ? choose(run, node->parent + 1, true) : (step){STEP_TRY, index, RESULT_NONE};
    }
    bool goes_on = parent->kind == NODE_SELECTOR ? outcome == RESULT_FAILURE
                                                 : parent->kind == NODE_SEQUENCE && outcome == RESULT_SUCCESS;
    return goes_on && node->end < parent->end ? (step){STEP_TRY, node->end, RESULT_NONE}
                                              : (step){STEP_LEAVE, node->parent, (uint8_t)outcome};
}

/* B47 */
static inline step go_on(search *run, node_index index, parting left)
{
    const flat_node *node = &run->self->nodes[index];
    bool fresh = node->depth >= run->fresh_depth;
    if (left.again && run->loops_repeat && !fresh && !node->is_background)
        return (step){STEP_TRY_AGAIN, index, RESULT_NONE};
    return return_to_parent(run, index, left.outcome, fresh);
}

/* B12, B21 */
static step refuse(search *run, node_index index)
{
    agent *self = run->self;
    const flat_node *node = &self->nodes[index];
    if (self->parked || breaks_limit(run, index))
        return (step){.kind = STEP_OVER};
    run->target = NO_NODE;
    for (uint32_t item = node->first_item; item < node->first_service; item++)
        self->active[item / 64] |= (uint64_t)(self->items[item].aborts >= ABORTS_LOWER_PRIORITY) << item % 64;
    return return_to_parent(run, index, node->forces_success ? RESULT_SUCCESS : RESULT_FAILURE, true);
}

static step try_node(search *run, node_index index, bool repeat)
{
    const flat_node *node = &run->self->nodes[index];
    if (index == run->target)
        run->target = NO_NODE;
    if (!route_admits(run->self, index, run->draft))
        return refuse(run, index);
    enter(run, node, repeat);
    return node->is_task ? choose(run, index, false) : (step){STEP_TRY, first_child(run, index), RESULT_NONE};
}

/* B28 */
static step serve_self_abort(search *run, node_index index)
{
    unwind(run, index, RESULT_FAILURE, false);
    parting left = leave(run, index, RESULT_FAILURE, false);
    end_below(run, &run->self->nodes[index]);
    return go_on(run, index, left);
}

/* B29, B30 */
static step serve_takeover(search *run, node_index index, node_index limit)
{
    const agent *self = run->self;
    node_index pivot = self->nodes[index].parent;
    while (!agent_is_in(self, pivot))
        pivot = self->nodes[pivot].parent;
    unwind(run, pivot, RESULT_ABORTED, true);
    end_items(run, self->nodes[index].first_item, self->tree->item_count);
    run->limit = limit;
    run->target = index;
    run->loops_repeat = false;
    return (step){STEP_TRY, first_child(run, pivot), RESULT_NONE};
}

/* B68, B71 */
static step serve_background(search *run, node_index index)
{
    node_index parallel = run->self->nodes[index].parent;
    lane *main = &run->self->lanes[run->self->nodes[parallel].lane];
    bool owes_a_pass = main->main_result == RESULT_SUCCESS && !main->background_tried && !main->main_repeats;
    if (main->main_result != RESULT_NONE && !owes_a_pass)
        return close_parallel(run, parallel);
    main->background_tried = true;
    return (step){STEP_TRY, index, RESULT_NONE};
}

static step serve(search *run)
{
    const record *state = run->self->state;
    search_request request = state->pending;
    switch (request.kind) {
    case REQUEST_ENTER_ROOT:
        return (step){STEP_TRY, request.node, RESULT_NONE};
    case REQUEST_TASK_ENDED:
        return (step){STEP_LEAVE, request.node, request.result};
    case REQUEST_SELF_ABORT:
        return serve_self_abort(run, request.node);
    case REQUEST_TAKEOVER:
        return serve_takeover(run, request.node, state->flags & AGENT_UNLIMITED ? NO_NODE : state->limit);
    case REQUEST_BACKGROUND:
        return serve_background(run, request.node);
    default: /* B70 */
        unwind(run, request.node - 1, request.result, true);
        return (step){STEP_LEAVE, request.node - 1, request.result};
    }
}

static search begin(agent *self, event_array *events, route_draft *draft)
{
    for (uint32_t word = 0; word < self->tree->item_words; word++)
        self->space->unended[word] = self->active[word] & self->tree->noticed[word];
    return (search){.self = self,
                    .events = events,
                    .draft = draft,
                    .limit = NO_NODE,
                    .target = NO_NODE,
                    .fresh_depth = LIMIT_TREE_DEPTH,
                    .loops_repeat = true};
}

/* Adds the items of `among` that the search has made active to the list, and returns how many. */
static uint16_t list_begun(const agent *self, const uint64_t *among, bool skips_services, item_index *list)
{
    const uint64_t *before = record_active(self->space->before_search), *services = self->tree->services;
    uint16_t count = 0;
    BITS_EACH (item, word, self->tree->item_words,
               self->active[word] & ~before[word] & among[word] & ~(skips_services ? services[word] : 0))
        list[count++] = (item_index)item;
    return count;
}

/* B23, and steps 3 and 4 of B17. */
static void net_items(const agent *self, search_outcome *outcome)
{
    item_index *list = self->space->netted;
    uint16_t ended = 0;
    for (uint32_t i = 0; i < outcome->ended; i++)
        if (!bits_has(self->active, list[i]))
            list[ended++] = list[i];
    uint16_t observers = list_begun(self, self->tree->noticed, true, list + ended);
    outcome->begun = observers + list_begun(self, self->tree->services, false, list + ended + observers);
    item_index *polled = list + ended + outcome->begun;
    for (uint32_t i = 0, count = list_begun(self, self->tree->polled, false, polled); i < count; i++)
        if (!self->items[polled[i]].behaviour->activation_updates)
            polled[outcome->polled++] = polled[i];
    outcome->ended = ended;
    outcome->items = list;
}

/* B35 */
static bool ignores_restart(const agent *self, node_index task)
{
    if (task == NO_NODE || task != self->state->current)
        return false;
    const flat_node *node = &self->nodes[task];
    return node->params->ignore_restart_self && !node->is_main && self->lanes[node->lane].state == LANE_RUNNING;
}

static search_fate fate_of(const search *run)
{
    const agent *self = run->self;
    if (run->discarded)
        return SEARCH_DISCARDED;
    if (ignores_restart(self, run->outcome.task))
        return SEARCH_IGNORED;
    BITS_EACH (i, word, 1, run->outcome.left_lanes)
        if (self->nodes[self->lanes[i].task].params->latent_abort)
            return SEARCH_AWAITS;
    return SEARCH_COMMITS;
}

search_outcome search_run(agent *self, route_draft *draft)
{
    search run = begin(self, &self->space->held, draft);
    node_index current = self->state->current;
    if (current != NO_NODE && self->nodes[current].is_main)
        end_items(&run, self->nodes[current].first_service, self->nodes[current].own_end); /* B68 */

    for (step next = serve(&run); next.kind != STEP_OVER;) {
        if (next.kind != STEP_LEAVE)
            next = try_node(&run, next.node, next.kind == STEP_TRY_AGAIN);
        else if (!breaks_limit(&run, next.node))
            next = go_on(&run, next.node, leave(&run, next.node, next.result, false));
        else
            break;
    }
    run.discarded |= self->parked;
    /* B22; or B77, where the root's services are the only items that are no observers. */
    if (!run.discarded)
        end_items(&run, self->nodes[run.outcome.task == NO_NODE ? ROOT_NODE : run.outcome.task].own_end,
                  self->tree->item_count);
    net_items(self, &run.outcome);
    run.outcome.fate = (uint8_t)fate_of(&run);
    return run.outcome;
}

void search_leave_main(agent *self, node_index task, result outcome)
{
    search run = begin(self, self->out, &(route_draft){0});
    const flat_node *node = &self->nodes[task];
    parting left = tell_decorators_left(&run, node, outcome, false);
    self->lanes[node->lane].main_result = (uint8_t)left.outcome;
    self->lanes[node->lane].main_repeats = left.again;
    if (self->nodes[node->parent].params->finish_mode == FINISH_IMMEDIATE && !left.again)
        request_make(self, (search_request){REQUEST_MAIN_ENDED, (uint8_t)left.outcome, task, NO_ITEM});
}

void search_leave_all(agent *self)
{
    search run = begin(self, self->out, &(route_draft){0});
    unwind(&run, NO_NODE, RESULT_ABORTED, false);
}
