/* When its daemon goes, a session is not over. It takes inputs as before, and each call that needs the daemon tries to
 * resume the session with the next one. */
#ifndef LIBCLIENT_WORLD_OUTAGE_H
#define LIBCLIENT_WORLD_OUTAGE_H

#include "libclient/world/session.h"

/* For a failure of the transport or of a call. If the daemon has gone, an outage begins; any other cause ends the
 * session. Returns the failure's status. */
copse_status world_fail_session(copse_world *world, const error *why);
/* The same, for the client's last failure. */
copse_status world_fail_session_as_client(copse_world *world);
/* Marks the tick that is under way as interrupted, at the moment when the game is told. */
void world_interrupt_tick(copse_world *world);

typedef enum patience {
    PATIENCE_OF_A_FRAME, /* A moment for each attempt; a later call collects a late reply. */
    PATIENCE_OF_A_CALL   /* The client's timeout, if a daemon is there. */
} patience;

/* COPSE_OK at once unless there is an outage. COPSE_ERR_NO_DAEMON while it lasts. */
copse_status world_resume(copse_world *world, patience how);
/* Once the game can no longer be reading what the last daemon sent. */
void outage_release_last_reply(struct outage *outage);
void outage_free(struct outage *outage);

#endif
