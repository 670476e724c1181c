#include "daemon/world/replay.h"

#include "daemon/journal/reader.h"
#include "daemon/world/entries.h"

static void take_off_promise(replay *run, span change)
{
    reader in = reader_of(run->promises);
    span first = reader_span(&in);
    if (!in.failed && first.size == change.size && memcmp(first.bytes, change.bytes, change.size) == 0)
        run->promises = in.rest;
}

static bool apply(replay *run, const journal_entry *entry, uint64_t sequence)
{
    error why;
    if (entry->kind == ENTRY_CHANGE)
        take_off_promise(run, entry->body);
    /* A change that failed then fails now, and had no effect either time. */
    if (world_apply(run->world, *entry, &why) || (entry->kind == ENTRY_CHANGE && why.code != ERROR_MEMORY))
        return true;
    run->failure = why;
    run->failed_at = sequence;
    return false;
}

static bool hold_back(replay *run, const journal_entry *entry)
{
    size_t size = entry_stored_size(entry);
    if (!buffer_reserve(&run->waiting, size))
        return FAIL_MEMORY(&run->failure);
    entry_store(entry, &(journal_mark){0}, run->waiting.bytes + run->waiting.size);
    run->waiting.size += size;
    return true;
}

static bool release_waiting(replay *run, bool with_tick)
{
    span rest = buffer_span(&run->waiting);
    entry_frame frame;
    bool applied = true;
    for (journal_entry entry; applied && entry_next(&rest, &frame, &entry);)
        applied = (entry.kind == ENTRY_TICK && !with_tick) || apply(run, &entry, run->waiting_from);
    buffer_clear(&run->waiting);
    return applied;
}

static bool comes_during_ticks(uint32_t kind)
{
    return kind == ENTRY_SUBMIT || kind == ENTRY_WRITER_LEFT || kind == ENTRY_UNSENT;
}

bool replay_take_entry(replay *run, const journal_entry *entry, uint64_t sequence)
{
    bool is_in_tick = run->waiting.size;
    if (sequence == run->stop_at)
        return false;
    /* These go ahead of a tick that waits, which then finds its names and nodes under the numbers that they had. */
    if (entry->kind == ENTRY_CATALOG)
        return apply(run, entry, sequence);
    if (is_in_tick && comes_during_ticks(entry->kind))
        return hold_back(run, entry);
    if (is_in_tick && entry->kind == ENTRY_TICK_END)
        return release_waiting(run, true) && apply(run, entry, run->waiting_from);
    if (!release_waiting(run, false))
        return false;
    if (entry->kind != ENTRY_TICK)
        return apply(run, entry, sequence);
    run->waiting_from = sequence;
    return hold_back(run, entry);
}

bool replay_finish(replay *run)
{
    bool applied = !run->failure.code && release_waiting(run, false);
    buffer_free(&run->waiting);
    return applied;
}

typedef struct recovery {
    replay *run;
    journal_reading reading;
} recovery;

static bool take_entry(void *context, const journal_entry *entry)
{
    recovery *self = context;
    return replay_take_entry(self->run, entry, self->reading.mark.sequence);
}

bool world_replay(live_world *world, replay *run, error *err)
{
    recovery self = {run, {.mark = run->mark}};
    run->world = world;
    world->journaling.is_replaying = true;
    bool read = journal_read(world->set->settings->state, world->name, &self.reading, take_entry, &self, err);
    replay_finish(run);
    world->journaling.is_replaying = false;
    run->mark = self.reading.mark;
    run->has_files = self.reading.has_files;
    run->lacks_entries = self.reading.last_seen > run->mark.sequence;
    run->is_damaged = self.reading.is_damaged;
    /* These say nothing about the journal, so the world must not go on without the rest of it. */
    error_code code = run->failure.code;
    return read && ((code != ERROR_MEMORY && code != ERROR_STORAGE) || FAIL(err, code, "%s", run->failure.text));
}
