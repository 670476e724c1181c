/* Hooks. */
#ifndef CORE_RUN_NODES_BEHAVIOUR_H
#define CORE_RUN_NODES_BEHAVIOUR_H

#include "core/run/agent/agent_context.h"

typedef struct attachment_behaviour {
    /* The condition, before `invert`. It changes nothing in the state's `search_bytes`: a route that only tests keeps
     * no savepoint. */
    bool (*holds)(agent_context *agent, const struct attachment *attachment);
    /* Its node is entered (B13), or left (B14). `leave` returns whether it wants another pass. */
    void (*enter)(agent_context *agent, const struct attachment *attachment, bool repeat);
    bool (*leave)(agent_context *agent, const struct attachment *attachment);
    void (*activate)(agent_context *agent, const struct attachment *attachment);
    void (*deactivate)(agent_context *agent, const struct attachment *attachment);
    /* `elapsed` spans the ticks that were skipped, because `schedule` promised that nothing would happen in them. */
    void (*update)(agent_context *agent, const struct attachment *attachment, int64_t elapsed);
    void (*schedule)(agent_context *agent, const struct attachment *attachment);
    /* Its operands as they are now, in a few words. It asks the game nothing. */
    void (*describe)(agent_context *agent, const struct attachment *attachment, buffer *out);
    /* Once for each attachment of a program: another behaviour that suits its parameters better, or NULL. */
    const struct attachment_behaviour *(*variant)(struct attachment *attachment);
    bool activation_updates; /* An update right after `activate` would change nothing. */
    bool survives;           /* Its state counts while it is inactive and its node is not entered (B79). */
} attachment_behaviour;

typedef struct task_behaviour {
    /* These return the task's result, or RESULT_NONE while it runs. */
    result (*start)(agent_context *agent, const program_node *task, lane *running);
    result (*progress)(agent_context *agent, const program_node *task, lane *running);
    void (*schedule)(agent_context *agent, const program_node *task, const lane *running);
    bool by_game; /* The game takes part, and gets a token for the run. */
} task_behaviour;

#endif
