#include "tests/bench/ticks/race.h"

#include <stdio.h>
#include <unistd.h>

enum { TICKS_PER_TURN = 100 };

void runner_create(runner *self, const char *name, uint32_t agents)
{
    *self = (runner){.name = name};
    game_create(&self->game, agents);
}

void runner_use_baseline(runner *self)
{
    self->machine = baseline_create(self->game.count);
}

void runner_use_copse(runner *self, const rig *bench, const char *tree, copse_transport transport)
{
    self->daemon = rig_daemon_pid(bench);
    guards_push(bench->client);
    guards_attach(&self->guards, bench->client, &self->game, self->name, transport);
    guards_spawn(&self->guards, &self->game, tree);
}

double runner_tick(runner *self)
{
    game_prepare(&self->game);
    double cpu = cpu_micros(0), began = now_micros();
    if (self->machine) {
        baseline_tick(self->machine, &self->game);
    } else {
        guards_send(&self->guards, &self->game);
        rig_check(copse_world_client(self->guards.world), copse_tick(self->guards.world, TICK_MICROS / 1e6));
        guards_read(&self->guards, &self->game);
    }
    double took = now_micros() - began;
    self->game_cpu += cpu_micros(0) - cpu;
    game_absorb(&self->game);
    return took;
}

void runner_destroy(runner *self)
{
    game_destroy(&self->game);
    free(self->machine);
    ARRAY_FREE(self->cores);
}

static void take_turn(runner *self)
{
    self->daemon_cpu -= self->daemon ? cpu_micros(self->daemon) : 0;
    for (int i = 0; i < TICKS_PER_TURN; i++)
        sample(&self->ticks, runner_tick(self));
    self->daemon_cpu += self->daemon ? cpu_micros(self->daemon) : 0;
    if (self->counts_cores)
        sample(&self->cores, cores_of_two_threads());
}

void race(runner *runners, size_t count, double *medians)
{
    for (runner *each = runners; each < runners + count; each++) {
        while (each->game.tick < WARM_UP_TICKS)
            runner_tick(each);
        each->game_cpu = 0;
    }
    for (int ticks = 0; ticks < TIMED_TICKS; ticks += TICKS_PER_TURN)
        for (runner *each = runners; each < runners + count; each++)
            take_turn(each);
    for (size_t i = 0; i < count; i++) {
        runner *each = &runners[i];
        for (size_t j = 0; j < i; j++)
            rig_require(runners[j].game.count != each->game.count || runners[j].game.checksum == each->game.checksum,
                        "two engines started different actions");
        medians[i] = measure_ticks(each->name, &each->ticks);
        if (each->machine)
            continue;
        printf("%s", each->name);
        measure("_game_cpu_us", each->game_cpu / TIMED_TICKS);
        printf("%s", each->name);
        measure("_daemon_cpu_us", each->daemon_cpu / TIMED_TICKS);
    }
}
