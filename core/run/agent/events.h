/* The events that an agent sends to the game. One to which the game has not subscribed costs only a test. */
#ifndef CORE_RUN_AGENT_EVENTS_H
#define CORE_RUN_AGENT_EVENTS_H

#include "core/run/agent/trace.h"

/* NULL if memory runs out; otherwise the caller may fill in the rest. */
static inline tick_event *agent_add_event(agent_context *agent, event_array *into, event_kind kind, uint32_t node,
                                          name_id name)
{
    if (!ARRAY_RESERVE(*into, (size_t)into->count + 1)) {
        agent->chunk->failed = true;
        return NULL;
    }
    tick_event *event = &into->items[into->count++];
    *event = (tick_event){
        .actor = agent->state->actor, .user = agent->state->user, .node = node, .name = name, .kind = (uint8_t)kind};
    return event;
}

/* These also give NULL if the event is not wanted. */
static inline tick_event *agent_emit(agent_context *agent, event_array *into, event_kind kind, uint32_t node,
                                     name_id name)
{
    return agent->events >> kind & 1 ? agent_add_event(agent, into, kind, node, name) : NULL;
}

tick_event *agent_send_listed(agent_context *agent, event_array *into, const struct attachment *attachment,
                              event_kind kind, result outcome);

static inline bool attachment_sends(const agent_context *agent, const struct attachment *attachment, event_kind kind)
{
    return attachment->sent[agent->has_controller] >> kind & 1;
}

/* B57 */
static inline uint8_t attachment_form(const agent_context *agent, const struct attachment *attachment, event_kind kind)
{
    return agent->has_controller && attachment->ai_forms >> kind & 1 ? EVENT_FLAG_AI : 0;
}

static inline tick_question agent_question(const agent_context *agent, const struct attachment *check)
{
    return (tick_question){agent->state->actor,
                           agent->state->user,
                           check->handle,
                           check->name,
                           attachment_form(agent, check, EVENT_CHECK),
                           0};
}

static inline tick_event *agent_send(agent_context *agent, event_array *into, const struct attachment *attachment,
                                     event_kind kind, result outcome)
{
    return (attachment->sent[agent->has_controller] & agent->events) >> kind & 1
               ? agent_send_listed(agent, into, attachment, kind, outcome)
               : NULL;
}

void agent_send_done(agent_context *agent, result outcome);
/* What it has under way, flagged as resumed. */
void agent_send_activities(agent_context *agent);

/* NULL if the event is not wanted. */
static ALWAYS_INLINE tick_event *agent_send_task_event(agent_context *agent, event_array *into, node_index task,
                                                       event_kind kind, result outcome)
{
    /* An abort is noted with its cause, and what a search holds back may never happen. */
    if (kind != EVENT_ABORT && agent->traced && into == agent->out)
        trace_task(agent, task, kind, outcome);
    if (!(agent->events >> kind & 1))
        return NULL;
    const program_node *node = &agent->nodes[task];
    bool by_game = node->by_game;
    tick_event *event = by_game || agent->events & EVENTS_OF_BUILT_IN_TASKS
                            ? agent_add_event(agent, into, kind, node->handle, node->name)
                            : NULL;
    if (event) {
        event->result = (uint8_t)outcome;
        if (kind == EVENT_START && node->is_durable)
            event->flags = EVENT_FLAG_DURABLE;
        if (kind == EVENT_FINISH && outcome == RESULT_FAILURE && node->moves)
            event->cause = state_move(agent->state, agent->program, node->lane)->flags >> MOVE_FAILURE_SHIFT;
        if (by_game)
            event->run = (uint64_t)agent->lanes[node->lane].value;
        else
            event->flags = EVENT_FLAG_BUILT_IN;
    }
    return event;
}

#endif
