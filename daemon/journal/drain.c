/* These functions are called with the journal's lock held, and let go of it while the disk works. */
#include "daemon/journal/drain.h"

#include "core/base/clock.h"
#include "daemon/base/background.h"
#include "daemon/journal/spares.h"

#include <sys/stat.h>

enum {
    /* After an entry is appended, it is drained and synced at these times at the latest. That leaves half of the
     * promised second to the disk. */
    DRAIN_MICROS = 250000,
    SYNC_MICROS = 500000,
    BLOCK_BYTES = 1 << 20, /* A block ends with the entry that takes it past this. */
    HASTY_BLOCKS = 3,      /* With more than so many waiting, speed matters more than size. */
};

static void note_failure(struct journal *journal, const error *failure, int64_t now)
{
    /* After a failed write or sync, nothing that was not synced before can be counted on. */
    if (journal->written > journal->synced)
        journal_note_gap(journal, journal->written, journal->unsynced_since);
    journal->synced = journal->written;
    journal->log_failure = *failure;
    journal->may_write_at = now + RETRY_MICROS;
    pthread_mutex_unlock(&journal->lock);
    log_writer_close(&journal->writer);
    journal->def.notify(journal->def.context);
    pthread_mutex_lock(&journal->lock);
}

/* Without the lock. Returns the bytes that it wrote, or 0. */
static size_t write_block(struct journal *journal, span entries, uint64_t last, uint64_t synced, error *err)
{
    if (!journal->writer.is_open) {
        journal_file file = journal_next_file(journal, FILE_LOG);
        if (!ARRAY_RESERVE(journal->files, (size_t)journal->files.count + 1))
            return FAIL_MEMORY(err);
        if (!log_writer_open(&journal->writer, journal->def.folder, file, err))
            return 0;
        journal->files.items[journal->files.count++] = (logged_file){.file = file};
    }
    logged_file *open = &journal->files.items[journal->files.count - 1];
    size_t size = log_writer_append(&journal->writer, entries, last, synced, err);
    open->last_sequence = size ? last : open->last_sequence;
    open->bytes += size;
    return size;
}

static void look_for_last_stage(struct journal *journal)
{
    stage *last = journal->draining = journal->filled.count ? journal->filled.items[journal->filled.count - 1] : NULL;
    pthread_mutex_unlock(&journal->lock);
    if (last)
        stage_look_for_file(last, journal->def.folder);
    pthread_mutex_lock(&journal->lock);
    journal->draining = NULL;
}

/* Without the lock. Writes and syncs succeed on a file that was removed, and an entry is of no use without all those
 * between it and the checkpoint. */
static bool check_log_files(const struct journal *journal, uint64_t checkpointed, error *err)
{
    ARRAY_EACH (each, journal->files) {
        char path[PATH_MAX];
        struct stat found;
        journal_path(journal->def.folder, each->file, path);
        if (each->last_sequence > checkpointed && (stat(path, &found) != 0 || (uint64_t)found.st_size < each->bytes))
            return FAIL(err, ERROR_STORAGE, "%s was removed or cut short while the daemon ran", path);
    }
    return true;
}

static void sync_log(struct journal *journal, int64_t now)
{
    look_for_last_stage(journal);
    uint64_t written = journal->written, checkpointed = journal->checkpointed;
    bool is_awaited = journal->hurried > journal->synced;
    error failure;
    pthread_mutex_unlock(&journal->lock);
    bool synced = !journal->def.syncs || log_writer_sync(&journal->writer, journal->def.folder, &failure);
    synced = synced && check_log_files(journal, checkpointed, &failure);
    /* An empty block tells a reader how far the file must be intact. */
    synced = synced && write_block(journal, span_of(""), written, written, &failure);
    pthread_mutex_lock(&journal->lock);
    if (!synced) {
        note_failure(journal, &failure, now);
        return;
    }
    journal->synced = written;
    is_awaited |= journal->log_failure.code != ERROR_NONE;
    journal->log_failure = (error){0};
    pthread_mutex_unlock(&journal->lock);
    if (is_awaited)
        journal->def.notify(journal->def.context);
    pthread_mutex_lock(&journal->lock);
}

/* Without the lock. Some whole entries from the start of `rest`, and the number of the last. */
static span next_block(span rest, uint64_t *last)
{
    span block = {rest.bytes, 0};
    entry_frame frame;
    for (journal_entry entry; block.size < BLOCK_BYTES && entry_next(&rest, &frame, &entry);) {
        block.size = (size_t)(rest.bytes - block.bytes);
        *last = frame.sequence;
    }
    return block;
}

static void skip_rest(struct journal *journal, stage *from)
{
    journal->undrained_bytes -= from->used - from->drained;
    from->drained = from->used;
}

static void drain_block(struct journal *journal, stage *from, int64_t now)
{
    span rest = {from->bytes + from->drained, from->used - from->drained};
    uint64_t last = 0, synced = journal->synced;
    int64_t filled_at = from->filled_at;
    error failure;
    size_t waiting = journal->undrained_bytes;
    bool can_wait = journal->hurried <= journal->synced;
    journal->draining = from;
    pthread_mutex_unlock(&journal->lock);
    stage_guard(from);
    span block = next_block(rest, &last);
    journal->writer.pace = (packing_pace){can_wait ? filled_at + DRAIN_MICROS : 0, waiting > HASTY_BLOCKS * block.size};
    size_t size = block.size ? write_block(journal, block, last, synced, &failure) : 0;
    stage_guard(NULL);
    pthread_mutex_lock(&journal->lock);
    journal->draining = NULL;
    if (!block.size || from->is_lost) {
        journal_note_gap(journal, from->last_sequence, from->filled_at);
        skip_rest(journal, from);
    } else if (size) {
        journal->unsynced_since = journal->written > journal->synced ? journal->unsynced_since : from->filled_at;
        journal->written = last;
        /* The checkpoint has made these entries durable, and the past does not wait for the disk. */
        journal->synced = last <= journal->checkpointed ? last : journal->synced;
        journal->written_bytes += size;
        journal->log_bytes += size;
        journal->undrained_bytes -= block.size;
        from->drained += block.size;
    } else {
        note_failure(journal, &failure, now);
    }
}

/* The oldest stage with entries to drain, or NULL. Those before it become spares. */
static stage *stage_to_drain(struct journal *journal)
{
    while (journal->filled.count) {
        stage *oldest = journal->filled.items[0];
        if (journal->log_bytes >= MOST_LOG_BYTES && oldest->drained < oldest->used)
            journal_note_gap(journal, oldest->last_sequence, oldest->filled_at);
        bool is_given_up = oldest->last_sequence <= journal->abandoned || oldest->last_sequence <= journal->lost;
        if (is_given_up && oldest->drained < oldest->used) {
            journal_note_gap(journal, oldest->last_sequence, oldest->filled_at);
            skip_rest(journal, oldest);
        }
        if (oldest->drained < oldest->used)
            return oldest;
        if (journal->filled.count == 1 || !ARRAY_PUSH(journal->spare, oldest))
            break;
        memmove(journal->filled.items, journal->filled.items + 1, --journal->filled.count * sizeof(stage *));
    }
    return NULL;
}

/* Later entries go to a new log file, so that the next checkpoint makes the present one needless. */
static void clean_up(struct journal *journal, int64_t now)
{
    uint64_t checkpointed = journal->checkpointed;
    bool keeps_up = journal->undrained_bytes < LARGEST_USUAL_STAGE;
    if (journal->written > journal->synced && journal->written > checkpointed)
        sync_log(journal, now);
    journal->synced = journal->written;

    journal->may_write_at = 0;
    stage_to_drain(journal);
    look_for_last_stage(journal);
    spares_review(journal, keeps_up, now);
    pthread_mutex_unlock(&journal->lock);
    log_writer_close(&journal->writer);
    journal_remove_old_files(journal, checkpointed);
    journal_report_hole(journal);
    pthread_mutex_lock(&journal->lock);
    journal->log_bytes = 0;
    ARRAY_EACH (each, journal->files)
        journal->log_bytes += each->bytes;
    journal->cleaned_through = checkpointed;
}

/* Does one thing that is due and returns `now`. Or else it returns when one will be, or 0 for never. */
static int64_t work(struct journal *journal, int64_t now)
{
    if (journal->cleaned_through != journal->checkpointed) {
        clean_up(journal, now);
        return now;
    }
    stage *from = stage_to_drain(journal);
    bool hurries = journal->hurried > journal->synced;
    if (!hurries && now >= journal->may_make_spare_at && spares_are_short(journal)) {
        spares_add(journal, now);
        return now;
    }
    int64_t sync_at = journal->written > journal->synced ? journal->unsynced_since + SYNC_MICROS : 0, drain_at = 0;
    if (from && (journal->undrained_bytes < OVERWHELMING_BYTES || journal->is_closing)) {
        drain_at = hurries || journal->undrained_bytes >= WORTHWHILE_BYTES ? now : from->filled_at + DRAIN_MICROS;
        drain_at = drain_at > journal->may_write_at ? drain_at : journal->may_write_at;
    }
    bool drains = drain_at && drain_at <= now;
    /* A journal that is behind finds its entries overdue at once, and would sync after every block. */
    sync_at = sync_at && drains && sync_at < journal->may_sync_at ? journal->may_sync_at : sync_at;
    if (sync_at && (sync_at <= now || (hurries && (!drains || journal->written >= journal->hurried)))) {
        sync_log(journal, now);
        journal->may_sync_at = clock_micros(CLOCK_MONOTONIC) + DRAIN_MICROS;
    } else if (drains) {
        drain_block(journal, from, now);
    } else if (journal->review_at && journal->review_at <= now) {
        spares_review(journal, true, now);
    } else {
        return earlier_deadline(earlier_deadline(sync_at, drain_at), journal->review_at);
    }
    return now;
}

void *journal_drain(void *argument)
{
    struct journal *journal = argument;
    pthread_setname_np(pthread_self(), "copse-journal");
    thread_move_to_background();
    pthread_mutex_lock(&journal->lock);
    for (;;) {
        int64_t now = clock_micros(CLOCK_MONOTONIC), next = work(journal, now);
        if (next == now)
            continue;
        if (journal->is_closing)
            break;
        journal->is_asleep = !next || next == journal->review_at;
        struct timespec deadline = timespec_of(next);
        if (next)
            pthread_cond_timedwait(&journal->has_work, &journal->lock, &deadline);
        else
            pthread_cond_wait(&journal->has_work, &journal->lock);
        journal->is_asleep = false;
    }
    pthread_mutex_unlock(&journal->lock);
    return NULL;
}
