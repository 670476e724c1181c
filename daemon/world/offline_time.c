#include "daemon/world/offline_time.h"

#include "daemon/store/stored_world.h"
#include "daemon/world/entries.h"

static void note_stored_time(void *context, const char *name, const world_header *header)
{
    (void)name;
    int64_t *latest = context;
    if (header->offline == OFFLINE_ELAPSE && header->driver_left_at > *latest &&
        header->driver_left_at <= LIMIT_CLOCK_MICROS)
        *latest = header->driver_left_at;
}

bool worlds_set_real_time(world_set *set, error *err)
{
    int64_t latest = 0, now = clock_micros(CLOCK_REALTIME);
    if (!store_each_world(set->store, note_stored_time, &latest, err))
        return false;
    if (latest > now + MICROS_PER_SECOND)
        log_warning(
            "the clock is %lld s behind that of an earlier run, so the time since that run does not count as offline",
            (long long)((latest - now) / MICROS_PER_SECOND));
    set->real_time_at_boot = latest - clock_micros(CLOCK_BOOTTIME);
    return true;
}

int64_t worlds_real_time(world_set *set)
{
    int64_t uptime = clock_micros(CLOCK_BOOTTIME), by_clock = clock_micros(CLOCK_REALTIME) - uptime,
            known = set->real_time_at_boot;
    while (known < by_clock && !atomic_compare_exchange_weak(&set->real_time_at_boot, &known, by_clock))
        continue;
    return uptime + (known < by_clock ? by_clock : known);
}

int64_t world_offline_micros(const live_world *world)
{
    if (world->driver || world->replica || world->header.offline != OFFLINE_ELAPSE || world->header.driver_left_at <= 0)
        return 0;
    int64_t away = worlds_real_time(world->set) - world->header.driver_left_at;
    return away < 0 ? 0 : away < LIMIT_DURATION_MICROS ? away : LIMIT_DURATION_MICROS;
}

int64_t world_cooldown_clock(const live_world *world)
{
    return sim_get_info(world->sim).now + world_offline_micros(world);
}

bool world_elapse_offline_time(live_world *world, error *err)
{
    offline_head head = {world_offline_micros(world), worlds_real_time(world->set)};
    return world_apply(world, (journal_entry){.kind = ENTRY_OFFLINE_TIME, .head = ENTRY_HEAD(head)}, err);
}

bool apply_offline_time(live_world *world, const journal_entry *entry, error *err)
{
    offline_head head;
    if (!entry_read_head(entry, &head, sizeof head, err))
        return false;
    if (world->tick.under_way || head.micros > LIMIT_DURATION_MICROS)
        return entry_fail_malformed(err);
    sim_elapse_cooldowns(world->sim, head.micros);
    world->header.driver_left_at = head.real_time;
    return true;
}
