/* Who may use `copse view`. Every user of the machine can connect to its port, so it admits only those who could ask
 * the daemon themselves, and whoever started it. */
#ifndef CLI_VIEW_ADMISSION_H
#define CLI_VIEW_ADMISSION_H

#include "core/base/error.h"

typedef struct view_admission {
    const char *state_folder; /* NULL for a daemon that is reached over TCP, whose users are not this machine's. */
    bool public_metrics;      /* Anybody may read /metrics. */
} view_admission;

/* `connection` is an accepted socket. A refusal has ERROR_DENIED. */
bool view_admit(const view_admission *admission, int connection, error *err);

#endif
