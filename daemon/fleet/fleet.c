#include "daemon/fleet/fleet.h"

#include "core/base/clock.h"
#include "daemon/fleet/checkpoints.h"
#include "daemon/fleet/connections.h"
#include "daemon/fleet/duty.h"
#include "daemon/fleet/identity.h"
#include "daemon/fleet/journal_blocks.h"
#include "daemon/fleet/lease.h"
#include "daemon/fleet/revisions.h"
#include "daemon/store/stored_revision.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* The renewals give up first, and all that waits gives up with them. A game's call then ends within its timeout. */
enum { MOST_SILENT_RENEWAL_MILLIS = 5000 };

/* ---- The listener ---- */

void fleet_listen(struct fleet *fleet, fleet_listener listener, const char *endpoint)
{
    pthread_mutex_lock(&fleet->lock);
    fleet->listener = listener;
    snprintf(fleet->endpoint, sizeof fleet->endpoint, "%s", endpoint ? endpoint : "");
    pthread_mutex_unlock(&fleet->lock);
    fleet_tell_listener(fleet, NULL);
    fleet_wake(fleet, DUTY_LEASE);
}

void fleet_stop_listening(struct fleet *fleet)
{
    pthread_mutex_lock(&fleet->lock);
    fleet->listener = (fleet_listener){0};
    while (fleet->listener_calls)
        pthread_cond_wait(&fleet->returned, &fleet->lock);
    pthread_mutex_unlock(&fleet->lock);
}

/* ---- Duties ---- */

static void *run_duty(void *argument)
{
    duty *mine = argument;
    struct fleet *fleet = mine->fleet;
    pthread_setname_np(pthread_self(), "copse-fleet");
    pthread_mutex_lock(&fleet->lock);
    while (!fleet->is_closing) {
        mine->is_wanted = false;
        pthread_mutex_unlock(&fleet->lock);
        int64_t due = clock_micros(CLOCK_MONOTONIC);
        due += mine->perform(fleet, &mine->db);
        struct timespec until = timespec_of(due);
        pthread_mutex_lock(&fleet->lock);
        while (!mine->is_wanted && !fleet->is_closing &&
               pthread_cond_timedwait(&mine->wanted, &fleet->lock, &until) == 0)
            continue;
    }
    pthread_mutex_unlock(&fleet->lock);
    return NULL;
}

/* ---- Opening and closing ---- */

static void initialise(struct fleet *fleet)
{
    static int64_t (*const performers[DUTY_COUNT])(struct fleet *, pg *) = {[DUTY_LEASE] = renew_lease,
                                                                            [DUTY_JOURNALS] = send_journals,
                                                                            [DUTY_CHECKPOINTS] = send_checkpoints,
                                                                            [DUTY_REVISIONS] = follow_revisions};
    if (fleet->settings->host_name)
        snprintf(fleet->name, sizeof fleet->name, "%s", fleet->settings->host_name);
    else
        gethostname(fleet->name, sizeof fleet->name - 1);
    snprintf(fleet->application, sizeof fleet->application, "copsed %" PRIu64, fleet->host);
    pg unconnected = {.uri = fleet->settings->fleet, .application = fleet->application, .outages = &fleet->outages};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_mutex_init(&fleet->lock, NULL);
    pthread_mutex_init(&fleet->following, NULL);
    pthread_cond_init(&fleet->returned, NULL);
    for (size_t i = 0; i < POOLED_CONNECTIONS; i++)
        fleet->pool[i] = unconnected;
    for (size_t i = 0; i < DUTY_COUNT; i++) {
        fleet->duties[i] = (duty){.fleet = fleet, .perform = performers[i], .db = unconnected};
        pthread_cond_init(&fleet->duties[i].wanted, &monotonic);
    }
    fleet->duties[DUTY_LEASE].db.most_silent_millis = MOST_SILENT_RENEWAL_MILLIS;
}

bool fleet_check_uri(const char *uri, error *err)
{
    return pg_check_uri(uri, err);
}

struct fleet *fleet_open(const struct settings *settings, struct store *store, error *err)
{
    uint64_t host;
    if (!identity_choose(settings, &host, err))
        return NULL;
    struct fleet *fleet = malloc(sizeof *fleet);
    if (!fleet) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *fleet = (struct fleet){.settings = settings, .store = store, .host = host};
    initialise(fleet);
    revisions_serve_store(fleet);
    renew_lease(fleet, &fleet->duties[DUTY_LEASE].db);
    bool is_open = fleet_follow_revisions(fleet, err);
    for (duty *each = fleet->duties; is_open && each < fleet->duties + DUTY_COUNT; each++) {
        each->has_thread = pthread_create(&each->thread, NULL, run_duty, each) == 0;
        is_open = each->has_thread || FAIL(err, ERROR_SYSTEM, "cannot start a thread");
    }
    if (is_open)
        return fleet;
    fleet_close(fleet);
    return NULL;
}

/* A host that could not hand a world back stays listed, but nobody need wait for its lease. */
static void resign(struct fleet *fleet)
{
    pg *db = fleet_borrow(fleet);
    pg_run(db, "UPDATE copse.hosts SET lease = '0' WHERE id = $1", GIVEN(BIGINT(fleet->host)));
    pg_run(db, "DELETE FROM copse.hosts WHERE id = $1 AND NOT EXISTS (SELECT FROM copse.worlds WHERE owner = $1)",
           GIVEN(BIGINT(fleet->host)));
    fleet_return(fleet, db, NULL);
}

void fleet_close(struct fleet *fleet)
{
    if (!fleet)
        return;
    pthread_mutex_lock(&fleet->lock);
    fleet->is_closing = true;
    for (size_t i = 0; i < DUTY_COUNT; i++)
        pthread_cond_signal(&fleet->duties[i].wanted);
    pthread_mutex_unlock(&fleet->lock);
    for (duty *each = fleet->duties; each < fleet->duties + DUTY_COUNT; each++)
        if (each->has_thread)
            pthread_join(each->thread, NULL);
    resign(fleet);
    store_set_origin(fleet->store, (revision_origin){0});
    for (size_t i = 0; i < DUTY_COUNT; i++) {
        pg_close(&fleet->duties[i].db);
        pthread_cond_destroy(&fleet->duties[i].wanted);
    }
    for (size_t i = 0; i < POOLED_CONNECTIONS; i++)
        pg_close(&fleet->pool[i]);
    ARRAY_FREE(fleet->claims);
    pthread_cond_destroy(&fleet->returned);
    pthread_mutex_destroy(&fleet->following);
    pthread_mutex_destroy(&fleet->lock);
    free(fleet);
}
