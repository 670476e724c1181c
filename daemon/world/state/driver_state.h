/* What a world knows of its driver, apart from the session. It is stored, so it outlasts the daemon, and the driver can
 * resume where it was. Zeroed, there is no driver. */
#ifndef DAEMON_WORLD_STATE_DRIVER_STATE_H
#define DAEMON_WORLD_STATE_DRIVER_STATE_H

#include "daemon/input/declared_handlers.h"

/* What it chose at its attach. */
typedef struct driver_terms {
    uint64_t identity; /* The token of its first session. */
    uint32_t epoch, events;
    bool move_to_as_action, with_links;
    declared_handlers declared;
} driver_terms;

struct driver_state {
    driver_terms terms;
    /* The reply to the last tick, which the driver may not have got: its events, and the updates that are not about
     * the catalog or blackboards. */
    buffer events, updates;
    /* A copy of the inputs that it had written for that tick when it last synced or detached. The tick itself brings
     * them again, so they count only if it never comes. */
    buffer unsent;
    uint64_t unsent_tick;
};

/* Reading marks the reader as failed for bad bytes, and is false when memory runs out. */
void driver_terms_encode(const driver_terms *terms, buffer *out);
bool driver_terms_decode(driver_terms *terms, reader *in);
void driver_state_encode(const struct driver_state *state, buffer *out);
bool driver_state_decode(struct driver_state *state, reader *in);
void driver_state_free(struct driver_state *state);

#endif
