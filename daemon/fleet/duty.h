/* What the threads of the duties share with other threads: being woken, the claims, and the listener. */
#ifndef DAEMON_FLEET_DUTY_H
#define DAEMON_FLEET_DUTY_H

#include "daemon/fleet/fleet_state.h"

void fleet_wake(struct fleet *fleet, duty_kind kind);
int64_t fleet_renewal_micros(const struct fleet *fleet);

typedef ARRAY(struct claim *) claim_list;

/* The claims that `is_wanted` picks, or with NULL all. None is freed until it is let go. The caller frees the list. */
claim_list fleet_hold_claims(struct fleet *fleet, bool (*is_wanted)(struct claim *claim));
void fleet_let_go(struct claim *held);
/* Calls one function of the listener, if there is one: with a world the second, and with NULL the first. */
void fleet_tell_listener(struct fleet *fleet, const char *world);

#endif
