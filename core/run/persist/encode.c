/* Writes an agent's state as the bytes that codec.h describes. */
#include "core/run/persist/codec.h"
#include "core/run/persist/codec_format.h"
#include "core/run/program/behaviour.h"

typedef struct encoder {
    const agent_state *state;
    const struct program *program;
    const buffer *pool;
    const actor_table *by_id;
    buffer *out;
} encoder;

static void put_actor(const actor_table *by_id, actor_ref owner, actor_ref actor, buffer *out)
{
    uint64_t id;
    if (!by_id) {
        buffer_put_varint(out, actor.generation);
        if (actor.generation)
            buffer_put_varint(out, actor.slot);
    } else if (!actors_id_of(by_id, actor, &id)) {
        buffer_put_u8(out, actor.generation ? ACTOR_REMOVED : ACTOR_UNSET);
    } else if (same_actor(actor, owner)) {
        buffer_put_u8(out, ACTOR_OWN);
    } else {
        buffer_put_u8(out, ACTOR_BY_ID);
        buffer_put_varint(out, id);
    }
}

void key_encode(key_type type, const void *field, const buffer *pool, const actor_table *by_id, actor_ref owner,
                buffer *out)
{
    if (key_type_is_text(type)) {
        buffer_put_span(out, text_pool_read(pool, *(const uint32_t *)field));
    } else if (type == KEY_ACTOR) {
        put_actor(by_id, owner, *(const actor_ref *)field, out);
    } else if (type == KEY_VECTOR || type == KEY_ROTATOR) {
        bool is_set = !isnan(*(const float *)field);
        buffer_put_u8(out, is_set);
        buffer_put(out, field, is_set ? sizeof(vec3) : 0);
    } else if (type == KEY_FLOAT) {
        buffer_put(out, field, sizeof(float));
    } else {
        buffer_put_signed(out, *(const int32_t *)field);
    }
}

static void put_keys(const encoder *run)
{
    for (const program_key *key = run->program->keys; key < run->program->keys + run->program->key_count; key++)
        key_encode(key->type, state_at(run->state, key->offset), run->pool, run->by_id, run->state->actor, run->out);
}

static void put_id(const encoder *run, const node_label *labels, uint16_t index)
{
    buffer_put_u8(run->out, index != NO_NODE);
    if (index != NO_NODE)
        buffer_put_u64(run->out, labels[index].id);
}

static void put_lane(const encoder *run, uint32_t number, bool has_parallel)
{
    const lane *each = &state_lanes(run->state, run->program)[number];
    const move_state *move = state_guided_move(run->state, run->program, number);
    unsigned bits = each->state | (move ? LANE_HAS_MOVE : 0U);
    if (has_parallel)
        bits |= (unsigned)each->main_result << LANE_RESULT_SHIFT | (each->main_repeats ? LANE_REPEATS : 0U) |
                (each->background_tried ? LANE_TRIED : 0U);
    buffer_put_u8(run->out, (uint8_t)bits);
    if (each->state != LANE_IDLE)
        buffer_put_signed(run->out, each->value);
    if (!move)
        return;
    buffer_put_varint(run->out, move->flags);
    buffer_put_varint(run->out, move->asked_tick);
    put_actor(run->by_id, run->state->actor, move->goal_actor, run->out);
    buffer_put(run->out, &move->goal, sizeof(vec3));
    buffer_put(run->out, move->flags & MOVE_SPLIT ? &move->search_start : &move->end, sizeof(vec3));
    if (move->flags & MOVE_SPLIT)
        buffer_put_varint(run->out, move->paid_work);
    if (move->flags & MOVE_KNOWS_AREAS) {
        buffer_put_varint(run->out, move->areas);
        buffer_put(run->out, &move->detour, sizeof move->detour);
    }
}

static void put_branch(const encoder *run)
{
    const agent_state *state = run->state;
    const struct program *program = run->program;
    enum anchor_kind kind = state->subtree_root != NO_NODE ? ANCHOR_SUBTREE_ROOT
                            : state->current != NO_NODE    ? ANCHOR_TASK
                                                           : ANCHOR_TOP_ROOT;
    const node_label *anchor = &program->tree.node_labels.items[state_anchor(state)];
    buffer_put_u8(run->out, (uint8_t)kind);
    buffer_put_u64(run->out, anchor->id);
    buffer_put_u64(run->out, anchor->signature);

    buffer_put_u8(run->out, state->pending.kind);
    if (state->pending.kind != REQUEST_NONE) {
        buffer_put_u8(run->out, state->pending.result);
        put_id(run, program->tree.node_labels.items, state->pending.node);
        put_id(run, program->tree.attachment_labels.items, state->pending.cause);
        put_id(run, program->tree.node_labels.items, state->limit);
    }

    const program_node *current = state->current == NO_NODE ? NULL : &program->nodes[state->current];
    buffer_put_u8(run->out, (uint8_t)(current ? current->lane + 1 : 0));
    for (uint32_t number = 0; current && number <= current->lane; number++)
        put_lane(run, number, number < current->lane || current->is_main);
}

static void put_entry(const encoder *run, unsigned bits, uint64_t id, const int64_t *words)
{
    buffer_put_u8(run->out, (uint8_t)(bits | ENTRY_PRESENT));
    buffer_put_u64(run->out, id);
    for (unsigned i = 0; i < (bits & ENTRY_WORDS_MASK); i++)
        buffer_put_signed(run->out, words[i]);
}

static bool any_word_set(const encoder *run, state_field field)
{
    const int64_t *words = state_at(run->state, field.offset);
    int64_t all = 0;
    for (unsigned i = 0; i < field.words; i++)
        all |= words[i];
    return all;
}

static void put_state(const encoder *run, unsigned bits, state_field field, const node_label *label)
{
    bits |= field.words | (field.lifetime == STATE_SURVIVES && label->in_dynamic ? ENTRY_DORMANT : 0U);
    put_entry(run, bits, label->id, state_at(run->state, field.offset));
}

static void put_attachment(const encoder *run, uint32_t index)
{
    const struct program *program = run->program;
    const struct attachment *attachment = &program->attachments[index];
    const node_label *label = &program->tree.attachment_labels.items[index];
    bool active = bits_has(state_active(run->state), index),
         marked = bits_has(state_at(run->state, program->marks_offset), index);
    if (!active && !(state_outlasts_activity(run->state, run->program, attachment->state, attachment->node) &&
                     (marked || any_word_set(run, attachment->state))))
        return;
    put_state(run, (active ? ENTRY_ACTIVE : 0U) | (marked ? ENTRY_MARKED : 0U), attachment->state, label);
    if (active)
        buffer_put_u32(run->out, (uint32_t)label->signature);
}

/* Explanations show it, and a flush goes by it. */
static void put_last_answer(const encoder *run, uint32_t index)
{
    uint32_t offset = run->program->attachments[index].asked_offset;
    uint8_t answer = offset ? *(const uint8_t *)state_at(run->state, offset) : RESULT_NONE;
    if (answer == RESULT_NONE)
        return;
    const node_label *label = &run->program->tree.attachment_labels.items[index];
    put_entry(run, ENTRY_ANSWER | (answer == RESULT_SUCCESS ? ENTRY_MARKED : 0U), label->id, NULL);
    buffer_put_u32(run->out, (uint32_t)label->signature);
}

static void put_composite(const encoder *run, node_index index)
{
    state_field field = run->program->nodes[index].state;
    if (state_outlasts_activity(run->state, run->program, field, index) && any_word_set(run, field))
        put_state(run, 0, field, &run->program->tree.node_labels.items[index]);
}

static void put_memory(const encoder *run, const sense_def *sense)
{
    const sense_memory *memory = state_memory(run->state, sense);
    if (!memory->count && !memory->choice.generation && !memory->released.generation)
        return;
    put_entry(run, ENTRY_MEMORY, run->program->tree.attachment_labels.items[sense->attachment].id, NULL);
    put_actor(run->by_id, run->state->actor, memory->choice, run->out);
    put_actor(run->by_id, run->state->actor, memory->released, run->out);
    buffer_put_u32(run->out, memory->target_name);
    buffer_put_u8(run->out, (uint8_t)memory->count);
    for (const remembered_actor *each = memory->actors; each < memory->actors + memory->count; each++) {
        put_actor(run->by_id, run->state->actor, each->actor, run->out);
        buffer_put_signed(run->out, each->time);
        buffer_put(run->out, &each->place, sizeof each->place);
        buffer_put(run->out, &each->threat, sizeof each->threat);
        buffer_put_u8(run->out, each->is_seen);
    }
}

static void put_entries(const encoder *run)
{
    const struct program *program = run->program;
    for (uint32_t index = 0; index < program->attachment_count; index++)
        put_attachment(run, index);
    for (uint32_t index = 0; program->has_checks && index < program->attachment_count; index++)
        put_last_answer(run, index);
    for (uint32_t i = 0; i < program->stateful_count; i++)
        put_composite(run, program->stateful_nodes[i]);
    for (const named_field *condition = program->conditions; condition < program->conditions + program->condition_count;
         condition++) {
        int64_t answer = *(const uint8_t *)state_at(run->state, condition->offset);
        if (answer)
            put_entry(run, 1 | ENTRY_DORMANT, dormant_answer_id(condition->text), &answer);
    }
    for (const sense_def *sense = program->senses; sense; sense = sense->next)
        put_memory(run, sense);
    span dormant = text_pool_read(run->pool, run->state->dormant);
    for (size_t i = 0; i < dormant_count(dormant); i++) {
        dormant_entry entry = dormant_at(dormant, i);
        put_entry(run, 1 | ENTRY_DORMANT | (entry.mark ? ENTRY_MARKED : 0U), entry.id, &entry.value);
    }
    buffer_put_u8(run->out, 0);
}

void agent_encode(const agent_state *state, const struct program *program, const buffer *pool, const actor_table *by_id,
                  buffer *out)
{
    encoder run = {state, program, pool, by_id, out};
    buffer_put_varint(out, state->flags);
    buffer_put_varint(out, state->user);
    buffer_put_u64(out, state->random);
    buffer_put_signed(out, state->clock_base);
    buffer_put_signed(out, state->last_upkeep);
    buffer_put_varint(out, state->task_started);
    put_keys(&run);
    put_branch(&run);
    put_entries(&run);
}
