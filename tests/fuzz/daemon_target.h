/* For targets that need a daemon: one that can be put back to the sample world, as it was stored. */
#ifndef TESTS_FUZZ_DAEMON_TARGET_H
#define TESTS_FUZZ_DAEMON_TARGET_H

#include "schema/wire/endpoint.h"
#include "tests/fuzz/target.h"
#include "tests/support/sample_world.h"

static inner_daemon copsed;
static char state_folder[] = "/tmp/copse-fuzz-XXXXXX"; /* Short enough for sockets. */

static inline void remove_state(void)
{
    if (!inner_stop(&copsed))
        abort();
    endpoint_remove_folder(state_folder);
}

/* Nobody is attached afterwards. */
static inline void start_pristine_daemon(void)
{
    if (!copsed.store && (!mkdtemp(state_folder) || atexit(remove_state) != 0))
        abort();
    sample_restart(&copsed, state_folder);
}

#endif
