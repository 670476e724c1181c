#include "daemon/fleet/checkpoints.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "daemon/fleet/connections.h"
#include "daemon/fleet/duty.h"

void claim_describe_usage(struct claim *claim, bool is_driven, buffer *usage)
{
    pthread_mutex_lock(&claim->lock);
    buffer former = claim->usage;
    claim->usage_changes += is_driven != claim->is_driven || !text_equal(buffer_span(usage), buffer_span(&former));
    claim->usage = *usage;
    claim->is_driven = is_driven;
    pthread_mutex_unlock(&claim->lock);
    *usage = (buffer){0};
    buffer_free(&former);
}

/* Returns the count of changes that it has sent. */
static uint64_t send_usage(pg *db, struct claim *claim)
{
    buffer usage = {0};
    pthread_mutex_lock(&claim->lock);
    uint64_t changes = claim->usage_changes;
    bool is_news = changes != claim->usage_changes_sent, is_driven = claim->is_driven;
    if (is_news)
        buffer_put(&usage, claim->usage.bytes, claim->usage.size);
    pthread_mutex_unlock(&claim->lock);
    if (usage.failed)
        (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
    if (is_news)
        pg_run(db, "UPDATE copse.worlds SET (driven, usage) = ($3 != 0, $4) WHERE id = $1 AND token = $2",
               GIVEN(BIGINT(claim->id), BIGINT(claim->token), BIGINT(is_driven), BYTEA(buffer_span(&usage))));
    buffer_free(&usage);
    return changes;
}

static void begin_behind_fence(pg *db, struct claim *claim)
{
    pg_script(db, "BEGIN");
    bool is_held = pg_run(db, "UPDATE copse.worlds SET saved_by = owner WHERE id = $1 AND token = $2 RETURNING id",
                          GIVEN(BIGINT(claim->id), BIGINT(claim->token)));
    if (pg_ok(db) && !is_held) {
        claim->is_lost = true;
        (void)PG_FAIL(db, ERROR_STORAGE, "another host has taken the world");
    }
}

/* Returns the bytes that it sent. */
static uint64_t send_checkpoint(pg *db, struct claim *claim, checkpoint_order order)
{
    pthread_mutex_lock(&claim->lock);
    uint64_t opening = claim->opening;
    pthread_mutex_unlock(&claim->lock);
    begin_behind_fence(db, claim);
    uint64_t bytes = image_send(
        db, (image_transfer){
                .store = claim->fleet->store, .name = claim->def.world, .id = claim->id, .memo = &claim->stored});
    pg_run(db, "DELETE FROM copse.journal WHERE world = $1 AND (fence, opening, last_sequence) <= ($2, $3, $4)",
           GIVEN(BIGINT(claim->id), BIGINT(claim->fence), BIGINT(opening), BIGINT(order.sequence)));
    return bytes;
}

static void serve_order(pg *db, struct claim *claim)
{
    pthread_mutex_lock(&claim->lock);
    checkpoint_order order = claim->checkpoint;
    claim->checkpoint.done = NULL;
    pthread_mutex_unlock(&claim->lock);
    fleet_heed_failure(claim->fleet, db);
    uint64_t bytes = order.done ? send_checkpoint(db, claim, order) : 0, changes = send_usage(db, claim);
    error failure;
    bool is_sent = pg_finish(db, &failure);
    pthread_mutex_lock(&claim->lock);
    if (is_sent)
        claim->usage_changes_sent = changes;
    if (is_sent && order.done) {
        claim->is_ahead = false;
        backlog_note_checkpoint(&claim->unsent, order.sequence, order.made_at);
        claim->sent_bytes += bytes;
    }
    pthread_mutex_unlock(&claim->lock);
    if (order.done)
        order.done(order.context, is_sent ? NULL : &failure, bytes);
}

static bool has_order(struct claim *claim)
{
    pthread_mutex_lock(&claim->lock);
    bool is_ordered = claim->checkpoint.done || claim->usage_changes != claim->usage_changes_sent;
    pthread_mutex_unlock(&claim->lock);
    return is_ordered;
}

int64_t send_checkpoints(struct fleet *fleet, pg *db)
{
    claim_list claims = fleet_hold_claims(fleet, has_order);
    for (uint32_t i = 0; i < claims.count; i++) {
        serve_order(db, claims.items[i]);
        fleet_let_go(claims.items[i]);
    }
    ARRAY_FREE(claims);
    return SEND_MICROS;
}

void claim_send_checkpoint(struct claim *claim, uint64_t sequence, checkpoint_done_fn *done, void *context)
{
    /* Once the order is in, the claim may be freed at any moment. */
    struct fleet *fleet = claim->fleet;
    pthread_mutex_lock(&claim->lock);
    claim->checkpoint = (checkpoint_order){done, context, sequence, clock_micros(CLOCK_MONOTONIC)};
    pthread_mutex_unlock(&claim->lock);
    fleet_wake(fleet, DUTY_CHECKPOINTS);
}

bool claim_send_checkpoint_now(struct claim *claim, error *err)
{
    pg *db = fleet_borrow(claim->fleet);
    send_checkpoint(db, claim, (checkpoint_order){.sequence = INT64_MAX});
    return fleet_return(claim->fleet, db, err);
}

bool claim_empty_world(struct claim *claim, error *err)
{
    pg *db = fleet_borrow(claim->fleet);
    begin_behind_fence(db, claim);
    if (!pg_run(db, "SELECT FROM copse.worlds WHERE id = $1 AND header NOTNULL", GIVEN(BIGINT(claim->id))))
        (void)PG_FAIL(db, ERROR_NOT_FOUND, "there is no world \"%s\"", claim->def.world);
    image_remove(db, claim->id);
    pg_run(db, "DELETE FROM copse.journal WHERE world = $1", GIVEN(BIGINT(claim->id)));
    return fleet_return(claim->fleet, db, err);
}
