/* All that a search does to an agent besides moving it, as steps that can be kept in a route (routes.h). */
#ifndef CORE_RUN_AGENT_SEARCH_STEPS_H
#define CORE_RUN_AGENT_SEARCH_STEPS_H

#include "core/run/agent/events.h"
#include "core/run/nodes/behaviour.h"

typedef enum step_action {
    STEP_TEST,           /* An attachment's condition. */
    STEP_LEAVE,          /* An attachment's hook. The verdict: it wants another pass. */
    STEP_ENTER,          /* An attachment's hook. The detail: it is a repeat. */
    STEP_SEND_START,     /* An attachment's event. */
    STEP_SEND_FINISH,    /* Likewise. The detail is the result. */
    STEP_FINISH_SUBTREE, /* A task's event, likewise. */
    STEP_END,
} step_action;

typedef struct search_step {
    uint8_t action, detail;
    bool verdict;           /* After this one, the next step follows. */
    uint16_t subject;       /* An attachment or a node. */
    cache_offset otherwise; /* Of the steps for the other verdict; 0 until that has happened. */
} search_step;

/* Returns the verdict, which is false for a step that has none. */
static ALWAYS_INLINE bool step_perform(agent_context *agent, event_array *events, step_action action, uint16_t subject,
                                       uint8_t detail)
{
    if (action == STEP_TEST)
        return agent->attachments[subject].holds(agent, &agent->attachments[subject]);
    if (action == STEP_FINISH_SUBTREE) {
        agent_send_task_event(agent, events, subject, EVENT_FINISH, detail);
        return false;
    }
    const struct attachment *attachment = &agent->attachments[subject];
    if (action == STEP_LEAVE)
        return attachment->behaviour->leave(agent, attachment);
    if (action == STEP_ENTER)
        attachment->behaviour->enter(agent, attachment, detail);
    else
        agent_send(agent, events, attachment,
                   action == STEP_SEND_START ? EVENT_EXECUTION_START : EVENT_EXECUTION_FINISH, detail);
    return false;
}

/* The part of a search that is not known yet, while it is written to a cache's free words. */
typedef struct step_recorder {
    uint32_t known_steps; /* So many are skipped first. */
    cache_word *next, *end;
} step_recorder;

static inline void step_record(step_recorder *recorder, search_step step)
{
    if (recorder->known_steps)
        recorder->known_steps--;
    else if (recorder->next != recorder->end)
        memcpy(recorder->next++, &step, sizeof step);
}

/* B11. Outside a search, `recorder` is NULL. */
static ALWAYS_INLINE bool step_test_decorators(agent_context *agent, node_index index, step_recorder *recorder)
{
    const program_node *node = &agent->nodes[index];
    for (attachment_index at = node->first_attachment; at < node->first_service; at = agent->attachments[at].end) {
        const struct attachment *attachment = &agent->attachments[at];
        if (!attachment->holds)
            continue;
        bool verdict = step_perform(agent, NULL, STEP_TEST, at, 0);
        if (recorder)
            step_record(recorder, (search_step){.action = STEP_TEST, .verdict = verdict, .subject = at});
        if (verdict != attachment->inverts)
            continue;
        if (agent->traced)
            trace_refusal(agent, index, attachment);
        return false;
    }
    return true;
}

#endif
