/* A migration takes agents from one program to another: at a reload of the trees, at a restart, and when one is given a
 * dynamic subtree. An agent's state is encoded and decoded for that, so it keeps exactly what it would keep across a
 * checkpoint. */
#ifndef CORE_RUN_LIFECYCLE_MIGRATION_H
#define CORE_RUN_LIFECYCLE_MIGRATION_H

#include "core/run/agent/agent_context.h"
#include "core/run/lifecycle/state_copy.h"

typedef struct migration {
    const struct program *from, *to;
    const key_schema *keys;  /* Those of `from`, bound to `to`. */
    const tree_match *match; /* NULL if both were compiled from the same trees. */
    const state_copy *copy;  /* May be NULL. */
} migration;

/* The place in `to` of an attachment of `from`, also if it was edited; or NO_ATTACHMENT. */
attachment_index migration_find_attachment(const migration *change, uint32_t index);
/* The same, but NO_ATTACHMENT for one that was edited. */
attachment_index migration_find_unedited(const migration *change, uint32_t index);

/* Writes the state that the agent would have in `to`, and changes nothing. `how` needs only its world, pool, scratch
 * and `afresh`. `encoded` is scratch too. */
decoded_as migration_recode(const migration *change, const agent_state *state, const buffer *pool, decoding how,
                            buffer *encoded, agent_state *next);

/* The agent, which is open on `from`, ends what does not go on in `to`: all of its tree if it `restarts` or if its
 * running branch has changed. Its state for `to` is written to `next`, and the caller installs that.
 * A worker may call this if both programs have the same tag cooldowns. */
decoded_as migration_leave(const migration *change, sim *world, agent_context *agent, bool restarts, agent_state *next);

#endif
