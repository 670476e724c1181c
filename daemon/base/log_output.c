#include "daemon/base/log_output.h"

#include "core/base/clock.h"
#include "core/base/limits.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { QUEUE_BYTES = 1 << 20, PATIENCE_MICROS = 500000 };

static pthread_once_t started = PTHREAD_ONCE_INIT;
static bool writes_at_once;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queued = PTHREAD_COND_INITIALIZER, progressed = PTHREAD_COND_INITIALIZER;
static char ring[QUEUE_BYTES];
static uint64_t put_bytes, written_bytes; /* Ever. The ring holds the difference. */

static void write_all(span text)
{
    while (text.size) {
        ssize_t written = write(STDERR_FILENO, text.bytes, text.size);
        if (written > 0)
            text = (span){text.bytes + written, text.size - (size_t)written};
        else if (errno == EAGAIN) /* Another process that shares it has made it non-blocking. */
            poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            return;
    }
}

/* A line at a time, so that the lines of another process on the same pipe do not land in the middle of one. */
static void *run_writer(void *unused)
{
    pthread_setname_np(pthread_self(), "log");
    for (;;) {
        char line[PIPE_BUF];
        size_t size = 0;
        pthread_mutex_lock(&lock);
        while (written_bytes == put_bytes)
            pthread_cond_wait(&queued, &lock);
        for (; size < sizeof line && written_bytes + size < put_bytes && (!size || line[size - 1] != '\n'); size++)
            line[size] = ring[(written_bytes + size) % QUEUE_BYTES];
        pthread_mutex_unlock(&lock);
        write_all((span){line, size});
        pthread_mutex_lock(&lock);
        written_bytes += size;
        pthread_cond_broadcast(&progressed);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void start(void)
{
    struct stat target;
    pthread_t writer;
    writes_at_once = fstat(STDERR_FILENO, &target) != 0 || S_ISREG(target.st_mode);
    /* Without a thread to spare the daemon cannot start, and must still say why. */
    writes_at_once =
        writes_at_once || pthread_create(&writer, NULL, run_writer, NULL) != 0 || pthread_detach(writer) != 0;
}

bool log_output_put(span lines)
{
    pthread_once(&started, start);
    if (writes_at_once) {
        write_all(lines);
        return true;
    }
    pthread_mutex_lock(&lock);
    bool fits = put_bytes - written_bytes + lines.size <= QUEUE_BYTES;
    for (size_t i = 0; fits && i < lines.size; i++)
        ring[put_bytes++ % QUEUE_BYTES] = lines.bytes[i];
    pthread_cond_signal(&queued);
    pthread_mutex_unlock(&lock);
    return fits;
}

void log_output_flush(void)
{
    pthread_mutex_lock(&lock);
    for (int waited = 0; written_bytes < put_bytes && waited != ETIMEDOUT;) {
        struct timespec until = timespec_of(clock_micros(CLOCK_MONOTONIC) + PATIENCE_MICROS);
        waited = pthread_cond_clockwait(&progressed, &lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&lock);
}
