/* Waiting for a descriptor, always with a deadline. */
#ifndef LIBCLIENT_WAIT_H
#define LIBCLIENT_WAIT_H

#include "core/base/clock.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>

/* False if the deadline, in microseconds of CLOCK_MONOTONIC, comes first. A signal does not end the wait. */
static inline bool wait_for(int descriptor, short events, int64_t deadline)
{
    struct pollfd watched = {.fd = descriptor, .events = events};
    for (;;) {
        int64_t left = deadline - clock_micros(CLOCK_MONOTONIC);
        left = left > 0 ? left : 0;
        struct timespec limit = timespec_of(left);
        int ready = ppoll(&watched, 1, &limit, NULL);
        if (ready >= 0 || errno != EINTR)
            return ready > 0;
    }
}

static inline bool wait_readable(int descriptor, int64_t deadline)
{
    return wait_for(descriptor, POLLIN, deadline);
}

#endif
