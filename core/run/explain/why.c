/* Why an agent is not in a branch. */
#include "core/base/text.h"
#include "core/run/agent/describe.h"
#include "core/run/explain.h"
#include "core/run/program/behaviour.h"

const char *const reason_kind_names[] = {"blocked", "not_observed", "failed", "pending",
                                         "running", "order",        "agent",  NULL};

typedef struct why_query {
    agent_context agent;
    void (*visit)(void *context, const reason *found);
    void *context;
    buffer text, path;
} why_query;

static const char *name_of(const why_query *run, node_index node)
{
    return run->agent.program->tree.node_labels.items[node].name;
}

static const node_type *type_of(const why_query *run, node_index node)
{
    return program_node_type(run->agent.program, node);
}

static void put_path(why_query *run, node_index node)
{
    node_index parent = run->agent.nodes[node].parent;
    if (parent != NO_NODE && parent != ROOT_NODE) {
        put_path(run, parent);
        buffer_put_u8(&run->path, '/');
    }
    buffer_printf(&run->path, "%s", name_of(run, node));
}

static const char *path_of(why_query *run, node_index node)
{
    run->path.size = 0;
    put_path(run, node);
    return buffer_text(&run->path);
}

/* With the text written so far. */
static void give(why_query *run, reason_kind kind, node_index node, const struct attachment *cause)
{
    run->visit(run->context, &(reason){kind, name_of(run, node), path_of(run, node),
                                       cause ? program_attachment_type(run->agent.program, cause->index)->name : "",
                                       buffer_text(&run->text)});
    run->text.size = 0;
}

/* ---- What a search would find ---- */

/* The first decorator that is known to be false. */
static const struct attachment *blocker_of(why_query *run, node_index node)
{
    agent_context *agent = &run->agent;
    for (const struct attachment *attachment = agent->attachments + agent->nodes[node].first_attachment;
         attachment < agent->attachments + agent->nodes[node].first_service;
         attachment = agent->attachments + attachment->end)
        if (attachment_verdict(agent, attachment) == RESULT_FAILURE)
            return attachment;
    return NULL;
}

/* Whether its parent would not try it as things are. Then this says why, unless `out` is NULL. */
static bool is_excluded(const why_query *run, node_index node, buffer *out)
{
    const program_node *parent = node == ROOT_NODE ? NULL : &run->agent.nodes[run->agent.nodes[node].parent];
    return parent && !parent->is_task && parent->composite->excludes &&
           parent->composite->excludes(&run->agent, parent, node, out);
}

/* Whether the parent tries another child after this one has found no task (B15, B45). */
static bool is_passed_over(const why_query *run, node_index child)
{
    const program_node *node = &run->agent.nodes[child];
    return type_of(run, node->parent)->goes_on_after == (node->forces_success ? RESULT_SUCCESS : RESULT_FAILURE);
}

/* Whether the node's children are alternatives, of which an earlier one has the higher priority. */
static bool ranks_children(const why_query *run, node_index node)
{
    return type_of(run, node)->goes_on_after == RESULT_FAILURE && !type_of(run, node)->order_varies;
}

/* The task that would get to work if the node were tried now, or NO_NODE. */
static node_index task_within(why_query *run, node_index index)
{
    const program_node *nodes = run->agent.nodes, *node = &nodes[index];
    if (is_excluded(run, index, NULL) || blocker_of(run, index))
        return NO_NODE;
    if (node->is_task)
        return node->subtree == NO_NODE ? index : task_within(run, node->subtree);
    for (node_index child = index + 1; child < node->end; child = nodes[child].end) {
        node_index task = task_within(run, child);
        if (task != NO_NODE || !is_passed_over(run, child))
            return task;
    }
    return NO_NODE;
}

/* Of a node without a task within. `lead` opens each text. */
static void give_blockers(why_query *run, node_index index, const char *lead)
{
    const program_node *nodes = run->agent.nodes;
    const struct attachment *blocker = blocker_of(run, index);
    if (is_excluded(run, index, NULL)) {
        buffer_printf(&run->text, "%s", lead);
        is_excluded(run, index, &run->text);
        give(run, REASON_BLOCKED, index, NULL);
    } else if (blocker) {
        buffer_printf(&run->text, "%s", lead);
        attachment_describe(&run->agent, blocker, &run->text);
        attachment_describe_writers(&run->agent, blocker, &run->text);
        give(run, REASON_BLOCKED, index, blocker);
    } else if (nodes[index].is_task) {
        give_blockers(run, nodes[index].subtree, lead);
    } else {
        for (node_index child = index + 1; child < nodes[index].end; child = nodes[child].end) {
            give_blockers(run, child, lead);
            if (!is_passed_over(run, child))
                return;
        }
    }
}

/* Returns whether the task has one. */
static bool give_obstacle(why_query *run, node_index task)
{
    buffer_printf(&run->text, "it cannot work: ");
    bool found = task_describe_obstacle(&run->agent, task, &run->text);
    if (found)
        give(run, REASON_FAILED, task, NULL);
    run->text.size = 0;
    return found;
}

/* ---- An agent between two passes, as one is whose tree fails in every pass ---- */

static void give_next_pass(why_query *run, node_index node)
{
    buffer_printf(&run->text, "nothing blocks it, and the tree is tried from its root %s",
                  run->agent.state->flags & AGENT_PAUSED ? "once the agent goes on" : "in the next tick");
    give(run, REASON_PENDING, node, NULL);
}

/* What the search will meet, up to the first task that can work. Returns whether there is one. */
static bool give_search(why_query *run, node_index index)
{
    const program_node *nodes = run->agent.nodes, *node = &nodes[index];
    if (task_within(run, index) == NO_NODE) {
        give_blockers(run, index, "");
        return false;
    }
    if (node->is_task && node->subtree != NO_NODE)
        return give_search(run, node->subtree);
    if (node->is_task) {
        if (give_obstacle(run, index))
            return false;
        give_next_pass(run, index);
        return true;
    }
    for (node_index child = index + 1; child < node->end; child = nodes[child].end) {
        if (give_search(run, child))
            return true;
        if (!is_passed_over(run, child))
            break;
    }
    return false;
}

/* ---- A branch of a higher priority that nothing blocks ---- */

/* What a condition on the way to a task does about having come true. The most telling comes first. */
typedef enum observer_status {
    OBSERVER_DUE,      /* It reacts in the next tick. */
    OBSERVER_NEVER,    /* Its mode has no takeover. */
    OBSERVER_INACTIVE, /* Its mode has, but it is not observing. */
    OBSERVER_WAITING,  /* It observes, and waits for a change. */
    OBSERVER_NONE      /* It is no condition. */
} observer_status;

static observer_status observer_status_of(const agent_context *agent, const struct attachment *attachment)
{
    const attachment_behaviour *behaviour = attachment->behaviour;
    if (!behaviour->holds || behaviour->never_blocks)
        return OBSERVER_NONE;
    if (!(attachment->aborts & ABORTS_LOWER_PRIORITY))
        return OBSERVER_NEVER;
    if (!bits_has(agent->active, attachment->index))
        return OBSERVER_INACTIVE;
    return behaviour->is_due && behaviour->is_due(agent, attachment) ? OBSERVER_DUE : OBSERVER_WAITING;
}

/* The most telling among the conditions from `branch` down to `node`. */
static observer_status best_status_on_way(const agent_context *agent, node_index branch, node_index node)
{
    observer_status best =
        node == branch ? OBSERVER_NONE : best_status_on_way(agent, branch, agent->nodes[node].parent);
    for (attachment_index index = agent->nodes[node].first_attachment; index < agent->nodes[node].first_service;
         index++) {
        observer_status own = observer_status_of(agent, &agent->attachments[index]);
        best = own < best ? own : best;
    }
    return best;
}

static void put_never(why_query *run, node_index branch, const struct attachment *attachment)
{
    const agent_context *agent = &run->agent;
    abort_mode mode = attachment_declared_aborts(agent, attachment), better = mode | ABORTS_LOWER_PRIORITY;
    buffer_printf(&run->text, "`aborts: %s` keeps it waiting until %s is tried again", abort_mode_names[mode],
                  name_of(run, agent->nodes[branch].parent));
    if (attachment->node == branch &&
        has_bit(program_attachment_type(agent->program, attachment->index)->abort_modes, better))
        buffer_printf(&run->text, " (`%s` would interrupt %s)", abort_mode_names[better],
                      name_of(run, agent->state->current));
}

static void give_observer_status(why_query *run, node_index branch, const struct attachment *attachment,
                                 observer_status how)
{
    agent_context *agent = &run->agent;
    const struct attachment *whole = &agent->attachments[attachment->outermost];
    bool observes_keys = attachment->behaviour->key_changed;
    attachment_describe(agent, whole, &run->text);
    buffer_printf(&run->text,
                  attachment_verdict(agent, whole) == RESULT_SUCCESS ? "; that holds now, " : "; it may hold, ");
    buffer_printf(&run->text, how == OBSERVER_DUE ? "and its observer looks again in the next tick" : "but ");
    if (how == OBSERVER_NEVER)
        put_never(run, branch, attachment);
    else if (how == OBSERVER_INACTIVE)
        buffer_printf(&run->text, "its observer is not active: the last search did not come to it, or its scope ended");
    else if (how == OBSERVER_WAITING && observes_keys)
        buffer_printf(&run->text, "its observer waits for a key to change: the branch has failed since the last "
                                  "change, or an actor was removed or changed, which is none");
    else if (how == OBSERVER_WAITING)
        buffer_printf(&run->text, "the branch has failed since it came true, and its observer waits for a change");
    reason_kind kind = how == OBSERVER_DUE       ? REASON_PENDING
                       : how == OBSERVER_WAITING ? REASON_FAILED
                                                 : REASON_NOT_OBSERVED;
    give(run, kind, attachment->node, whole);
}

/* Nothing records which of several conditions was the false one, so each is named. */
static void give_observer_statuses(why_query *run, node_index branch, node_index node, observer_status how)
{
    const agent_context *agent = &run->agent;
    if (node != branch)
        give_observer_statuses(run, branch, agent->nodes[node].parent, how);
    for (attachment_index index = agent->nodes[node].first_attachment; index < agent->nodes[node].first_service;) {
        const struct attachment *attachment = &agent->attachments[index++];
        if (observer_status_of(agent, attachment) == how) {
            give_observer_status(run, branch, attachment, how);
            index = agent->attachments[attachment->outermost].end;
        }
    }
}

/* What would end the branch after `task` has begun: the first later step that is blocked. */
static void give_later_blockers(why_query *run, node_index branch, node_index task)
{
    const program_node *nodes = run->agent.nodes;
    for (node_index node = task; node != branch; node = nodes[node].parent) {
        const program_node *parent = &nodes[nodes[node].parent];
        bool has_steps = type_of(run, parent->index)->goes_on_after == RESULT_SUCCESS;
        for (node_index step = nodes[node].end; has_steps && step < parent->end; step = nodes[step].end) {
            if (!nodes[step].forces_success && task_within(run, step) == NO_NODE) {
                give_blockers(run, step, "a later step is blocked by ");
                return;
            }
        }
    }
}

/* `branch` is a child of a selector that the agent is in, and nothing blocks the way down to `task`. */
static void give_open_branch(why_query *run, node_index branch, node_index task)
{
    agent_context *agent = &run->agent;
    search_request pending = agent->state->pending;
    if (pending.kind == REQUEST_TAKEOVER && program_contains(agent->program, pending.node, task)) {
        bool awaits = agent->state->flags & AGENT_CAUSED_LATENT;
        buffer_printf(&run->text, "it takes over %s",
                      awaits ? "once the game acknowledges the abort" : "in the next tick");
        give(run, REASON_PENDING, branch, NULL);
        return;
    }
    if (give_obstacle(run, task))
        return;
    observer_status how = best_status_on_way(agent, branch, task);
    if (how == OBSERVER_NONE) {
        buffer_printf(&run->text, "it has been tried and has failed, and waits until %s is tried again",
                      name_of(run, agent->nodes[branch].parent));
        give(run, REASON_FAILED, branch, NULL);
    } else {
        give_observer_statuses(run, branch, task, how);
    }
    give_later_blockers(run, branch, task);
}

/* Returns the task that it would start, or NO_NODE. */
static node_index give_branch(why_query *run, node_index branch)
{
    node_index task = task_within(run, branch);
    if (task == NO_NODE)
        give_blockers(run, branch, "");
    else
        give_open_branch(run, branch, task);
    return task;
}

/* ---- The way to the current task ---- */

/* A node stays entered although its condition has turned false, unless the decorator aborts self. */
static bool give_stale_condition(why_query *run, node_index node)
{
    agent_context *agent = &run->agent;
    for (const struct attachment *attachment = agent->attachments + agent->nodes[node].first_attachment;
         attachment < agent->attachments + agent->nodes[node].first_service;
         attachment = agent->attachments + attachment->end) {

        if (attachment->aborts & ABORTS_SELF || attachment->behaviour->false_once_entered ||
            attachment_verdict(agent, attachment) != RESULT_FAILURE)
            continue;
        attachment_describe(agent, attachment, &run->text);
        buffer_printf(&run->text, "; that is false now, but `aborts: %s` lets it run on",
                      abort_mode_names[attachment->aborts]);
        give(run, REASON_RUNNING, node, attachment);
        return true;
    }
    return false;
}

/* A task that fails at once is still the current one until the next tick. */
static void give_failed_start(why_query *run, node_index index)
{
    const program_node *node = &run->agent.nodes[index];
    if (node->is_task && (node->runs_subtree || run->agent.lanes[node->lane].state == LANE_IDLE))
        give_obstacle(run, index);
}

static void put_choice(why_query *run, node_index index, const char *lead)
{
    const program_node *composite = &run->agent.nodes[index];
    buffer_printf(&run->text, "%s%s has chosen %s", lead, name_of(run, index), name_of(run, run->agent.state->current));
    if (!composite->composite->describe)
        return;
    buffer_printf(&run->text, ": ");
    composite->composite->describe(&run->agent, composite, &run->text);
}

static void give_higher_branches(why_query *run, node_index on_path)
{
    const program_node *nodes = run->agent.nodes;
    node_index parent = nodes[on_path].parent;
    if (parent == NO_NODE)
        return;
    give_higher_branches(run, parent);
    for (node_index child = parent + 1; ranks_children(run, parent) && child < on_path; child = nodes[child].end)
        give_branch(run, child);
    if (type_of(run, parent)->order_varies) {
        put_choice(run, parent, "");
        give(run, REASON_ORDER, parent, NULL);
    }
    give_stale_condition(run, on_path);
}

/* ---- One node ---- */

static void give_entered(why_query *run, node_index index)
{
    const agent_context *agent = &run->agent;
    const program_node *node = &agent->nodes[index];
    uint8_t state = node->is_task && !node->runs_subtree ? agent->lanes[node->lane].state : LANE_RUNNING;
    if (state == LANE_RUNNING && give_stale_condition(run, index))
        return;
    buffer_printf(&run->text, state == LANE_RUNNING   ? "it is running"
                              : state == LANE_AWAITED ? "it was aborted, and waits for the game to acknowledge"
                                                      : "it has just ended");
    give(run, REASON_RUNNING, index, NULL);
    give_failed_start(run, index);
}

/* Nothing blocks the node, but it is `branch`, or in it, and the agent is in a sibling of that. */
static void give_order(why_query *run, node_index index, node_index branch)
{
    const agent_context *agent = &run->agent;
    node_index parent = agent->nodes[branch].parent, current = agent->state->current;
    if (agent->nodes[parent].is_task)
        buffer_printf(&run->text, "%s %s", name_of(run, parent),
                      parent == current ? "has only just started" : "runs another tree");
    else if (type_of(run, parent)->is_parallel)
        buffer_printf(&run->text,
                      branch < current ? "it is the main task of %s, and has ended"
                                       : "it is in the background of %s, which is tried in the next tick",
                      name_of(run, parent));
    else if (type_of(run, parent)->order_varies)
        put_choice(run, parent, "nothing blocks it, but ");
    else if (ranks_children(run, parent))
        buffer_printf(&run->text, "nothing blocks it, but %s has a higher priority", name_of(run, current));
    else if (branch < current)
        buffer_printf(&run->text, "it is an earlier step of %s, which has gone on to %s", name_of(run, parent),
                      name_of(run, current));
    else
        buffer_printf(&run->text, "nothing blocks it, but it comes after %s in %s", name_of(run, current),
                      name_of(run, parent));
    give(run, REASON_ORDER, index, NULL);
}

static void give_node(why_query *run, node_index index)
{
    agent_context *agent = &run->agent;
    if (state_has_entered(agent->state, agent->program, index)) {
        give_entered(run, index);
        return;
    }
    node_index branch = index, blocked = NO_NODE, task = task_within(run, index);
    for (node_index node = index; node != NO_NODE && (node == index || !agent_is_in(agent, node));
         node = agent->nodes[node].parent) {
        branch = node;
        blocked = is_excluded(run, node, NULL) || blocker_of(run, node) ? node : blocked;
    }
    node_index parent = agent->nodes[branch].parent;
    if (blocked != NO_NODE || task == NO_NODE) {
        give_blockers(run, blocked != NO_NODE ? blocked : index, "");
    } else if (parent == NO_NODE) {
        if (!give_obstacle(run, task))
            give_next_pass(run, index);
    } else if (!ranks_children(run, parent) || branch > agent->state->current) {
        give_order(run, index, branch);
    } else {
        node_index first = give_branch(run, branch);
        if (first == NO_NODE || first == task)
            return;
        buffer_printf(&run->text, "within %s, %s comes first", name_of(run, branch), name_of(run, first));
        give(run, REASON_ORDER, index, NULL);
    }
}

static void give_whole_tree(why_query *run)
{
    node_index current = run->agent.state->current;
    if (current == NO_NODE) {
        give_search(run, ROOT_NODE);
    } else {
        give_higher_branches(run, current);
        give_failed_start(run, current);
    }
}

static bool give_named(why_query *run, span wanted, uint32_t nth, error *err)
{
    const struct program *program = run->agent.program;
    char name[LIMIT_NAME_BYTES + 1] = "";
    memcpy(name, wanted.bytes, wanted.size < LIMIT_NAME_BYTES ? wanted.size : LIMIT_NAME_BYTES);
    spelling near = {.wrong = name};
    bool found = false, is_path = memchr(wanted.bytes, '/', wanted.size);
    uint32_t with_path = 0;
    for (node_index index = 0; index < program->node_count; index++) {
        spelling_offer(&near, name_of(run, index));
        bool has_path = (is_path || nth) && text_equal(span_of(path_of(run, index)), wanted);
        with_path += has_path;
        if (nth ? has_path && with_path == nth : has_path || text_equal(span_of(name_of(run, index)), wanted)) {
            give_node(run, index);
            found = true;
        }
    }
    if (!found && with_path) {
        error_set(err, ERROR_NOT_FOUND, "tree \"%s\" has only %u nodes \"%s\"", program->tree.name, with_path, name);
    } else if (!found) {
        error_set(err, ERROR_NOT_FOUND, "tree \"%s\" has no node \"%s\"", program->tree.name, name);
        spelling_suggest(&near, err);
    }
    return found;
}

bool sim_why(const sim *world, actor_ref actor, span node, uint32_t nth,
             void (*visit)(void *context, const reason *found), void *context, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err))
        return false;
    why_query run = {.visit = visit, .context = context};
    agent_open_copy(&run.agent, world, at, 0, NULL);
    uint8_t flags = run.agent.state->flags;
    if (flags & (AGENT_OVER | AGENT_PAUSED | AGENT_UNSTARTED)) {
        buffer_printf(&run.text, "the agent %s",
                      flags & AGENT_OVER     ? "is over: it was stopped, or ran its tree once"
                      : flags & AGENT_PAUSED ? "is paused"
                                             : "starts in the next tick");
        give(&run, REASON_AGENT, ROOT_NODE, NULL);
    }
    bool answered = true;
    if (!(flags & AGENT_OVER) && node.size)
        answered = give_named(&run, node, nth, err);
    else if (!(flags & AGENT_OVER))
        give_whole_tree(&run);
    if (run.text.failed || run.path.failed)
        answered = FAIL_MEMORY(err);
    buffer_free(&run.text);
    buffer_free(&run.path);
    return answered;
}
