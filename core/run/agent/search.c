/* The search for the next task (B11 to B16, B21, B22, B28 to B32, B45 to B47, B68 to B73).
 *
 * No set of entered nodes is kept: they are the current task, its ancestors, and the main tasks that have not ended of
 * the parallels among those.
 *
 * Searches are kept as routes. So this file reads and changes nothing of an agent but what routes.h takes for its start
 * and position; all else goes through `perform` or step_test_decorators. */
#include "core/run/agent/search_steps.h"

typedef struct search {
    agent_context *agent;
    event_array *events;
    step_recorder *recorder;
    search_outcome outcome;
    node_index limit;
    node_index target;    /* The node that a takeover is still on its way to. */
    unsigned fresh_depth; /* From this depth down, the nodes on the way were entered by this search. */
    bool loops_repeat, discarded;
} search;

typedef enum walk_kind { WALK_TRY, WALK_TRY_AGAIN, WALK_LEAVE, WALK_OVER } walk_kind;

typedef struct walk_move {
    walk_kind kind;
    node_index node;
    uint8_t result; /* For WALK_LEAVE. */
} walk_move;

/* What telling a node's decorators came to. */
typedef struct leave_result {
    result outcome;
    bool again;
} leave_result;

static inline bool perform(search *run, step_action action, uint32_t subject, uint8_t detail)
{
    bool verdict = step_perform(run->agent, run->events, action, (uint16_t)subject, detail);
    step_record(run->recorder, (search_step){(uint8_t)action, detail, verdict, (uint16_t)subject, 0});
    return verdict;
}

static inline void end_in_word(search *run, uint32_t word, uint64_t items)
{
    struct workspace *workspace = run->agent->workspace;
    run->agent->active[word] &= ~items;
    for (uint64_t rest = items & workspace->unended[word]; rest; rest &= rest - 1)
        workspace->netted[run->outcome.ended++] = (attachment_index)(word * 64 + (uint32_t)__builtin_ctzll(rest));
    workspace->unended[word] &= ~items;
}

static inline void end_attachments(search *run, uint32_t first, uint32_t end)
{
    if (end < 64) /* Without branches that depend on the node. */
        end_in_word(run, 0, (UINT64_MAX << (first & 63)) & ((UINT64_C(1) << end) - 1));
    else
        for (uint32_t word = first / 64; first < end && word * 64 < end; word++)
            end_in_word(run, word, bits_range(word, first, end));
}

static inline void end_attachment(search *run, uint32_t attachment)
{
    end_in_word(run, attachment / 64, UINT64_C(1) << attachment % 64);
}

static void end_below(search *run, const program_node *node)
{
    end_attachments(run, node->own_end, node->branch_end);
}

static bool breaks_limit(search *run, node_index node)
{
    run->discarded = program_contains(run->agent->program, node, run->limit);
    return run->discarded;
}

/* B14, B21. In what an abort unwinds, results are `forced`: force_success has no say (B28). */
static leave_result notify_decorators_left(search *run, const program_node *node, result outcome, bool forced)
{
    agent_context *agent = run->agent;
    bool again = false;
    for (uint32_t index = node->first_attachment; index < node->first_service; index++) {
        const struct attachment *attachment = &agent->attachments[index];
        if (attachment->kind == DECORATOR_FORCE_SUCCESS && outcome == RESULT_FAILURE && !forced)
            outcome = RESULT_SUCCESS;
        if (attachment_sends(agent, attachment, EVENT_EXECUTION_FINISH))
            perform(run, STEP_SEND_FINISH, index, (uint8_t)outcome);
        if (attachment->behaviour->leave)
            again |= perform(run, STEP_LEAVE, index, 0);
        if (attachment->aborts == ABORTS_SELF)
            end_attachment(run, index);
        else if (attachment->aborts == ABORTS_LOWER_PRIORITY && outcome != RESULT_ABORTED)
            bits_add(agent->active, index);
    }
    return (leave_result){outcome, again};
}

static leave_result leave(search *run, node_index index, result outcome, bool forced)
{
    agent_context *agent = run->agent;
    const agent_state *state = agent->state;
    const program_node *node = &agent->nodes[index];
    const lane *own = &agent->lanes[node->lane];
    if (own->state == LANE_RUNNING && own->task == index)
        run->outcome.left_lanes |= UINT64_C(1) << node->lane;
    if (node->runs_subtree && (index != state->current || state->subtree_root != NO_NODE)) {
        end_below(run, node);
        perform(run, STEP_FINISH_SUBTREE, index, (uint8_t)outcome);
    }
    if (index != ROOT_NODE || state->flags & AGENT_ONCE)
        end_attachments(run, node->first_service, node->own_end);
    if (node->ends_branch)
        end_below(run, node);
    return notify_decorators_left(run, node, outcome, forced);
}

/* Leaves what is entered below `top`, innermost first. If that is a parallel, `spares_main` keeps its main task. */
static void unwind(search *run, node_index top, result outcome, bool spares_main)
{
    const agent_context *agent = run->agent;
    for (node_index index = agent->state->current; index != top; index = agent->nodes[index].parent) {
        const program_node *node = &agent->nodes[index];
        if (!node->is_main)
            leave(run, index, outcome, true);
        if (!(node->is_main || node->is_background) || (spares_main && node->parent == top))
            continue;
        if (agent->lanes[agent->nodes[node->parent].lane].main_result == RESULT_NONE)
            leave(run, node->parent + 1, RESULT_ABORTED, true); /* B72 */
    }
}

/* B13, B21 */
static void enter(search *run, const program_node *node, bool repeat)
{
    agent_context *agent = run->agent;
    run->fresh_depth = node->depth < run->fresh_depth ? node->depth : run->fresh_depth;
    for (uint32_t index = node->first_attachment; index < node->first_service; index++) {
        const struct attachment *attachment = &agent->attachments[index];
        if (attachment_sends(agent, attachment, EVENT_EXECUTION_START))
            perform(run, STEP_SEND_START, index, RESULT_NONE);
        if (attachment->behaviour->enter)
            perform(run, STEP_ENTER, index, repeat);
        if (attachment->aborts == ABORTS_LOWER_PRIORITY)
            end_attachment(run, index);
        else if (attachment->aborts != ABORTS_NONE)
            bits_add(agent->active, index);
    }
    if (node->is_main) {
        lane *own = &agent->lanes[node->lane];
        own->main_result = RESULT_NONE;
        own->main_repeats = false;
        own->background_tried &= repeat;
    }
    for (uint32_t index = node->first_service; !node->is_task && index < node->own_end; index++) {
        bits_add(agent->active, index);
        perform(run, STEP_ENTER, index, repeat);
    }
}

static node_index first_child(const search *run, node_index parent)
{
    node_index child = parent + 1;
    while (run->target != NO_NODE && run->agent->nodes[child].end <= run->target)
        child = run->agent->nodes[child].end;
    return child;
}

static walk_move choose(search *run, node_index task, bool rests)
{
    run->outcome.task = task;
    run->outcome.rests = rests;
    return (walk_move){.kind = WALK_OVER};
}

/* B71: the main task has ended, and no background pass is under way. */
static walk_move close_parallel(const search *run, node_index parallel)
{
    const lane *main = &run->agent->lanes[run->agent->nodes[parallel].lane];
    return main->main_repeats ? (walk_move){WALK_TRY_AGAIN, parallel + 1, RESULT_NONE}
                              : (walk_move){WALK_LEAVE, parallel, main->main_result};
}

/* B15, B69. A `fresh` node was refused, or entered and left, in this search. */
static inline walk_move return_to_parent(search *run, node_index index, result outcome, bool fresh)
{
    const agent_context *agent = run->agent;
    const program_node *node = &agent->nodes[index];
    if (index == ROOT_NODE) {
        run->outcome.tree_result = (uint8_t)outcome;
        return choose(run, NO_NODE, false);
    }
    const program_node *parent = &agent->nodes[node->parent];
    if (node->is_background) {
        if (agent->lanes[parent->lane].main_result != RESULT_NONE)
            return close_parallel(run, node->parent);
        return fresh ? choose(run, node->parent + 1, true) : (walk_move){WALK_TRY, index, RESULT_NONE};
    }
    bool goes_on = parent->kind == NODE_SELECTOR ? outcome == RESULT_FAILURE
                                                 : parent->kind == NODE_SEQUENCE && outcome == RESULT_SUCCESS;
    return goes_on && node->end < parent->end ? (walk_move){WALK_TRY, node->end, RESULT_NONE}
                                              : (walk_move){WALK_LEAVE, node->parent, (uint8_t)outcome};
}

/* B47 */
static inline walk_move continue_after(search *run, node_index index, leave_result left)
{
    const program_node *node = &run->agent->nodes[index];
    bool fresh = node->depth >= run->fresh_depth;
    if (left.again && run->loops_repeat && !fresh && !node->is_background)
        return (walk_move){WALK_TRY_AGAIN, index, RESULT_NONE};
    return return_to_parent(run, index, left.outcome, fresh);
}

/* B12, B21 */
static walk_move refuse(search *run, node_index index)
{
    agent_context *agent = run->agent;
    const program_node *node = &agent->nodes[index];
    if (agent->parked || breaks_limit(run, index))
        return (walk_move){.kind = WALK_OVER};
    run->target = NO_NODE;
    for (uint32_t attachment = node->first_attachment; attachment < node->first_service; attachment++)
        agent->active[attachment / 64] |= (uint64_t)(agent->attachments[attachment].aborts >= ABORTS_LOWER_PRIORITY)
                                          << attachment % 64;
    return return_to_parent(run, index, node->forces_success ? RESULT_SUCCESS : RESULT_FAILURE, true);
}

static walk_move try_node(search *run, node_index index, bool repeat)
{
    const program_node *node = &run->agent->nodes[index];
    if (index == run->target)
        run->target = NO_NODE;
    if (!step_test_decorators(run->agent, index, run->recorder))
        return refuse(run, index);
    enter(run, node, repeat);
    return node->is_task ? choose(run, index, false) : (walk_move){WALK_TRY, first_child(run, index), RESULT_NONE};
}

/* B28 */
static walk_move serve_self_abort(search *run, node_index index)
{
    unwind(run, index, RESULT_FAILURE, false);
    leave_result left = leave(run, index, RESULT_FAILURE, false);
    end_below(run, &run->agent->nodes[index]);
    return continue_after(run, index, left);
}

/* B29, B30 */
static walk_move serve_takeover(search *run, node_index index, node_index limit)
{
    const agent_context *agent = run->agent;
    node_index pivot = agent->nodes[index].parent;
    while (!agent_is_in(agent, pivot))
        pivot = agent->nodes[pivot].parent;
    unwind(run, pivot, RESULT_ABORTED, true);
    end_attachments(run, agent->nodes[index].first_attachment, agent->program->attachment_count);
    run->limit = limit;
    run->target = index;
    run->loops_repeat = false;
    return (walk_move){WALK_TRY, first_child(run, pivot), RESULT_NONE};
}

/* B68, B71 */
static walk_move serve_background(search *run, node_index index)
{
    node_index parallel = run->agent->nodes[index].parent;
    lane *main = &run->agent->lanes[run->agent->nodes[parallel].lane];
    bool owes_a_pass = main->main_result == RESULT_SUCCESS && !main->background_tried && !main->main_repeats;
    if (main->main_result != RESULT_NONE && !owes_a_pass)
        return close_parallel(run, parallel);
    main->background_tried = true;
    return (walk_move){WALK_TRY, index, RESULT_NONE};
}

static walk_move serve(search *run)
{
    const agent_state *state = run->agent->state;
    search_request request = state->pending;
    switch (request.kind) {
    case REQUEST_ENTER_ROOT:
        return (walk_move){WALK_TRY, request.node, RESULT_NONE};
    case REQUEST_TASK_ENDED:
        return (walk_move){WALK_LEAVE, request.node, request.result};
    case REQUEST_SELF_ABORT:
        return serve_self_abort(run, request.node);
    case REQUEST_TAKEOVER:
        return serve_takeover(run, request.node, state->flags & AGENT_UNLIMITED ? NO_NODE : state->limit);
    case REQUEST_BACKGROUND:
        return serve_background(run, request.node);
    default: /* B70 */
        unwind(run, request.node - 1, request.result, true);
        return (walk_move){WALK_LEAVE, request.node - 1, request.result};
    }
}

static search begin(agent_context *agent, event_array *events, step_recorder *recorder)
{
    for (uint32_t word = 0; word < agent->program->attachment_words; word++)
        agent->workspace->unended[word] = agent->active[word] & agent->program->noticed[word];
    return (search){.agent = agent,
                    .events = events,
                    .recorder = recorder,
                    .limit = NO_NODE,
                    .target = NO_NODE,
                    .fresh_depth = LIMIT_TREE_DEPTH,
                    .loops_repeat = true};
}

/* Adds the attachments of `among` that the search has made active to the list, and returns how many. */
static uint16_t list_begun(const agent_context *agent, const uint64_t *among, bool skips_services,
                           attachment_index *list)
{
    const uint64_t *before = state_active(agent->workspace->before_search), *services = agent->program->services;
    uint16_t count = 0;
    BITS_EACH (attachment, word, agent->program->attachment_words,
               agent->active[word] & ~before[word] & among[word] & ~(skips_services ? services[word] : 0))
        list[count++] = (attachment_index)attachment;
    return count;
}

/* B23, and steps 3 and 4 of B17. */
static void net_attachments(const agent_context *agent, search_outcome *outcome)
{
    attachment_index *list = agent->workspace->netted;
    uint16_t ended = 0;
    for (uint32_t i = 0; i < outcome->ended; i++)
        if (!bits_has(agent->active, list[i]))
            list[ended++] = list[i];
    uint16_t observers = list_begun(agent, agent->program->noticed, true, list + ended);
    outcome->begun = observers + list_begun(agent, agent->program->services, false, list + ended + observers);
    attachment_index *polled = list + ended + outcome->begun;
    for (uint32_t i = 0, count = list_begun(agent, agent->program->polled, false, polled); i < count; i++)
        if (!agent->attachments[polled[i]].behaviour->activation_updates)
            polled[outcome->polled++] = polled[i];
    outcome->ended = ended;
    outcome->attachments = list;
}

/* B35 */
static bool ignores_restart(const agent_context *agent, node_index task)
{
    if (task == NO_NODE || task != agent->state->current)
        return false;
    const program_node *node = &agent->nodes[task];
    return node->params->ignore_restart_self && !node->is_main && agent->lanes[node->lane].state == LANE_RUNNING;
}

static search_disposition disposition_of(const search *run)
{
    const agent_context *agent = run->agent;
    if (run->discarded)
        return SEARCH_DISCARDED;
    if (ignores_restart(agent, run->outcome.task))
        return SEARCH_IGNORED;
    BITS_EACH (i, word, 1, run->outcome.left_lanes)
        if (agent->nodes[agent->lanes[i].task].params->latent_abort)
            return SEARCH_AWAITS;
    return SEARCH_COMMITS;
}

search_outcome search_run(agent_context *agent, step_recorder *recorder)
{
    search run = begin(agent, &agent->workspace->search_events, recorder);
    node_index current = agent->state->current;
    if (current != NO_NODE && agent->nodes[current].is_main)
        end_attachments(&run, agent->nodes[current].first_service, agent->nodes[current].own_end); /* B68 */

    for (walk_move next = serve(&run); next.kind != WALK_OVER;) {
        if (next.kind != WALK_LEAVE)
            next = try_node(&run, next.node, next.kind == WALK_TRY_AGAIN);
        else if (!breaks_limit(&run, next.node))
            next = continue_after(&run, next.node, leave(&run, next.node, next.result, false));
        else
            break;
    }
    run.discarded |= agent->parked;
    /* B22; or B77, where the root's services are the only attachments that are no observers. */
    if (!run.discarded)
        end_attachments(&run, agent->nodes[run.outcome.task == NO_NODE ? ROOT_NODE : run.outcome.task].own_end,
                        agent->program->attachment_count);
    net_attachments(agent, &run.outcome);
    run.outcome.disposition = (uint8_t)disposition_of(&run);
    return run.outcome;
}

void search_leave_main(agent_context *agent, node_index task, result outcome)
{
    search run = begin(agent, agent->out, &(step_recorder){0});
    const program_node *node = &agent->nodes[task];
    leave_result left = notify_decorators_left(&run, node, outcome, false);
    agent->lanes[node->lane].main_result = (uint8_t)left.outcome;
    agent->lanes[node->lane].main_repeats = left.again;
    if (agent->nodes[node->parent].params->finish_mode == FINISH_IMMEDIATE && !left.again)
        request_make(agent, (search_request){REQUEST_MAIN_ENDED, (uint8_t)left.outcome, task, NO_ATTACHMENT});
}

void search_leave_all(agent_context *agent)
{
    search run = begin(agent, agent->out, &(step_recorder){0});
    unwind(&run, NO_NODE, RESULT_ABORTED, false);
}
