#include "daemon/base/worker_pool.h"
#include "tests/support/suite.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_JOBS = 100, MANY_POSTS = 200 };

static void stop_pool(void *pool)
{
    pool_stop(pool);
}

static sim_executor start_pool(uint32_t workers)
{
    worker_pool *pool = pool_start(workers, NULL);
    REQUIRE(pool);
    suite_defer(stop_pool, pool);
    return pool_executor(pool);
}

static void count_job(void *counts, uint32_t job, uint32_t worker)
{
    (void)worker;
    ((_Atomic uint32_t *)counts)[job]++;
}

static void each_job_runs_once(void)
{
    static const uint32_t sizes[] = {1, 2, 3, 19};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        sim_executor pool = start_pool(sizes[i]);
        for (uint32_t jobs = 0; jobs < MOST_JOBS; jobs++) {
            _Atomic uint32_t counts[MOST_JOBS] = {0};
            pool.for_each(pool.context, jobs, count_job, (void *)counts);
            for (uint32_t job = 0; job < MOST_JOBS; job++)
                REQUIRE(counts[job] == (job < jobs));
        }
    }
}

typedef struct placement {
    cpu_set_t of_helper;
    int core_of_poster;
    atomic_bool helper_came, poster_came;
} placement;

/* Each waits for the other, so that both get a job. */
static void report_place(void *data, uint32_t job, uint32_t worker)
{
    (void)job;
    placement *seen = data;
    if (worker)
        (void)sched_getaffinity(0, sizeof seen->of_helper, &seen->of_helper);
    else
        seen->core_of_poster = sched_getcpu();
    *(worker ? &seen->helper_came : &seen->poster_came) = true;
    while (!seen->helper_came || !seen->poster_came)
        sched_yield();
}

/* How many cores the helper may use. `avoided`, if not NULL, counts the times that the poster's is not among them. */
static int cores_of_helper(const sim_executor *pool, int *avoided)
{
    placement seen = {0};
    pool->for_each(pool->context, 2, report_place, &seen);
    if (avoided)
        *avoided += !CPU_ISSET((size_t)seen.core_of_poster, &seen.of_helper);
    return CPU_COUNT(&seen.of_helper);
}

static void *post_once(void *pool)
{
    cores_of_helper(pool, NULL);
    return NULL;
}

static void helpers_avoid_the_core_of_a_lone_poster(void)
{
    cpu_set_t allowed;
    REQUIRE(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    int cores = CPU_COUNT(&allowed), avoided = 0;
    sim_executor pool = start_pool(2);
    CHECK_INT(cores_of_helper(&pool, NULL), cores);
    for (int i = 0; i < MANY_POSTS; i++)
        cores_of_helper(&pool, &avoided);
    CHECK_INT(cores_of_helper(&pool, NULL), cores > 1 ? cores - 1 : 1);
    CHECK_INT(avoided > MANY_POSTS / 4, cores > 1); /* The poster can move between the choice and its job. */

    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, post_once, &pool) == 0);
    pthread_join(other, NULL);
    CHECK_INT(cores_of_helper(&pool, NULL), cores);
}

static void a_helper_that_rests_comes_to_the_next_post(void)
{
    sim_executor pool = start_pool(2);
    for (int i = 0; i < MANY_POSTS; i++) {
        CHECK(cores_of_helper(&pool, NULL) > 0);
        pool_rest(pool.context);
    }
}

TEST_MAIN(TEST(a_helper_that_rests_comes_to_the_next_post), TEST(each_job_runs_once),
          TEST(helpers_avoid_the_core_of_a_lone_poster))
