/* Why an agent is not in a branch. */
#include "core/base/text.h"
#include "core/run/explain.h"
#include "core/run/nodes/nodes.h"

const char *const reason_kind_names[] = {"blocked", "not_observed", "failed", "pending",
                                         "running", "order",        "agent",  NULL};

typedef struct inquiry {
    agent self;
    void (*visit)(void *context, const reason *found);
    void *context;
    buffer text, path;
} inquiry;

static const char *name_of(const inquiry *run, node_index node)
{
    return run->self.tree->node_labels[node].name;
}

static void put_path(inquiry *run, node_index node)
{
    node_index parent = run->self.nodes[node].parent;
    if (parent != NO_NODE && parent != ROOT_NODE) {
        put_path(run, parent);
        buffer_put_u8(&run->path, '/');
    }
    buffer_printf(&run->path, "%s", name_of(run, node));
}

static const char *path_of(inquiry *run, node_index node)
{
    run->path.size = 0;
    put_path(run, node);
    return buffer_text(&run->path);
}

/* With the text written so far. */
static void give(inquiry *run, reason_kind kind, node_index node, const flat_item *cause)
{
    run->visit(run->context, &(reason){kind, name_of(run, node), path_of(run, node),
                                       cause ? node_types[cause->kind].name : "", buffer_text(&run->text)});
    run->text.size = 0;
}

/* ---- What a search would find ---- */

/* The first decorator that is known to be false. */
static const flat_item *blocker_of(inquiry *run, node_index node)
{
    agent *self = &run->self;
    for (const flat_item *item = self->items + self->nodes[node].first_item;
         item < self->items + self->nodes[node].first_service; item = self->items + item->end)
        if (item_verdict(self, item) == RESULT_FAILURE)
            return item;
    return NULL;
}

/* Whether the parent tries its next child after this one has found no task (B15, B45). */
static bool is_passed_over(const flat_node *nodes, node_index child)
{
    return nodes[nodes[child].parent].kind == (nodes[child].forces_success ? NODE_SEQUENCE : NODE_SELECTOR);
}

/* The task that would get to work if the node were tried now, or NO_NODE. */
static node_index task_within(inquiry *run, node_index index)
{
    const flat_node *nodes = run->self.nodes, *node = &nodes[index];
    if (blocker_of(run, index))
        return NO_NODE;
    if (node->is_task)
        return node->subtree == NO_NODE ? index : task_within(run, node->subtree);
    for (node_index child = index + 1; child < node->end; child = nodes[child].end) {
        node_index task = task_within(run, child);
        if (task != NO_NODE || !is_passed_over(nodes, child))
            return task;
    }
    return NO_NODE;
}

/* Of a node without a task within. `lead` opens each text. */
static void give_blockers(inquiry *run, node_index index, const char *lead)
{
    const flat_node *nodes = run->self.nodes;
    const flat_item *blocker = blocker_of(run, index);
    if (blocker) {
        buffer_printf(&run->text, "%s", lead);
        item_describe(&run->self, blocker, &run->text);
        give(run, REASON_BLOCKED, index, blocker);
    } else if (nodes[index].is_task) {
        give_blockers(run, nodes[index].subtree, lead);
    } else {
        for (node_index child = index + 1; child < nodes[index].end; child = nodes[child].end) {
            give_blockers(run, child, lead);
            if (!is_passed_over(nodes, child))
                return;
        }
    }
}

/* Returns whether the task has one. */
static bool give_obstacle(inquiry *run, node_index task)
{
    buffer_printf(&run->text, "it cannot work: ");
    bool found = task_describe_obstacle(&run->self, task, &run->text);
    if (found)
        give(run, REASON_FAILED, task, NULL);
    run->text.size = 0;
    return found;
}

/* ---- An agent between two passes, as one is whose tree fails in every pass ---- */

static void give_next_pass(inquiry *run, node_index node)
{
    buffer_printf(&run->text, "nothing blocks it, and the tree is tried from its root %s",
                  run->self.state->flags & AGENT_PAUSED ? "once the agent goes on" : "in the next tick");
    give(run, REASON_PENDING, node, NULL);
}

/* What the search will meet, up to the first task that can work. Returns whether there is one. */
static bool give_search(inquiry *run, node_index index)
{
    const flat_node *nodes = run->self.nodes, *node = &nodes[index];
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
        if (!is_passed_over(nodes, child))
            break;
    }
    return false;
}

/* ---- A branch of a higher priority that nothing blocks ---- */

/* What a condition on the way to a task does about having come true. The most telling comes first. */
typedef enum vigil {
    VIGIL_DUE,      /* It reacts in the next tick. */
    VIGIL_NEVER,    /* Its mode has no takeover. */
    VIGIL_INACTIVE, /* Its mode has, but it is not observing. */
    VIGIL_WAITING,  /* It observes, and waits for a change. */
    VIGIL_NONE      /* It is no condition. */
} vigil;

static vigil vigil_of(const agent *self, const flat_item *item)
{
    if (!item->behaviour->holds || item->kind == DECORATOR_TIME_LIMIT || item->kind == DECORATOR_COMPOSITE ||
        (item->kind == DECORATOR_KEEP_IN_CONE && item->params->axis != AXIS_FORWARD))
        return VIGIL_NONE;
    if (!(item->aborts & ABORTS_LOWER_PRIORITY))
        return VIGIL_NEVER;
    if (!bits_has(self->active, item->index))
        return VIGIL_INACTIVE;
    if (item->kind == DECORATOR_COOLDOWN || item->kind == DECORATOR_TAG_COOLDOWN)
        return is_marked(self, item) ? VIGIL_WAITING : VIGIL_DUE;
    return item->kind == DECORATOR_CUSTOM && custom_reacts_in_updates(self, item) ? VIGIL_DUE : VIGIL_WAITING;
}

/* The most telling among the conditions from `branch` down to `node`. */
static vigil vigil_on_way(const agent *self, node_index branch, node_index node)
{
    vigil best = node == branch ? VIGIL_NONE : vigil_on_way(self, branch, self->nodes[node].parent);
    for (item_index index = self->nodes[node].first_item; index < self->nodes[node].first_service; index++) {
        vigil own = vigil_of(self, &self->items[index]);
        best = own < best ? own : best;
    }
    return best;
}

static void put_never(inquiry *run, node_index branch, const flat_item *item)
{
    const agent *self = &run->self;
    abort_mode better = item->aborts | ABORTS_LOWER_PRIORITY;
    buffer_printf(&run->text, "`aborts: %s` keeps it waiting until %s is tried again", abort_mode_names[item->aborts],
                  name_of(run, self->nodes[branch].parent));
    if (item->node == branch && has_bit(node_types[item->kind].abort_modes, better))
        buffer_printf(&run->text, " (`%s` would interrupt %s)", abort_mode_names[better],
                      name_of(run, self->state->current));
}

static void give_vigil(inquiry *run, node_index branch, const flat_item *item, vigil how)
{
    agent *self = &run->self;
    const flat_item *whole = &self->items[item->outermost];
    bool observes_keys = item->kind == DECORATOR_BLACKBOARD || item->kind == DECORATOR_COMPARE_KEYS ||
                         item->kind == DECORATOR_IS_OF_CLASS || item->kind == DECORATOR_CUSTOM;
    item_describe(self, whole, &run->text);
    buffer_printf(&run->text, item_verdict(self, whole) == RESULT_SUCCESS ? "; that holds now, " : "; it may hold, ");
    buffer_printf(&run->text, how == VIGIL_DUE ? "and its observer looks again in the next tick" : "but ");
    if (how == VIGIL_NEVER)
        put_never(run, branch, item);
    else if (how == VIGIL_INACTIVE)
        buffer_printf(&run->text, "its observer is not active: the last search did not come to it, or its scope ended");
    else if (how == VIGIL_WAITING && observes_keys)
        buffer_printf(&run->text, "its observer waits for a key to change: the branch has failed since the last "
                                  "change, or an actor was removed or changed, which is none");
    else if (how == VIGIL_WAITING)
        buffer_printf(&run->text, "the branch has failed since it came true, and its observer waits for a change");
    reason_kind kind = how == VIGIL_DUE ? REASON_PENDING : how == VIGIL_WAITING ? REASON_FAILED : REASON_NOT_OBSERVED;
    give(run, kind, item->node, whole);
}

/* Nothing records which of several conditions was the false one, so each is named. */
static void give_vigils(inquiry *run, node_index branch, node_index node, vigil how)
{
    const agent *self = &run->self;
    if (node != branch)
        give_vigils(run, branch, self->nodes[node].parent, how);
    for (item_index index = self->nodes[node].first_item; index < self->nodes[node].first_service;) {
        const flat_item *item = &self->items[index++];
        if (vigil_of(self, item) == how) {
            give_vigil(run, branch, item, how);
            index = self->items[item->outermost].end;
        }
    }
}

/* What would end the branch after `task` has begun: the first later step that is blocked. */
static void give_later_blockers(inquiry *run, node_index branch, node_index task)
{
    const flat_node *nodes = run->self.nodes;
    for (node_index node = task; node != branch; node = nodes[node].parent) {
        const flat_node *parent = &nodes[nodes[node].parent];
        for (node_index step = nodes[node].end; parent->kind == NODE_SEQUENCE && step < parent->end;
             step = nodes[step].end) {
            if (!nodes[step].forces_success && task_within(run, step) == NO_NODE) {
                give_blockers(run, step, "a later step is blocked by ");
                return;
            }
        }
    }
}

/* `branch` is a child of a selector that the agent is in, and nothing blocks the way down to `task`. */
static void give_open_branch(inquiry *run, node_index branch, node_index task)
{
    agent *self = &run->self;
    search_request pending = self->state->pending;
    if (pending.kind == REQUEST_TAKEOVER && program_contains(self->tree, pending.node, task)) {
        bool awaits = self->state->flags & AGENT_CAUSED_LATENT;
        buffer_printf(&run->text, "it takes over %s",
                      awaits ? "once the game acknowledges the abort" : "in the next tick");
        give(run, REASON_PENDING, branch, NULL);
        return;
    }
    if (give_obstacle(run, task))
        return;
    vigil how = vigil_on_way(self, branch, task);
    if (how == VIGIL_NONE) {
        buffer_printf(&run->text, "it has been tried and has failed, and waits until %s is tried again",
                      name_of(run, self->nodes[branch].parent));
        give(run, REASON_FAILED, branch, NULL);
    } else {
        give_vigils(run, branch, task, how);
    }
    give_later_blockers(run, branch, task);
}

/* Returns the task that it would start, or NO_NODE. */
static node_index give_branch(inquiry *run, node_index branch)
{
    node_index task = task_within(run, branch);
    if (task == NO_NODE)
        give_blockers(run, branch, "");
    else
        give_open_branch(run, branch, task);
    return task;
}

/* ---- The way to the current task ---- */

/* The other half of the trap: an entered node stays so, although its condition has turned false. */
static bool give_lapse(inquiry *run, node_index node)
{
    agent *self = &run->self;
    for (const flat_item *item = self->items + self->nodes[node].first_item;
         item < self->items + self->nodes[node].first_service; item = self->items + item->end) {
        /* A cooldown that starts on entry is meant to be false meanwhile. */
        if (item->aborts & ABORTS_SELF || item->kind == DECORATOR_COOLDOWN || item->kind == DECORATOR_TAG_COOLDOWN ||
            item_verdict(self, item) != RESULT_FAILURE)
            continue;
        item_describe(self, item, &run->text);
        buffer_printf(&run->text, "; that is false now, but `aborts: %s` lets it run on",
                      abort_mode_names[item->aborts]);
        give(run, REASON_RUNNING, node, item);
        return true;
    }
    return false;
}

/* A task that fails at once is still the current one until the next tick. */
static void give_failed_start(inquiry *run, node_index index)
{
    const flat_node *node = &run->self.nodes[index];
    if (node->is_task && (node->runs_subtree || run->self.lanes[node->lane].state == LANE_IDLE))
        give_obstacle(run, index);
}

static void give_higher_branches(inquiry *run, node_index on_path)
{
    const flat_node *nodes = run->self.nodes;
    node_index parent = nodes[on_path].parent;
    if (parent == NO_NODE)
        return;
    give_higher_branches(run, parent);
    for (node_index child = parent + 1; nodes[parent].kind == NODE_SELECTOR && child < on_path;
         child = nodes[child].end)
        give_branch(run, child);
    give_lapse(run, on_path);
}

/* ---- One node ---- */

static void give_entered(inquiry *run, node_index index)
{
    const agent *self = &run->self;
    const flat_node *node = &self->nodes[index];
    uint8_t state = node->is_task && !node->runs_subtree ? self->lanes[node->lane].state : LANE_RUNNING;
    if (state == LANE_RUNNING && give_lapse(run, index))
        return;
    buffer_printf(&run->text, state == LANE_RUNNING   ? "it is running"
                              : state == LANE_AWAITED ? "it was aborted, and waits for the game to acknowledge"
                                                      : "it has just ended");
    give(run, REASON_RUNNING, index, NULL);
    give_failed_start(run, index);
}

/* Nothing blocks the node, but it is `branch`, or in it, and the agent is in a sibling of that. */
static void give_order(inquiry *run, node_index index, node_index branch)
{
    const agent *self = &run->self;
    node_index parent = self->nodes[branch].parent, current = self->state->current;
    if (self->nodes[parent].is_task)
        buffer_printf(&run->text, "%s %s", name_of(run, parent),
                      parent == current ? "has only just started" : "runs another tree");
    else if (self->nodes[parent].kind == NODE_SIMPLE_PARALLEL)
        buffer_printf(&run->text,
                      branch < current ? "it is the main task of %s, and has ended"
                                       : "it is in the background of %s, which is tried in the next tick",
                      name_of(run, parent));
    else if (self->nodes[parent].kind == NODE_SELECTOR)
        buffer_printf(&run->text, "nothing blocks it, but %s has a higher priority", name_of(run, current));
    else if (branch < current)
        buffer_printf(&run->text, "it is an earlier step of %s, which has gone on to %s", name_of(run, parent),
                      name_of(run, current));
    else
        buffer_printf(&run->text, "nothing blocks it, but it comes after %s in %s", name_of(run, current),
                      name_of(run, parent));
    give(run, REASON_ORDER, index, NULL);
}

static void give_node(inquiry *run, node_index index)
{
    agent *self = &run->self;
    if (record_has_entered(self->state, self->tree, index)) {
        give_entered(run, index);
        return;
    }
    node_index branch = index, blocked = NO_NODE, task = task_within(run, index);
    for (node_index node = index; node != NO_NODE && (node == index || !agent_is_in(self, node));
         node = self->nodes[node].parent) {
        branch = node;
        blocked = blocker_of(run, node) ? node : blocked;
    }
    node_index parent = self->nodes[branch].parent;
    if (blocked != NO_NODE || task == NO_NODE) {
        give_blockers(run, blocked != NO_NODE ? blocked : index, "");
    } else if (parent == NO_NODE) {
        if (!give_obstacle(run, task))
            give_next_pass(run, index);
    } else if (self->nodes[parent].kind != NODE_SELECTOR || branch > self->state->current) {
        give_order(run, index, branch);
    } else {
        node_index first = give_branch(run, branch);
        if (first == NO_NODE || first == task)
            return;
        buffer_printf(&run->text, "within %s, %s comes first", name_of(run, branch), name_of(run, first));
        give(run, REASON_ORDER, index, NULL);
    }
}

static void give_whole_tree(inquiry *run)
{
    node_index current = run->self.state->current;
    if (current == NO_NODE) {
        give_search(run, ROOT_NODE);
    } else {
        give_higher_branches(run, current);
        give_failed_start(run, current);
    }
}

static bool give_named(inquiry *run, span wanted, error *err)
{
    const program *tree = run->self.tree;
    char name[LIMIT_NAME_BYTES + 1] = "";
    memcpy(name, wanted.bytes, wanted.size < LIMIT_NAME_BYTES ? wanted.size : LIMIT_NAME_BYTES);
    spelling near = {.wrong = name};
    bool found = false, is_path = memchr(wanted.bytes, '/', wanted.size);
    for (node_index index = 0; index < tree->node_count; index++) {
        spelling_offer(&near, name_of(run, index));
        if (text_equal(span_of(name_of(run, index)), wanted) ||
            (is_path && text_equal(span_of(path_of(run, index)), wanted))) {
            give_node(run, index);
            found = true;
        }
    }
    if (!found) {
        error_set(err, ERROR_NOT_FOUND, "tree \"%s\" has no node \"%s\"", tree->tree_text, name);
        spelling_suggest(&near, err);
    }
    return found;
}

bool sim_why(const sim *world, actor_ref actor, span node, void (*visit)(void *context, const reason *found),
             void *context, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err))
        return false;
    inquiry run = {.visit = visit, .context = context};
    agent_open_copy(&run.self, world, at, 0, NULL);
    uint8_t flags = run.self.state->flags;
    if (flags & (AGENT_OVER | AGENT_PAUSED | AGENT_UNSTARTED)) {
        buffer_printf(&run.text, "the agent %s",
                      flags & AGENT_OVER     ? "is over: it was stopped, or ran its tree once"
                      : flags & AGENT_PAUSED ? "is paused"
                                             : "starts in the next tick");
        give(&run, REASON_AGENT, ROOT_NODE, NULL);
    }
    bool answered = true;
    if (!(flags & AGENT_OVER) && node.size)
        answered = give_named(&run, node, err);
    else if (!(flags & AGENT_OVER))
        give_whole_tree(&run);
    if (run.text.failed || run.path.failed)
        answered = FAIL_MEMORY(err);
    buffer_free(&run.text);
    buffer_free(&run.path);
    return answered;
}
