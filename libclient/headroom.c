#include "libclient/headroom.h"

#include "libclient/signals.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    CONTEXT_THREADS = 2,     /* ZeroMQ's reaper and its I/O thread. */
    CONTEXT_DESCRIPTORS = 6, /* Mailboxes for the context and its first socket, and one and a poller for each thread. */
    CHANNEL_DESCRIPTORS = 5, /* The connection, a mailbox for each of three sockets, and an epoll set. */
    SPARE_DESCRIPTORS = 3,   /* A timer and a name lookup over TCP, or shared memory and its socket locally. */
    MOST_DESCRIPTORS = CONTEXT_DESCRIPTORS + CHANNEL_DESCRIPTORS + SPARE_DESCRIPTORS,
};

static bool has_descriptors(int wanted, error *err)
{
    int descriptors[MOST_DESCRIPTORS], opened = 0;
    while (opened < wanted && (descriptors[opened] = eventfd(0, EFD_CLOEXEC)) >= 0)
        opened++;
    int cause = errno;
    for (int i = 0; i < opened; i++)
        close(descriptors[i]);
    return opened == wanted ||
           FAIL(err, ERROR_SYSTEM, "a connection needs %d free descriptors, and this process has %d: %s; see ulimit -n",
                wanted, opened, strerror(cause));
}

static void *pass_through(void *lock)
{
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    return NULL;
}

static bool has_threads(error *err)
{
    /* The lock keeps the first thread alive until the last has started. */
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_t threads[CONTEXT_THREADS];
    int started = 0, failure = 0;
    sigset_t before = signals_block();
    pthread_mutex_lock(&lock);
    while (started < CONTEXT_THREADS && !(failure = pthread_create(&threads[started], NULL, pass_through, &lock)))
        started++;
    pthread_mutex_unlock(&lock);
    signals_restore(&before);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return !failure || FAIL(err, ERROR_SYSTEM, "a client needs %d threads, and this process cannot start them: %s",
                            CONTEXT_THREADS, strerror(failure));
}

bool headroom_for_context(error *err)
{
    return has_threads(err) && has_descriptors(MOST_DESCRIPTORS, err);
}

bool headroom_for_channel(error *err)
{
    return has_descriptors(CHANNEL_DESCRIPTORS + SPARE_DESCRIPTORS, err);
}
