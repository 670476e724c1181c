#include "daemon/fleet/duty.h"

void fleet_wake(struct fleet *fleet, duty_kind kind)
{
    pthread_mutex_lock(&fleet->lock);
    fleet->duties[kind].is_wanted = true;
    pthread_cond_signal(&fleet->duties[kind].wanted);
    pthread_mutex_unlock(&fleet->lock);
}

int64_t fleet_renewal_micros(const struct fleet *fleet)
{
    int64_t share = fleet->settings->lease_micros / RENEWALS_IN_A_LEASE;
    return share < MOST_RENEWAL_MICROS ? share : MOST_RENEWAL_MICROS;
}

claim_list fleet_hold_claims(struct fleet *fleet, bool (*is_wanted)(struct claim *claim))
{
    claim_list held = {0};
    pthread_mutex_lock(&fleet->lock);
    ARRAY_EACH (each, fleet->claims)
        if ((!is_wanted || is_wanted(*each)) && ARRAY_PUSH(held, *each))
            (*each)->users++;
    pthread_mutex_unlock(&fleet->lock);
    return held;
}

void fleet_let_go(struct claim *held)
{
    struct fleet *fleet = held->fleet;
    pthread_mutex_lock(&fleet->lock);
    held->users--;
    pthread_cond_broadcast(&fleet->returned);
    pthread_mutex_unlock(&fleet->lock);
}

void fleet_tell_listener(struct fleet *fleet, const char *world)
{
    pthread_mutex_lock(&fleet->lock);
    fleet_listener listener = fleet->listener;
    fleet->listener_calls++;
    pthread_mutex_unlock(&fleet->lock);
    if (listener.context && world)
        listener.owns_unclaimed_world(listener.context, world);
    else if (listener.context)
        listener.has_new_revision(listener.context);
    pthread_mutex_lock(&fleet->lock);
    fleet->listener_calls--;
    pthread_cond_broadcast(&fleet->returned);
    pthread_mutex_unlock(&fleet->lock);
}
