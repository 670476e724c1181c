/* The entries by which a driver comes and goes. */
#include "core/run/replay.h"
#include "daemon/world/entries.h"
#include "daemon/world/mirror_updates.h"
#include "daemon/world/revisions.h"
#include "daemon/world/tick.h"
#include "schema/wire/inputs.h"

static bool read_attach(live_world *world, const journal_entry *entry, attach_head *head, name_table *meshes,
                        error *err)
{
    reader in = reader_of(entry->body);
    if (!entry_read_head(entry, head, sizeof *head, err))
        return false;
    if (!driver_terms_decode(&world->driver_state.terms, &in) || !names_decode(meshes, &in))
        return FAIL_MEMORY(err);
    return (!in.failed && head->persist <= PERSIST_NONE && head->offline <= OFFLINE_ELAPSE) ||
           entry_fail_malformed(err);
}

bool apply_attach(live_world *world, const journal_entry *entry, error *err)
{
    attach_head head;
    name_table meshes = {0};
    if (world->tick.under_way || world->driver_state.terms.identity)
        return entry_fail_malformed(err);
    bool read = read_attach(world, entry, &head, &meshes, err);
    if (read && head.chooses_meshes)
        world_nav_choose_meshes(&world->nav, &meshes);
    names_free(&meshes);
    world->broken |= !read;
    if (!read)
        return false;
    world->header.persist = (persist_mode)head.persist;
    world->header.offline = (offline_mode)head.offline;
    world_update_nav(world);
    world_give_terms_to_engine(world);
    if (head.restarts_agents)
        sim_restart_all(world->sim);
    world_note_assets_in_use(world);
    updates_discard(world->sim);
    sim_report_activities(world->sim);
    world_keep_events(world);
    return true;
}

bool apply_unsent(live_world *world, const journal_entry *entry, error *err)
{
    struct driver_state *driver = &world->driver_state;
    if (!entry_read_head(entry, &driver->unsent_tick, sizeof driver->unsent_tick, err))
        return false;
    buffer_recycle(&driver->unsent, entry->body.size);
    buffer_put(&driver->unsent, entry->body.bytes, entry->body.size);
    world->broken |= driver->unsent.failed;
    return true;
}

/* Stopping the agents starts the tag cooldowns that their nodes start on exit. */
static void remove_all_actors(live_world *world)
{
    sim_begin_flush(world->sim);
    for (uint32_t slot = 0, slots = sim_get_info(world->sim).slots; slot < slots; slot++)
        sim_remove_actor(world->sim, sim_actor_in_slot(world->sim, slot), false, NULL);
    while (world->nav.closed_areas.count)
        world_nav_set_area(&world->nav, span_of(world->nav.closed_areas.items[0]), true);
    world_update_nav(world);
    sim_end_flush(world->sim);
}

bool apply_detach(live_world *world, const journal_entry *entry, error *err)
{
    detach_head head;
    if (!entry_read_head(entry, &head, sizeof head, err))
        return false;
    if (world->tick.under_way)
        return entry_fail_malformed(err);
    span unsent = buffer_span(&world->driver_state.unsent);
    bool drops_actors = world->header.persist == PERSIST_COOLDOWNS;
    if (unsent.size || (drops_actors && world->queue.batches.count)) {
        /* The inputs may be for trees that were pushed since the last tick. */
        revision *target = world_find_revision(world, head.revision, err);
        if (!target)
            return false;
        sim_begin_flush(world->sim);
        world->tick = (open_tick){0};
        world_move_to_revision(world, target);
        /* Queued batches wait for the next tick, unless their actors will be gone by then. */
        world_take_inputs(world, unsent, drops_actors ? UINT64_MAX : 0);
        sim_end_flush(world->sim);
        if (world->tick.refused.count && !world->journaling.is_replaying)
            log_warning("world \"%s\" refused %u of its driver's last inputs; the first: %s", world->name,
                        world->tick.refused.count, world->tick.refused.first.text);
    }
    if (drops_actors)
        remove_all_actors(world);
    ARRAY_FREE(world->inputs.needs_resync);
    updates_discard(world->sim);
    driver_state_free(&world->driver_state);
    world->header.driver_left_at = head.real_time;
    world_note_assets_in_use(world);
    return true;
}
