/* world.verify: runs the whole past again. Each tick must give the digest that it gave, which covers its events and a
 * part of the state, and each stretch must end in the state of the next keyframe. */
#include "core/run/replay.h"
#include "daemon/lookback/jobs.h"
#include "daemon/lookback/operations.h"

typedef struct verify_job {
    job base;
    uint32_t stretch;
    bool has_hash; /* The last stretch has come to its end, with this hash. */
    uint64_t hash;
    json_int_t ticks, hashes;
    json_t *gaps;
    error mismatch;
} verify_job;

static bool begin(job *base, live_world *world, error *err)
{
    (void)world;
    ((verify_job *)base)->gaps = json_array();
    return timeline_exists(&base->past, err);
}

static bool enter_stretch(verify_job *self, error *err)
{
    job *base = &self->base;
    const keyframe_head *start = stretch_start(&base->past, self->stretch);
    base->copy = replica_restore(&base->past, self->stretch, err);
    if (!base->copy || !self->has_hash || start->starts_anew)
        return base->copy;
    self->hashes++;
    return sim_state_hash(base->copy->world.sim) == self->hash ||
           FAIL(err, ERROR_CONFLICT, "the state at tick %llu is not what it was", (unsigned long long)start->tick);
}

static bool work(job *base, error *err)
{
    verify_job *self = (verify_job *)base;
    const timeline *past = &base->past;
    while (self->stretch < past->keyframes.count && clock_micros(CLOCK_MONOTONIC) < base->deadline) {
        replica_course course = {self->stretch, UINT64_MAX, .deadline = base->deadline};
        replica_stop stop = base->copy || enter_stretch(self, err) ? replica_advance(base->copy, past, &course, err)
                                                                   : STOPPED_BY_FAILURE;
        base->progress = job_share_of(base, stretch_start(past, 0)->tick, past->last_tick);
        if (stop == STOPPED_FOR_TIME)
            return true;
        if (stop == STOPPED_BY_FAILURE) {
            self->mismatch = *err;
            base->is_done = true;
            return err->code != ERROR_MEMORY;
        }
        if (stop == STOPPED_AT_HOLE)
            list_add(&self->gaps, json_string(err->text));
        self->has_hash = stop == STOPPED_AT_END;
        self->hash = sim_state_hash(base->copy->world.sim);
        self->ticks += (json_int_t)(replica_tick(base->copy) - stretch_start(past, self->stretch++)->tick);
        replica_free(base->copy);
        base->copy = NULL;
    }
    base->is_done = self->stretch == past->keyframes.count;
    return true;
}

static json_t *describe(job *base, buffer *bytes)
{
    (void)bytes;
    const verify_job *self = (verify_job *)base;
    const struct settings *settings = base->past.set->settings;
    return json_pack("{sb ss? sI sI so si sb}", "verified", base->is_done && !self->mismatch.code, "mismatch",
                     self->mismatch.code ? self->mismatch.text : NULL, "ticks", self->ticks, "hashes", self->hashes,
                     "gaps", json_deep_copy(self->gaps), "workers",
                     base->past.is_recording ? (int)settings->workers : 1, "scalar", settings->scalar);
}

static void destroy(job *base)
{
    json_decref(((verify_job *)base)->gaps);
}

bool world_verify(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    static const job_kind kind = {sizeof(verify_job), begin, work, describe, destroy};
    return job_submit(&kind, NULL, world, request, err);
}
