/* Writes the bytes that export_format.h describes. */
#include "core/run/agent_export.h"
#include "core/base/hash.h"
#include "core/groups/group_export.h"
#include "core/motion/crowd_pages.h"
#include "core/run/persist/codec.h"
#include "core/run/persist/export_format.h"
#include "core/run/state/input_queue.h"

static void put_cooldown(void *out, const sim_cooldown *cooldown)
{
    buffer_put_span(out, span_of(cooldown->tag));
    buffer_put_signed(out, cooldown->end);
}

static bool has_run(const agent_state *state, const struct program *program, uint64_t token)
{
    const lane *lanes = state_lanes(state, program);
    for (const lane *each = lanes; each < lanes + program->lane_count; each++)
        if (each->state != LANE_IDLE && (uint64_t)each->value == token)
            return true;
    return false;
}

/* A write is its key's position in the key schema, and the value. Any other input is a name, a byte and a number, or
 * for a subtree a second name. */
static void put_input(const sim *world, agent_address at, const agent_input *input, buffer *out)
{
    const struct program *program = program_at(world, at);
    uint64_t number;
    memcpy(&number, &input->value, sizeof number);
    if (input->kind == AGENT_INPUT_FINISH && !has_run(state_of(at), program, number))
        return;
    buffer_put_u8(out, input->kind);
    if (input->kind == AGENT_INPUT_KEY) {
        buffer_put_varint(out, program_use(program, input->name)->key);
        key_encode(input->detail, &input->value, &world->input_texts, &world->actors, state_of(at)->actor, out);
        return;
    }
    buffer_put_span(out, span_of(sim_text(world, input->name)));
    buffer_put_u8(out, input->detail);
    if (input->kind == AGENT_INPUT_SUBTREE)
        buffer_put_span(out, span_of(sim_text(world, (name_id)number)));
    else
        buffer_put_varint(out, number);
}

static void put_agent(const sim *world, agent_address at, buffer *out)
{
    const struct program *program = program_at(world, at);
    key_schema_encode(program, out);
    outline_encode(&program->tree.outline, out);
    agent_encode(state_of(at), program, &at.chunk->text_pool, &world->actors, out);
    input_list queued = {0};
    buffer inputs = {0};
    out->failed |= !queue_list(world, at, &queued);
    ARRAY_EACH (input, queued)
        if (input->kind != AGENT_INPUT_REACT)
            put_input(world, at, input, &inputs);
    buffer_put_span(out, buffer_span(&inputs));
    out->failed |= inputs.failed;
    buffer_free(&inputs);
    ARRAY_FREE(queued);
}

bool sim_export_copy(const sim *world, const sim *original, uint64_t actor_id, buffer *state, error *err)
{
    agent_address at;
    bool has_agent = sim_find_address(world, sim_find_actor(world, actor_id), &at, NULL);
    size_t start = state->size;
    actor_ref body = sim_find_actor(original, actor_id);
    bool walks = has_agent && body.generation && crowd_walker(original, body.slot);
    buffer_put_u32(state, walks ? EXPORT_MARK_WALKER : has_agent ? EXPORT_MARK_AGENT : EXPORT_MARK_COOLDOWNS);
    buffer_put_varint(state, CODEC_VERSION);
    buffer_put_u8(state, (uint8_t)world->def.up);
    buffer_put_u8(state, (uint8_t)world->def.unit);
    buffer_put_signed(state, world->now);
    group_export(world, sim_find_actor(world, actor_id), state);
    if (has_agent)
        put_agent(world, at, state);
    if (walks)
        crowd_export_walker(original, body.slot, state);
    sim_each_cooldown(world, &actor_id, put_cooldown, state);
    if (!state->failed)
        buffer_put_u64(state, hash_add_span(0, (span){state->bytes + start, state->size - start}));
    return !state->failed || FAIL_MEMORY(err);
}

bool sim_export_id(const sim *world, uint64_t actor_id, buffer *state, error *err)
{
    return sim_export_copy(world, world, actor_id, state, err);
}
