#include "daemon/world/offline_time.h"

int64_t world_offline_micros(const live_world *world)
{
    if (world->driver || world->header.offline != OFFLINE_ELAPSE || world->header.driver_left_at <= 0)
        return 0;
    int64_t away = clock_micros(CLOCK_REALTIME) - world->header.driver_left_at;
    return away < 0 ? 0 : away < LIMIT_DURATION_MICROS ? away : LIMIT_DURATION_MICROS;
}
