/* A session is one process's attachment to a world, as its driver, a writer or a reader. */
#ifndef DAEMON_SESSION_SESSION_H
#define DAEMON_SESSION_SESSION_H

#include "daemon/session/pending_reply.h"
#include "daemon/world/operation.h"
#include "schema/wire/link.h"

/* A driver's pending reply may have to wait until an entry of the journal is on the disk. */
typedef struct held_reply {
    bool is_held;
    uint64_t sequence;
    struct request *request; /* NULL: it goes through the link. */
    json_t *answer;
} held_reply;

struct session {
    struct session *next;
    uint64_t token;
    uint64_t identity; /* The token of the session that it resumes, or else its own. */
    session_role role;
    bool read_only; /* By its key. It stays out of the log, from which it could push all else. */
    char client[LIMIT_NAME_BYTES + 1];
    int64_t since;
    bool linked; /* It lasts as long as `link`, or else as `connection`. */
    shm_link link;
    spin_habit spins_in_ticks, spins_between_ticks; /* A game may answer at once, and yet tick once a frame. */
    int64_t order_nanos;                            /* What the last order took. */
    uint64_t connection;
    bool is_remote;    /* Its connection is over TCP, which can break while both ends live. */
    int64_t resume_by; /* For a driver whose connection has closed; otherwise 0. */
    int64_t answer_micros;
    pending_reply reply;
    bool reply_is_to_order; /* `reply` answers a tick's order, not a request. */
    bool needs_blackboards; /* A resumed driver's mirror may hold keys from a tick that was cut short. */
    held_reply held;

    /* See failover.h. */
    bool may_fail_over, has_entries;
    uint64_t awaited_entry;
};

/* Takes over the socket of a link; -1 for a session that lasts as long as the request's connection. */
struct session *session_open(live_world *world, const struct request *request, session_role role, int socket,
                             error *err);
/* The same for a driver, with the socket that its ticket stands for, or with 0 none. */
struct session *session_open_driver(live_world *world, const struct request *request, uint64_t ticket, error *err);
/* What the reply to an attach tells the client. */
json_t *json_of_terms(const live_world *world, const struct session *session, bool created);
/* Completes a driver's open tick. `why` is NULL if the client asked for it. */
void session_end(live_world *world, struct session *ending, const error *why);
/* Ends the driver's session for a failure of its link or of an order. */
void session_end_for_link(live_world *world, error *why);
/* That ends the session, but a remote driver first has as long to resume as it has for a round. */
void session_lose_connection(live_world *world, struct session *session);
/* Ends the driver's session if it has lost its connection, and had to resume by `now`. */
void session_end_lost_driver(live_world *world, int64_t now);
/* The driver goes on over the request's connection, in an open tick too. What is still on its way over the old one will
 * be refused, since the session gets a new token. */
void session_reconnect_driver(live_world *world, const struct request *request);
/* Ends the session but keeps what the world knows of a driver, so that it can resume. An open tick is undone. */
void session_suspend(live_world *world, struct session *ending, const error *why);
/* Makes it the world's driver. The world's driver_state is this session's. */
void session_become_driver(live_world *world, struct session *driver, int64_t answer_millis);
/* The driver that the world knows, connected or not, leaves for good. `real_time` is when it was last there. */
void world_detach_driver(live_world *world, int64_t real_time);
/* `spared` may be NULL. */
void sessions_end_others(live_world *world, const struct session *spared, const error *why);
struct session *session_find(const live_world *world, uint64_t token);
/* Any thread. Says what became of the session that the request names. */
void session_explain_absence(world_set *set, const struct request *request, error *err);
/* How much of the catalog the client has. It says so in each request, since a reply to one may be lost, or overtake one
 * to a tick. */
bool request_cursor(const struct request *request, catalog_cursor *known, error *err);
/* Answers the request with `answer`, which it takes over, and the next part of the pending reply. False when memory ran
 * out: the request is then refused, and the session is ended. */
bool session_reply_with_part(live_world *world, struct session *session, struct request *request, json_t *answer);
/* Sends the next part of the pending reply through the link. */
bool session_send_part(live_world *world, struct session *session, error *err);

/* Starts the driver's pending reply on its way: as the answer to the request, or with NULL through the link. If it has
 * a durable action's start, or with `is_durable`, it is held until all entries so far are on the disk. */
void session_deliver(live_world *world, struct request *request, json_t *answer, bool is_durable);
/* Sends the reply that is held, if its time has come. */
void session_attend_held_reply(live_world *world);

#endif
