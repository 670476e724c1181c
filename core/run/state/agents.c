#include "core/run/state/agents.h"

#include "core/base/hash.h"
#include "core/run/agent/agent_run.h"

#include <inttypes.h>

chunk *roster_add_chunk(sim *world, uint64_t serial)
{
    uint32_t number = world->chunks.count == world->ordered.count ? world->chunks.count : 0;
    while (number < world->chunks.count && world->chunks.items[number])
        number++;
    size_t count = (size_t)world->chunks.count + 1;
    chunk *home =
        ARRAY_RESERVE(world->chunks, count) && ARRAY_RESERVE(world->ordered, count) && ARRAY_RESERVE(world->busy, count)
            ? chunk_create(&world->chunk_memory)
            : NULL;
    if (!home)
        return NULL;
    home->number = number;
    home->serial = serial;
    home->trims.last_tick = world->tick;
    home->changed = home->roster_changed = true;
    world->chunks.count += number == world->chunks.count;
    world->chunks.items[number] = world->ordered.items[world->ordered.count++] = home;
    world->next_serial = serial + 1;
    return home;
}

chunk *roster_open_chunk(sim *world)
{
    chunk *last = world->ordered.count ? world->ordered.items[world->ordered.count - 1] : NULL;
    return last && last->count < CHUNK_AGENTS ? last : roster_add_chunk(world, world->next_serial);
}

bool roster_seat(sim *world, chunk *home, uint32_t number, const record *state, seat *at)
{
    uint32_t offset, bytes = world_program(world, number)->record_bytes;
    if (home->overflow.failed || !chunk_allocate(home, bytes, &offset))
        return false;
    *at = (seat){home, home->count++};
    home->members[at->place] = (member){offset, number};
    /* The number may be that of a freed program, whose agents have all left. */
    home->sole_program = !at->place || (home->sole_program == number && home->sole_bytes == bytes) ? number : 0;
    home->sole_bytes = bytes;
    if (!at->place || state->actor.slot < home->first_slot)
        home->first_slot = state->actor.slot;
    peak_note(&home->last_slot, state->actor.slot);
    bits_add(home->present, at->place);
    memcpy(seat_record(*at), state, bytes);
    home->live++;
    home->changed = home->roster_changed = true;
    chunk_rouse(home, at->place);
    world->actors.rows[state->actor.slot].agent = home->number * CHUNK_AGENTS + at->place;

    world->programs.entries.items[number].agents++;
    world->agent_count++;
    if (!(world->agent_count & (world->agent_count - 1)))
        world_fit_routes(world);
    return true;
}

void roster_new_board(seat at)
{
    bits_add(at.home->new_boards, at.place);
    at.home->has_new_boards = true;
}

bool roster_check_vacant(const sim *world, actor_ref actor, error *err)
{
    return actors_check(&world->actors, actor, err) &&
           (world->actors.rows[actor.slot].agent == NO_AGENT ||
            FAIL(err, ERROR_CONFLICT, "actor %" PRIu64 " already has an agent", world->actors.bodies[actor.slot].id));
}

bool sim_add_agent(sim *world, actor_ref actor, const sim_agent *def, error *err)
{
    uint32_t number = roster_check_vacant(world, actor, err) ? programs_get(world, def->tree, NULL, err) : 0;
    if (!number)
        return false;
    chunk *home = roster_open_chunk(world);
    if (!home)
        return FAIL_MEMORY(err);
    const program *tree = world_program(world, number);
    record *state = world->workspaces[0].before_visit;
    record_init(state, tree, &world->actors, actor, &home->overflow);
    state->user = def->user;
    state->random = def->has_seed ? def->seed : hash_mix(world->actors.bodies[actor.slot].id);
    state->flags |= (uint8_t)((def->no_controller ? AGENT_NO_CONTROLLER : 0) | (def->once ? AGENT_ONCE : 0));
    seat at;
    if (!roster_seat(world, home, number, state, &at))
        return FAIL_MEMORY(err);
    cooldowns_take_up(world, seat_record(at), tree);
    roster_new_board(at);
    return true;
}

void roster_stop(sim *world, seat at)
{
    if (seat_record(at)->flags & (AGENT_OVER | AGENT_UNSTARTED))
        return;
    agent self;
    agent_open(&self, world, at, 0);
    uint32_t first = at.home->events.count;
    agent_stop(&self);
    chunk_claim_events(at.home, at.place, first);
}

static bool must_settle(const agent_input *input, seat at, const program *to)
{
    return input->agent == at.place && input->kind == INPUT_COOLDOWN &&
           !(to && program_use(to, input->name)->tag_offset);
}

void roster_settle_inputs(sim *world, seat at, const program *to, bool restarts)
{
    const program *from = seat_program(world, at);
    /* The chain runs from the last input to the first, and cooldowns must be set in order. */
    for (agent_input *oldest = NULL;; oldest = NULL) {
        for (uint32_t index = at.home->last_input, left = at.home->input_count; left--;
             index = world->inputs.items[index].link) {
            agent_input *input = &world->inputs.items[index];
            if (must_settle(input, at, to))
                oldest = input;
            else if (restarts && input->agent == at.place && input->kind == INPUT_STOP)
                input->kind = INPUT_CANCELLED;
        }
        if (!oldest)
            return;
        int64_t duration;
        memcpy(&duration, &oldest->value, sizeof duration);
        cooldown_start(record_at(seat_record(at), program_use(from, oldest->name)->tag_offset), world->now, duration,
                       oldest->detail);
        oldest->kind = INPUT_CANCELLED;
    }
}

void roster_remove(sim *world, seat at)
{
    chunk *home = at.home;
    const program *tree = seat_program(world, at);
    const record *state = seat_record(at);
    roster_settle_inputs(world, at, NULL, false);
    roster_stop(world, at);
    cooldowns_hand_over(world, state, tree, NULL, NULL);
    world->broken |= !ARRAY_PUSH(world->lost_agents, state->actor);
    world->actors.rows[state->actor.slot].agent = NO_AGENT;
    world->programs.entries.items[home->members[at.place].program].agents--;
    world->agent_count--;

    cones_forget_first(&home->cones, at.place);
    cones_forget_others(&home->cones, at.place);
    chunk_rouse(home, at.place); /* That drops its polls, and has its last events read. */
    chunk_clear_wake(home, at.place);
    bits_remove(home->new_boards, at.place);
    bits_remove(home->present, at.place);
    home->members[at.place].program = 0;
    home->records_unused += tree->record_bytes;
    home->live--;
    home->changed = home->roster_changed = true;
}

bool sim_remove_agent(sim *world, actor_ref actor, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err))
        return false;
    roster_remove(world, at);
    return true;
}

bool sim_add_actor(sim *world, actor_ref actor, const sim_actor *def, error *err)
{
    if (map_get(&world->freed_slots, actor.slot) != MAP_MISSING)
        return FAIL(err, ERROR_INVALID, "slot %u is not free until the next tick", actor.slot);
    cooldowns_drop_ended(world, def->id);
    return actors_add(world, actor, def, err);
}

bool sim_remove_actor(sim *world, actor_ref actor, bool clear_keys, error *err)
{
    if (!actors_check(&world->actors, actor, err))
        return false;
    if (!map_reserve(&world->freed_slots, (size_t)world->freed_slots.count + 1) ||
        (clear_keys && !map_put(&world->cleared_actors, actor_ref_bits(actor), 1)))
        return FAIL_MEMORY(err);
    map_put(&world->freed_slots, actor.slot, 1);
    seat at;
    if (world_seat(world, actor.slot, &at))
        roster_remove(world, at);
    map_remove(&world->traced, actor_ref_bits(actor));
    actors_remove(&world->actors, actor.slot);
    world->loose.changed |= map_get(&world->loose.by_id, world->actors.bodies[actor.slot].id) != MAP_MISSING;
    return true;
}

static record *record_to_change(sim *world, actor_ref actor, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err))
        return NULL;
    chunk_rouse(at.home, at.place);
    at.home->changed = true;
    return seat_record(at);
}

bool sim_pause_agent(sim *world, actor_ref actor, bool paused, error *err)
{
    record *state = record_to_change(world, actor, err);
    if (state && paused != ((state->flags & AGENT_PAUSED) != 0)) {
        /* The same sum turns the base into the stopped clock, and back. */
        state->clock_base = world_settled_time(world) - state->clock_base;
        state->flags ^= AGENT_PAUSED;
    }
    return state;
}

bool sim_set_user(sim *world, actor_ref actor, uint64_t user, error *err)
{
    record *state = record_to_change(world, actor, err);
    if (state)
        state->user = user;
    return state;
}

bool sim_get_agent(const sim *world, actor_ref actor, sim_agent *found, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err))
        return false;
    const record *state = seat_record(at);
    *found = (sim_agent){seat_program(world, at)->layout.tree,
                         state->user,
                         state->random,
                         true,
                         state->flags & AGENT_NO_CONTROLLER,
                         state->flags & AGENT_ONCE};
    return true;
}
