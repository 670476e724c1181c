/* One agent as bytes, for another world: a mark and version, the world's unit and time, its key schema, its state, its
 * tag cooldowns, and a checksum of all that. */
#include "core/run/agent_export.h"
#include "core/base/hash.h"
#include "core/groups/membership.h"
#include "core/run/agent/events.h"
#include "core/run/nodes/tasks/move_to.h"
#include "core/run/paths/path_queue.h"
#include "core/run/persist/codec.h"
#include "core/run/state/agent_table.h"

#define AGENT_MARK UINT32_C(0x41535043) /* "CPSA" */
/* Keeps a token from another world apart from those made here. */
#define TOKEN_IMPORTED (UINT64_C(1) << 63)

static void put_cooldown(void *out, const sim_cooldown *cooldown)
{
    buffer_put_span(out, span_of(cooldown->tag));
    buffer_put_signed(out, cooldown->end);
}

bool sim_export_agent(sim *world, actor_ref actor, buffer *state, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err))
        return false;
    size_t start = state->size;
    buffer_put_u32(state, AGENT_MARK);
    buffer_put_varint(state, CODEC_VERSION);
    buffer_put_u8(state, (uint8_t)world->def.up);
    buffer_put_u8(state, (uint8_t)world->def.unit);
    buffer_put_signed(state, world->now);
    key_schema_encode(program_at(world, at), state);
    agent_encode(state_of(at), program_at(world, at), &at.chunk->text_pool, &world->actors, state);
    sim_each_cooldown(world, &world->actors.bodies[actor.slot].id, put_cooldown, state);
    if (!state->failed)
        buffer_put_u64(state, hash_add_span(0, (span){state->bytes + start, state->size - start}));
    return !state->failed || FAIL_MEMORY(err);
}

static bool fail_damaged(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "the bytes are not a whole exported agent");
}

/* Leaves `in` after the header, and without the checksum. */
static bool open_export(const sim *world, span bytes, reader *in, int64_t *clock_shift, error *err)
{
    reader whole = reader_of(bytes);
    *in = reader_of(reader_take(&whole, bytes.size - sizeof(uint64_t)));
    if (reader_u64(&whole) != hash_add_span(0, in->rest) || reader_u32(in) != AGENT_MARK)
        return fail_damaged(err);
    if (reader_varint(in) > CODEC_VERSION)
        return FAIL(err, ERROR_INVALID, "the agent was exported by a newer release of Copse");
    uint8_t up = reader_u8(in), unit = reader_u8(in);
    int64_t then = reader_signed(in);
    if (in->failed || then < 0 || then > LIMIT_CLOCK_MICROS)
        return fail_damaged(err);
    *clock_shift = sim_settled_time(world) - then;
    return (up == world->def.up && unit == world->def.unit) ||
           FAIL(err, ERROR_INVALID, "the agent comes from a world with another up axis or unit");
}

bool sim_exported_trees(const sim *world, span state, name_table *trees, error *err)
{
    reader in;
    int64_t clock_shift;
    key_schema found = {0};
    bool listed = open_export(world, state, &in, &clock_shift, err) && key_schema_decode(&in, &found, err) &&
                  (names_intern(trees, found.tree) || FAIL_MEMORY(err));
    for (in = reader_of(found.bindings); listed && in.rest.size; reader_u8(&in)) {
        reader_span(&in); /* The tag. */
        listed = names_intern(trees, reader_span(&in)) || FAIL_MEMORY(err);
    }
    key_schema_free(&found);
    return listed;
}

/* Without `owner` they are only checked. */
static bool take_cooldowns(sim *world, reader in, int64_t clock_shift, const sim_cooldown *owner, error *err)
{
    while (in.rest.size) {
        span tag = reader_span(&in);
        int64_t end = reader_signed(&in);
        if (in.failed || end < 0 || end > LIMIT_CLOCK_MICROS)
            return fail_damaged(err);
        name_id name = catalog_name(&world->known, tag, err);
        if (!name)
            return false;
        if (owner)
            world->broken |= !sim_put_cooldown(
                world, &(sim_cooldown){owner->actor_id, owner->actor_name, sim_text(world, name), end + clock_shift},
                err);
    }
    return true;
}

static void announce(sim *world, agent_address at)
{
    agent_context agent;
    agent_open(&agent, world, at, 0);
    for (uint32_t i = 0; i < agent.program->lane_count; i++) {
        lane *each = &agent.lanes[i];
        if (each->state != LANE_IDLE && agent.nodes[each->task].by_game)
            each->value = (int64_t)((uint64_t)each->value | TOKEN_IMPORTED);
        move_state *move = state_guided_move(agent.state, agent.program, i);
        if (move) {
            move->flags = 0;
            move_ask(world, agent.state->actor.slot, move, move->goal, world->tick);
        }
    }
    paths_enqueue(world, at.chunk, at.row);
    agent_send_activities(&agent);
    agents_resend_keys(at);
}

static bool import(sim *world, decoding *how, key_schema *keys, span bytes, uint64_t user, error *err)
{
    reader in;
    uint32_t number = open_export(world, bytes, &in, &how->clock_shift, err) && key_schema_decode(&in, keys, err)
                          ? key_schema_find_program(world, keys, err)
                          : 0;
    if (!number)
        return false;
    struct chunk *chunk = agents_open_chunk(world);
    if (!chunk)
        return FAIL_MEMORY(err);
    agent_state *state = world->workspaces[0].before_visit;
    how->program = sim_program(world, number);
    how->pool = &chunk->text_pool;
    if (agent_decode(how, &in, state) == DECODED_DAMAGED)
        return fail_damaged(err);
    if (!take_cooldowns(world, in, how->clock_shift, NULL, err))
        return false;
    state->user = user;
    agent_address at;
    if (!agents_place(world, chunk, number, state, &at))
        return FAIL_MEMORY(err);
    cooldowns_take_up(world, state_of(at), how->program);
    uint32_t slot = how->actor.slot;
    take_cooldowns(
        world, in, how->clock_shift,
        &(sim_cooldown){.actor_id = world->actors.bodies[slot].id, .actor_name = actors_name(&world->actors, slot)},
        err);
    sharing_agent_changed(world, at);
    announce(world, at);
    return true;
}

bool sim_import_agent(sim *world, actor_ref actor, span state, uint64_t user, error *err)
{
    if (!agents_check_vacant(world, actor, err))
        return false;
    /* A copy, since the original may lie in shared memory and is read more than once. */
    buffer *bytes = &world->recoded;
    buffer_clear(bytes);
    buffer_put(bytes, state.bytes, state.size);
    key_schema keys = {0};
    error own;
    decoding how = {
        .world = world, .keys = &keys, .scratch = &world->workspaces[0].bytes, .actor = actor, .by_id = true};
    bool imported =
        bytes->failed ? FAIL_MEMORY(err) : import(world, &how, &keys, buffer_span(bytes), user, err ? err : &own);
    key_schema_free(&keys);
    return imported;
}
