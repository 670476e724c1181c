/* A state folder's membership says which fleet it belongs to, and as which host. It is the file `fleet` there. */
#ifndef DAEMON_FLEET_MEMBERSHIP_H
#define DAEMON_FLEET_MEMBERSHIP_H

#include "daemon/base/settings.h"

typedef struct membership {
    uint64_t fleet, host; /* Both 0 if there is no file. */
    bool has_joined;      /* False while the folder's own worlds and trees are on their way to the fleet. */
} membership;

bool membership_read(const struct settings *settings, membership *found, error *err);
bool membership_write(const struct settings *settings, membership given, error *err);
void membership_remove(const struct settings *settings);
/* For a daemon without a fleet. It refuses a member's folder, where every world would seem to be gone. */
bool membership_check_none(const struct settings *settings, error *err);

#endif
