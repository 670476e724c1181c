#include "daemon/base/worker_pool.h"

#include "core/base/clock.h"
#include "core/base/quota.h"

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>

enum {
    SPIN_MICROS = 100, /* Long enough to span the gap between two phases of a tick, and far shorter than a frame. */
    MOST_SHARES = 16,
    STEADY_POSTS = 32,
    NO_CORE = -1,
};

/* A run of a task's jobs. A worker starts with the same share in every tick, whose memory is then still near its core,
 * and goes on to the others'. */
typedef struct job_share {
    alignas(64) _Atomic uint64_t next;
    uint32_t end;
} job_share;

/* One call of for_each, on its caller's stack. */
typedef struct task {
    struct task *next;
    sim_job *job;
    void *data;
    uint32_t count, share_count;
    _Atomic uint32_t helpers; /* It changes under the lock. */
    job_share shares[MOST_SHARES];
} task;

typedef struct helper {
    worker_pool *pool;
    pthread_t thread;
    uint32_t worker;
} helper;

struct worker_pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    task *tasks; /* Oldest first. */
    _Atomic uint32_t posts;
    atomic_bool resting; /* Until the next post. */
    bool may_spin;       /* With more workers than the CPU quota pays for, spinning would use up their time. */
    bool stopping;
    pthread_t poster; /* Of the last task. */
    uint32_t posts_in_a_row;
    int shunned_core;
    int64_t busy_micros;
    uint32_t helper_count;
    helper helpers[];
};

static void work_on(task *shared, uint32_t worker)
{
    sim_job *job = shared->job;
    void *data = shared->data;
    for (uint32_t i = 0; i < shared->share_count; i++) {
        job_share *share = &shared->shares[(worker + i) % shared->share_count];
        for (uint64_t index; (index = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed)) < share->end;)
            job(data, (uint32_t)index, worker);
    }
}

static bool has_jobs_left(const task *shared)
{
    for (const job_share *share = shared->shares; share < shared->shares + shared->share_count; share++)
        if (share->next < share->end)
            return true;
    return false;
}

static void spin_while_equal(const _Atomic uint32_t *word, uint32_t value)
{
    int64_t end = clock_micros(CLOCK_MONOTONIC) + SPIN_MICROS;
    while (atomic_load_explicit(word, memory_order_relaxed) == value && clock_micros(CLOCK_MONOTONIC) < end)
        sched_yield();
}

/* The one with the fewest helpers, so that a large world does not keep them all. */
static task *neediest_task(const worker_pool *pool)
{
    task *best = NULL;
    for (task *each = pool->tasks; each; each = each->next)
        if (has_jobs_left(each) && (!best || each->helpers < best->helpers))
            best = each;
    return best;
}

/* The lock is held before and after. */
static void help_with(worker_pool *pool, task *shared, uint32_t worker)
{
    shared->helpers++;
    pthread_mutex_unlock(&pool->lock);
    int64_t start = clock_micros(CLOCK_MONOTONIC);
    work_on(shared, worker);
    int64_t spent = clock_micros(CLOCK_MONOTONIC) - start;
    pthread_mutex_lock(&pool->lock);
    pool->busy_micros += spent;
    shared->helpers--;
    pthread_cond_broadcast(&pool->left);
}

static void *run_helper(void *argument)
{
    const helper *self = argument;
    worker_pool *pool = self->pool;
    pthread_setname_np(pthread_self(), "copse-worker");
    pthread_mutex_lock(&pool->lock);
    for (bool has_worked = false; !pool->stopping;) {
        task *shared = neediest_task(pool);
        if (shared) {
            help_with(pool, shared, self->worker);
        } else if (has_worked && !pool->resting && pool->may_spin) {
            uint32_t posts = pool->posts;
            pthread_mutex_unlock(&pool->lock);
            spin_while_equal(&pool->posts, posts);
            pthread_mutex_lock(&pool->lock);
        } else {
            pthread_cond_wait(&pool->posted, &pool->lock);
        }
        has_worked = shared;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static task **place_of(worker_pool *pool, const task *wanted)
{
    task **place = &pool->tasks;
    while (*place != wanted)
        place = &(*place)->next;
    return place;
}

/* When no core is idle at that very moment, Linux wakes a helper on its waker's core, where the two then take turns.
 * So while one thread posts all tasks, the helpers may run wherever it may, but for the core that it is on. */
static void steer_helpers(worker_pool *pool)
{
    bool same = pool->posts_in_a_row && pthread_equal(pool->poster, pthread_self());
    pool->poster = pthread_self();
    pool->posts_in_a_row = same ? pool->posts_in_a_row + (pool->posts_in_a_row < STEADY_POSTS) : 1;
    int core = pool->posts_in_a_row == STEADY_POSTS ? sched_getcpu() : NO_CORE;
    if (core == pool->shunned_core)
        return;
    pool->shunned_core = core;
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    if (core != NO_CORE && CPU_COUNT(&allowed) > 1)
        CPU_CLR((size_t)core, &allowed);
    for (uint32_t i = 0; i < pool->helper_count; i++)
        (void)pthread_setaffinity_np(pool->helpers[i].thread, sizeof allowed, &allowed);
}

static void divide(task *own, uint32_t workers)
{
    own->share_count = workers < MOST_SHARES ? workers : MOST_SHARES;
    for (uint64_t i = 0, first = 0; i < own->share_count; first = own->shares[i++].end) {
        atomic_init(&own->shares[i].next, first);
        own->shares[i].end = (uint32_t)(((i + 1) * own->count + own->share_count - 1) / own->share_count);
    }
}

static void share(worker_pool *pool, task *own)
{
    divide(own, pool->helper_count + 1);
    pthread_mutex_lock(&pool->lock);
    steer_helpers(pool);
    pool->resting = false;
    *place_of(pool, NULL) = own;
    pthread_mutex_unlock(&pool->lock);
    pool->posts++;
    for (uint32_t i = 0; i < pool->helper_count && i + 1 < own->count; i++)
        pthread_cond_signal(&pool->posted);

    work_on(own, 0);

    /* Only a helper that has started is waited for. */
    uint32_t helpers = own->helpers;
    if (helpers && pool->may_spin)
        spin_while_equal(&own->helpers, helpers);
    pthread_mutex_lock(&pool->lock);
    *place_of(pool, own) = own->next;
    while (own->helpers)
        pthread_cond_wait(&pool->left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void for_each(void *context, uint32_t count, sim_job *job, void *data)
{
    worker_pool *pool = context;
    if (count > 1 && pool->helper_count) {
        share(pool, &(task){.job = job, .data = data, .count = count});
        return;
    }
    for (uint32_t index = 0; index < count; index++)
        job(data, index, 0);
}

void pool_rest(worker_pool *pool)
{
    if (pool->resting)
        return;
    pthread_mutex_lock(&pool->lock);
    if (pool->posts_in_a_row && pthread_equal(pool->poster, pthread_self())) {
        pool->resting = true;
        pool->posts++;
    }
    pthread_mutex_unlock(&pool->lock);
}

sim_executor pool_executor(worker_pool *pool)
{
    return (sim_executor){pool, pool->helper_count + 1, for_each};
}

int64_t pool_busy_micros(worker_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    int64_t micros = pool->busy_micros;
    pthread_mutex_unlock(&pool->lock);
    return micros;
}

worker_pool *pool_start(uint32_t workers, error *err)
{
    worker_pool *pool = calloc(1, sizeof *pool + workers * sizeof(helper));
    if (!pool) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    pool->shunned_core = NO_CORE;
    pool->may_spin = workers <= quota_cores();
    pool->resting = true;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->left, NULL);
    for (; pool->helper_count + 1 < workers; pool->helper_count++) {
        helper *next = &pool->helpers[pool->helper_count];
        *next = (helper){.pool = pool, .worker = pool->helper_count + 1};
        int failure = pthread_create(&next->thread, NULL, run_helper, next);
        if (failure) {
            error_set(err, ERROR_SYSTEM, "cannot start %u workers: %s", workers, strerror(failure));
            pool_stop(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_stop(worker_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->posted);
    pthread_cond_destroy(&pool->left);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
