/* Creating and destroying a simulation, and its settings. */
#include "core/groups/shared_cooldowns.h"
#include "core/groups/sharing.h"
#include "core/motion/crowd.h"
#include "core/run/catalog_codec.h"
#include "core/run/paths/path_queue.h"
#include "core/run/paths/replan.h"
#include "core/run/persist/key_schema.h"
#include "core/run/replay.h"
#include "core/run/senses/stimuli.h"
#include "core/run/spatial/actor_index.h"
#include "core/run/state/sim_state.h"
#include "core/run/state/tag_cooldowns.h"

sim *sim_create(const sim_def *def)
{
    sim *world = calloc(1, sizeof *world);
    if (!world)
        return NULL;
    world->def = *def;
    world->actors.positions.up = world->actors.forwards.up = def->up;
    if (!def->executor.for_each || !def->executor.workers)
        world->def.executor = (sim_executor){.workers = 1};
    world->kernels = def->scalar || !vector_kernels() ? &scalar_kernels : vector_kernels();
    size_t bytes = world->def.executor.workers * sizeof(struct workspace);
    world->workspaces = aligned_alloc(alignof(struct workspace), bytes);
    if (world->workspaces)
        memset(world->workspaces, 0, bytes);
    world->work = calloc(1, sizeof *world->work);
    world->shared = sharing_create(world->def.executor.workers);
    world->paths = calloc(1, sizeof *world->paths);
    world->schema_cache = calloc(1, sizeof *world->schema_cache);
    if (world->workspaces && world->shared && world->work && world->paths && world->schema_cache)
        return world;
    sim_destroy(world);
    return NULL;
}

void sim_destroy(sim *world)
{
    if (!world)
        return;
    for (uint32_t i = 0; world->workspaces && i < world->def.executor.workers; i++)
        workspace_free(&world->workspaces[i]);
    free(world->workspaces);
    ARRAY_EACH (each, world->ordered)
        chunk_destroy(*each);
    ARRAY_FREE(world->ordered);
    ARRAY_FREE(world->chunks);
    ARRAY_FREE(world->busy);
    ARRAY_FREE(world->inputs);
    ARRAY_FREE(world->lost_agents);
    map_free(&world->cleared_actors);
    map_free(&world->freed_slots);
    map_free(&world->traced);
    names_free(&world->authors);
    buffer_free(&world->input_texts);
    service_writes_free(&world->service_writes);
    ARRAY_FREE(world->arrivals);
    key_schema_cache_destroy(world->schema_cache);
    work_queue_destroy(world->work);
    paths_destroy(world->paths);
    actor_index_destroy(world->index);
    stimuli_destroy(world->stimuli);
    free(world->query_jobs);
    crowd_destroy(world->crowd);
    sharing_destroy(world->shared, world->def.executor.workers);
    loose_free(&world->loose);
    actors_free(&world->actors);
    programs_free(&world->programs);
    catalog_free(&world->known);
    free(world);
}

sim_info sim_get_info(const sim *world)
{
    return (sim_info){
        .tick = world->tick,
        .now = world->now,
        .actors = world->actors.count,
        .agents = world->agent_count,
        .slots = world->actors.slots,
        .waiting_paths = work_waiting(world, LINE_NEAR_PATHS) + work_waiting(world, LINE_FAR_PATHS),
        .visited = world->visited,
        .vectorised = world->kernels != &scalar_kernels,
        .broken = world->broken,
    };
}

void sim_subscribe(sim *world, uint32_t events)
{
    /* These two decide whether an agent with a custom observer can be left alone. */
    bool reschedules = (events ^ world->subscription) & (1U << EVENT_TICK | 1U << EVENT_CHECK);
    world->subscription = events;
    for (agent_walk walk = {0}; reschedules && sim_next_agent(world, &walk);)
        if (program_at(world, walk.at)->has_checks)
            chunk_wake_and_drop_polls(walk.at.chunk, walk.at.row);
}

void sim_set_limits(sim *world, uint32_t most_actors, uint32_t path_budget)
{
    world->def.most_actors = most_actors;
    world->def.path_budget = path_budget;
}

void sim_set_epoch(sim *world, uint32_t epoch)
{
    world->def.epoch = epoch;
}

void sim_set_move_to_as_action(sim *world, bool as_action)
{
    world->move_to_as_action = as_action;
}

void sim_set_navigation(sim *world, const sim_navigation *navigation, bool replan)
{
    world->has_navigation = navigation;
    world->navigation = navigation ? *navigation : (sim_navigation){0};
    if (!replan)
        return;
    paths_replan_all(world);
    crowd_lose_footings(world);
}

void sim_elapse_cooldowns(sim *world, int64_t micros)
{
    if (micros <= 0)
        return;
    cooldowns_elapse(world, micros);
    shared_cooldowns_elapse(world, micros);
}

name_id sim_name(sim *world, span text, error *err)
{
    return catalog_name(&world->known, text, err);
}

const catalog *sim_catalog(const sim *world)
{
    return &world->known;
}

bool sim_extend_catalog(sim *world, span bytes, error *err)
{
    reader in = reader_of(bytes);
    return catalog_decode(&world->known, &in, err);
}
