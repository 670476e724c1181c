/* An agent's state, laid out for a person. */
#include "core/base/text.h"
#include "core/run/explain.h"
#include "core/run/nodes/nodes.h"

const char *const agent_status_names[] = {"running", "between_tasks", "aborting", "paused", "over", NULL};

static agent_status status_of(const record *state, const program *tree)
{
    if (state->flags & (AGENT_OVER | AGENT_PAUSED))
        return state->flags & AGENT_OVER ? AGENT_IS_OVER : AGENT_IS_PAUSED;
    agent_status status = AGENT_IS_BETWEEN_TASKS;
    for (const lane *each = record_lanes(state, tree); each < record_lanes(state, tree) + tree->lane_count; each++) {
        if (each->state == LANE_AWAITED)
            return AGENT_IS_ABORTING;
        if (each->state == LANE_RUNNING)
            status = AGENT_IS_RUNNING;
    }
    return status;
}

bool sim_summarize(const sim *world, actor_ref actor, agent_summary *summary, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err))
        return false;
    const program *tree = seat_program(world, at);
    const record *state = seat_record(at);
    *summary = (agent_summary){.tree = tree->tree_text, .task = "", .status = status_of(state, tree)};
    if (state->current == NO_NODE)
        return true;
    summary->task = tree->node_labels[state->current].name;
    summary->task_node = tree->nodes[state->current].handle;
    summary->time_in_task = (int64_t)(uint32_t)(record_millis(record_clock(state, world->now)) - state->began) * 1000;
    return true;
}

bool sim_agent_is_in(const sim *world, actor_ref actor, span node)
{
    seat at;
    if (!world_find_agent(world, actor, &at, NULL))
        return false;
    const program *tree = seat_program(world, at);
    for (node_index each = seat_record(at)->current; each != NO_NODE; each = tree->nodes[each].parent) {
        node_index main = tree->nodes[each].is_background ? tree->nodes[each].parent + 1 : each;
        if (text_equal(span_of(tree->node_labels[each].name), node) ||
            (record_has_entered(seat_record(at), tree, main) &&
             text_equal(span_of(tree->node_labels[main].name), node)))
            return true;
    }
    return false;
}

static void describe_task(const agent *self, node_index index, buffer *out)
{
    const flat_node *task = &self->nodes[index];
    const lane *own = &self->lanes[task->lane];
    const move *way = record_guided_move(self->state, self->tree, task->lane);
    if (own->state == LANE_AWAITED) {
        buffer_printf(out, "aborted; waits for the game to acknowledge");
    } else if (way && way->flags & MOVE_WAITING) {
        buffer_printf(out, "waits for its path");
    } else if (way) {
        buffer_printf(out, "on a %s path to ", way->flags & MOVE_PARTIAL ? "partial" : "complete");
        describe_position(way->goal, out);
    } else if (task->behaviour->by_game) {
        buffer_printf(out, "waits for the game's result");
    } else {
        describe_seconds(own->value - self->clock, out);
        buffer_printf(out, " left");
    }
}

static outline_line node_line(const agent *self, node_index index, buffer *text)
{
    const flat_node *node = &self->nodes[index];
    const lane *own = &self->lanes[node->lane];
    bool entered = record_has_entered(self->state, self->tree, index),
         in_lane = own->state != LANE_IDLE && own->task == index;
    if (in_lane)
        describe_task(self, index, text);
    return (outline_line){.type = &node_types[node->kind],
                          .name = self->tree->node_labels[index].name,
                          .depth = node->depth,
                          .active = entered,
                          .running = in_lane || (entered && node->runs_subtree)};
}

static outline_line item_line(agent *self, item_index index, buffer *text)
{
    const flat_item *item = &self->items[index];
    outline_line line = {.type = &node_types[item->kind],
                         .name = self->tree->item_labels[index].name,
                         .depth = self->nodes[item->node].depth,
                         .active = bits_has(self->active, index),
                         .aborts = item->aborts};
    for (item_index outer = item->outermost; outer < index; outer++)
        line.depth += self->items[outer].end > index;
    if (item->behaviour->holds)
        line.verdict = item_verdict(self, item);
    if (item->kind == DECORATOR_COMPOSITE) { /* Its operands have lines of their own. */
        item_introduce(self, item, text);
        buffer_printf(text, ": %s", composite_demand(item));
    } else {
        item_describe(self, item, text);
    }
    return line;
}

bool sim_outline(const sim *world, actor_ref actor, void (*visit)(void *context, const outline_line *line),
                 void *context, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err))
        return false;
    agent self;
    agent_open_copy(&self, world, at, 0, NULL);
    buffer text = {0};
    for (node_index index = 0; index < self.tree->node_count && !text.failed; index++) {
        for (int item = self.nodes[index].first_item - 1; item < self.nodes[index].own_end; item++) {
            text.size = 0;
            outline_line line = item < self.nodes[index].first_item ? node_line(&self, index, &text)
                                                                    : item_line(&self, (item_index)item, &text);
            line.text = buffer_text(&text);
            visit(context, &line);
        }
    }
    bool whole = !text.failed || FAIL_MEMORY(err);
    buffer_free(&text);
    return whole;
}

bool sim_describe_value(const sim *world, actor_ref actor, name_id key, const key_value *value, buffer *out)
{
    seat at;
    if (!world_find_agent(world, actor, &at, NULL))
        return false;
    agent self;
    agent_open(&self, world, at, 0);
    key_index index = program_use(self.tree, key)->key;
    if (index == KEY_NONE)
        return false;
    const catalog_key *info = &self.tree->layout.keys[index];
    if (!value->cleared &&
        (value->type != info->type || (info->type == KEY_ENUM && (uint32_t)value->integer >= info->values.count)))
        return false;
    board_describe_value(&self, index, value, out);
    return true;
}
