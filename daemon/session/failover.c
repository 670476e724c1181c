#include "daemon/session/failover.h"

#include "daemon/fleet/journal_blocks.h"
#include "daemon/world/journaling.h"

void failover_give_entries(live_world *world, struct session *session, buffer *updates)
{
    if (!session->may_fail_over || session != world->driver || !world->claim)
        return;
    world_journal_catalog(world);
    buffer entries = {0};
    uint64_t last = claim_give_unsent(world->claim, !session->has_entries, &entries);
    session->has_entries = true;
    buffer_put_u8(updates, UPDATE_ENTRIES);
    buffer_put_varint(updates, claim_get_status(world->claim).durable_through);
    buffer_put_varint(updates, last);
    buffer_put_span(updates, buffer_span(&entries));
    updates->failed |= entries.failed;
    buffer_free(&entries);
}

bool failover_must_wait(live_world *world, struct session *session, bool has_changed)
{
    if (!session->may_fail_over || session == world->driver || !world->claim)
        return false;
    if (has_changed)
        session->awaited_entry = world_make_durable(world);
    /* Like a tick, a writer goes on while the database is away. No checkpoint can begin during a round. */
    claim_status status = claim_get_status(world->claim);
    bool may_come =
        !status.is_failing && !world->stats.storage_failure.code && !(status.needs_checkpoint && world->tick.under_way);
    return may_come && session->awaited_entry > status.durable_through;
}
