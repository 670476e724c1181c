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

/* The first decorator that is known to be false. */
static const flat_item *blocker_of(inquiry *run, node_index node)
{
    agent *self = &run->self;
    for (const flat_item *item = self->items + self->nodes[node].first_item;
         item < self->items + self->nodes[node].first_service; item = self->items + item->end) {
        self->guessed = false;
        if (!item_holds(self, item) && !self->guessed)
            return item;
    }
    return NULL;
}

/* The task that a search would start if it tried the node now, or NO_NODE. */
static node_index task_within(inquiry *run, node_index index)
{
    const flat_node *nodes = run->self.nodes, *node = &nodes[index];
    if (blocker_of(run, index))
        return NO_NODE;
    if (node->is_task)
        return index;
    for (node_index child = index + 1; child < node->end; child = nodes[child].end) {
        node_index task = task_within(run, child);
        bool goes_on = node->kind == (nodes[child].forces_success ? NODE_SEQUENCE : NODE_SELECTOR);
        if (task != NO_NODE || !goes_on)
            return task;
    }
    return NO_NODE;
}

/* Of a node without a task within. */
static void give_blockers(inquiry *run, node_index index)
{
    const flat_node *nodes = run->self.nodes;
    const flat_item *blocker = blocker_of(run, index);
    if (blocker) {
        item_describe(&run->self, blocker, &run->text);
        give(run, REASON_BLOCKED, index, blocker);
        return;
    }
    for (node_index child = index + 1; child < nodes[index].end; child = nodes[child].end) {
        give_blockers(run, child);
        if (nodes[index].kind != (nodes[child].forces_success ? NODE_SEQUENCE : NODE_SELECTOR))
            return;
    }
}

static bool is_condition(const flat_item *item)
{
    return behaviour_of(item)->holds && item->kind != DECORATOR_TIME_LIMIT && item->kind != DECORATOR_COMPOSITE;
}

/* Nothing blocks the way from the running branch down to `task`, which has the higher priority. */
static void give_open_branch(inquiry *run, node_index branch, node_index task)
{
    agent *self = &run->self;
    search_request pending = self->state->pending;
    if (pending.kind == REQUEST_TAKEOVER && program_contains(self->tree, pending.node, task)) {
        bool awaits = self->state->flags & AGENT_CAUSED_LATENT;
        buffer_printf(&run->text, "takes over %s",
                      awaits ? "once the game acknowledges the abort" : "in the next tick");
        give(run, REASON_PENDING, branch, NULL);
        return;
    }
    const flat_item *deaf = NULL, *watching = NULL;
    for (node_index node = task; !agent_is_in(self, node); node = self->nodes[node].parent) {
        for (item_index index = self->nodes[node].first_service; index-- > self->nodes[node].first_item;) {
            const flat_item *item = &self->items[index];
            if (is_condition(item) && bits_has(self->active, index))
                watching = item;
            else if (is_condition(item))
                deaf = item;
        }
    }
    const flat_item *cause = deaf ? deaf : watching;
    if (!cause) {
        buffer_printf(&run->text, "nothing blocks it, but it has failed, and waits until its selector is tried again");
        give(run, REASON_FAILED, branch, NULL);
        return;
    }
    self->guessed = false;
    item_holds(self, &self->items[cause->outermost]);
    bool known = !self->guessed;
    item_describe(self, &self->items[cause->outermost], &run->text);
    buffer_printf(&run->text, known ? "; that holds now, but " : "; ");
    if (!deaf)
        buffer_printf(&run->text, "the branch has been tried and left, and its observer waits for the next change");
    else if (cause->aborts & ABORTS_LOWER_PRIORITY)
        buffer_printf(&run->text,
                      "its observer is not active: the last search did not get that far, or a scope ended it");
    else
        buffer_printf(&run->text, "`aborts: %s` keeps the branch waiting until its selector is tried again",
                      abort_mode_names[cause->aborts]);
    give(run, deaf ? REASON_NOT_OBSERVED : REASON_FAILED, cause->node, &self->items[cause->outermost]);
}

static void give_branch(inquiry *run, node_index branch)
{
    node_index task = task_within(run, branch);
    if (task == NO_NODE)
        give_blockers(run, branch);
    else
        give_open_branch(run, branch, task);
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
}

/* Nothing blocks the node, but it is `branch`, or in it, and the agent is in a sibling of that. */
static void give_order(inquiry *run, node_index index, node_index branch)
{
    const agent *self = &run->self;
    node_index parent = self->nodes[branch].parent, current = self->state->current;
    if (self->nodes[parent].is_task)
        buffer_printf(&run->text, "%s %s", name_of(run, parent),
                      parent == current ? "has only just started" : "runs another tree");
    else if (self->nodes[parent].kind == NODE_SELECTOR)
        buffer_printf(&run->text, "nothing blocks it, but %s has a higher priority", name_of(run, current));
    else if (branch < current)
        buffer_printf(&run->text, "it is an earlier part of %s, which has gone on to %s", name_of(run, parent),
                      name_of(run, current));
    else
        buffer_printf(&run->text, "it comes after %s in %s", name_of(run, current), name_of(run, parent));
    give(run, REASON_ORDER, index, NULL);
}

static void give_node(inquiry *run, node_index index)
{
    agent *self = &run->self;
    if (record_has_entered(self->state, self->tree, index)) {
        buffer_printf(&run->text, "it is running");
        give(run, REASON_RUNNING, index, NULL);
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
        give_blockers(run, blocked != NO_NODE ? blocked : index);
    } else if (parent == NO_NODE) {
        buffer_printf(&run->text, "nothing blocks it, and the tree is tried from its root in the next tick");
        give(run, REASON_PENDING, index, NULL);
    } else if (self->nodes[parent].kind != NODE_SELECTOR || branch > self->state->current) {
        give_order(run, index, branch);
    } else {
        give_branch(run, branch);
    }
}

static void give_whole_tree(inquiry *run)
{
    node_index current = run->self.state->current;
    if (current != NO_NODE)
        give_higher_branches(run, current);
    else if (task_within(run, ROOT_NODE) == NO_NODE)
        give_blockers(run, ROOT_NODE);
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
    return found || FAIL(err, ERROR_NOT_FOUND, "tree %s has no node %s%s%s%s", tree->tree_text, name,
                         near.best ? "; did you mean " : "", near.best ? near.best : "", near.best ? "?" : "");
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
