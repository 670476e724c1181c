#include "core/motion/crowd_pages.h"

#include "core/base/hash.h"
#include "core/motion/corridor.h"

_Static_assert(sizeof(mover) == 32 && sizeof(walker_state) == 136 && sizeof(waypoint) == 20,
               "these are stored as they lie in memory, and have no padding");

static void put_walker(const walker *own, buffer *out)
{
    buffer_put(out, &own->state, sizeof own->state);
    buffer_put_varint(out, own->corridor.count);
    buffer_put(out, own->corridor.items, own->corridor.count * sizeof(waypoint));
}

void crowd_page_encode(const struct crowd *all, uint32_t page, buffer *out)
{
    for (uint32_t slot = page * WALKERS_PER_PAGE; slot < all->movers.count && slot / WALKERS_PER_PAGE == page; slot++) {
        buffer_put_u8(out, atomic_load_explicit(&all->awake.items[slot], memory_order_relaxed));
        buffer_put(out, &all->movers.items[slot], sizeof(mover));
        put_walker(&all->walkers.items[slot], out);
    }
}

uint64_t crowd_hash_walker(const sim *world, uint32_t slot, uint64_t hash)
{
    const walker *own = crowd_walker(world, slot);
    if (!own)
        return hash;
    const mover *body = &world->crowd->movers.items[slot];
    const walker_state *state = &own->state;
    const float numbers[] = {body->velocity.x, body->velocity.y,    state->drive.x,   state->drive.y,
                             state->speed,     state->acceleration, state->turn_rate, state->stalled};
    hash = hash_add(hash_add(hash_add(hash, body->motion), state->pace), own->corridor.count - state->next);
    return hash_add_span(hash, (span){(const char *)numbers, sizeof numbers});
}

/* ---- Reading, of bytes that are not trusted ---- */

static bool are_finite(const void *floats, size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + offset, sizeof value);
        if (!isfinite(value))
            return false;
    }
    return true;
}

/* Returns the waypoints, which need not be aligned. */
static span take_walker(reader *in, walker_state *state)
{
    reader_copy(in, state, sizeof *state);
    uint64_t count = reader_varint(in);
    in->failed |= count > in->rest.size || state->next > count || state->verdict > WALK_CROWDED_OUT || !state->pace ||
                  state->pace > LIMIT_PACE ||
                  !are_finite((const char *)state + offsetof(walker_state, speed),
                              sizeof *state - offsetof(walker_state, speed)) ||
                  state->speed <= 0 || state->acceleration <= 0 || state->turn_rate <= 0;
    span points = reader_take(in, in->failed ? 0 : count * sizeof(waypoint));
    for (size_t offset = 0; !in->failed && offset < points.size; offset += sizeof(waypoint))
        in->failed |= !are_finite(points.bytes + offset, offsetof(waypoint, link));
    return points;
}

static bool give_corridor(walker *own, span points, uint32_t next)
{
    if (!ARRAY_RESERVE(own->corridor, points.size / sizeof(waypoint)))
        return false;
    own->corridor.count = (uint32_t)(points.size / sizeof(waypoint));
    if (points.size)
        memcpy(own->corridor.items, points.bytes, points.size);
    corridor_head_for(own, next);
    return true;
}

static bool knows_names(const sim *world, const walker *own)
{
    ARRAY_EACH (point, own->corridor)
        if (point->link > world->known.names.texts.count)
            return false;
    return own->state.link <= world->known.names.texts.count && own->state.filter <= world->known.names.texts.count;
}

bool crowd_page_restore(sim *world, uint64_t page, reader *in, error *err)
{
    if (!crowd_reach(world))
        return FAIL_MEMORY(err);
    struct crowd *all = world->crowd;
    in->failed |= page >= all->changed_pages.count;
    for (uint32_t slot = (uint32_t)page * WALKERS_PER_PAGE;
         !in->failed && slot < all->movers.count && slot / WALKERS_PER_PAGE == page; slot++) {
        bool awake = reader_u8(in);
        mover body;
        walker_state state;
        reader_copy(in, &body, sizeof body);
        span points = take_walker(in, &state);
        in->failed |= body.motion >= MOTION_KIND_COUNT || !are_finite(&body, offsetof(mover, impatience)) ||
                      (bits_has(world->actors.empty, slot) && (awake || body.motion != MOTION_GAME));
        if (in->failed)
            break;
        all->moved_by_copse += (uint32_t)(body.motion != MOTION_GAME) - (all->movers.items[slot].motion != MOTION_GAME);
        all->has_paces |= state.pace > 1;
        atomic_store(&all->awake.items[slot], awake);
        all->movers.items[slot] = body;
        all->walkers.items[slot].state = state;
        if (!give_corridor(&all->walkers.items[slot], points, state.next))
            return FAIL_MEMORY(err);
        in->failed |= !knows_names(world, &all->walkers.items[slot]);
    }
    return true;
}

/* ---- Exports ---- */

void crowd_export_walker(const sim *world, uint32_t slot, buffer *out)
{
    const walker *own = &world->crowd->walkers.items[slot];
    put_walker(own, out);
    buffer_put_span(
        out, span_of(own->state.flags & WALKER_ON_LINK && own->state.link ? sim_text(world, own->state.link) : ""));
}

void crowd_skip_export(reader *in)
{
    take_walker(in, &(walker_state){0});
    reader_span(in);
}

/* This world may have another mesh, so the agent asks for a new path. Until that comes the walker keeps to the old one,
 * as far as its next link. */
void crowd_import_walker(sim *world, uint32_t slot, reader in, uint64_t token_bits)
{
    walker *own = crowd_walker(world, slot);
    if (!own)
        return;

    walker_state given, *state = &own->state;
    span points = take_walker(&in, &given), link = reader_span(&in);
    world->broken |= !give_corridor(own, points, given.next);
    for (uint32_t i = 0; i < own->corridor.count; i++) {
        if (own->corridor.items[i].link && i >= given.next)
            own->corridor.count = i + 1;
        own->corridor.items[i].link = 0;
    }
    corridor_head_for(own, given.next);
    state->run = (int64_t)((uint64_t)given.run | token_bits);
    state->flags = given.flags & (WALKER_HAS_MOVE | WALKER_ON_LINK);
    state->lane_number = given.lane_number;
    state->steps = given.steps;
    world->crowd->movers.items[slot].velocity = state->drive = given.drive;
    state->dodge = given.dodge;
    state->nearest = given.nearest;
    state->stalled = given.stalled;
    state->link = link.size ? sim_name(world, link, NULL) : 0;
    state->link_end = given.link_end;
    state->link_end_height = given.link_end_height;
    state->floor_height = world->actors.positions.heights[slot] - crowd_lift(world, slot);
    walker_lose_footing(own);
    crowd_update_flags(world->crowd, slot);
    crowd_wake(world->crowd, slot);
}
