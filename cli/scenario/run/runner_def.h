/* How a runner is to play its scenario. */
#ifndef CLI_SCENARIO_RUN_RUNNER_DEF_H
#define CLI_SCENARIO_RUN_RUNNER_DEF_H

#include "libclient/copse.h"

typedef struct runner_def {
    copse_client *client;
    const char *world; /* Also the name of its mesh. */
    copse_transport transport;
    copse_persist persist;
    uint32_t copies;
    bool shares_daemon;  /* Others use it too, so nothing may change but a world that a run has made. */
    bool restarts;       /* runner_restart will be called. */
    int64_t crash_every; /* The private daemon is killed inside and after each tick that is a multiple. 0: never. */
} runner_def;

#endif
