#include "daemon/world/keeping.h"

#include "daemon/base/json.h"
#include "daemon/world/world_meta.h"

/* Unpacking and checking an entry takes about this long for each of its bytes. */
enum { REPLAY_NANOS_PER_BYTE = 2 };

uint32_t world_history_seconds(const history_choice *choice, persist_mode persist)
{
    return persist == PERSIST_NONE ? 0 : choice->is_made ? choice->seconds : DEFAULT_HISTORY_SECONDS;
}

static int64_t replay_nanos_so_far(live_world *world)
{
    journal_status status = {0};
    if (world->journal)
        journal_get_status(world->journal, &status);
    return world->stats.busy_nanos + REPLAY_NANOS_PER_BYTE * (int64_t)status.entry_bytes;
}

int64_t replay_nanos_of(int64_t own_nanos, int64_t pool_nanos, uint32_t workers)
{
    int64_t most_help = own_nanos * (workers - 1);
    return own_nanos <= 0 ? 0 : own_nanos + (pool_nanos < most_help ? pool_nanos : most_help);
}

bool world_describe_checkpoint(live_world *world, const world_header *header)
{
    struct checkpointer *checkpointer = &world->checkpointer;
    past_checkpoint *told = &checkpointer->for_keeper;
    int64_t replay_nanos = replay_nanos_so_far(world), pool_nanos = 1000 * pool_busy_micros(world->set->pool);
    told->head = (keyframe_head){.lineage = world->lineage,
                                 .mark = world->journal ? journal_end(world->journal) : (journal_mark){0},
                                 .tick = header->tick,
                                 .now = header->now,
                                 .real_time = header->driver_left_at,
                                 .starts_anew = checkpointer->starts_anew || !world_stores_actors(world)};
    told->kept_micros = world_history_seconds(&world->history, header->persist) * MICROS_PER_SECOND;
    told->needs_keyframe = checkpointer->needs_keyframe;
    told->gives_way = world->driver && !checkpointer->waiters && !told->needs_keyframe;
    told->replay_nanos = replay_nanos_of(replay_nanos - checkpointer->replay_nanos,
                                         pool_nanos - checkpointer->pool_nanos, world->set->settings->workers);
    told->revisions.count = 0;
    ARRAY_EACH (each, world->journaling.revisions)
        if (!ARRAY_PUSH(told->revisions, revision_number(each->held)))
            return false;
    checkpointer->replay_nanos = replay_nanos;
    checkpointer->pool_nanos = pool_nanos;
    checkpointer->needs_keyframe = checkpointer->starts_anew = false;
    return true;
}

void world_require_keyframe(live_world *world, bool starts_anew)
{
    bool is_kept = world_history_seconds(&world->history, world->header.persist) && world->set->settings->history_bytes;
    if (!is_kept || (!starts_anew && !past_extent_of(world->set->past, world->name).lacks_keyframe))
        return;
    world->checkpointer.needs_keyframe = true;
    world->checkpointer.starts_anew |= starts_anew;
    journal_require_checkpoint(world->journal);
}

json_t *json_of_past(const world_set *set, const char *name, const world_stats *stats)
{
    past_extent kept = past_extent_of(set->past, name);
    uint32_t seconds = world_history_seconds(&stats->history, stats->header.persist);
    /* After a fresh start, the former world's past lasts until the first checkpoint. */
    bool exists = kept.exists && seconds && kept.first.lineage == stats->lineage;
    bool is_unbroken = exists && !kept.lacks_keyframe;
    int64_t reach = is_unbroken ? stats->header.driver_left_at - kept.unbroken.real_time : 0;
    return json_pack("{sI so sI so so so sI}", "seconds", (json_int_t)seconds, "first_tick",
                     exists ? json_integer((json_int_t)kept.first.tick) : json_null(), "last_tick",
                     (json_int_t)stats->header.tick, "unbroken_tick",
                     is_unbroken ? json_integer((json_int_t)kept.unbroken.tick) : json_null(), "unbroken_since",
                     is_unbroken ? json_of_seconds(kept.unbroken.real_time) : json_null(), "reach",
                     json_of_seconds(reach > 0 ? reach : 0), "bytes", (json_int_t)kept.bytes);
}
