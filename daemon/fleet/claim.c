#include "daemon/fleet/claim.h"

#include "core/base/clock.h"
#include "daemon/base/token.h"
#include "daemon/fleet/connections.h"
#include "daemon/fleet/duty.h"
#include "daemon/fleet/journal_blocks.h"
#include "daemon/fleet/revisions.h"
#include "daemon/journal/files.h"
#include "daemon/store/audit.h"
#include "daemon/store/copies.h"
#include "daemon/store/export_parts.h"
#include "daemon/store/stored_world.h"
#include "daemon/store/troubles.h"

#include <stdio.h>
#include <unistd.h>

enum { LOOK_AGAIN_MICROS = 20000 };

/* What one look at a world's row has shown. */
typedef struct ownership {
    bool exists, is_driven, is_wanted;
    uint64_t owner;
    char owner_name[LIMIT_NAME_BYTES + 1 + ENDPOINT_TCP_BYTES + 4];
    int64_t renewed_at, lease_left; /* By the database's clock. */
    int64_t stored_at;              /* Of its checkpoint, if the owner saved that. Otherwise 0. */
} ownership;

/* A lease starts anew when the database does, since nobody could renew it before. */
#define LEASE_END "greatest(renewed_at, pg_postmaster_start_time()) + lease"

static ownership look(pg *db, const char *world)
{
    ownership seen = {0};
    seen.exists = pg_run(db,
                         "SELECT owner, driven, hosts.name, endpoint, (extract(epoch FROM renewed_at) * 1e6)::bigint, "
                         "(extract(epoch FROM " LEASE_END " - clock_timestamp()) * 1e6)::bigint, wanted_until > now(), "
                         "CASE WHEN saved_by = owner AND header NOTNULL THEN stored_at END "
                         "FROM copse.worlds LEFT JOIN copse.hosts ON hosts.id = owner WHERE worlds.name = $1",
                         GIVEN(STRING(world)));
    if (!seen.exists)
        return seen;
    const char *endpoint = pg_text(db->rows, 0, 3);
    seen.owner = (uint64_t)pg_integer(db->rows, 0, 0);
    seen.is_driven = pg_integer(db->rows, 0, 1);
    snprintf(seen.owner_name, sizeof seen.owner_name, "\"%s\"%s%s%s", pg_text(db->rows, 0, 2), *endpoint ? " (" : "",
             endpoint, *endpoint ? ")" : "");
    seen.renewed_at = pg_integer(db->rows, 0, 4);
    seen.lease_left = pg_integer(db->rows, 0, 5);
    seen.is_wanted = pg_integer(db->rows, 0, 6);
    seen.stored_at = pg_integer(db->rows, 0, 7);
    return seen;
}

/* False if the row is no longer as it was seen. */
static bool take(pg *db, struct claim *claim, const ownership *seen)
{
    const struct fleet *fleet = claim->fleet;
    /* A host that has frozen in the middle of a write still locks the row. One under another role cannot be ended. */
    if (seen->owner && seen->owner != fleet->host)
        pg_run(db,
               "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
               "WHERE application_name = 'copsed ' || $1 AND usename = current_user AND xact_start NOTNULL",
               GIVEN(BIGINT(seen->owner)));
    claim->token = (int64_t)random_token();
    const pg_value *values =
        GIVEN(STRING(claim->def.world), BIGINT(fleet->host), BIGINT(claim->token), BIGINT(seen->owner));
    bool is_taken =
        pg_run(db,
               seen->exists ? "UPDATE copse.worlds SET (owner, fence, token, driven, usage, wanted_until) = "
                              "($2, fence + 1, $3, false, NULL, NULL) "
                              "WHERE name = $1 AND coalesce(owner, 0) = $4 AND ($4 IN (0, $2) OR EXISTS ("
                              "SELECT FROM copse.hosts WHERE id = $4 AND " LEASE_END " <= clock_timestamp()"
                              ")) RETURNING id, fence, saved_by"
                            : "INSERT INTO copse.worlds (name, owner, fence, token) VALUES ($1, $2, 1, $3) "
                              "ON CONFLICT DO NOTHING RETURNING id, fence, saved_by",
               values);
    claim->id = is_taken ? pg_integer(db->rows, 0, 0) : 0;
    claim->fence = is_taken ? pg_integer(db->rows, 0, 1) : 0;
    claim->follows_another_host = is_taken && (uint64_t)pg_integer(db->rows, 0, 2) != fleet->host;
    return is_taken;
}

static bool is_steady(struct fleet *fleet)
{
    pthread_mutex_lock(&fleet->lock);
    bool is_so = clock_micros(CLOCK_MONOTONIC) >= fleet->steady_at;
    pthread_mutex_unlock(&fleet->lock);
    return is_so;
}

typedef struct attempt {
    const world_header *local_copy; /* NULL if the store lacks the world. */
    int64_t began;
    ownership first_seen; /* With this owner. */
} attempt;

/* Fails unless it is worth waiting for the other host: it may be dead, or about to hand the world back. */
static void judge_other_owner(pg *db, const struct claim *claim, const ownership *seen, attempt *tried)
{
    const char *world = claim->def.world;
    if (seen->owner != tried->first_seen.owner)
        tried->first_seen = *seen;
    bool is_alive = seen->renewed_at != tried->first_seen.renewed_at;
    bool may_take_over = claim->def.reach >= REACH_LAPSED;
    int64_t lease = claim->fleet->settings->lease_micros;
    bool has_waited =
        clock_micros(CLOCK_MONOTONIC) - tried->began > (may_take_over ? lease : fleet_renewal_micros(claim->fleet));
    if (seen->lease_left <= 0 && !may_take_over)
        (void)PG_FAIL(db, ERROR_CONFLICT,
                      "world \"%s\" is on host %s, whose lease has run out; a driver's attach takes it over", world,
                      seen->owner_name);
    else if (seen->is_driven && (is_alive || !may_take_over))
        (void)PG_FAIL(db, ERROR_CONFLICT, "world \"%s\" is driven on host %s", world, seen->owner_name);
    else if (has_waited && (is_alive || !may_take_over))
        (void)PG_FAIL(db, ERROR_CONFLICT, "world \"%s\" is in use on host %s", world, seen->owner_name);
    else if (may_take_over && !seen->is_driven && !seen->is_wanted)
        /* A host that has frozen in the middle of a write still locks the row. */
        pg_run(db,
               "UPDATE copse.worlds SET wanted_until = now() + $2 * interval '1 microsecond' WHERE id = "
               "(SELECT id FROM copse.worlds WHERE name = $1 FOR NO KEY UPDATE SKIP LOCKED)",
               GIVEN(STRING(world), BIGINT(lease / 2)));
}

#define RELEASE "UPDATE copse.worlds SET (owner, token, driven, usage) = (NULL, 0, false, NULL) "

/* False without a failure if it is worth another try. */
static bool try_to_take(pg *db, struct claim *claim, attempt *tried, ownership *seen)
{
    struct fleet *fleet = claim->fleet;
    claim_reach reach = claim->def.reach;
    *seen = look(db, claim->def.world);
    bool is_own = seen->owner == fleet->host;
    if (is_own && (!tried->local_copy || tried->local_copy->saved_at >= seen->stored_at))
        return take(db, claim, seen);
    /* The folder has been put back from a snapshot. Without the world, this host can never take its copy for good. */
    if (is_own)
        pg_run(db, RELEASE "WHERE name = $1 AND owner = $2", GIVEN(STRING(claim->def.world), BIGINT(fleet->host)));
    if (tried->local_copy)
        return PG_FAIL(db, ERROR_STALE, "the fleet has a later state of world \"%s\"", claim->def.world);
    if (reach == REACH_OWN || (!seen->exists && reach < REACH_LAPSED))
        return PG_FAIL(db, ERROR_NOT_FOUND, "there is no world \"%s\"", claim->def.world);
    if (seen->is_wanted && !seen->owner && reach < REACH_LAPSED)
        return false;
    if (!seen->owner || (reach >= REACH_LAPSED && seen->lease_left <= 0 && is_steady(fleet)))
        return take(db, claim, seen);
    judge_other_owner(db, claim, seen, tried);
    return false;
}

static bool become_owner(struct claim *claim, const world_header *local_copy, error *err)
{
    struct fleet *fleet = claim->fleet;
    attempt tried = {local_copy, clock_micros(CLOCK_MONOTONIC), {0}};
    for (claimant asker = claim->def.asker; !asker.is_waiting || asker.is_waiting(asker.context, err);) {
        ownership seen;
        pg *db = fleet_borrow(fleet);
        bool is_taken = try_to_take(db, claim, &tried, &seen);
        if (!fleet_return(fleet, db, err))
            return false;
        if (is_taken && seen.owner && seen.owner != fleet->host)
            store_log(fleet->store, "copsed", claim->def.world, "take_over", "from host %s, whose lease had run out",
                      seen.owner_name);
        if (is_taken)
            return true;
        usleep(LOOK_AGAIN_MICROS);
    }
    return false;
}

/* After a power cut, or in a folder from a snapshot, the database may have entries that the local journal lacks. If its
 * own are damaged, the next checkpoint replaces them. */
static bool complete_journal(struct claim *claim, error *err)
{
    pg *db = fleet_borrow(claim->fleet);
    journal_blocks_fetch(db, claim);
    return fleet_return(claim->fleet, db, err) || err->code == ERROR_DAMAGED;
}

/* The journal goes first: without its checkpoint it counts for nothing, but the reverse would lose ticks. */
static bool fetch_world(struct claim *claim, error *err)
{
    struct fleet *fleet = claim->fleet;
    const char *world = claim->def.world;
    world_image image;
    journal_remove(fleet->settings->state, world);
    pg *db = fleet_borrow(fleet);
    image_fetch(db, world, &image);
    if (image.row)
        journal_blocks_fetch(db, claim);
    buffer state = {0};
    bool is_fetched = fleet_return(fleet, db, err) &&
                      (!image.row || (image_load(&image, parts_state_writer(&state), err) &&
                                      store_put_world(fleet->store, world, &image.header, buffer_span(&state), err)));
    buffer_free(&state);
    image_free(&image);
    if (is_fetched || err->code != ERROR_DAMAGED)
        return is_fetched;
    journal_remove(fleet->settings->state, world);
    error_set(err, ERROR_DAMAGED, "world \"%s\" is damaged in the fleet's database: %s", world, err->text);
    if (claim->def.reach < REACH_DAMAGED) {
        store_report_trouble(fleet->store, world, TROUBLE_CHECKPOINT, err);
        return false;
    }
    claim->stored.is_distrusted = true;
    return true;
}

static bool enlist(struct claim *claim, error *err)
{
    pthread_mutex_lock(&claim->fleet->lock);
    bool is_listed = ARRAY_PUSH(claim->fleet->claims, claim);
    pthread_mutex_unlock(&claim->fleet->lock);
    return is_listed || FAIL_MEMORY(err);
}

struct claim *claim_world(struct fleet *fleet, claim_def def, error *err)
{
    bool has_local_copy = false;
    if (!store_has_world(fleet->store, def.world, &has_local_copy, err) || !fleet_follow_revisions(fleet, err))
        return NULL;
    world_header local_copy;
    buffer meta = {0};
    /* What is wrong with one that cannot be read shows when it is loaded. */
    if (!has_local_copy || !store_find_world(fleet->store, def.world, &local_copy, &meta, &(error){0}))
        local_copy.saved_at = INT64_MAX;
    buffer_free(&meta);
    struct claim *claim = malloc(sizeof *claim);
    if (!claim) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *claim = (struct claim){.fleet = fleet, .def = def, .is_ahead = has_local_copy, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool is_owner = become_owner(claim, has_local_copy ? &local_copy : NULL, err);
    if (is_owner && (has_local_copy ? complete_journal(claim, err) : fetch_world(claim, err)) && enlist(claim, err))
        return claim;
    if (is_owner && !has_local_copy && err->code == ERROR_DAMAGED)
        claim_hand_back(claim, NULL);
    else
        claim_free(claim);
    return NULL;
}

void claim_free(struct claim *claim)
{
    struct fleet *fleet = claim->fleet;
    pthread_mutex_lock(&fleet->lock);
    ARRAY_EACH (each, fleet->claims)
        if (*each == claim)
            *each = fleet->claims.items[--fleet->claims.count];
    while (claim->users)
        pthread_cond_wait(&fleet->returned, &fleet->lock);
    pthread_mutex_unlock(&fleet->lock);
    backlog_free(&claim->unsent);
    buffer_free(&claim->usage);
    ARRAY_FREE(claim->stored.parts);
    pthread_mutex_destroy(&claim->lock);
    free(claim);
}

bool claim_hand_back(struct claim *claim, error *err)
{
    struct fleet *fleet = claim->fleet;
    const pg_value *row = GIVEN(BIGINT(claim->id), BIGINT(claim->token));
    claim_free(claim);
    pg *db = fleet_borrow(fleet);
    pg_script(db, "BEGIN");
    pg_run(db, "DELETE FROM copse.worlds WHERE id = $1 AND token = $2 AND header ISNULL", row);
    pg_run(db, RELEASE "WHERE id = $1 AND token = $2", row);
    return fleet_return(fleet, db, err);
}

bool claim_is_lost(const struct claim *claim)
{
    return claim->is_lost;
}

bool claim_is_wanted(const struct claim *claim)
{
    return claim->is_wanted;
}

bool claim_is_ahead(const struct claim *claim)
{
    return claim->is_ahead;
}

bool claim_follows_another_host(const struct claim *claim)
{
    return claim->follows_another_host;
}
