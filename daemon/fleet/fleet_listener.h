/* What a fleet tells its daemon. These functions are called on the fleet's threads. */
#ifndef DAEMON_FLEET_FLEET_LISTENER_H
#define DAEMON_FLEET_FLEET_LISTENER_H

typedef struct fleet_listener {
    void *context;
    void (*has_new_revision)(void *context);
    /* The database says that this host owns the world, but no claim is held, as after a restart. */
    void (*owns_unclaimed_world)(void *context, const char *world);
} fleet_listener;

#endif
