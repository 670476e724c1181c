#include "daemon/journal/journal.h"

#include "core/base/clock.h"
#include "core/base/invariant.h"
#include "daemon/journal/drain.h"
#include "daemon/journal/spares.h"

#include <stdlib.h>

enum { SMALLEST_STAGE = 256 << 10, ENTRIES_PER_STAGE = 4 };

static bool inherit_files(struct journal *journal, error *err)
{
    journal_files found = {0};
    bool whole = journal_list_files(journal->def.folder, journal->def.world, &found, err);
    ARRAY_EACH (file, found) {
        journal->last_file_number = file->number;
        /* Only the last journal that was set aside is kept. */
        if (file->kind == FILE_ASIDE && journal->def.sets_files_aside)
            journal_remove_file(journal->def.folder, *file);
        else if (file->kind != FILE_ASIDE && whole)
            whole =
                ARRAY_PUSH(journal->files, (logged_file){*file, journal->end.sequence, 0, true}) || FAIL_MEMORY(err);
    }
    ARRAY_FREE(found);
    return whole;
}

static void free_journal(struct journal *journal)
{
    log_writer_close(&journal->writer);
    ARRAY_FREE(journal->files);
    ARRAY_FREE(journal->filled);
    ARRAY_FREE(journal->spare);
    pthread_cond_destroy(&journal->has_work);
    pthread_mutex_destroy(&journal->lock);
    free(journal);
}

struct journal *journal_open(const journal_def *def, error *err)
{
    struct journal *journal = malloc(sizeof *journal);
    if (!journal) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    uint64_t last = def->mark.sequence;
    *journal = (struct journal){.def = *def,
                                .world_hash = journal_hash_of(def->world),
                                .end = def->mark,
                                .cleaned_through = def->checkpointed,
                                .appended = last,
                                .written = last,
                                .synced = last,
                                .checkpointed = def->checkpointed,
                                .unsure = last,
                                .gap_since = clock_micros(CLOCK_MONOTONIC)};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&journal->has_work, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&journal->lock, NULL);
    if (inherit_files(journal, err))
        return journal;
    free_journal(journal);
    return NULL;
}

void journal_close(struct journal *journal)
{
    if (!journal)
        return;
    pthread_mutex_lock(&journal->lock);
    journal->is_closing = true;
    journal->hurried = journal->appended;
    pthread_cond_signal(&journal->has_work);
    pthread_mutex_unlock(&journal->lock);
    if (journal->has_thread)
        pthread_join(journal->thread, NULL);
    stage_guard(NULL);
    ARRAY_EACH (each, journal->filled) {
        bool is_needless = (*each)->last_sequence <= journal->checkpointed;
        if (is_needless && (*each)->drained < (*each)->used)
            journal_note_gap(journal, (*each)->last_sequence, 0);
        if (is_needless)
            stage_remove(*each, journal->def.folder);
        else
            stage_free(*each);
    }
    journal_report_hole(journal);
    ARRAY_EACH (each, journal->spare)
        stage_remove(*each, journal->def.folder);
    journal_remove_old_files(journal, journal->checkpointed);
    free_journal(journal);
}

/* ---- Finding room. The lock is held. ---- */

static stage *room_in_last(struct journal *journal, size_t size)
{
    stage *last = journal->filled.count ? journal->filled.items[journal->filled.count - 1] : NULL;
    if (!last || !stage_is_reusable(last))
        return NULL;
    /* The same few pages then serve every tick, and stay in the cache. */
    if (last->drained == last->used && journal->draining != last)
        last->used = last->drained = STAGE_START;
    return size <= last->size - last->used ? last : NULL;
}

/* Makes a spare of the oldest stage that can be had. False if there is none. */
static bool give_up_oldest(struct journal *journal)
{
    uint32_t at = journal->filled.count && journal->filled.items[0] == journal->draining;
    if (at >= journal->filled.count || !ARRAY_PUSH(journal->spare, journal->filled.items[at]))
        return false;
    stage *oldest = journal->filled.items[at];
    if (oldest->drained < oldest->used)
        journal_note_gap(journal, oldest->last_sequence, oldest->filled_at);
    journal->undrained_bytes -= oldest->used - oldest->drained;
    memmove(journal->filled.items + at, journal->filled.items + at + 1,
            (--journal->filled.count - at) * sizeof(stage *));
    return true;
}

/* It lets go of the lock meanwhile. */
static stage *create_stage(struct journal *journal, size_t size, int64_t now)
{
    if (now < journal->may_create_at)
        return NULL;
    pthread_mutex_unlock(&journal->lock);
    error failure = {0};
    journal->has_thread = journal->has_thread || pthread_create(&journal->thread, NULL, journal_drain, journal) == 0 ||
                          FAIL(&failure, ERROR_SYSTEM, "cannot start the journal's thread");
    journal_file file = journal_next_file(journal, FILE_STAGE);
    stage *made = journal->has_thread ? stage_create(journal->def.folder, file, size, false, &failure) : NULL;
    journal->may_create_at = made ? 0 : now + RETRY_MICROS;
    pthread_mutex_lock(&journal->lock);
    journal->stage_failure = failure;
    journal->staged_bytes += made ? size : 0;
    return made;
}

static stage *next_stage(struct journal *journal, size_t size, int64_t now)
{
    size_t wanted = ENTRIES_PER_STAGE * size;
    wanted = wanted < SMALLEST_STAGE ? SMALLEST_STAGE : wanted < LARGEST_USUAL_STAGE ? wanted : LARGEST_USUAL_STAGE;
    wanted = wanted < STAGE_START + size ? STAGE_START + size : wanted;
    stage_guard(NULL);
    if (!ARRAY_RESERVE(journal->filled, (size_t)journal->filled.count + 1))
        return NULL;
    stage *found;
    while (!(found = spares_take(journal, size)) && journal->staged_bytes + wanted > MOST_STAGED_BYTES) {
        if (journal->spare.count)
            spares_discard(journal, journal->spare.items[--journal->spare.count]);
        else if (!give_up_oldest(journal))
            break;
    }
    found = found ? found : create_stage(journal, wanted, now);
    if (found) {
        found->used = found->drained = STAGE_START;
        journal->filled.items[journal->filled.count++] = found;
    }
    return found;
}

/* ---- Entries ---- */

journal_entry journal_append(struct journal *journal, const journal_entry *entry)
{
    size_t size = entry_stored_size(entry);
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    pthread_mutex_lock(&journal->lock);
    stage *into = room_in_last(journal, size);
    into = into ? into : next_stage(journal, size, now);
    pthread_mutex_unlock(&journal->lock);

    /* The journal's thread leaves the last stage in its place, and reads it only up to `used`. */
    journal_entry copy = *entry;
    stage_guard(into);
    if (into)
        copy = entry_store(entry, &journal->end, into->bytes + into->used);
    else
        journal->end.sequence++;

    pthread_mutex_lock(&journal->lock);
    journal->appended = journal->end.sequence;
    journal->entry_bytes += size;
    if (into) {
        ASSERT(into->used + size <= into->size && into->drained <= into->used);
        into->filled_at = into->drained == into->used ? now : into->filled_at;
        into->used += size;
        into->last_sequence = journal->appended;
        journal->undrained_bytes += size;
    }
    if (!into || into->is_lost)
        journal_note_gap(journal, journal->appended, now);
    pthread_mutex_unlock(&journal->lock);
    return copy;
}

journal_mark journal_end(const struct journal *journal)
{
    return journal->end;
}

void journal_release(struct journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    size_t waiting = journal->undrained_bytes;
    bool wakes = waiting && waiting < OVERWHELMING_BYTES && (journal->is_asleep || waiting >= WORTHWHILE_BYTES);
    wakes |= spares_are_short(journal);
    pthread_mutex_unlock(&journal->lock);
    if (wakes)
        pthread_cond_signal(&journal->has_work);
}

void journal_hurry(struct journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    journal->hurried = journal->appended;
    pthread_cond_signal(&journal->has_work);
    pthread_mutex_unlock(&journal->lock);
}

void journal_require_checkpoint(struct journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    journal->unsure = journal->appended;
    journal->gap_since = clock_micros(CLOCK_MONOTONIC);
    pthread_mutex_unlock(&journal->lock);
}

void journal_checkpointed(struct journal *journal, uint64_t sequence)
{
    pthread_mutex_lock(&journal->lock);
    ASSERT(sequence >= journal->checkpointed && sequence <= journal->appended);
    journal->checkpointed = sequence;
    if (journal->undrained_bytes >= MOST_BACKLOG_BYTES || journal->log_failure.code)
        journal->abandoned = sequence;
    journal->stage_failure = journal->log_failure = (error){0}; /* The disk may work again. */
    pthread_cond_signal(&journal->has_work);
    pthread_mutex_unlock(&journal->lock);
    journal->may_create_at = 0;
    if (journal->has_thread)
        return;
    journal_remove_old_files(journal, sequence);
    journal_report_hole(journal);
}

/* When the oldest entry that a power cut would lose was appended. */
static int64_t at_risk_since(const struct journal *journal, bool follows_checkpoint, int64_t now)
{
    if (!follows_checkpoint)
        return journal->gap_since;
    if (journal->written > journal->synced && journal->written > journal->checkpointed)
        return journal->unsynced_since;
    ARRAY_EACH (each, journal->filled)
        if ((*each)->drained < (*each)->used && (*each)->last_sequence > journal->checkpointed)
            return (*each)->filled_at;
    return now;
}

void journal_get_status(struct journal *journal, journal_status *status)
{
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    pthread_mutex_lock(&journal->lock);
    uint64_t checkpointed = journal->checkpointed;
    status->has_gap = journal->lost > checkpointed;
    bool follows = !status->has_gap && journal->unsure <= checkpointed;
    status->durable_through = follows && journal->synced > checkpointed ? journal->synced : checkpointed;
    status->lag_micros = now - at_risk_since(journal, follows, now);
    bool is_behind = journal->undrained_bytes >= OVERWHELMING_BYTES || journal->log_bytes >= MOST_LOG_BYTES / 4;
    status->needs_checkpoint = !follows || (is_behind && journal->cleaned_through == checkpointed);
    const error *failure = journal->stage_failure.code ? &journal->stage_failure : &journal->log_failure;
    status->failure.code = ERROR_NONE;
    if (failure->code)
        status->failure = *failure;
    status->entry_bytes = journal->entry_bytes;
    status->written_bytes = journal->written_bytes;
    status->gaps = journal->gaps;
    pthread_mutex_unlock(&journal->lock);
}
