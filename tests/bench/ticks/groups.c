/* What sharing costs: guards in groups of five, with a shared Enemy and a claim on Attack, against plain ones. They do
 * not behave alike, so the ratio is of the time for each agent that a tick visits. */
#include "tests/bench/ticks/race.h"

#include <jansson.h>
#include <stdio.h>

enum { AGENTS = 100000, GROUP_SIZE = 5, TICKS_PER_TURN = 50, TICKS_PER_SAMPLE = 10 };

typedef struct contestant {
    const char *name, *tree;
    rig bench;
    runner guards;
    samples ticks, visits;
} contestant;

static double agents_visited(const contestant *self)
{
    copse_reply reply;
    rig_check(self->bench.client, copse_request(self->bench.client, "status", NULL, NULL, &reply));
    json_t *shown = json_loads(reply.json, 0, NULL), *world = json_array_get(json_object_get(shown, "worlds"), 0);
    double visited = json_number_value(json_object_get(world, "visited"));
    json_decref(shown);
    rig_require(visited > 0, "the daemon reports no visits");
    return visited;
}

static void form_groups(const contestant *self)
{
    for (uint32_t i = 0; i < AGENTS; i++) {
        char group[32];
        snprintf(group, sizeof group, "squad%u", i / GROUP_SIZE);
        rig_check(self->bench.client, copse_set_group(self->guards.guards.world, (copse_actor){i, 1}, group));
    }
}

static void take_turn(contestant *self)
{
    for (int i = 1; i <= TICKS_PER_TURN; i++) {
        sample(&self->ticks, runner_tick(&self->guards));
        if (i % TICKS_PER_SAMPLE == 0)
            sample(&self->visits, agents_visited(self));
    }
}

/* Prints its figures, stops it, and returns the nanoseconds for each visit. */
static double finish(contestant *self)
{
    double visits = percentile(&self->visits, 0.5), nanos = 1000 * measure_ticks(self->name, &self->ticks) / visits;
    printf("%s", self->name);
    measure("_visits", visits);
    printf("%s", self->name);
    measure("_visit_ns", nanos);
    ARRAY_FREE(self->visits);
    rig_stop(&self->bench);
    runner_destroy(&self->guards);
    return nanos;
}

void bench_groups(void)
{
    contestant field[] = {{.name = "single", .tree = "guard"}, {.name = "grouped", .tree = "guard_grouped"}};
    for (contestant *each = field; each < field + COUNT_OF(field); each++) {
        rig_start(&each->bench, 1);
        runner_create(&each->guards, each->name, AGENTS);
        runner_use_copse(&each->guards, &each->bench, each->tree, COPSE_TRANSPORT_BEST);
        if (each != field)
            form_groups(each);
        while (each->guards.game.tick < WARM_UP_TICKS)
            runner_tick(&each->guards);
    }
    for (int ticks = 0; ticks < TIMED_TICKS; ticks += TICKS_PER_TURN)
        for (contestant *each = field; each < field + COUNT_OF(field); each++)
            take_turn(each);
    double single = finish(&field[0]);
    measure("group_ratio", finish(&field[1]) / single);
}
