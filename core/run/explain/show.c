/* An agent's state, laid out for a person. */
#include "core/base/text.h"
#include "core/run/explain.h"
#include "core/run/nodes/nodes.h"

const char *const agent_status_names[] = {"running", "between_tasks", "aborting", "paused", "over", NULL};

static agent_status status_of(const agent_state *state, const struct program *program)
{
    if (state->flags & (AGENT_OVER | AGENT_PAUSED))
        return state->flags & AGENT_OVER ? AGENT_IS_OVER : AGENT_IS_PAUSED;
    agent_status status = AGENT_IS_BETWEEN_TASKS;
    for (const lane *each = state_lanes(state, program); each < state_lanes(state, program) + program->lane_count;
         each++) {
        if (each->state == LANE_AWAITED)
            return AGENT_IS_ABORTING;
        if (each->state == LANE_RUNNING)
            status = AGENT_IS_RUNNING;
    }
    return status;
}

bool sim_summarize(const sim *world, actor_ref actor, agent_summary *summary, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err))
        return false;
    const struct program *program = program_at(world, at);
    const agent_state *state = state_of(at);
    *summary = (agent_summary){.tree = program->tree_text, .task = "", .status = status_of(state, program)};
    if (state->current == NO_NODE)
        return true;
    summary->task = program->node_labels[state->current].name;
    summary->task_node = program->nodes[state->current].handle;
    summary->time_in_task =
        (int64_t)(uint32_t)(clock_millis(state_clock(state, world->now)) - state->task_started) * 1000;
    return true;
}

bool sim_agent_is_in(const sim *world, actor_ref actor, span node)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, NULL))
        return false;
    const struct program *program = program_at(world, at);
    for (node_index each = state_of(at)->current; each != NO_NODE; each = program->nodes[each].parent) {
        node_index main = program->nodes[each].is_background ? program->nodes[each].parent + 1 : each;
        if (text_equal(span_of(program->node_labels[each].name), node) ||
            (state_has_entered(state_of(at), program, main) &&
             text_equal(span_of(program->node_labels[main].name), node)))
            return true;
    }
    return false;
}

static void describe_task(const agent_context *agent, node_index index, buffer *out)
{
    const program_node *task = &agent->nodes[index];
    const lane *own = &agent->lanes[task->lane];
    const move_state *move = state_guided_move(agent->state, agent->program, task->lane);
    if (own->state == LANE_AWAITED) {
        buffer_printf(out, "aborted; waits for the game to acknowledge");
    } else if (move && move->flags & MOVE_WAITING) {
        buffer_printf(out, "waits for its path");
    } else if (move) {
        buffer_printf(out, "on a %s path to ", move->flags & MOVE_PARTIAL ? "partial" : "complete");
        describe_position(move->goal, out);
    } else if (task->behaviour->by_game) {
        buffer_printf(out, "waits for the game's result");
    } else {
        describe_seconds(own->value - agent->clock, out);
        buffer_printf(out, " left");
    }
}

static outline_line node_line(const agent_context *agent, node_index index, buffer *text)
{
    const program_node *node = &agent->nodes[index];
    const lane *own = &agent->lanes[node->lane];
    bool entered = state_has_entered(agent->state, agent->program, index),
         in_lane = own->state != LANE_IDLE && own->task == index;
    if (in_lane)
        describe_task(agent, index, text);
    return (outline_line){.type = &node_types[node->kind],
                          .name = agent->program->node_labels[index].name,
                          .depth = node->depth,
                          .active = entered,
                          .running = in_lane || (entered && node->runs_subtree)};
}

static outline_line attachment_line(agent_context *agent, attachment_index index, buffer *text)
{
    const struct attachment *attachment = &agent->attachments[index];
    outline_line line = {.type = &node_types[attachment->kind],
                         .name = agent->program->attachment_labels[index].name,
                         .depth = agent->nodes[attachment->node].depth,
                         .active = bits_has(agent->active, index),
                         .aborts = attachment->aborts};
    for (attachment_index outer = attachment->outermost; outer < index; outer++)
        line.depth += agent->attachments[outer].end > index;
    if (attachment->behaviour->holds)
        line.verdict = attachment_verdict(agent, attachment);
    if (attachment->kind == DECORATOR_COMPOSITE) { /* Its operands have lines of their own. */
        attachment_introduce(agent, attachment, text);
        buffer_printf(text, ": %s", composite_demand(attachment));
    } else {
        attachment_describe(agent, attachment, text);
    }
    return line;
}

bool sim_outline(const sim *world, actor_ref actor, void (*visit)(void *context, const outline_line *line),
                 void *context, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err))
        return false;
    agent_context agent;
    agent_open_copy(&agent, world, at, 0, NULL);
    buffer text = {0};
    for (node_index index = 0; index < agent.program->node_count && !text.failed; index++) {
        for (int attachment = agent.nodes[index].first_attachment - 1; attachment < agent.nodes[index].own_end;
             attachment++) {
            text.size = 0;
            outline_line line = attachment < agent.nodes[index].first_attachment
                                    ? node_line(&agent, index, &text)
                                    : attachment_line(&agent, (attachment_index)attachment, &text);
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
    agent_address at;
    if (!sim_find_address(world, actor, &at, NULL))
        return false;
    agent_context agent;
    agent_open(&agent, world, at, 0);
    key_index index = program_use(agent.program, key)->key;
    if (index == KEY_NONE)
        return false;
    const catalog_key *info = &agent.program->layout.keys[index];
    if (!value->cleared &&
        (value->type != info->type || (info->type == KEY_ENUM && (uint32_t)value->integer >= info->values.count)))
        return false;
    blackboard_describe_value(&agent, index, value, out);
    return true;
}
