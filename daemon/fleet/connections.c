#include "daemon/fleet/connections.h"

void fleet_heed_failure(struct fleet *fleet, pg *db)
{
    pthread_mutex_lock(&fleet->lock);
    if (fleet->failure.code)
        db->failure = fleet->failure;
    pthread_mutex_unlock(&fleet->lock);
}

pg *fleet_borrow(struct fleet *fleet)
{
    size_t index = 0;
    pthread_mutex_lock(&fleet->lock);
    while (fleet->is_borrowed[index]) {
        index = (index + 1) % POOLED_CONNECTIONS;
        if (!index)
            pthread_cond_wait(&fleet->returned, &fleet->lock);
    }
    fleet->is_borrowed[index] = true;
    pthread_mutex_unlock(&fleet->lock);
    fleet_heed_failure(fleet, &fleet->pool[index]);
    return &fleet->pool[index];
}

bool fleet_return(struct fleet *fleet, pg *db, error *err)
{
    bool went_well = pg_finish(db, err);
    pthread_mutex_lock(&fleet->lock);
    fleet->is_borrowed[db - fleet->pool] = false;
    pthread_cond_broadcast(&fleet->returned);
    pthread_mutex_unlock(&fleet->lock);
    return went_well;
}
