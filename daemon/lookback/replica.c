#include "daemon/lookback/replica.h"

#include "daemon/world/entries.h"
#include "daemon/world/load.h"
#include "daemon/world/revisions.h"

static bool restore(replica *copy, const timeline *past, const past_file *keyframe, error *err)
{
    buffer stored = {0}, checkpoint = {0};
    bool restored = past_read_file(timeline_source(past), keyframe, &stored, err) &&
                    keyframe_unpack(buffer_span(&stored), &checkpoint, err);
    buffer_free(&stored);
    restored = restored && world_restore_copy(&copy->world, buffer_span(&checkpoint), &copy->run.mark, err);
    buffer_free(&checkpoint);
    if (restored && (copy->run.mark.sequence != keyframe->sequence || replica_tick(copy) != keyframe->head.tick))
        restored = FAIL(err, ERROR_DAMAGED, "it is of another moment than its head says");
    if (restored || err->code == ERROR_MEMORY)
        return restored;
    return FAIL(err, ERROR_DAMAGED, "the keyframe of tick %llu is lost: %s", (unsigned long long)keyframe->head.tick,
                err->text);
}

replica *replica_restore(const timeline *past, uint32_t stretch, error *err)
{
    const past_file *keyframe = &past->keyframes.items[stretch];
    replica *copy = calloc(1, sizeof *copy);
    if (!copy) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    copy->world.set = past->set;
    copy->world.replica = &copy->hooks;
    memcpy(copy->world.name, past->name, sizeof past->name);
    pthread_mutex_init(&copy->world.lock, NULL);
    /* A daemon that holds a recording has no ticks that could wait for a worker. */
    copy->hooks.uses_workers = past->is_recording;
    copy->run.world = &copy->world;
    copy->edition = past->edition;
    copy->keyframe_sequence = keyframe->sequence;
    if (restore(copy, past, keyframe, err)) {
        world_note_assets_in_use(&copy->world);
        return copy;
    }
    replica_free(copy);
    return NULL;
}

void replica_free(replica *copy)
{
    if (!copy)
        return;
    buffer_free(&copy->run.waiting);
    world_unload(&copy->world);
    pthread_mutex_destroy(&copy->world.lock);
    free(copy);
}

uint64_t replica_tick(const replica *copy)
{
    return sim_get_info(copy->world.sim).tick;
}

typedef struct journey {
    replica *copy;
    const replica_course *course;
    replica_stop stop;
    bool is_told_to_stop;
} journey;

static bool take_entry(void *context, const journal_entry *entry)
{
    journey *self = context;
    replica *copy = self->copy;
    const replica_course *course = self->course;
    if (!replay_take_entry(&copy->run, entry, copy->run.mark.sequence))
        return false;
    self->is_told_to_stop |= course->after_entry && !course->after_entry(course->context, entry);
    if (entry->kind != ENTRY_TICK_END)
        return true;
    if (self->is_told_to_stop || replica_tick(copy) >= course->last_tick)
        self->stop = STOPPED_AT_TICK;
    else if (copy->world.set->stopping || clock_micros(CLOCK_MONOTONIC) >= course->deadline)
        self->stop = STOPPED_FOR_TIME;
    return self->stop == STOPPED_AT_END;
}

replica_stop replica_advance(replica *copy, const timeline *past, const replica_course *course, error *why)
{
    journey self = {copy, course, .stop = STOPPED_AT_END};
    uint64_t last = stretch_last_sequence(past, course->stretch);
    if (!past_read_entries(timeline_source(past), &copy->run.mark, last, take_entry, &self, why))
        return STOPPED_BY_FAILURE;
    if (copy->run.failure.code || (self.stop == STOPPED_AT_END && !replay_finish(&copy->run))) {
        *why = copy->run.failure;
        return STOPPED_BY_FAILURE;
    }
    if (self.stop != STOPPED_AT_END || copy->run.mark.sequence >= last)
        return self.stop;
    error_set(why, ERROR_NOT_FOUND, "what happened after tick %llu, up to tick %llu, is lost",
              (unsigned long long)replica_tick(copy), (unsigned long long)stretch_last_tick(past, course->stretch));
    return STOPPED_AT_HOLE;
}
