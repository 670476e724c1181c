#include "daemon/world/stats.h"

int64_t stats_clock_nanos(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * MICROS_PER_SECOND * 1000 + time.tv_nsec;
}

/* The world's lock is held. */
static void update_stats(live_world *world)
{
    world_stats *stats = &world->stats;
    stats->loaded = true;
    stats->info = sim_get_info(world->sim);
    stats->history = world->history;
    stats->lineage = world->lineage;
    stats->header = world->header;
    stats->header.revision = revision_number(world->running);
    stats->header.tick = stats->info.tick;
    stats->header.now = stats->info.now;
    stats->header.actors = stats->info.actors;
    stats->header.agents = stats->info.agents;
}

void stats_publish(live_world *world)
{
    pthread_mutex_lock(&world->lock);
    update_stats(world);
    pthread_mutex_unlock(&world->lock);
}

void stats_count_tick(live_world *world, size_t events)
{
    world_stats *stats = &world->stats;
    tick_timing timing = {clock_micros(CLOCK_MONOTONIC), world->tick.busy_nanos};
    pthread_mutex_lock(&world->lock);
    update_stats(world);
    stats->recent[stats->ticks++ % RECENT_TICKS] = timing;
    stats->busy_nanos += timing.busy_nanos;
    for (tick_phase phase = 0; phase < PHASE_COUNT; phase++)
        stats->phase_nanos[phase] += sim_phase_nanos(world->sim, phase);
    stats->events += events;
    stats->questions += world->tick.all_questions;
    stats->refused_inputs += world->tick.refused_inputs;
    pthread_mutex_unlock(&world->lock);
}
