#include "core/run/tick/budgeted_work.h"

#include "core/run/paths/path_queue.h"
#include "core/run/places/query_queue.h"
#include "core/run/tick/phase_clock.h"

/* In a rush, each line's reserve is divided by this. */
enum { RUSH_DIVISOR = 8 };

/* In the order in which they are served: quick jobs first. */
static const struct {
    work_line line;
    const work_kind *kind;
} sharing[] = {
    {LINE_QUERIES, &query_work},
    {LINE_NEAR_PATHS, &near_path_work},
    {LINE_FAR_PATHS, &far_path_work},
};

_Static_assert(COUNT_OF(sharing) == LINE_COUNT - 1, "every line but that of resumed paths shares the budget");

void count_budget_sharers(sim *world)
{
    world->sensing_agents = world->querying_agents = 0;
    ARRAY_EACH (entry, world->programs.entries) {
        world->sensing_agents += entry->agents && entry->compiled->senses ? entry->agents : 0;
        world->querying_agents += entry->agents && entry->compiled->has_query_service ? entry->agents : 0;
    }
}

/* A line may spend what those before it have left, less a reserve for each one after it. So none can starve another. */
void serve_budgeted_work(sim *world)
{
    size_t first = queries_in_use(world) ? 0 : 1;
    uint64_t budget = work_budget(world), reserve = budget / (2 * (COUNT_OF(sharing) - first));
    uint64_t spent = work_collect(world);
    /* Asking has made this tick long already. It cannot recur until many have been served. */
    if (spent >= budget)
        reserve /= RUSH_DIVISOR;
    for (size_t i = first; i < COUNT_OF(sharing); i++) {
        uint64_t taken = spent + (COUNT_OF(sharing) - 1 - i) * reserve;
        spent += work_serve_line(world, sharing[i].line, sharing[i].kind,
                                 taken + reserve < budget ? budget - taken : reserve);
        if (sharing[i].line == LINE_QUERIES)
            phase_end(world, PHASE_QUERIES);
    }
    /* It has a budget of its own, so that a new driver does not change when agents get their paths. */
    work_serve_line(world, LINE_RESUMED_PATHS, &resumed_path_work, budget);
    phase_end(world, PHASE_PATHS);
}
