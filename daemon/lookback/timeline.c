#include "daemon/lookback/timeline.h"

#include "daemon/world/keeping.h"
#include "daemon/world/offline_time.h"

#include <stdarg.h>
#include <stdio.h>

static void explain_absence(timeline *past, const live_world *world)
{
    const char *cause = world->header.persist == PERSIST_NONE ? "it has persist: none"
                        : !world_history_seconds(&world->history, world->header.persist)
                            ? "`copse world history` has turned that off"
                        : !world->set->settings->history_bytes
                            ? "the daemon's history_mib is 0"
                            : "it has not ticked since that began, or the daemon's budget has no room for it";
    error_set(&past->absence, ERROR_INVALID, "world \"%s\" keeps no history: %s", past->name, cause);
}

bool timeline_take(timeline *past, live_world *world, error *err)
{
    sim_info info = sim_get_info(world->sim);
    past_extent kept = past_extent_of(world->set->past, world->name);
    *past = (timeline){.set = world->set,
                       .edition = kept.edition,
                       .is_recording = kept.stopped_at,
                       .last_sequence = world->journal ? journal_end(world->journal).sequence : 0,
                       .last_tick = info.tick,
                       .world_time = info.now,
                       .real_time = kept.stopped_at ? kept.stopped_at : worlds_real_time(world->set)};
    memcpy(past->name, world->name, sizeof past->name);
    if (!past_list(world->set->past, world->name, &past->keyframes, err))
        return false;
    bool is_wanted = world_history_seconds(&world->history, world->header.persist);
    uint32_t count = 0;
    ARRAY_EACH (file, past->keyframes) {
        if (is_wanted && file->kind == PAST_DECISIONS)
            past->old_decisions = *file;
        else if (is_wanted && file->kind == PAST_KEYFRAME && file->head.lineage == world->lineage)
            past->keyframes.items[count++] = *file;
    }
    past->keyframes.count = count;
    if (!count)
        explain_absence(past, world);
    return true;
}

void timeline_free(timeline *past)
{
    ARRAY_FREE(past->keyframes);
}

bool timeline_exists(const timeline *past, error *err)
{
    return past->keyframes.count || FAIL(err, past->absence.code, "%s", past->absence.text);
}

past_source timeline_source(const timeline *past)
{
    return (past_source){past->set->past, past->set->settings, past->name};
}

const keyframe_head *stretch_start(const timeline *past, uint32_t stretch)
{
    return &past->keyframes.items[stretch].head;
}

uint64_t stretch_last_sequence(const timeline *past, uint32_t stretch)
{
    return stretch + 1 < past->keyframes.count ? stretch_start(past, stretch + 1)->mark.sequence : past->last_sequence;
}

uint64_t stretch_last_tick(const timeline *past, uint32_t stretch)
{
    return stretch + 1 < past->keyframes.count ? stretch_start(past, stretch + 1)->tick : past->last_tick;
}

uint32_t stretch_of_tick(const timeline *past, uint64_t tick)
{
    uint32_t stretch = past->keyframes.count - 1;
    while (stretch && stretch_start(past, stretch)->tick >= tick)
        stretch--;
    return stretch;
}

uint32_t stretch_of_time(const timeline *past, int64_t real_time)
{
    uint32_t stretch = past->keyframes.count - 1;
    while (stretch && stretch_start(past, stretch)->real_time > real_time)
        stretch--;
    return stretch;
}

bool timeline_refuse(const timeline *past, error *err, const char *format, ...)
{
    char text[sizeof err->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const keyframe_head *first = stretch_start(past, 0);
    return FAIL(err, ERROR_NOT_FOUND, "%s; world \"%s\" keeps ticks %llu to %llu, which go back %.1f s of real time",
                text, past->name, (unsigned long long)first->tick, (unsigned long long)past->last_tick,
                (double)(past->real_time - first->real_time) / MICROS_PER_SECOND);
}
