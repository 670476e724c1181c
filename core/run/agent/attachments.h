/* Decorators and services are attached to nodes. This activates and deactivates one, whatever its type. */
#ifndef CORE_RUN_AGENT_ATTACHMENTS_H
#define CORE_RUN_AGENT_ATTACHMENTS_H

#include "core/run/agent/events.h"
#include "core/run/program/behaviour.h"

/* These two leave the attachment's bit to the caller, since a search has changed it already. */
static inline void attachment_notify_activated(agent_context *agent, const struct attachment *attachment)
{
    if (attachment->sent[true])
        agent_send(agent, agent->out, attachment, attachment->is_service ? EVENT_ACTIVATED : EVENT_OBSERVER_ACTIVATED,
                   RESULT_NONE);
    if (attachment->behaviour->activate)
        attachment->behaviour->activate(agent, attachment);
}

static inline void attachment_notify_deactivated(agent_context *agent, const struct attachment *attachment)
{
    if (attachment->behaviour->deactivate)
        attachment->behaviour->deactivate(agent, attachment);
    if (attachment->sent[true])
        agent_send(agent, agent->out, attachment,
                   attachment->is_service ? EVENT_DEACTIVATED : EVENT_OBSERVER_DEACTIVATED, RESULT_NONE);
}

static inline void attachment_activate(agent_context *agent, attachment_index attachment)
{
    ASSERT(agent->attachments[attachment].is_service || agent->attachments[attachment].aborts != ABORTS_NONE);
    bits_add(agent->active, attachment);
    attachment_notify_activated(agent, &agent->attachments[attachment]);
}

static inline void attachment_deactivate(agent_context *agent, attachment_index attachment)
{
    ASSERT(bits_has(agent->active, attachment));
    bits_remove(agent->active, attachment);
    attachment_notify_deactivated(agent, &agent->attachments[attachment]);
}

#endif
