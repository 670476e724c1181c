#include "daemon/world/pool.h"

#include "core/base/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Long enough to span the gap between two phases of a tick, and far shorter than a frame. */
enum { SPIN_MICROS = 100 };

/* One call of for_each, on its caller's stack. */
typedef struct task {
    struct task *next;
    sim_job *job;
    void *data;
    uint32_t count;
    _Atomic uint32_t helpers; /* It changes under the lock. */
    _Atomic uint64_t claimed;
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
    bool stopping;
    int64_t busy_micros;
    uint32_t helper_count;
    helper helpers[];
};

static void work_on(task *shared, uint32_t worker)
{
    sim_job *job = shared->job;
    void *data = shared->data;
    uint32_t count = shared->count;
    for (uint64_t index; (index = atomic_fetch_add_explicit(&shared->claimed, 1, memory_order_relaxed)) < count;)
        job(data, (uint32_t)index, worker);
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
        if (each->claimed < each->count && (!best || each->helpers < best->helpers))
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
        } else if (has_worked) {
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

static void share(worker_pool *pool, task *own)
{
    pthread_mutex_lock(&pool->lock);
    *place_of(pool, NULL) = own;
    pthread_mutex_unlock(&pool->lock);
    pool->posts++;
    for (uint32_t i = 0; i < pool->helper_count && i + 1 < own->count; i++)
        pthread_cond_signal(&pool->posted);

    work_on(own, 0);

    /* Only a helper that has started is waited for. */
    uint32_t helpers = own->helpers;
    if (helpers)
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
