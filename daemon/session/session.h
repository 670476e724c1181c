/* A session is one process's attachment to a world, as its driver, a writer or a reader. */
#ifndef DAEMON_SESSION_SESSION_H
#define DAEMON_SESSION_SESSION_H

#include "daemon/session/pending_reply.h"
#include "daemon/world/operation.h"
#include "schema/wire/link.h"

struct session {
    struct session *next;
    uint64_t token;
    session_role role;
    bool read_only; /* By its key. It stays out of the log, from which it could push all else. */
    char client[LIMIT_NAME_BYTES + 1];
    int64_t since;
    bool linked; /* It lasts as long as `link`, or else as `connection`. */
    shm_link link;
    spin_habit spins_in_ticks, spins_between_ticks; /* A game may answer at once, and yet tick once a frame. */
    int64_t order_nanos;                            /* What the last order took. */
    uint64_t connection;
    int64_t answer_micros;
    pending_reply reply;
    bool reply_is_to_order; /* `reply` answers a tick's order, not a request. */
    refusals refused;
};

/* Takes over the socket of a link; -1 for a session that lasts as long as the request's connection. */
struct session *session_open(live_world *world, const struct request *request, session_role role, int socket,
                             error *err);
/* Completes a driver's open tick. `why` is NULL if the client asked for it. */
void session_end(live_world *world, struct session *ending, const error *why);
/* `spared` may be NULL. */
void sessions_end_others(live_world *world, const struct session *spared, const error *why);
struct session *session_find(const live_world *world, uint64_t token);
/* Any thread. Says what became of the session that the request names. */
void session_explain_absence(world_set *set, const struct request *request, error *err);
/* The largest order. */
size_t session_most_input(const struct settings *settings, bool linked);
/* Answers the request with `answer`, which it takes over, and the next part of the pending reply. False when memory ran
 * out: the request is then refused, and the session is ended. */
bool session_reply_with_part(live_world *world, struct session *session, struct request *request, json_t *answer);
/* Sends the next part of the pending reply through the link. */
bool session_send_part(live_world *world, struct session *session, error *err);

#endif
