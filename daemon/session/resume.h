/* To resume is to attach as the continuation of a session that a restart of the daemon has cut off. The client keeps
 * its mirror and all its handles, so the world must be the one that it knew, with nothing lost that it has seen. */
#ifndef DAEMON_SESSION_RESUME_H
#define DAEMON_SESSION_RESUME_H

#include "daemon/session/session.h"

/* session.attach with `resumes`. It fails with ERROR_SESSION_ENDED if the session is over for good. */
bool session_resume(live_world *world, session_role role, struct request *request, error *err);

#endif
