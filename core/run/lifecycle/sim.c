/* A simulation's life, its settings and what its parts share. */
#include "core/run/state/sim_state.h"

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
    size_t bytes = world->def.executor.workers * sizeof(struct workspace);
    world->workspaces = aligned_alloc(alignof(struct workspace), bytes);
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
    for (struct workspace *workspace = world->workspaces; workspace < world->workspaces + world->def.executor.workers;
         workspace++) {
        free(workspace->before_visit);
        ARRAY_FREE(workspace->search_events);
        ARRAY_FREE(workspace->events);
        ARRAY_FREE(workspace->planned);
        ARRAY_FREE(workspace->inputs);
        ARRAY_FREE(workspace->touched);
        buffer_free(&workspace->bytes);
        search_cache_free(&workspace->searches);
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
    key_schema_free(&world->moving.bound);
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
    return (bytes + alignof(struct workspace) - 1) & ~(alignof(struct workspace) - 1);
}

bool workspaces_fit_program(sim *world, const struct program *program)
{
    for (uint32_t i = 0; i < world->def.executor.workers; i++)
        search_cache_clear(&world->workspaces[i].searches);
    if (program->state_bytes <= world->workspace_state_bytes &&
        program->attachment_count <= world->workspace_attachments)
        return true;
    uint32_t bytes =
        program->state_bytes > world->workspace_state_bytes ? program->state_bytes : world->workspace_state_bytes;
    uint32_t items = program->attachment_count > world->workspace_attachments ? program->attachment_count
                                                                              : world->workspace_attachments;
    size_t state_part = padded(bytes), set_part = padded(items / 8 + 8),
           list_part = padded(2 * sizeof(attachment_index) * items);
    for (struct workspace *workspace = world->workspaces; workspace < world->workspaces + world->def.executor.workers;
         workspace++) {
        char *memory = aligned_alloc(alignof(struct workspace), 2 * state_part + set_part + list_part);
        if (!memory)
            return false;
        free(workspace->before_visit);
        workspace->before_visit = (agent_state *)memory;
        workspace->before_search = (agent_state *)(memory + state_part);
        workspace->unended = (uint64_t *)(memory + 2 * state_part);
        workspace->netted = (attachment_index *)(memory + 2 * state_part + set_part);
    }
    world->workspace_state_bytes = bytes;
    world->workspace_attachments = items;
    return true;
}

void workspaces_fit_caches(sim *world)
{
    for (uint32_t i = 0; i < world->def.executor.workers; i++)
        search_cache_fit(&world->workspaces[i].searches, world->agent_count);
}

void sim_for_each(sim *world, uint32_t count, sim_job *job, void *data)
{
    const sim_executor *executor = &world->def.executor;
    if (count > 1 && executor->workers > 1)
        executor->for_each(executor->context, count, job, data);
    else
        for (uint32_t index = 0; index < count; index++)
            job(data, index, 0);
}

bool sim_next_agent(const sim *world, agent_walk *walk)
{
    for (; walk->chunk_index < world->ordered.count; walk->chunk_index++, walk->next_row = 0) {
        struct chunk *chunk = world->ordered.items[walk->chunk_index];
        while (walk->next_row < chunk->count) {
            walk->at = (agent_address){chunk, walk->next_row++};
            if (chunk->members[walk->at.row].program_number)
                return true;
        }
    }
    return false;
}

void sim_fail_no_agent(const sim *world, actor_ref actor, error *err)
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
    for (agent_walk walk = {0}; reschedules && sim_next_agent(world, &walk);)
        if (program_at(world, walk.at)->has_checks)
            chunk_wake_and_drop_polls(walk.at.chunk, walk.at.row);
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
