#include "daemon/lookback/moment.h"

#include "daemon/lookback/jobs.h"
#include "daemon/world/entries.h"

typedef struct moment_job {
    job base;
    world_operation_fn *run;
    int64_t tick;      /* -1 until it is known. */
    int64_t real_time; /* Of "ago". */
} moment_job;

static bool is_given(const struct request *request, const char *key)
{
    const json_t *value = json_object_get(request->arguments, key);
    return value && !json_is_null(value);
}

bool request_names_moment(const struct request *request)
{
    return is_given(request, "at") || is_given(request, "ago");
}

bool request_duration(const struct request *request, const char *key, int64_t *micros, error *err)
{
    double seconds = 0;
    return !is_given(request, key) ||
           (request_number(request, key, NEEDED, &seconds, err) &&
            ((seconds >= 0 && micros_from_seconds(seconds, micros)) ||
             FAIL(err, ERROR_INVALID, "\"%s\" must be a number of seconds from 0 to 1e9", key)));
}

static bool begin(job *base, live_world *world, error *err)
{
    (void)world;
    moment_job *self = (moment_job *)base;
    const timeline *past = &base->past;
    int64_t ago = -1;
    self->tick = -1;
    if (!request_integer(base->request, "at", OPTIONAL, 0, INT64_MAX, &self->tick, err) ||
        !request_duration(base->request, "ago", &ago, err))
        return false;
    if (self->tick >= 0 && ago >= 0)
        return FAIL(err, ERROR_INVALID, "give \"at\" or \"ago\", not both");
    if (!timeline_exists(past, err))
        return false;
    self->real_time = past->real_time - ago;
    if (ago >= 0)
        return self->real_time >= stretch_start(past, 0)->real_time ||
               timeline_refuse(past, err, "the moment %.15g s ago is not kept", (double)ago / MICROS_PER_SECOND);
    if ((uint64_t)self->tick > past->last_tick)
        return timeline_refuse(past, err, "tick %lld has not come yet", (long long)self->tick);
    return (uint64_t)self->tick >= stretch_start(past, 0)->tick ||
           timeline_refuse(past, err, "tick %lld is no longer kept", (long long)self->tick);
}

/* ---- From a time to a tick ---- */

typedef struct tick_count {
    int64_t real_time;
    uint64_t tick;
    bool is_past_it;
} tick_count;

/* Only a tick that has its end counts. */
static bool count_tick(void *context, const journal_entry *entry)
{
    tick_count *count = context;
    tick_head head;
    count->tick += entry->kind == ENTRY_TICK_END;
    count->is_past_it = entry->kind == ENTRY_TICK && entry_read_head(entry, &head, sizeof head, NULL) &&
                        head.real_time > count->real_time;
    return !count->is_past_it;
}

static bool find_tick(moment_job *self, error *err)
{
    const timeline *past = &self->base.past;
    uint32_t stretch = stretch_of_time(past, self->real_time);
    journal_mark mark = stretch_start(past, stretch)->mark;
    tick_count count = {self->real_time, .tick = stretch_start(past, stretch)->tick};
    uint64_t last = stretch_last_sequence(past, stretch);
    if (!past_read_entries(timeline_source(past), &mark, last, count_tick, &count, err))
        return false;
    self->tick = (int64_t)count.tick;
    return count.is_past_it || count.tick == stretch_last_tick(past, stretch) ||
           timeline_refuse(past, err, "that moment lies between ticks %llu and %llu, which are lost",
                           (unsigned long long)count.tick, (unsigned long long)stretch_last_tick(past, stretch));
}

/* ---- Going there ---- */

/* Leaves `*is_there` false if time has run out. */
static bool go_to_tick(job *self, uint32_t stretch, uint64_t tick, bool *is_there, error *err)
{
    if (!self->copy)
        job_reuse_replica(self, stretch, tick);
    if (!self->copy && !(self->copy = replica_restore(&self->past, stretch, err)))
        return false;
    replica_stop stop = STOPPED_AT_TICK;
    if (replica_tick(self->copy) < tick)
        stop =
            replica_advance(self->copy, &self->past, &(replica_course){stretch, tick, .deadline = self->deadline}, err);
    self->progress = job_share_of(self, stretch_start(&self->past, stretch)->tick, tick);
    *is_there = stop == STOPPED_AT_TICK;
    if (stop == STOPPED_AT_END)
        return FAIL(err, ERROR_DAMAGED, "the kept entries end at tick %llu",
                    (unsigned long long)replica_tick(self->copy));
    return *is_there || stop == STOPPED_FOR_TIME;
}

static bool work(job *base, error *err)
{
    moment_job *self = (moment_job *)base;
    const timeline *past = &base->past;
    if (self->tick < 0 && !find_tick(self, err))
        return false;
    uint64_t tick = (uint64_t)self->tick;
    uint32_t stretch = stretch_of_tick(past, tick);
    bool is_there = false, goes = go_to_tick(base, stretch, tick, &is_there, err);
    /* A keyframe may also hold what came between its tick and the next, so it is only the second choice. */
    if (!goes && stretch + 1 < past->keyframes.count && stretch_last_tick(past, stretch) == tick) {
        replica_free(base->copy);
        base->copy = NULL;
        goes = go_to_tick(base, stretch + 1, tick, &is_there, err);
    }
    if (!goes)
        return err->code != ERROR_MEMORY &&
               timeline_refuse(past, err, "tick %llu cannot be shown: %s", (unsigned long long)tick, err->text);
    if (!is_there)
        return true;
    bool is_taken = self->run(&base->copy->world, NULL, base->request, err);
    base->request = is_taken ? NULL : base->request;
    base->is_done = true;
    job_leave_replica(base);
    return is_taken || FAIL(err, err->code, "at tick %llu, %s", (unsigned long long)tick, err->text);
}

bool moment_ask(live_world *world, world_operation_fn *run, struct request *request, error *err)
{
    static const job_kind kind = {sizeof(moment_job), begin, .work = work};
    return job_submit(&kind, &(moment_job){.run = run}, world, request, err);
}
