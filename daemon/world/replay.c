#include "daemon/world/replay.h"

#include "daemon/journal/reader.h"
#include "daemon/world/entries.h"

typedef struct replayer {
    live_world *world;
    replay *run;
    journal_reading reading;
    /* A tick is applied only once its end has been read, since no game has heard of one that lacks it. Until then it
     * waits here, with the entries that came during it. */
    buffer waiting;
    uint64_t waiting_from; /* The number of the tick's entry. */
} replayer;

static void take_off_promise(replay *run, span change)
{
    reader in = reader_of(run->promises);
    span first = reader_span(&in);
    if (!in.failed && first.size == change.size && memcmp(first.bytes, change.bytes, change.size) == 0)
        run->promises = in.rest;
}

static bool apply(replayer *player, const journal_entry *entry, uint64_t sequence)
{
    error why;
    if (entry->kind == ENTRY_CHANGE)
        take_off_promise(player->run, entry->body);
    /* A change that failed then fails now, and had no effect either time. */
    if (world_apply(player->world, *entry, &why) || (entry->kind == ENTRY_CHANGE && why.code != ERROR_MEMORY))
        return true;
    player->run->failure = why;
    player->run->failed_at = sequence;
    return false;
}

static bool hold_back(replayer *player, const journal_entry *entry)
{
    size_t size = entry_stored_size(entry);
    if (!buffer_reserve(&player->waiting, size))
        return FAIL_MEMORY(&player->run->failure);
    entry_store(entry, &(journal_mark){0}, player->waiting.bytes + player->waiting.size);
    player->waiting.size += size;
    return true;
}

static bool release_waiting(replayer *player, bool with_tick)
{
    span rest = buffer_span(&player->waiting);
    entry_frame frame;
    bool applied = true;
    for (journal_entry entry; applied && entry_next(&rest, &frame, &entry);)
        applied = (entry.kind == ENTRY_TICK && !with_tick) || apply(player, &entry, player->waiting_from);
    buffer_clear(&player->waiting);
    return applied;
}

static bool comes_during_ticks(uint32_t kind)
{
    return kind == ENTRY_SUBMIT || kind == ENTRY_WRITER_LEFT || kind == ENTRY_UNSENT;
}

static bool take_entry(void *context, const journal_entry *entry)
{
    replayer *player = context;
    uint64_t sequence = player->reading.mark.sequence;
    bool is_in_tick = player->waiting.size;
    if (sequence == player->run->stop_at)
        return false;
    /* These go ahead of a tick that waits, which then finds its names and nodes under the numbers that they had. */
    if (entry->kind == ENTRY_CATALOG)
        return apply(player, entry, sequence);
    if (is_in_tick && comes_during_ticks(entry->kind))
        return hold_back(player, entry);
    if (is_in_tick && entry->kind == ENTRY_TICK_END)
        return release_waiting(player, true) && apply(player, entry, player->waiting_from);
    if (!release_waiting(player, false))
        return false;
    if (entry->kind != ENTRY_TICK)
        return apply(player, entry, sequence);
    player->waiting_from = sequence;
    return hold_back(player, entry);
}

bool world_replay(live_world *world, replay *run, error *err)
{
    replayer player = {.world = world, .run = run, .reading.mark = run->mark};
    world->journaling.is_replaying = true;
    bool read = journal_read(world->set->settings->state, world->name, &player.reading, take_entry, &player, err);
    if (read && !run->failure.code)
        release_waiting(&player, false);
    world->journaling.is_replaying = false;
    buffer_free(&player.waiting);
    run->mark = player.reading.mark;
    run->has_files = player.reading.has_files;
    run->lacks_entries = player.reading.last_seen > run->mark.sequence;
    run->is_damaged = player.reading.is_damaged;
    return read && (run->failure.code != ERROR_MEMORY || FAIL_MEMORY(err));
}
