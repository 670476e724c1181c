/* No set of entered nodes is kept: they are the current task, its ancestors, and the main tasks that have not ended of
 * the parallels among those.
 *
 * Searches are cached. So this file may read and change nothing of an agent but what search_cache.h takes for its start
 * and position. All else goes through `perform` or step_test_decorators, which record it. */
#include "core/run/agent/search.h"

#include "core/run/agent/pending_search.h"

struct search {
    agent_context *agent;
    event_array *events;
    step_recorder *recorder;
    search_outcome outcome;
    node_index limit;
    node_index target;    /* The node that a takeover is still on its way to. */
    unsigned fresh_depth; /* From this depth down, the nodes on the way were entered by this search. */
    bool loops_repeat, discarded;
};

typedef enum walk_kind { WALK_TRY, WALK_TRY_AGAIN, WALK_LEAVE, WALK_OVER } walk_kind;

typedef struct walk_step {
    walk_kind kind;
    node_index node;
    uint8_t result; /* For WALK_LEAVE. */
} walk_step;

/* What a node's decorators make of its being left: the result, and whether a loop wants another pass. */
typedef struct leave_result {
    result outcome;
    bool again;
} leave_result;

static inline bool perform(struct search *search, step_action action, uint32_t subject, uint8_t detail)
{
    bool verdict = step_perform(search->agent, search->events, action, (uint16_t)subject, detail);
    step_record(search->recorder, (search_step){(uint8_t)action, detail, verdict, (uint16_t)subject, 0});
    return verdict;
}

static inline void end_in_word(struct search *search, uint32_t word, uint64_t attachments)
{
    struct workspace *workspace = search->agent->workspace;
    search->agent->active[word] &= ~attachments;
    for (uint64_t rest = attachments & workspace->unended[word]; rest; rest &= rest - 1)
        workspace->netted[search->outcome.ended++] = (attachment_index)(word * 64 + (uint32_t)__builtin_ctzll(rest));
    workspace->unended[word] &= ~attachments;
}

static inline void end_attachments(struct search *search, uint32_t first, uint32_t end)
{
    if (end < 64) /* Without branches that depend on the node. */
        end_in_word(search, 0, (UINT64_MAX << (first & 63)) & ((UINT64_C(1) << end) - 1));
    else
        for (uint32_t word = first / 64; first < end && word * 64 < end; word++)
            end_in_word(search, word, bits_range(word, first, end));
}

static inline void end_attachment(struct search *search, uint32_t attachment)
{
    end_in_word(search, attachment / 64, UINT64_C(1) << attachment % 64);
}

static void end_below(struct search *search, const program_node *node)
{
    end_attachments(search, node->own_end, node->branch_end);
}

static bool breaks_limit(struct search *search, node_index node)
{
    search->discarded = program_contains(search->agent->program, node, search->limit);
    return search->discarded;
}

/* B14, B21. In what an abort unwinds, results are `forced`: force_success has no say (B28). */
static leave_result notify_decorators_left(struct search *search, const program_node *node, result outcome, bool forced)
{
    agent_context *agent = search->agent;
    bool again = false;
    for (uint32_t index = node->first_attachment; index < node->first_service; index++) {
        const struct attachment *attachment = &agent->attachments[index];
        if (attachment->behaviour->forces_success && outcome == RESULT_FAILURE && !forced)
            outcome = RESULT_SUCCESS;
        if (attachment_sends(agent, attachment, EVENT_EXECUTION_FINISH))
            perform(search, STEP_SEND_FINISH, index, (uint8_t)outcome);
        if (attachment->behaviour->leave)
            again |= perform(search, STEP_LEAVE, index, 0);
        if (attachment->aborts == ABORTS_SELF)
            end_attachment(search, index);
        else if (attachment->aborts == ABORTS_LOWER_PRIORITY && outcome != RESULT_ABORTED)
            bits_add(agent->active, index);
    }
    return (leave_result){outcome, again};
}

static leave_result leave(struct search *search, node_index index, result outcome, bool forced)
{
    agent_context *agent = search->agent;
    const agent_state *state = agent->state;
    const program_node *node = &agent->nodes[index];
    const lane *own = &agent->lanes[node->lane];
    if (own->state == LANE_RUNNING && own->task == index)
        search->outcome.left_lanes |= UINT64_C(1) << node->lane;
    if (node->runs_subtree && (index != state->current || state->subtree_root != NO_NODE)) {
        end_below(search, node);
        perform(search, STEP_FINISH_SUBTREE, index, (uint8_t)outcome);
    }
    if (index != ROOT_NODE || state->flags & AGENT_ONCE)
        end_attachments(search, node->first_service, node->own_end);
    if (node->ends_branch)
        end_below(search, node);
    return notify_decorators_left(search, node, outcome, forced);
}

/* Leaves what is entered below `top`, innermost first. If that is a parallel, `spares_main` keeps its main task. */
static void unwind(struct search *search, node_index top, result outcome, bool spares_main)
{
    const agent_context *agent = search->agent;
    for (node_index index = agent->state->current; index != top; index = agent->nodes[index].parent) {
        const program_node *node = &agent->nodes[index];
        if (!node->is_main)
            leave(search, index, outcome, true);
        if (!(node->is_main || node->is_background) || (spares_main && node->parent == top))
            continue;
        if (agent->lanes[agent->nodes[node->parent].lane].main_result == RESULT_NONE)
            leave(search, node->parent + 1, RESULT_ABORTED, true); /* B72 */
    }
}

/* B13, B21 */
static void enter(struct search *search, const program_node *node, bool repeat)
{
    agent_context *agent = search->agent;
    search->fresh_depth = node->depth < search->fresh_depth ? node->depth : search->fresh_depth;
    for (uint32_t index = node->first_attachment; index < node->first_service; index++) {
        const struct attachment *attachment = &agent->attachments[index];
        if (attachment_sends(agent, attachment, EVENT_EXECUTION_START))
            perform(search, STEP_SEND_START, index, RESULT_NONE);
        if (attachment->behaviour->enter)
            perform(search, STEP_ENTER, index, repeat);
        if (attachment->aborts == ABORTS_LOWER_PRIORITY)
            end_attachment(search, index);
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
        if (agent->attachments[index].behaviour->enter)
            perform(search, STEP_ENTER, index, repeat);
    }
}

/* Calls one of the composite's hooks, and returns the child that it chose or NO_NODE. A recorded step has only a yes or
 * a no, so a choice that varies is recorded as one such step for each child, up to the chosen one. */
static node_index ask_composite(struct search *search, node_index index, step_action action, node_index subject,
                                result outcome)
{
    agent_context *agent = search->agent;
    const program_node *composite = &agent->nodes[index];
    if (composite->choice_varies) {
        perform(search, action, subject, (uint8_t)outcome);
        for (node_index child = index + 1; child < composite->end && !perform(search, STEP_IS_CHOSEN, child, 0);)
            child = agent->nodes[child].end;
    } else {
        step_choose_child(agent, action, subject, outcome);
    }
    return agent->workspace->chosen_child;
}

/* B29 */
static node_index child_toward_target(const struct search *search, node_index parent)
{
    node_index child = parent + 1;
    while (search->agent->nodes[child].end <= search->target)
        child = search->agent->nodes[child].end;
    return child;
}

static walk_step choose(struct search *search, node_index task, bool rests)
{
    search->outcome.task = task;
    search->outcome.rests = rests;
    return (walk_step){.kind = WALK_OVER};
}

/* B71: the main task has ended, and no background pass is under way. */
static walk_step close_parallel(const struct search *search, node_index parallel)
{
    const lane *main = &search->agent->lanes[search->agent->nodes[parallel].lane];
    return main->main_repeats ? (walk_step){WALK_TRY_AGAIN, parallel + 1, RESULT_NONE}
                              : (walk_step){WALK_LEAVE, parallel, main->main_result};
}

/* B15, B69. A `fresh` node was refused, or entered and left, in this search. */
static inline walk_step return_to_parent(struct search *search, node_index index, result outcome, bool fresh)
{
    const agent_context *agent = search->agent;
    const program_node *node = &agent->nodes[index];
    if (index == ROOT_NODE) {
        search->outcome.tree_result = (uint8_t)outcome;
        return choose(search, NO_NODE, false);
    }
    if (node->is_background) {
        if (agent->lanes[agent->nodes[node->parent].lane].main_result != RESULT_NONE)
            return close_parallel(search, node->parent);
        return fresh ? choose(search, node->parent + 1, true) : (walk_step){WALK_TRY, index, RESULT_NONE};
    }
    /* B73: the parent of a subtree's root is the task that runs it, and ends with it. */
    node_index next = agent->nodes[node->parent].is_task
                          ? NO_NODE
                          : ask_composite(search, node->parent, STEP_NEXT_CHILD, index, outcome);
    return next != NO_NODE ? (walk_step){WALK_TRY, next, RESULT_NONE}
                           : (walk_step){WALK_LEAVE, node->parent, (uint8_t)outcome};
}

/* B47 */
static inline walk_step continue_after(struct search *search, node_index index, leave_result left)
{
    const program_node *node = &search->agent->nodes[index];
    bool fresh = node->depth >= search->fresh_depth;
    if (left.again && search->loops_repeat && !fresh && !node->is_background)
        return (walk_step){WALK_TRY_AGAIN, index, RESULT_NONE};
    return return_to_parent(search, index, left.outcome, fresh);
}

/* B12, B21 */
static walk_step refuse(struct search *search, node_index index)
{
    agent_context *agent = search->agent;
    const program_node *node = &agent->nodes[index];
    if (agent->parked || breaks_limit(search, index))
        return (walk_step){.kind = WALK_OVER};
    search->target = NO_NODE;
    for (uint32_t attachment = node->first_attachment; attachment < node->first_service; attachment++)
        agent->active[attachment / 64] |= (uint64_t)(agent->attachments[attachment].aborts >= ABORTS_LOWER_PRIORITY)
                                          << attachment % 64;
    return return_to_parent(search, index, node->forces_success ? RESULT_SUCCESS : RESULT_FAILURE, true);
}

static walk_step try_node(struct search *search, node_index index, bool repeat)
{
    const program_node *node = &search->agent->nodes[index];
    if (index == search->target)
        search->target = NO_NODE;
    if (!step_test_decorators(search->agent, index, repeat ? TRIAL_NEXT_PASS : TRIAL_FIRST, search->recorder))
        return refuse(search, index);
    enter(search, node, repeat);
    if (node->is_task)
        return choose(search, index, false);
    node_index child = ask_composite(search, index, STEP_FIRST_CHILD, index, RESULT_NONE);
    if (search->target != NO_NODE)
        child = child_toward_target(search, index);
    return child != NO_NODE ? (walk_step){WALK_TRY, child, RESULT_NONE}
                            : (walk_step){WALK_LEAVE, index, RESULT_FAILURE};
}

/* B28 */
static walk_step serve_self_abort(struct search *search, node_index index)
{
    unwind(search, index, RESULT_FAILURE, false);
    leave_result left = leave(search, index, RESULT_FAILURE, false);
    end_below(search, &search->agent->nodes[index]);
    return continue_after(search, index, left);
}

/* B29, B30 */
static walk_step serve_takeover(struct search *search, node_index index, node_index limit)
{
    const agent_context *agent = search->agent;
    node_index pivot = agent->nodes[index].parent;
    while (!agent_is_in(agent, pivot))
        pivot = agent->nodes[pivot].parent;
    unwind(search, pivot, RESULT_ABORTED, true);
    end_attachments(search, agent->nodes[index].first_attachment, agent->program->attachment_count);
    search->limit = limit;
    search->target = index;
    search->loops_repeat = false;
    return (walk_step){WALK_TRY, child_toward_target(search, pivot), RESULT_NONE};
}

/* B68, B71 */
static walk_step serve_background(struct search *search, node_index index)
{
    node_index parallel = search->agent->nodes[index].parent;
    lane *main = &search->agent->lanes[search->agent->nodes[parallel].lane];
    bool owes_a_pass = main->main_result == RESULT_SUCCESS && !main->background_tried && !main->main_repeats;
    if (main->main_result != RESULT_NONE && !owes_a_pass)
        return close_parallel(search, parallel);
    main->background_tried = true;
    return (walk_step){WALK_TRY, index, RESULT_NONE};
}

static walk_step serve(struct search *search)
{
    const agent_state *state = search->agent->state;
    search_request request = state->pending;
    switch (request.kind) {
    case REQUEST_ENTER_ROOT:
        return (walk_step){WALK_TRY, request.node, RESULT_NONE};
    case REQUEST_TASK_ENDED:
        return (walk_step){WALK_LEAVE, request.node, request.result};
    case REQUEST_SELF_ABORT:
        return serve_self_abort(search, request.node);
    case REQUEST_TAKEOVER:
        return serve_takeover(search, request.node, state->flags & AGENT_UNLIMITED ? NO_NODE : state->limit);
    case REQUEST_BACKGROUND:
        return serve_background(search, request.node);
    default: /* B70 */
        unwind(search, request.node - 1, request.result, true);
        return (walk_step){WALK_LEAVE, request.node - 1, request.result};
    }
}

static struct search begin(agent_context *agent, event_array *events, step_recorder *recorder)
{
    for (uint32_t word = 0; word < agent->program->attachment_words; word++)
        agent->workspace->unended[word] = agent->active[word] & agent->program->noticed[word];
    return (struct search){.agent = agent,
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
    return node->ignores_restart && !node->is_main && agent->lanes[node->lane].state == LANE_RUNNING;
}

static search_disposition disposition_of(const struct search *search)
{
    const agent_context *agent = search->agent;
    if (search->discarded)
        return SEARCH_DISCARDED;
    if (ignores_restart(agent, search->outcome.task))
        return SEARCH_IGNORED;
    BITS_EACH (i, word, 1, search->outcome.left_lanes)
        if (agent->nodes[agent->lanes[i].task].latent_abort)
            return SEARCH_AWAITS;
    return SEARCH_COMMITS;
}

search_outcome search_run(agent_context *agent, step_recorder *recorder)
{
    ASSERT(agent->state->pending.kind != REQUEST_NONE);
    struct search search = begin(agent, &agent->workspace->search_events, recorder);
    node_index current = agent->state->current;
    if (current != NO_NODE && agent->nodes[current].is_main)
        end_attachments(&search, agent->nodes[current].first_service, agent->nodes[current].own_end); /* B68 */

    for (walk_step next = serve(&search); next.kind != WALK_OVER;) {
        if (next.kind != WALK_LEAVE)
            next = try_node(&search, next.node, next.kind == WALK_TRY_AGAIN);
        else if (!breaks_limit(&search, next.node))
            next = continue_after(&search, next.node, leave(&search, next.node, next.result, false));
        else
            break;
    }
    search.discarded |= agent->parked;
    /* B22; or B77, where the root's services are the only attachments that are no observers. */
    if (!search.discarded)
        end_attachments(&search, agent->nodes[search.outcome.task == NO_NODE ? ROOT_NODE : search.outcome.task].own_end,
                        agent->program->attachment_count);
    ASSERT(search.outcome.task == NO_NODE || search.discarded || agent->nodes[search.outcome.task].is_task);
    net_attachments(agent, &search.outcome);
    search.outcome.disposition = (uint8_t)disposition_of(&search);
    return search.outcome;
}

void search_leave_main(agent_context *agent, node_index task, result outcome)
{
    struct search search = begin(agent, agent->out, &(step_recorder){0});
    const program_node *node = &agent->nodes[task];
    leave_result left = notify_decorators_left(&search, node, outcome, false);
    agent->lanes[node->lane].main_result = (uint8_t)left.outcome;
    agent->lanes[node->lane].main_repeats = left.again;
    if (agent->nodes[node->parent].ends_with_main && !left.again)
        request_make(agent, (search_request){REQUEST_MAIN_ENDED, (uint8_t)left.outcome, task, NO_ATTACHMENT});
}

void search_leave_all(agent_context *agent)
{
    struct search search = begin(agent, agent->out, &(step_recorder){0});
    unwind(&search, NO_NODE, RESULT_ABORTED, false);
}
