/* The inside of a fleet and of a claim, for the files of this folder. Locks are taken in this order: the fleet's, then
 * a claim's. Neither is held while the database works or a listener is called. */
#ifndef DAEMON_FLEET_FLEET_STATE_H
#define DAEMON_FLEET_FLEET_STATE_H

#include "core/base/limits.h"
#include "daemon/base/settings.h"
#include "daemon/fleet/backlog.h"
#include "daemon/fleet/claim_def.h"
#include "daemon/fleet/fleet_listener.h"
#include "daemon/fleet/pg.h"
#include "daemon/fleet/world_image.h"
#include "daemon/store/checkpoint.h"
#include "daemon/store/revision_origin.h"
#include "schema/wire/endpoint.h"

#include <pthread.h>
#include <stdatomic.h>

enum { POOLED_CONNECTIONS = 3, RENEWALS_IN_A_LEASE = 10, MOST_RENEWAL_MICROS = 500000, SEND_MICROS = 250000 };

/* A duty is a kind of work that has a thread and a connection of its own, so that none waits for another. */
typedef enum duty_kind { DUTY_LEASE, DUTY_JOURNALS, DUTY_CHECKPOINTS, DUTY_REVISIONS, DUTY_COUNT } duty_kind;

typedef struct duty {
    struct fleet *fleet;
    int64_t (*perform)(struct fleet *fleet, pg *db); /* Returns the microseconds until it is next due. */
    pthread_t thread;
    bool has_thread;
    pg db;
    pthread_cond_t wanted;
    bool is_wanted; /* Under the fleet's lock. */
} duty;

struct fleet {
    const struct settings *settings;
    struct store *store;
    uint64_t host;
    char name[LIMIT_NAME_BYTES + 1];
    char application[32]; /* Its connections' name, by which a host that takes its worlds can end them. */
    duty duties[DUTY_COUNT];
    atomic_uint outages; /* Renewals that have lost their connection. */

    pthread_mutex_t following; /* Held while revisions are copied. Take it before a connection from the pool. */
    uint64_t followed;         /* The highest revision that has been. */

    pthread_mutex_t lock;    /* Of the rest. */
    pthread_cond_t returned; /* A connection, a claim, or a call of the listener. */
    pg pool[POOLED_CONNECTIONS];
    bool is_borrowed[POOLED_CONNECTIONS];
    ARRAY(struct claim *) claims;
    fleet_listener listener;
    uint32_t listener_calls;
    char endpoint[ENDPOINT_TCP_BYTES];
    error failure;     /* Of the last renewal. While it stands, nothing else tries the database. */
    int64_t steady_at; /* From then on, other hosts have had a whole lease to get over that failure too. */
    bool is_closing;
};

typedef struct checkpoint_order {
    checkpoint_done_fn *done; /* NULL: there is none. */
    void *context;
    uint64_t sequence;
    int64_t made_at;
} checkpoint_order;

struct claim {
    struct fleet *fleet;
    claim_def def;
    int64_t id, fence, token; /* Of its row in copse.worlds. */
    uint32_t users;           /* Duties that hold it, under the fleet's lock. */
    bool follows_another_host;
    atomic_bool is_lost, is_wanted, is_ahead;
    image_memo stored; /* For whoever sends its checkpoint. */

    pthread_mutex_t lock; /* Of the rest. */
    backlog unsent;
    uint64_t opening;
    checkpoint_order checkpoint;
    buffer usage;
    bool is_driven;
    uint64_t usage_changes, usage_changes_sent;
    bool is_failing;
    uint64_t sent_bytes;
};

#endif
