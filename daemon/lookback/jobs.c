#include "daemon/lookback/jobs.h"

#include "daemon/base/background.h"
#include "daemon/base/token.h"
#include "daemon/inspect/find_agent.h"

enum {
    /* Each job and each spare replica may hold a copy of a world. */
    MOST_JOBS = 16,
    MOST_SPARE_REPLICAS = 2,
    SLICE_MICROS = 1000000,
    PATIENCE_MICROS = 60000000, /* With a client, which may be writing to a slow pipe. */
    SPARE_MICROS = 30000000,
};

struct lookback {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_t thread;
    bool has_thread, is_stopping;
    job *jobs;       /* In order of turn, but for the one that is running. Those that wait have their `deadline`. */
    uint32_t count;  /* With that one. */
    replica *spares; /* The thread's own. The last used comes first. */
};

/* ---- Spare replicas ---- */

void job_reuse_replica(job *self, uint32_t stretch, uint64_t tick)
{
    replica **best = NULL;
    for (replica **place = &self->lookback->spares; *place; place = &(*place)->next) {
        const replica *each = *place;
        bool fits = each->edition == self->past.edition &&
                    each->keyframe_sequence == stretch_start(&self->past, stretch)->mark.sequence &&
                    replica_tick(each) <= tick;
        if (fits && (!best || replica_tick(each) > replica_tick(*best)))
            best = place;
    }
    if (best) {
        self->copy = *best;
        *best = self->copy->next;
    }
}

/* Returns when the next is to go, or 0. */
static int64_t drop_spares(struct lookback *lookback, int64_t now)
{
    int64_t next = 0;
    uint32_t kept = 0;
    for (replica **place = &lookback->spares; *place;) {
        replica *each = *place;
        if (kept++ < MOST_SPARE_REPLICAS && now < each->used_at + SPARE_MICROS) {
            next = each->used_at + SPARE_MICROS;
            place = &each->next;
        } else {
            *place = each->next;
            replica_free(each);
        }
    }
    return next;
}

void job_leave_replica(job *self)
{
    self->copy->used_at = clock_micros(CLOCK_MONOTONIC);
    self->copy->next = self->lookback->spares;
    self->lookback->spares = self->copy;
    self->copy = NULL;
}

double job_share_of(const job *self, uint64_t first_tick, uint64_t last_tick)
{
    uint64_t tick = self->copy ? replica_tick(self->copy) : first_tick;
    return tick <= first_tick  ? self->progress
           : tick >= last_tick ? 1
                               : (double)(tick - first_tick) / (double)(last_tick - first_tick);
}

/* ---- The thread ---- */

static void free_job(job *self)
{
    replica_free(self->copy);
    if (self->kind->destroy)
        self->kind->destroy(self);
    timeline_free(&self->past);
    free(self);
}

/* The lock is held. */
static void append(struct lookback *lookback, job *added)
{
    job **end = &lookback->jobs;
    while (*end)
        end = &(*end)->next;
    added->next = NULL;
    *end = added;
}

static void end_job(job *self)
{
    struct lookback *lookback = self->lookback;
    pthread_mutex_lock(&lookback->lock);
    lookback->count--;
    pthread_mutex_unlock(&lookback->lock);
    free_job(self);
}

static void run_slice(job *self)
{
    error err;
    self->deadline = clock_micros(CLOCK_MONOTONIC) + SLICE_MICROS;
    bool works =
        self->past.set->stopping ? FAIL(&err, ERROR_NO_DAEMON, "the daemon is stopping") : self->kind->work(self, &err);
    struct request *request = self->is_done || self->reports_progress || !works ? self->request : NULL;
    buffer bytes = {0};
    json_t *fields = !works || !request     ? NULL
                     : self->kind->describe ? self->kind->describe(self, &bytes)
                                            : json_object();
    if (fields && !self->is_done)
        fields =
            json_joined(fields, json_pack("{sf sI}", "progress", self->progress, "cursor", (json_int_t)self->cursor));
    /* The job is back in the list, or out of the count, before the client can ask again. */
    if (self->is_done || (request && !fields)) {
        end_job(self);
    } else {
        pthread_mutex_lock(&self->lookback->lock);
        self->request = request ? NULL : self->request;
        self->deadline = clock_micros(CLOCK_MONOTONIC) + PATIENCE_MICROS;
        append(self->lookback, self);
        pthread_mutex_unlock(&self->lookback->lock);
    }
    if (request && works)
        request_reply_bytes(request, fields, &bytes);
    else if (request)
        request_fail(request, &err);
    buffer_free(&bytes);
}

/* The lock is held. Takes out the first that has work or has waited too long. Otherwise it lowers `*wake_at`. */
static job *take_turn(struct lookback *lookback, int64_t now, int64_t *wake_at)
{
    for (job **place = &lookback->jobs; *place; place = &(*place)->next) {
        job *each = *place;
        if (each->request || now >= each->deadline || lookback->is_stopping) {
            *place = each->next;
            return each;
        }
        *wake_at = earlier_deadline(*wake_at, each->deadline);
    }
    return NULL;
}

static void *run_jobs(void *argument)
{
    struct lookback *lookback = argument;
    pthread_setname_np(pthread_self(), "copse-lookback");
    thread_move_to_background();
    for (bool is_over = false; !is_over;) {
        int64_t now = clock_micros(CLOCK_MONOTONIC), wake_at = drop_spares(lookback, now);
        pthread_mutex_lock(&lookback->lock);
        job *turn = take_turn(lookback, now, &wake_at);
        is_over = !turn && lookback->is_stopping;
        struct timespec until = timespec_of(wake_at);
        if (!turn && !is_over && wake_at)
            pthread_cond_clockwait(&lookback->has_work, &lookback->lock, CLOCK_MONOTONIC, &until);
        else if (!turn && !is_over)
            pthread_cond_wait(&lookback->has_work, &lookback->lock);
        pthread_mutex_unlock(&lookback->lock);
        if (turn && turn->request)
            run_slice(turn);
        else if (turn)
            end_job(turn);
    }
    drop_spares(lookback, INT64_MAX);
    return NULL;
}

/* ---- The worlds' side ---- */

static bool resume(struct lookback *lookback, const job_kind *kind, uint64_t cursor, struct request *request,
                   error *err)
{
    pthread_mutex_lock(&lookback->lock);
    job *each = lookback->jobs;
    while (each && (each->cursor != cursor || each->kind != kind || each->request))
        each = each->next;
    if (each)
        each->request = request;
    pthread_cond_signal(&lookback->has_work);
    pthread_mutex_unlock(&lookback->lock);
    return each ||
           FAIL(err, ERROR_STALE, "the work of this cursor is over, or has waited too long: ask again without it");
}

/* The lock is held. A job whose client has not come back gives way to a new one, and is freed by the thread. */
static bool make_room(struct lookback *lookback, error *err)
{
    if (lookback->count < MOST_JOBS)
        return true;
    for (job *each = lookback->jobs; each; each = each->next) {
        if (!each->request && each->deadline &&
            clock_micros(CLOCK_MONOTONIC) > each->deadline - PATIENCE_MICROS + SLICE_MICROS) {
            each->deadline = 0;
            return true;
        }
    }
    return FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %d looks into the past at once", MOST_JOBS);
}

static bool enqueue(struct lookback *lookback, job *added, error *err)
{
    pthread_mutex_lock(&lookback->lock);
    lookback->has_thread = lookback->has_thread || pthread_create(&lookback->thread, NULL, run_jobs, lookback) == 0;
    bool has_room = (lookback->has_thread || FAIL(err, ERROR_SYSTEM, "cannot start a thread to look back")) &&
                    make_room(lookback, err);
    if (has_room) {
        lookback->count++;
        append(lookback, added);
        pthread_cond_signal(&lookback->has_work);
    }
    pthread_mutex_unlock(&lookback->lock);
    return has_room;
}

bool job_submit(const job_kind *kind, const void *initial, live_world *world, struct request *request, error *err)
{
    struct lookback *lookback = world->set->lookback;
    uint64_t cursor = 0;
    if (!request_id(request, "cursor", OPTIONAL, &cursor, err))
        return false;
    inspection_stay(world);
    if (cursor)
        return resume(lookback, kind, cursor, request, err);
    job *self = calloc(1, kind->size);
    if (!self)
        return FAIL_MEMORY(err);
    if (initial)
        memcpy(self, initial, kind->size);
    /* A cursor has 52 bits, so that JavaScript can hold it. */
    *self = (job){.kind = kind, .lookback = lookback, .request = request, .cursor = (random_token() >> 12) | 1};
    if (request_flag(request, "progress", &self->reports_progress, err) && timeline_take(&self->past, world, err) &&
        kind->begin(self, world, err) && enqueue(lookback, self, err))
        return true;
    free_job(self);
    return false;
}

struct lookback *lookback_create(error *err)
{
    struct lookback *lookback = malloc(sizeof *lookback);
    if (lookback)
        *lookback = (struct lookback){.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};
    else
        error_set(err, ERROR_MEMORY, "out of memory");
    return lookback;
}

void lookback_destroy(struct lookback *lookback)
{
    if (!lookback)
        return;
    pthread_mutex_lock(&lookback->lock);
    lookback->is_stopping = true;
    pthread_cond_signal(&lookback->has_work);
    pthread_mutex_unlock(&lookback->lock);
    if (lookback->has_thread)
        pthread_join(lookback->thread, NULL);
    pthread_cond_destroy(&lookback->has_work);
    pthread_mutex_destroy(&lookback->lock);
    free(lookback);
}
