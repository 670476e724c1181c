/* The duty of sending claimed worlds' checkpoints, one transaction each. */
#include "daemon/fleet/fleet_state.h"

static void begin_behind_fence(pg *db, struct claim *claim, bool is_driven)
{
    pg_script(db, "BEGIN");
    bool is_held = pg_run(
        db, "UPDATE copse.worlds SET (driven, saved_by) = ($3 != 0, owner) WHERE id = $1 AND token = $2 RETURNING id",
        GIVEN(BIGINT(claim->id), BIGINT(claim->token), BIGINT(is_driven)));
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
    begin_behind_fence(db, claim, order.is_driven);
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
    if (!order.done)
        return;
    fleet_heed_failure(claim->fleet, db);
    uint64_t bytes = send_checkpoint(db, claim, order);
    error failure;
    bool is_sent = pg_finish(db, &failure);
    if (is_sent) {
        pthread_mutex_lock(&claim->lock);
        claim->is_ahead = false;
        backlog_note_checkpoint(&claim->unsent, order.sequence);
        claim->sent_bytes += bytes;
        pthread_mutex_unlock(&claim->lock);
    }
    order.done(order.context, is_sent ? NULL : &failure, bytes);
}

static bool has_order(struct claim *claim)
{
    pthread_mutex_lock(&claim->lock);
    bool is_ordered = claim->checkpoint.done;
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
    /* Each order wakes it. This is for one that a lack of memory has kept off the list. */
    return MICROS_PER_SECOND;
}

void claim_send_checkpoint(struct claim *claim, uint64_t sequence, bool is_driven, checkpoint_done_fn *done,
                           void *context)
{
    /* Once the order is in, the claim may be freed at any moment. */
    struct fleet *fleet = claim->fleet;
    pthread_mutex_lock(&claim->lock);
    claim->checkpoint = (checkpoint_order){done, context, sequence, is_driven};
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
    begin_behind_fence(db, claim, false);
    if (!pg_run(db, "SELECT FROM copse.worlds WHERE id = $1 AND header NOTNULL", GIVEN(BIGINT(claim->id))))
        (void)PG_FAIL(db, ERROR_NOT_FOUND, "there is no world \"%s\"", claim->def.world);
    image_remove(db, claim->id);
    pg_run(db, "DELETE FROM copse.journal WHERE world = $1", GIVEN(BIGINT(claim->id)));
    return fleet_return(claim->fleet, db, err);
}
