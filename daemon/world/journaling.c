#include "daemon/world/journaling.h"

#include "daemon/base/token.h"
#include "daemon/fleet/journal_blocks.h"
#include "daemon/journal/files.h"
#include "daemon/store/store.h"
#include "daemon/store/troubles.h"
#include "daemon/world/entry_kinds.h"
#include "daemon/world/mailbox.h"

#define TROUBLE_JOURNAL_WRITES "journal's disk"
#define MICROS_BETWEEN_WARNINGS (60 * MICROS_PER_SECOND)

static bool keep_file(void *context, journal_file file, uint64_t last_sequence)
{
    const live_world *world = context;
    return past_keep_journal_file(world->set->past, file, last_sequence);
}

static void note_hole(void *context, uint64_t sequence)
{
    const live_world *world = context;
    past_note_hole(world->set->past, world->name, sequence);
}

static void publish(live_world *world, struct journal *journal)
{
    pthread_mutex_lock(&world->lock);
    world->journal = journal;
    pthread_mutex_unlock(&world->lock);
}

bool world_open_journal(live_world *world, uint64_t checkpointed, journal_mark end, bool sets_files_aside, error *err)
{
    const struct settings *settings = world->set->settings;
    journal_def def = {
        settings->state, world->name, !settings->temporary, checkpointed, end, sets_files_aside, world_wake, world,
        keep_file,       note_hole};
    publish(world, journal_open(&def, err));
    if (world->claim)
        claim_open_journal(world->claim, end.sequence);
    world->journaling.catalog = catalog_size_of(sim_catalog(world->sim));
    return world->journal;
}

bool world_match_journal_to_persist(live_world *world, error *err)
{
    if (world->header.persist == PERSIST_NONE) {
        world_close_journal(world);
        return true;
    }
    /* Counting from the time puts its entries after those of any earlier world of this name whose files are left. */
    journal_mark start = {(uint64_t)clock_micros(CLOCK_REALTIME), random_token()};
    return world->journal || world_open_journal(world, 0, start, false, err);
}

static void release_revisions(live_world *world, uint64_t sequence)
{
    uint32_t kept = 0;
    ARRAY_EACH (each, world->journaling.revisions) {
        if (each->until > sequence)
            world->journaling.revisions.items[kept++] = *each;
        else
            revision_release(each->held);
    }
    world->journaling.revisions.count = kept;
}

void world_close_journal(live_world *world)
{
    struct journal *journal = world->journal;
    publish(world, NULL);
    journal_close(journal);
    release_revisions(world, UINT64_MAX);
    if (world->journaling.is_failing)
        store_withdraw_trouble(world->set->store, world->name, TROUBLE_JOURNAL_WRITES);
    ARRAY_FREE(world->journaling.revisions);
    buffer_free(&world->journaling.scratch);
    world->journaling = (struct journaling){.has_limits = world->journaling.has_limits};
}

static journal_entry append(live_world *world, const journal_entry *entry)
{
    journal_mark before = journal_end(world->journal);
    journal_entry copy = journal_append(world->journal, entry);
    if (world->claim)
        claim_append(world->claim, &copy, before);
    return copy;
}

void world_journal_catalog(live_world *world)
{
    struct journaling *journaling = &world->journaling;
    const catalog *known = sim_catalog(world->sim);
    if (!world->journal || !catalog_has_grown(known, journaling->catalog))
        return;
    buffer growth = {0};
    catalog_encode(known, journaling->catalog, &growth);
    if (!growth.failed)
        append(world, &(journal_entry){.kind = ENTRY_CATALOG, .body = buffer_span(&growth)});
    journaling->catalog = catalog_size_of(known);
    world->broken |= growth.failed;
    world->checkpointer.dirty = true;
    buffer_free(&growth);
}

journal_entry world_journal_entry(live_world *world, journal_entry entry)
{
    world_journal_catalog(world);
    return world->journal ? append(world, &entry) : entry;
}

void world_journal_hold(live_world *world, revision *left)
{
    /* A replay has no journal open yet, and ends with a checkpoint. */
    bool is_needed = world->journal || world->journaling.is_replaying;
    held_revision hold = {left, world->journal ? journal_end(world->journal).sequence : 0};
    if (!is_needed || !ARRAY_PUSH(world->journaling.revisions, hold))
        revision_release(left);
}

static void report_failure(live_world *world, const error *failure)
{
    world->journaling.is_failing = failure->code;
    if (!failure->code) {
        store_withdraw_trouble(world->set->store, world->name, TROUBLE_JOURNAL_WRITES);
        return;
    }
    error trouble;
    error_set(&trouble, failure->code, "world \"%s\": %s", world->name, failure->text);
    store_report_trouble(world->set->store, world->name, TROUBLE_JOURNAL_WRITES, &trouble);
}

void world_journal_checkpointed(live_world *world, uint64_t sequence)
{
    if (world->journal)
        journal_checkpointed(world->journal, sequence);
    else
        journal_remove(world->set->settings->state, world->name);
    release_revisions(world, sequence);
    if (world->journaling.is_failing)
        report_failure(world, &(error){0});
}

bool world_attend_journal(live_world *world, int64_t now)
{
    struct journaling *journaling = &world->journaling;
    if (!world->journal || world->tick.under_way)
        return false;
    journal_release(world->journal);
    journal_status status;
    journal_get_status(world->journal, &status);
    bool is_failing = status.failure.code,
         is_news = (status.has_gap && !journaling->has_gap) || (is_failing && !journaling->is_failing);
    if (is_news && now >= journaling->may_warn_at) {
        log_warning("world \"%s\": %s; until the next checkpoint, a crash would lose recent ticks", world->name,
                    is_failing ? status.failure.text : "its journal cannot keep up, or has lost a file");
        journaling->may_warn_at = now + MICROS_BETWEEN_WARNINGS;
    }
    journaling->has_gap = status.has_gap;
    if (is_failing != journaling->is_failing)
        report_failure(world, &status.failure);
    return status.needs_checkpoint || is_failing || (world->claim && claim_get_status(world->claim).needs_checkpoint);
}

/* In a fleet, an entry is durable only when the database has it too. */
static journal_status status_of_all_copies(const live_world *world)
{
    journal_status status;
    journal_get_status(world->journal, &status);
    if (world->claim) {
        claim_status sent = claim_get_status(world->claim);
        if (sent.durable_through < status.durable_through)
            status.durable_through = sent.durable_through;
        status.needs_checkpoint |= sent.needs_checkpoint || sent.is_failing;
    }
    return status;
}

bool world_journal_lacks_checkpoint(live_world *world)
{
    return world->journal && status_of_all_copies(world).needs_checkpoint;
}

uint64_t world_make_durable(live_world *world)
{
    if (!world->journal)
        return 0;
    world_journal_catalog(world);
    journal_hurry(world->journal);
    if (world->claim)
        claim_hurry(world->claim);
    return journal_end(world->journal).sequence;
}

durability world_durability_of(live_world *world, uint64_t sequence)
{
    if (!world->journal)
        return DURABLE_NEVER;
    journal_status status = status_of_all_copies(world);
    /* Entries can be replayed only onto the checkpoint that they follow. */
    bool has_base = store_is_in_place(world->set->store);
    if (has_base && status.durable_through >= sequence)
        return DURABLE_NOW;
    if (has_base && !status.needs_checkpoint && !status.failure.code)
        return DURABLE_LATER;
    if (world->stats.storage_failure.code)
        return DURABLE_NEVER;
    world->checkpointer.dirty |= !has_base;
    world->checkpointer.wanted = true;
    return DURABLE_LATER;
}
