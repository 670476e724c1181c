#include "daemon/world/world_set.h"

#include "daemon/base/background.h"
#include "daemon/base/descriptors.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* ---- Threads. They are detached and counted. ---- */

/* The set's lock is held. */
static bool start_thread(world_set *set, void *(*run)(void *), void *argument, error *err)
{
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run, argument);
    if (failure)
        return FAIL(err, ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure));
    pthread_detach(thread);
    set->threads++;
    return true;
}

/* The last thing that a thread does. */
static void end_thread(world_set *set)
{
    pthread_mutex_lock(&set->lock);
    set->threads--;
    pthread_cond_signal(&set->count_fell);
    pthread_mutex_unlock(&set->lock);
}

typedef struct aside {
    world_set *set;
    aside_fn *run;
    struct request *request;
} aside;

static void *run_aside(void *argument)
{
    aside work = *(aside *)argument;
    free(argument);
    thread_move_to_background();
    work.run(work.set, work.request);
    end_thread(work.set);
    return NULL;
}

bool worlds_run_aside(world_set *set, aside_fn *run, struct request *request)
{
    aside *work = malloc(sizeof *work);
    error err;
    if (work)
        *work = (aside){set, run, request};
    pthread_mutex_lock(&set->lock);
    bool started = work ? start_thread(set, run_aside, work, &err) : FAIL_MEMORY(&err);
    pthread_mutex_unlock(&set->lock);
    if (!started) {
        free(work);
        request_fail(request, &err);
    }
    return started;
}

/* ---- The set. Its lock is held. ---- */

/* Where the world of that name is, or belongs. */
static uint32_t position_of(const world_set *set, const char *name)
{
    uint32_t low = 0, high = set->worlds.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(set->worlds.items[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

live_world *worlds_find(const world_set *set, const char *name)
{
    uint32_t at = position_of(set, name);
    return at < set->worlds.count && strcmp(set->worlds.items[at]->name, name) == 0 ? set->worlds.items[at] : NULL;
}

static void free_world(live_world *world)
{
    if (world->bell >= 0)
        close(world->bell);
    ARRAY_FREE(world->connections);
    pthread_mutex_destroy(&world->lock);
    free(world);
}

bool worlds_add(world_set *set, const char *name, void *(*run)(void *world), live_world **added, error *err)
{
    if (set->worlds.count >= set->settings->most_worlds)
        return FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %u loaded worlds", set->settings->most_worlds);
    live_world *world = ARRAY_RESERVE(set->worlds, set->worlds.count + 1) ? calloc(1, sizeof *world) : NULL;
    if (!world)
        return FAIL_MEMORY(err);
    world->set = set;
    memcpy(world->name, name, strlen(name) + 1);
    pthread_mutex_init(&world->lock, NULL);
    world->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (world->bell < 0)
        error_set(err, ERROR_SYSTEM, "cannot load another world: %s", strerror(errno));
    if (world->bell < 0 || !start_thread(set, run, world, err)) {
        free_world(world);
        return false;
    }
    uint32_t at = position_of(set, name);
    memmove(set->worlds.items + at + 1, set->worlds.items + at, (set->worlds.count++ - at) * sizeof(live_world *));
    *added = set->worlds.items[at] = world;
    descriptors_count_worlds(1);
    return true;
}

bool worlds_let_go(live_world *world)
{
    world_set *set = world->set;
    pthread_mutex_lock(&set->lock);
    pthread_mutex_lock(&world->lock);
    bool goes = !world->mail;
    pthread_mutex_unlock(&world->lock);
    if (goes) {
        uint32_t at = position_of(set, world->name);
        memmove(set->worlds.items + at, set->worlds.items + at + 1, (--set->worlds.count - at) * sizeof(live_world *));
        descriptors_count_worlds(-1);
        set->past_busy_nanos += world->stats.busy_nanos;
    }
    pthread_mutex_unlock(&set->lock);
    return goes;
}

void worlds_free_world(live_world *world)
{
    world_set *set = world->set;
    free_world(world);
    end_thread(set);
}

void worlds_notice_revision(world_set *worlds)
{
    worlds->revision_notices++;
}
