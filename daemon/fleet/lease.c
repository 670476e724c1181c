#include "daemon/fleet/lease.h"

#include "core/base/clock.h"
#include "core/base/version.h"
#include "daemon/fleet/duty.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/troubles.h"

#include <stdio.h>

#define TROUBLE_FLEET "fleet"

static void note_outcome(struct fleet *fleet, const error *failure)
{
    pthread_mutex_lock(&fleet->lock);
    bool was_failing = fleet->failure.code;
    fleet->failure = *failure;
    if (was_failing)
        fleet->steady_at = clock_micros(CLOCK_MONOTONIC) + fleet->settings->lease_micros;
    pthread_mutex_unlock(&fleet->lock);
    if (failure->code) {
        error trouble;
        error_set(&trouble, failure->code, "the lease cannot be renewed, and nothing is being saved to the fleet: %s",
                  failure->text);
        store_report_trouble(fleet->store, "", TROUBLE_FLEET, &trouble);
        if (!was_failing)
            log_error("%s", trouble.text);
    } else if (was_failing) {
        store_withdraw_trouble(fleet->store, "", TROUBLE_FLEET);
        log_warning("the fleet's database is back");
    }
}

static int by_token(const void *left, const void *right)
{
    int64_t a = (*(struct claim *const *)left)->token, b = (*(struct claim *const *)right)->token;
    return (a > b) - (a < b);
}

/* The claims were all made before `owned` was read. Both are put in order of token. */
static void compare_claims(struct fleet *fleet, claim_list claims, const PGresult *owned)
{
    if (claims.count)
        qsort(claims.items, claims.count, sizeof(struct claim *), by_token);
    int row = 0, rows = PQntuples(owned);
    for (uint32_t i = 0; i <= claims.count; i++) {
        struct claim *claim = i < claims.count ? claims.items[i] : NULL;
        for (; row < rows && (!claim || pg_integer(owned, row, 0) < claim->token); row++)
            fleet_tell_listener(fleet, pg_text(owned, row, 1));
        if (!claim)
            return;
        if (row < rows && pg_integer(owned, row, 0) == claim->token)
            claim->is_wanted = pg_integer(owned, row++, 2);
        else
            claim->is_lost = true;
        if (claim->is_wanted || claim->is_lost)
            claim->def.notify(claim->def.context);
    }
}

int64_t renew_lease(struct fleet *fleet, pg *db)
{
    char endpoint[sizeof fleet->endpoint];
    pthread_mutex_lock(&fleet->lock);
    snprintf(endpoint, sizeof endpoint, "%s", fleet->endpoint);
    pthread_mutex_unlock(&fleet->lock);
    revision *latest = store_latest_revision(fleet->store);
    pg_run(db,
           "INSERT INTO copse.hosts VALUES ($1, $2, $3, $4, $5, $6 * interval '1 microsecond', now()) ON CONFLICT (id) "
           "DO UPDATE SET (name, release, endpoint, revision, lease, renewed_at) = "
           "($2, $3, $4, $5, excluded.lease, excluded.renewed_at)",
           GIVEN(BIGINT(fleet->host), STRING(fleet->name), STRING(COPSE_RELEASE), STRING(endpoint),
                 BIGINT(revision_number(latest)), BIGINT(fleet->settings->lease_micros)));
    revision_release(latest);

    claim_list claims = fleet_hold_claims(fleet, NULL);
    pg_run(db, "SELECT token, name, wanted_until > now() FROM copse.worlds WHERE owner = $1 ORDER BY token",
           GIVEN(BIGINT(fleet->host)));
    if (pg_ok(db))
        compare_claims(fleet, claims, db->rows);
    ARRAY_EACH (each, claims)
        fleet_let_go(*each);
    ARRAY_FREE(claims);
    error failure = {0};
    pg_finish(db, &failure);
    note_outcome(fleet, &failure);
    /* After the failure is noted, so that those who give up do not try again. */
    if (!db->handle)
        fleet->outages++;
    return fleet_renewal_micros(fleet);
}
