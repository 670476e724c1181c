#include "daemon/fleet/journal_blocks.h"

#include "core/base/clock.h"
#include "daemon/base/compression.h"
#include "daemon/fleet/connections.h"
#include "daemon/fleet/duty.h"
#include "daemon/journal/packer.h"
#include "daemon/journal/stage.h"

/* A slow link must get a block through well before the database ends its transaction as idle. */
enum { BLOCK_BYTES = 1 << 20 };

/* ---- The world's thread ---- */

void claim_open_journal(struct claim *claim, uint64_t sequence)
{
    pthread_mutex_lock(&claim->lock);
    backlog_free(&claim->unsent);
    claim->opening++;
    claim->unsent.appended = sequence;
    backlog_open_gap(&claim->unsent);
    pthread_mutex_unlock(&claim->lock);
}

void claim_require_checkpoint(struct claim *claim)
{
    pthread_mutex_lock(&claim->lock);
    backlog_open_gap(&claim->unsent);
    pthread_mutex_unlock(&claim->lock);
}

void claim_append(struct claim *claim, const journal_entry *entry, journal_mark mark)
{
    backlog_entry *copy = backlog_entry_create(entry, mark);
    pthread_mutex_lock(&claim->lock);
    backlog_append(&claim->unsent, mark.sequence + 1, copy);
    pthread_mutex_unlock(&claim->lock);
}

void claim_hurry(struct claim *claim)
{
    fleet_wake(claim->fleet, DUTY_JOURNALS);
}

uint64_t claim_give_unsent(struct claim *claim, bool from_the_start, buffer *out)
{
    uint64_t last = 0;
    pthread_mutex_lock(&claim->lock);
    backlog *queue = &claim->unsent;
    for (const backlog_entry *each = from_the_start ? queue->first : queue->first_ungiven; each; each = each->next) {
        buffer_put(out, each->bytes, each->size);
        last = each->sequence;
    }
    queue->first_ungiven = NULL;
    pthread_mutex_unlock(&claim->lock);
    return last;
}

claim_status claim_get_status(struct claim *claim)
{
    pthread_mutex_lock(&claim->lock);
    int64_t since = backlog_since(&claim->unsent);
    claim_status status = {claim->unsent.durable_through, since ? clock_micros(CLOCK_MONOTONIC) - since : 0,
                           claim->unsent.has_gap, claim->is_failing, claim->sent_bytes};
    pthread_mutex_unlock(&claim->lock);
    return status;
}

/* ---- The duty ---- */

typedef struct block {
    uint64_t opening, last_sequence, bytes;
    bool is_full; /* More entries were waiting. */
} block;

/* The entries are copied without the lock, for which a tick would wait. */
static block gather_block(struct claim *claim, buffer *entries)
{
    ARRAY(backlog_entry *) held = {0};
    size_t size = 0;
    pthread_mutex_lock(&claim->lock);
    block gathered = {.opening = claim->opening};
    backlog_entry *each = claim->unsent.first;
    for (; each && size < BLOCK_BYTES && ARRAY_PUSH(held, each); each = each->next) {
        each->references++;
        size += each->size;
        gathered.last_sequence = each->sequence;
    }
    gathered.is_full = each;
    pthread_mutex_unlock(&claim->lock);
    buffer_clear(entries);
    ARRAY_EACH (entry, held) {
        buffer_put(entries, (*entry)->bytes, (*entry)->size);
        backlog_entry_release(*entry);
    }
    ARRAY_FREE(held);
    return gathered;
}

static block send_block(pg *db, struct claim *claim, buffer *entries, buffer *frame)
{
    block sent = gather_block(claim, entries);
    entry_packer packer = {0}; /* A new one, so that each block can be unpacked by itself. */
    buffer_clear(frame);
    if (entries->failed || !packer_pack(&packer, buffer_span(entries), (packing_pace){0}, frame))
        (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
    packer_free(&packer);
    sent.bytes = frame->size;
    bool is_held = !entries->size ||
                   pg_run(db,
                          "WITH held AS (SELECT id FROM copse.worlds WHERE id = $1 AND token = $2 FOR KEY SHARE), "
                          "put AS (INSERT INTO copse.journal SELECT id, $3, $4, $5, $6 FROM held ON CONFLICT DO "
                          "NOTHING) TABLE held",
                          GIVEN(BIGINT(claim->id), BIGINT(claim->token), BIGINT(claim->fence), BIGINT(sent.opening),
                                BIGINT(sent.last_sequence), BYTEA(buffer_span(frame))));
    if (pg_ok(db) && !is_held)
        claim->is_lost = true;
    return sent;
}

static bool has_unsent_entries(struct claim *claim)
{
    pthread_mutex_lock(&claim->lock);
    bool has_some = claim->unsent.first;
    pthread_mutex_unlock(&claim->lock);
    return has_some && !claim->is_lost;
}

/* `sent` is NULL after a failure. */
static void conclude(struct claim *claim, const block *sent)
{
    pthread_mutex_lock(&claim->lock);
    claim->is_failing = !sent;
    if (sent && sent->opening == claim->opening) {
        backlog_note_sent(&claim->unsent, sent->last_sequence);
        claim->sent_bytes += sent->bytes;
    }
    pthread_mutex_unlock(&claim->lock);
    claim->def.notify(claim->def.context);
}

int64_t send_journals(struct fleet *fleet, pg *db)
{
    claim_list claims = fleet_hold_claims(fleet, has_unsent_entries);
    if (!claims.count)
        return SEND_MICROS;
    ARRAY(block) blocks = {0};
    buffer entries = {0}, frame = {0};
    fleet_heed_failure(fleet, db);
    pg_script(db, "BEGIN");
    for (uint32_t i = 0; i < claims.count && pg_ok(db); i++)
        if (!ARRAY_PUSH(blocks, send_block(db, claims.items[i], &entries, &frame)))
            (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
    bool is_sent = pg_finish(db, NULL), has_more = false;
    for (uint32_t i = 0; i < claims.count; i++) {
        struct claim *claim = claims.items[i];
        const block *sent = is_sent && i < blocks.count && !claim->is_lost ? &blocks.items[i] : NULL;
        conclude(claim, sent);
        has_more |= sent && sent->is_full;
        fleet_let_go(claim);
    }
    buffer_free(&entries);
    buffer_free(&frame);
    ARRAY_FREE(blocks);
    ARRAY_FREE(claims);
    return has_more ? 0 : SEND_MICROS;
}

/* ---- Taking a world over ---- */

bool claim_take_unsent(struct claim *claim, span entries, error *err)
{
    return stage_write(claim->fleet->settings->state, claim->def.world, entries, err);
}

void journal_blocks_fetch(pg *db, struct claim *claim)
{
    int rows = pg_run(db, "SELECT bytes FROM copse.journal WHERE world = $1 ORDER BY fence, opening, last_sequence",
                      GIVEN(BIGINT(claim->id)));
    buffer entries = {0};
    for (int row = 0; row < rows && pg_ok(db); row++) {
        size_t start = entries.size;
        vector_filter filter = {0};
        if (frame_decompress(pg_bytes(db->rows, row, 0), &entries, &db->failure) &&
            !vector_filter_undo(&filter, entries.bytes + start, entries.size - start))
            (void)PG_FAIL(db, ERROR_MEMORY, "out of memory");
        vector_filter_free(&filter);
    }
    span rest = buffer_span(&entries);
    entry_frame frame;
    for (journal_entry entry; rest.size && pg_ok(db);)
        if (!entry_next(&rest, &frame, &entry) || !entry_is_intact(&frame, &entry))
            (void)PG_FAIL(db, ERROR_DAMAGED, "an entry of its journal fails its checksum");
    if (pg_ok(db) && entries.size)
        claim_take_unsent(claim, buffer_span(&entries), &db->failure);
    buffer_free(&entries);
}
