/* A step is something that a search does to an agent besides moving it through the tree, or something that it asks
 * about the agent. Steps can be recorded, and performed again for another agent (search_cache.h). */
#ifndef CORE_RUN_AGENT_SEARCH_STEPS_H
#define CORE_RUN_AGENT_SEARCH_STEPS_H

#include "core/base/invariant.h"
#include "core/run/agent/events.h"
#include "core/run/program/behaviour.h"

typedef enum step_action {
    STEP_TEST,  /* Tests an attachment's condition. */
    STEP_TRY,   /* The same for one that notices a trial, and so may change the state. The detail is the trial_kind. */
    STEP_LEAVE, /* Calls an attachment's hook. The verdict says whether it wants another pass. */
    STEP_ENTER, /* Calls an attachment's hook. The detail says whether the entry is a repeat. */
    STEP_SEND_START,     /* Sends an attachment's execution_start. */
    STEP_SEND_FINISH,    /* Sends an attachment's execution_finish. The detail is the result. */
    STEP_FINISH_SUBTREE, /* Sends a subtree task's finish. The detail is the result. */
    STEP_FIRST_CHILD,    /* Lets a composite choose its first child. */
    STEP_NEXT_CHILD,     /* Lets the parent of a node choose the next. The detail is that node's result. */
    STEP_IS_CHOSEN,      /* Tests whether a node is the child that was just chosen. */
    STEP_END,
} step_action;

typedef struct search_step {
    uint8_t action, detail;
    bool verdict;           /* With this verdict, the search goes on at the next recorded step. */
    uint16_t subject;       /* An attachment or a node. */
    cache_offset otherwise; /* Where it goes on with the other verdict; 0 until that has happened once. */
} search_step;

/* STEP_FIRST_CHILD and STEP_NEXT_CHILD. The choice is left in the workspace. */
static inline void step_choose_child(agent_context *agent, step_action action, node_index subject, result outcome)
{
    const program_node *parent = &agent->nodes[action == STEP_FIRST_CHILD ? subject : agent->nodes[subject].parent];
    node_index chosen = action == STEP_FIRST_CHILD ? parent->composite->first_child(agent, parent)
                                                   : parent->composite->next_child(agent, parent, subject, outcome);
    ASSERT(chosen == NO_NODE || agent->nodes[chosen].parent == parent->index);
    agent->workspace->chosen_child = chosen;
}

static inline bool step_try(agent_context *agent, const struct attachment *decorator, trial_kind trial)
{
    agent->trial = (uint8_t)trial;
    bool verdict = decorator->behaviour->holds(agent, decorator);
    agent->trial = TRIAL_NONE;
    return verdict;
}

/* Returns the verdict, which is false for a step that has none. */
static ALWAYS_INLINE bool step_perform(agent_context *agent, event_array *events, step_action action, uint16_t subject,
                                       uint8_t detail)
{
    const struct attachment *attachments = agent->attachments;
    switch (action) {
    case STEP_TEST:
        return attachments[subject].behaviour->holds(agent, &attachments[subject]);
    case STEP_TRY:
        return step_try(agent, &attachments[subject], detail);
    case STEP_LEAVE:
        return attachments[subject].behaviour->leave(agent, &attachments[subject]);
    case STEP_ENTER:
        attachments[subject].behaviour->enter(agent, &attachments[subject], detail);
        break;
    case STEP_SEND_START:
    case STEP_SEND_FINISH:
        agent_send(agent, events, &attachments[subject],
                   action == STEP_SEND_START ? EVENT_EXECUTION_START : EVENT_EXECUTION_FINISH, detail);
        break;
    case STEP_FINISH_SUBTREE:
        agent_send_task_event(agent, events, subject, EVENT_FINISH, detail);
        break;
    case STEP_FIRST_CHILD:
    case STEP_NEXT_CHILD:
        step_choose_child(agent, action, subject, detail);
        break;
    case STEP_IS_CHOSEN:
        return agent->workspace->chosen_child == subject;
    case STEP_END:
        break;
    }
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

/* B11. Outside a search there is no trial, and `recorder` is NULL. */
static ALWAYS_INLINE bool step_test_decorators(agent_context *agent, node_index index, trial_kind trial,
                                               step_recorder *recorder)
{
    const program_node *node = &agent->nodes[index];
    for (attachment_index at = node->first_attachment; at < node->first_service; at = agent->attachments[at].end) {
        const struct attachment *attachment = &agent->attachments[at];
        if (!attachment->behaviour->holds)
            continue;
        step_action action = trial && attachment->notices_trial ? STEP_TRY : STEP_TEST;
        bool verdict = step_perform(agent, NULL, action, at, (uint8_t)trial);
        if (recorder)
            step_record(recorder, (search_step){(uint8_t)action, (uint8_t)trial, verdict, at, 0});
        if (verdict != attachment->inverts)
            continue;
        if (agent->traced)
            trace_refusal(agent, index, attachment);
        return false;
    }
    return true;
}

#endif
