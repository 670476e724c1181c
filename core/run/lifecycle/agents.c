#include "core/run/lifecycle/agents.h"

#include "core/base/hash.h"
#include "core/groups/contention.h"
#include "core/groups/membership.h"
#include "core/run/agent/commit.h"
#include "core/run/paths/walker_orders.h"
#include "core/run/state/agent_table.h"
#include "core/run/state/input_queue.h"
#include "core/run/state/program_cache.h"
#include "core/run/state/tag_cooldowns.h"

bool sim_add_agent(sim *world, actor_ref actor, const sim_agent *def, error *err)
{
    uint32_t number = agents_check_vacant(world, actor, err) ? programs_get(world, def->tree, NULL, err) : 0;
    if (!number || !sim_check_walls(world, sim_program(world, number), actor.slot, err))
        return false;
    struct chunk *chunk = agents_open_chunk(world);
    if (!chunk)
        return FAIL_MEMORY(err);
    const struct program *program = sim_program(world, number);
    agent_state *state = world->workspaces[0].before_visit;
    state_init(state, program, &world->actors, actor, &chunk->text_pool);
    state->user = def->user;
    state->random = def->has_seed ? def->seed : hash_mix(world->actors.bodies[actor.slot].id);
    state->flags |= (uint8_t)((def->no_controller ? AGENT_NO_CONTROLLER : 0) | (def->once ? AGENT_ONCE : 0));
    agent_address at;
    if (!agents_place(world, chunk, number, state, &at))
        return FAIL_MEMORY(err);
    cooldowns_take_up(world, state_of(at), program);
    sharing_agent_changed(world, at);
    agents_resend_keys(at);
    return true;
}

/* B78 */
static void agents_stop(sim *world, agent_address at)
{
    if (state_of(at)->flags & (AGENT_OVER | AGENT_UNSTARTED))
        return;
    agent_context agent;
    agent_open(&agent, world, at, 0);
    uint32_t first = at.chunk->output.events.count;
    agent_stop(&agent);
    if (agent.workspace->effects.count) {
        contention_end_visit(&agent);
        contention_start_cooldowns(world);
    }
    chunk_claim_events(at.chunk, at.row, first);
}

static bool must_settle(const agent_input *input, agent_address at, const struct program *to)
{
    return input->row == at.row && input->kind == AGENT_INPUT_COOLDOWN &&
           !(to && program_use(to, input->name)->tag_offset);
}

void agents_settle_inputs(sim *world, agent_address at, const struct program *to, bool restarts)
{
    const struct program *from = program_at(world, at);
    /* The chain runs from the last input to the first, and cooldowns must be set in order. */
    for (agent_input *oldest = NULL;; oldest = NULL) {
        QUEUED_EACH (index, world, at.chunk) {
            agent_input *input = &world->inputs.items[index];
            if (must_settle(input, at, to))
                oldest = input;
            else if (restarts && input->row == at.row &&
                     (input->kind == AGENT_INPUT_STOP || input->kind == AGENT_INPUT_REACT))
                input->kind = AGENT_INPUT_CANCELLED;
        }
        if (!oldest)
            return;
        int64_t duration;
        memcpy(&duration, &oldest->value, sizeof duration);
        cooldown_start(state_at(state_of(at), program_use(from, oldest->name)->tag_offset), world->now, duration,
                       oldest->detail);
        oldest->kind = AGENT_INPUT_CANCELLED;
    }
}

void agents_remove(sim *world, agent_address at)
{
    struct chunk *chunk = at.chunk;
    const struct program *program = program_at(world, at);
    const agent_state *state = state_of(at);
    ASSERT(bits_has(chunk->present, at.row) && chunk->live && world->agent_count);
    agents_settle_inputs(world, at, NULL, false);
    agents_stop(world, at);
    if (world->crowd)
        orders_cancel(world, state->actor.slot);
    cooldowns_hand_over(world, state, program, NULL, NULL);
    world->broken |= !ARRAY_PUSH(world->lost_agents, state->actor);
    world->actors.rows[state->actor.slot].address = NO_AGENT;
    world->programs.entries.items[chunk->members[at.row].program_number].agents--;
    world->agent_count--;

    cones_forget_first(&chunk->cones, at.row);
    cones_forget_others(&chunk->cones, at.row);
    if (chunk->watches)
        watches_forget(chunk->watches, at.row);
    chunk_wake_and_drop_polls(chunk, at.row); /* That drops its polls, and has its last events read. */
    chunk_clear_wake(chunk, at.row);
    bits_remove(chunk->output.resend_keys, at.row);
    bits_remove(chunk->present, at.row);
    chunk->members[at.row].program_number = 0;
    chunk->states_unused += program->state_bytes;
    chunk->live--;
    chunk->changed = chunk->members_changed = true;
}

bool sim_remove_agent(sim *world, actor_ref actor, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err))
        return false;
    agents_remove(world, at);
    return true;
}

bool sim_add_actor(sim *world, actor_ref actor, const sim_actor *def, error *err)
{
    if (map_get(&world->freed_slots, actor.slot) != MAP_MISSING)
        return FAIL(err, ERROR_INVALID, "slot %u is not free until the next tick", actor.slot);
    cooldowns_drop_ended(world, def->id);
    if (!actors_add(&world->actors, world->def.most_actors, &world->known.names, actor, def, err))
        return false;
    if (world->crowd)
        crowd_reset_slot(world, actor.slot);
    return true;
}

bool sim_remove_actor(sim *world, actor_ref actor, bool clear_keys, error *err)
{
    if (!actors_check(&world->actors, actor, err))
        return false;
    if (!map_reserve(&world->freed_slots, (size_t)world->freed_slots.count + 1) ||
        (clear_keys && !map_put(&world->cleared_actors, actor_ref_bits(actor), 1)))
        return FAIL_MEMORY(err);
    map_put(&world->freed_slots, actor.slot, 1);
    agent_address at;
    if (sim_address_of(world, actor.slot, &at))
        agents_remove(world, at);
    sharing_remove_actor(world, actor.slot);
    map_remove(&world->traced, actor_ref_bits(actor));
    actors_remove(&world->actors, actor.slot);
    if (world->crowd)
        crowd_reset_slot(world, actor.slot);
    world->loose.changed |= map_get(&world->loose.by_id, world->actors.bodies[actor.slot].id) != MAP_MISSING;
    return true;
}

static agent_state *state_to_change(sim *world, actor_ref actor, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err))
        return NULL;
    chunk_wake_and_drop_polls(at.chunk, at.row);
    at.chunk->changed = true;
    return state_of(at);
}

bool sim_pause_agent(sim *world, actor_ref actor, bool paused, error *err)
{
    agent_state *state = state_to_change(world, actor, err);
    if (state && paused != ((state->flags & AGENT_PAUSED) != 0)) {
        /* The same sum turns the base into the stopped clock, and back. */
        state->clock_base = sim_settled_time(world) - state->clock_base;
        state->flags ^= AGENT_PAUSED;
    }
    return state;
}

bool sim_set_user(sim *world, actor_ref actor, uint64_t user, error *err)
{
    agent_state *state = state_to_change(world, actor, err);
    if (state)
        state->user = user;
    return state;
}

bool sim_get_agent(const sim *world, actor_ref actor, sim_agent *found, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err))
        return false;
    const agent_state *state = state_of(at);
    *found = (sim_agent){program_at(world, at)->tree.layout.tree,
                         state->user,
                         state->random,
                         true,
                         state->flags & AGENT_NO_CONTROLLER,
                         state->flags & AGENT_ONCE};
    return true;
}
