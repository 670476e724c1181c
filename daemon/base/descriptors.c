#include "daemon/base/descriptors.h"

#include "core/base/clock.h"
#include "daemon/base/hang_up.h"
#include "daemon/base/log.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LEAST_LIMIT = 64,
    MOST_RESERVE = 128,
    MOST_TURNED_AWAY = 8,
    REST_MICROS = 1000,
    MICROS_BETWEEN_WARNINGS = 60000000
};

/* Given up for a moment when there is no other, to take a connection off the listener's queue. */
static int spare = -1;
static borrowed_socket turned_away_sockets[MOST_TURNED_AWAY];
static uint32_t turned_away_count;
static int64_t next_warning;
static atomic_int loaded_worlds;

/* It can be changed from outside while the daemon runs. */
static int current_limit(void)
{
    struct rlimit files;
    return getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < INT_MAX ? (int)files.rlim_cur : INT_MAX;
}

static int reserve_of(int limit)
{
    return limit / 4 < MOST_RESERVE ? limit / 4 : MOST_RESERVE;
}

/* Clients may have the descriptors below this number. */
static int start_of_reserve(int limit)
{
    return limit - reserve_of(limit) - loaded_worlds;
}

void descriptors_count_worlds(int change)
{
    loaded_worlds += change;
}

static bool fail_at_limit(int limit, error *err)
{
    return FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %d open files; raise it with ulimit -n or LimitNOFILE",
                limit);
}

bool descriptors_open(error *err)
{
    int limit = current_limit();
    if (limit < LEAST_LIMIT)
        return FAIL(err, ERROR_LIMIT, "it needs a limit of at least %d open files, and has %d", LEAST_LIMIT, limit);
    spare = eventfd(0, EFD_CLOEXEC);
    return descriptors_check_room(err);
}

/* Linux gives the lowest number that is free, so a number in the reserve shows that all below it are taken. */
bool descriptors_check_room(error *err)
{
    int limit = current_limit(), lowest = eventfd(0, EFD_CLOEXEC);
    if (lowest >= 0)
        close(lowest);
    return (lowest >= 0 && lowest < start_of_reserve(limit)) || fail_at_limit(limit, err);
}

static void warn(int limit)
{
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    if (now < next_warning)
        return;
    next_warning = now + MICROS_BETWEEN_WARNINGS;
    error why;
    fail_at_limit(limit, &why);
    log_warning("turning clients away: %s", why.text);
}

static void drop_waiting_connection(int listener)
{
    if (spare >= 0)
        close(spare);
    int connection = (int)syscall(SYS_accept4, listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection >= 0)
        close(connection);
    else
        usleep(REST_MICROS); /* The listener stays readable. */
    spare = eventfd(0, EFD_CLOEXEC);
}

int descriptors_accept(int listener, struct sockaddr *address, socklen_t *size, int flags, bool *turned_away)
{
    int limit = current_limit(), connection = (int)syscall(SYS_accept4, listener, address, size, flags);
    if (connection < 0 && errno != EMFILE && errno != ENFILE && errno != ENOBUFS && errno != ENOMEM)
        return -1;
    *turned_away = connection < 0 || connection >= start_of_reserve(limit);
    if (!*turned_away)
        return connection;
    warn(limit);
    if (connection >= 0 && connection < limit - reserve_of(limit) / 2) {
        borrowed_socket *oldest = &turned_away_sockets[turned_away_count++ % MOST_TURNED_AWAY];
        hang_up(*oldest);
        *oldest = borrow_socket(connection);
        return connection;
    }
    if (connection >= 0)
        close(connection);
    else
        drop_waiting_connection(listener);
    errno = ECONNABORTED;
    return -1;
}
