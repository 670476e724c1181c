/* An agent's state, laid out for a person. */
#include "core/base/text.h"
#include "core/run/agent/blackboard.h"
#include "core/run/agent/describe.h"
#include "core/run/explain.h"
#include "core/run/program/behaviour.h"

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
    *summary = (agent_summary){.tree = program->tree.name, .task = "", .status = status_of(state, program)};
    if (state->current == NO_NODE)
        return true;
    summary->task = program->tree.node_labels.items[state->current].name;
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
        if (text_equal(span_of(program->tree.node_labels.items[each].name), node) ||
            (state_has_entered(state_of(at), program, main) &&
             text_equal(span_of(program->tree.node_labels.items[main].name), node)))
            return true;
    }
    return false;
}

static void describe_task(const agent_context *agent, const program_node *task, buffer *out)
{
    size_t before = out->size;
    if (agent->lanes[task->lane].state == LANE_AWAITED)
        buffer_printf(out, "aborted; waits for the game to acknowledge");
    else if (task->behaviour->describe)
        task->behaviour->describe(agent, task, out);
    if (out->size == before)
        buffer_printf(out, "waits for the game's result");
}

static outline_line node_line(agent_context *agent, node_index index, buffer *text)
{
    const program_node *node = &agent->nodes[index];
    const lane *own = &agent->lanes[node->lane];
    bool entered = state_has_entered(agent->state, agent->program, index),
         in_lane = own->state != LANE_IDLE && own->task == index;
    if (in_lane)
        describe_task(agent, node, text);
    else if (!node->is_task && node->composite->describe)
        node->composite->describe(agent, node, text);
    return (outline_line){.type = program_node_type(agent->program, index),
                          .name = agent->program->tree.node_labels.items[index].name,
                          .depth = node->depth,
                          .active = entered,
                          .running = in_lane || (entered && node->runs_subtree)};
}

static outline_line attachment_line(agent_context *agent, attachment_index index, buffer *text)
{
    const struct attachment *attachment = &agent->attachments[index];
    outline_line line = {.type = program_attachment_type(agent->program, index),
                         .name = agent->program->tree.attachment_labels.items[index].name,
                         .depth = agent->nodes[attachment->node].depth,
                         .active = bits_has(agent->active, index),
                         .aborts = (uint8_t)attachment_declared_aborts(agent, attachment)};
    for (attachment_index outer = attachment->outermost; outer < index; outer++)
        line.depth += agent->attachments[outer].end > index;
    if (attachment->behaviour->holds)
        line.verdict = attachment_verdict(agent, attachment);
    if (attachment->behaviour->describe_alone) { /* Its operands have lines of their own. */
        attachment_introduce(agent, attachment, text);
        buffer_printf(text, ": ");
        attachment->behaviour->describe_alone(attachment, text);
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
    const catalog_key *info = &agent.program->tree.layout.keys[index];
    if (!value->cleared &&
        (value->type != info->type || (info->type == KEY_ENUM && (uint32_t)value->integer >= info->values.count)))
        return false;
    blackboard_describe_value(&agent, index, value, out);
    return true;
}
