/* A simulation's life, its settings and what its parts share. */
#include "core/run/sim_internal.h"

#include <inttypes.h>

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
    size_t bytes = world->def.executor.workers * sizeof(workspace);
    world->workspaces = aligned_alloc(alignof(workspace), bytes);
    if (!world->workspaces) {
        free(world);
        return NULL;
    }
    memset(world->workspaces, 0, bytes);
    return world;
}

void sim_destroy(sim *world)
{
    if (!world)
        return;
    for (workspace *space = world->workspaces; space < world->workspaces + world->def.executor.workers; space++) {
        free(space->before_visit);
        ARRAY_FREE(space->held);
        ARRAY_FREE(space->events);
        ARRAY_FREE(space->planned);
        ARRAY_FREE(space->inputs);
        ARRAY_FREE(space->touched);
        buffer_free(&space->bytes);
        route_cache_free(&space->routes);
    }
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
    buffer_free(&world->input_texts);
    buffer_free(&world->recoded);
    buffer_free(&world->moving.bytes);
    shape_free(&world->moving.bound);
    paths_free(&world->paths);
    cooldowns_free(&world->loose);
    actors_free(&world->actors);
    programs_free(&world->programs);
    catalog_free(&world->known);
    free(world);
}

/* In whole cache lines, so that workers share none. */
static size_t padded(size_t bytes)
{
    return (bytes + alignof(workspace) - 1) & ~(alignof(workspace) - 1);
}

bool world_fit_workspaces(sim *world, const program *tree)
{
    for (uint32_t i = 0; i < world->def.executor.workers; i++)
        route_cache_clear(&world->workspaces[i].routes);
    if (tree->record_bytes <= world->workspace_record_bytes && tree->item_count <= world->workspace_items)
        return true;
    uint32_t bytes =
        tree->record_bytes > world->workspace_record_bytes ? tree->record_bytes : world->workspace_record_bytes;
    uint32_t items = tree->item_count > world->workspace_items ? tree->item_count : world->workspace_items;
    size_t record_part = padded(bytes), set_part = padded(items / 8 + 8),
           list_part = padded(2 * sizeof(item_index) * items);
    for (workspace *space = world->workspaces; space < world->workspaces + world->def.executor.workers; space++) {
        char *memory = aligned_alloc(alignof(workspace), 2 * record_part + set_part + list_part);
        if (!memory)
            return false;
        free(space->before_visit);
        space->before_visit = (record *)memory;
        space->before_search = (record *)(memory + record_part);
        space->unended = (uint64_t *)(memory + 2 * record_part);
        space->netted = (item_index *)(memory + 2 * record_part + set_part);
    }
    world->workspace_record_bytes = bytes;
    world->workspace_items = items;
    return true;
}

void world_fit_routes(sim *world)
{
    for (uint32_t i = 0; i < world->def.executor.workers; i++)
        route_cache_fit(&world->workspaces[i].routes, world->agent_count);
}

void world_for_each(sim *world, uint32_t count, sim_job *job, void *data)
{
    const sim_executor *executor = &world->def.executor;
    if (count > 1 && executor->workers > 1)
        executor->for_each(executor->context, count, job, data);
    else
        for (uint32_t index = 0; index < count; index++)
            job(data, index, 0);
}

bool world_next_agent(const sim *world, agent_walk *walk)
{
    for (; walk->chunk < world->ordered.count; walk->chunk++, walk->next_place = 0) {
        chunk *home = world->ordered.items[walk->chunk];
        while (walk->next_place < home->count) {
            walk->at = (seat){home, walk->next_place++};
            if (home->members[walk->at.place].program)
                return true;
        }
    }
    return false;
}

void world_explain_no_agent(const sim *world, actor_ref actor, error *err)
{
    if (actors_check(&world->actors, actor, err))
        error_set(err, ERROR_NOT_FOUND, "actor %" PRIu64 " has no agent", world->actors.bodies[actor.slot].id);
}

sim_info sim_get_info(const sim *world)
{
    return (sim_info){
        .tick = world->tick,
        .now = world->now,
        .actors = world->actors.count,
        .agents = world->agent_count,
        .slots = world->actors.slots,
        .waiting_paths = world->paths.tickets.count - world->paths.served,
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
    for (agent_walk walk = {0}; reschedules && world_next_agent(world, &walk);)
        if (seat_program(world, walk.at)->asks)
            chunk_rouse(walk.at.home, walk.at.place);
}

void sim_set_move_to_as_action(sim *world, bool as_action)
{
    world->move_to_as_action = as_action;
}

void sim_set_navigation(sim *world, const sim_navigation *navigation, bool replan)
{
    world->has_navigation = navigation;
    world->navigation = navigation ? *navigation : (sim_navigation){0};
    if (replan)
        paths_replan(world);
}

name_id sim_name(sim *world, span text, error *err)
{
    return catalog_name(&world->known, text, err);
}

const catalog *sim_catalog(const sim *world)
{
    return &world->known;
}
