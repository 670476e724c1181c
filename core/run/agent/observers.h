/* An observer is a decorator whose `aborts` is not `none`. While it is active, it reacts to changes of its keys (B25)
 * or looks in every update (B26), and may request a search. */
#ifndef CORE_RUN_AGENT_OBSERVERS_H
#define CORE_RUN_AGENT_OBSERVERS_H

#include "core/run/agent/pending_search.h"

/* B26: tests the condition, and requests a self abort or a takeover if the agent is on the wrong side of it. */
void observer_react(agent_context *agent, const struct attachment *observer);

/* The same, if the `value` of its outermost decorator is known. */
static inline void observer_take_value(agent_context *agent, const struct attachment *observer, bool value)
{
    if (value == agent_is_in(agent, observer->node))
        return;
    if (value)
        request_takeover(agent, observer);
    else
        request_self_abort(agent, observer);
}

/* B50: reacts if the decorator's own value is not the one that it saw last, which is its mark. */
static inline void observer_note_value(agent_context *agent, const struct attachment *observer, bool value)
{
    if (value == is_marked(agent, observer))
        return;
    set_mark(agent, observer, value);
    observer_react(agent, observer);
}

/* B25. If it `restarts`, a change that leaves the condition true restarts the branch. */
void observer_react_to_key(agent_context *agent, const struct attachment *observer, bool restarts);
/* The same without restarts, which is the usual `key_changed` hook. */
void observer_key_changed(agent_context *agent, const struct attachment *observer);

/* B8: lets each active observer of the key react. */
void agent_key_changed(agent_context *agent, key_index key);
/* For the composites that observe (B88): after the upkeep, and while the agent is scheduled. */
void agent_update_composites(agent_context *agent);
void agent_schedule_composites(agent_context *agent);

#endif
