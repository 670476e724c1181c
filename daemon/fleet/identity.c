#include "daemon/fleet/identity.h"

#include "core/base/clock.h"
#include "daemon/base/token.h"
#include "daemon/fleet/fleet_state.h"
#include "daemon/fleet/membership.h"

#include <unistd.h>

enum { LOOK_AGAIN_MICROS = 20000, MOST_WATCH_MICROS = 8 * MOST_RENEWAL_MICROS };

/* Connections alone prove nothing, since those of a machine that lost its power stay open for a while. Nor does one
 * renewal, which may have been on its way when its daemon was killed. */
static bool is_in_use(pg *db, uint64_t host)
{
    int64_t deadline = clock_micros(CLOCK_MONOTONIC) + MOST_WATCH_MICROS, last = 0;
    for (int times = 0; clock_micros(CLOCK_MONOTONIC) < deadline; usleep(LOOK_AGAIN_MICROS)) {
        int64_t renewed_at = pg_run_for_integer(
            db,
            "SELECT (extract(epoch FROM renewed_at) * 1e6)::bigint FROM copse.hosts WHERE id = $1 AND EXISTS "
            "(SELECT FROM pg_stat_activity WHERE application_name = 'copsed ' || $1)",
            GIVEN(BIGINT(host)));
        times += renewed_at != last;
        last = renewed_at;
        if (!renewed_at || times > 2)
            return renewed_at;
    }
    return false;
}

/* A world without a checkpoint holds nothing, but its host may only be cut off, and would lose its game. A host without
 * a release has yet to learn that its join went through. */
static void remove_the_dead(pg *db)
{
    pg_script(db, "DELETE FROM copse.worlds WHERE id IN (SELECT worlds.id FROM copse.worlds JOIN copse.hosts ON "
                  "hosts.id = owner WHERE header ISNULL AND renewed_at + lease < now() - interval '1 day' "
                  "FOR UPDATE OF worlds SKIP LOCKED); "
                  "DELETE FROM copse.hosts WHERE id IN (SELECT id FROM copse.hosts WHERE release != '' AND "
                  "renewed_at + lease < now() - interval '1 hour' AND "
                  "NOT EXISTS (SELECT FROM copse.worlds WHERE owner = hosts.id) FOR UPDATE SKIP LOCKED)");
}

bool identity_choose(const struct settings *settings, uint64_t *host, error *err)
{
    membership member;
    if (!membership_read(settings, &member, err))
        return false;
    pg db = {.uri = settings->fleet, .application = "copsed"};
    const pg_value *id = GIVEN(BIGINT(member.host));
    bool is_copy = is_in_use(&db, member.host);
    bool stays = !is_copy && pg_run(&db, "SELECT FROM copse.worlds WHERE owner = $1 LIMIT 1", id);
    if (!is_copy && !stays)
        pg_run(&db, "DELETE FROM copse.hosts WHERE id = $1", id);
    remove_the_dead(&db);
    bool is_known = pg_finish(&db, err);
    pg_close(&db);
    if (is_known && is_copy)
        log_warning("another daemon is running on a copy of this state folder, so this one joins as a new host");
    *host = member.host = stays ? member.host : random_token();
    return is_known && (stays || membership_write(settings, member, err));
}
