/* Reads an agent's state from the bytes that encode.c wrote. */
#include "core/base/text.h"
#include "core/run/persist/codec.h"
#include "core/run/persist/codec_format.h"
#include "core/run/persist/validate.h"
#include "core/run/program/behaviour.h"

typedef struct decoder {
    const decoding *how;
    const struct program *program;
    reader *in;
    agent_state *state;
    bool fits; /* The running branch is in the program as it was. */
} decoder;

static void require(const decoder *run, bool condition)
{
    run->in->failed |= !condition;
}

static int64_t take_time(const decoder *run)
{
    int64_t time = reader_signed(run->in);
    require(run, time >= -2 * LIMIT_CLOCK_MICROS && time <= 2 * LIMIT_CLOCK_MICROS);
    return run->in->failed ? 0 : time;
}

static vec3 take_vector(const decoder *run)
{
    vec3 vector;
    reader_copy(run->in, &vector, sizeof vector);
    require(run, vec3_is_finite(vector));
    return vector;
}

static actor_ref take_actor(const decoder *run)
{
    uint64_t first = reader_varint(run->in);
    if (run->how->by_id)
        return first == ACTOR_BY_ID     ? actors_find_or_await(run->how->by_id, reader_varint(run->in))
               : first == ACTOR_OWN     ? run->how->actor
               : first == ACTOR_REMOVED ? ACTOR_LOST
                                        : (actor_ref){0};
    uint64_t slot = first ? reader_varint(run->in) : 0;
    require(run, first <= UINT32_MAX && slot <= UINT32_MAX);
    return (actor_ref){(uint32_t)slot, (uint32_t)first};
}

/* Empty if the enum has no such position. */
static span enum_word(const schema_key *key, int32_t position)
{
    reader words = reader_of(key->values);
    span word = {"", 0};
    for (int64_t i = 0; i <= position && !words.failed; i++)
        word = reader_span(&words);
    return word;
}

static key_value take_value(const decoder *run, const schema_key *key)
{
    key_value value = {.type = key->type};
    if (key_type_is_text(key->type)) {
        value.text = reader_span(run->in);
        require(run, value.text.size <= LIMIT_STRING_BYTES &&
                         text_valid_length(value.text.bytes, value.text.size) == value.text.size);
    } else if (key->type == KEY_ACTOR) {
        value.actor = take_actor(run);
    } else if (key->type == KEY_VECTOR || key->type == KEY_ROTATOR) {
        value.cleared = !reader_u8(run->in);
        value.vector = value.cleared ? (vec3){0} : take_vector(run);
    } else if (key->type == KEY_FLOAT) {
        reader_copy(run->in, &value.real, sizeof value.real);
        require(run, isfinite(value.real));
    } else {
        value.integer = (int32_t)reader_signed(run->in);
    }
    if (key->type == KEY_ENUM)
        value.text = enum_word(key, value.integer);
    return value;
}

bool key_decode(const decoding *how, const schema_key *key, reader *in, key_value *value)
{
    *value = take_value(&(decoder){.how = how, .in = in}, key);
    return !in->failed && key->target != KEY_NONE && key->target != KEY_SELF &&
           program_convert_value(how->program, key->target, value);
}

static void take_key(const decoder *run, const schema_key *key)
{
    key_value value;
    if (!key_decode(run->how, key, run->in, &value))
        return;
    raw_value raw;
    raw_from_value(&raw, value.type, &value, run->how->pool);
    memcpy(state_at(run->state, run->program->keys[key->target].offset), &raw, key_bytes(value.type));
}

/* `id` is the encoding's. */
static uint16_t find_id(const decoder *run, const map *by_id, uint64_t id)
{
    const node_match *now = tree_match_find(run->how->match, id);
    return now && now->is_gone ? NO_NODE
                               : (uint16_t)map_get(by_id, now ? now->id : id); /* MAP_MISSING becomes NO_NODE. */
}

static uint16_t take_id(const decoder *run, const map *by_id)
{
    return reader_u8(run->in) ? find_id(run, by_id, reader_u64(run->in)) : NO_NODE;
}

static void take_anchor(decoder *run)
{
    const struct program *program = run->program;
    uint8_t kind = reader_u8(run->in);
    uint64_t id = reader_u64(run->in), signature = reader_u64(run->in);
    node_index anchor = find_id(run, &program->tree.node_by_id, id);
    const node_match *now = tree_match_find(run->how->match, id);
    run->fits &=
        anchor != NO_NODE && (now ? now->same_branch : program->tree.node_labels.items[anchor].signature == signature);
    require(run, kind <= ANCHOR_SUBTREE_ROOT);
    if (!run->fits)
        return;
    run->state->current = kind == ANCHOR_TASK           ? anchor
                          : kind == ANCHOR_SUBTREE_ROOT ? program->nodes[anchor].parent
                                                        : NO_NODE;
    run->state->subtree_root = kind == ANCHOR_SUBTREE_ROOT ? anchor : NO_NODE;
}

static void take_request(const decoder *run)
{
    search_request request = {reader_u8(run->in), RESULT_NONE, NO_NODE, NO_ATTACHMENT};
    if (request.kind == REQUEST_NONE)
        return;
    request.result = reader_u8(run->in);
    request.node = take_id(run, &run->program->tree.node_by_id);
    request.cause = take_id(run, &run->program->tree.attachment_by_id);
    node_index limit = take_id(run, &run->program->tree.node_by_id);
    require(run, request.kind <= REQUEST_TAKEOVER && request.result < RESULT_COUNT);
    run->state->pending = request;
    run->state->limit = limit == NO_NODE && request.kind == REQUEST_TAKEOVER ? request.node : limit;
}

static move_state take_move(const decoder *run)
{
    move_state move = {.flags = (uint32_t)reader_varint(run->in)};
    move.asked_tick = reader_varint(run->in);
    move.goal_actor = take_actor(run);
    move.goal = take_vector(run);
    *(move.flags & MOVE_SPLIT ? &move.search_start : &move.end) = take_vector(run);
    if (move.flags & MOVE_SPLIT)
        move.paid_work = (uint32_t)reader_varint(run->in);
    if (move.flags & MOVE_KNOWS_AREAS) {
        move.areas = reader_varint(run->in);
        reader_copy(run->in, &move.detour, sizeof move.detour);
    }
    return move;
}

static void take_lane(decoder *run, uint32_t number)
{
    uint8_t bits = reader_u8(run->in);
    lane taken = {.state = bits & LANE_STATE_MASK,
                  .main_result = bits >> LANE_RESULT_SHIFT & 3,
                  .main_repeats = bits & LANE_REPEATS,
                  .background_tried = bits & LANE_TRIED};
    taken.value = taken.state == LANE_IDLE ? 0 : reader_signed(run->in);
    move_state move = bits & LANE_HAS_MOVE ? take_move(run) : (move_state){0};
    run->fits &= number < run->program->lane_count;
    if (!run->fits)
        return;
    state_lanes(run->state, run->program)[number] = taken;
    if (run->program->moves_offset)
        *state_move(run->state, run->program, number) = move;
}

static void place_attachment(const decoder *run, attachment_index index, unsigned bits, const int64_t *words,
                             uint32_t signature)
{
    const struct attachment *attachment = &run->program->attachments[index];
    bool active = run->fits && bits & ENTRY_ACTIVE &&
                  signature == (uint32_t)run->program->tree.attachment_labels.items[index].signature;
    if (!active && !state_field_is_kept(attachment->state, run->fits))
        return;
    int64_t *own =
        memcpy(state_at(run->state, attachment->state.offset), words, attachment->state.words * sizeof *words);
    /* A countdown is as of the agent's last visit. That of a service which stops here must be brought up to date. */
    if (attachment->behaviour->skip_time && bits & ENTRY_ACTIVE && !active && !run->in->failed)
        attachment->behaviour->skip_time(own, state_clock(run->state, sim_settled_time(run->how->world)) -
                                                  run->state->last_upkeep);
    bits_put(state_active(run->state), index, active);
    bits_put(state_at(run->state, run->program->marks_offset), index, bits & ENTRY_MARKED);
}

/* An edited check may ask something else. */
static void place_last_answer(const decoder *run, attachment_index index, bool answer, uint32_t signature)
{
    if (index != NO_ATTACHMENT && run->program->attachments[index].asked_offset &&
        signature == (uint32_t)run->program->tree.attachment_labels.items[index].signature)
        *(uint8_t *)state_at(run->state, run->program->attachments[index].asked_offset) =
            answer ? RESULT_SUCCESS : RESULT_FAILURE;
}

static void place_composite(const decoder *run, node_index index, const int64_t *words)
{
    state_field field = run->program->nodes[index].state;
    if (state_field_is_kept(field, run->fits))
        memcpy(state_at(run->state, field.offset), words, field.words * sizeof *words);
}

static void place_elsewhere(const decoder *run, dormant_entry entry)
{
    for (uint32_t i = 0; i < run->program->condition_count; i++) {
        const named_field *condition = &run->program->conditions[i];
        if (dormant_answer_id(condition->text) == entry.id) {
            require(run, entry.value == RESULT_SUCCESS || entry.value == RESULT_FAILURE);
            *(uint8_t *)state_at(run->state, condition->offset) = (uint8_t)entry.value;
            return;
        }
    }
    buffer_put(run->how->scratch, &entry, sizeof entry);
}

/* State without a place waits for its subtree to come back, unless another node now has its id. */
static void place_dormant(const decoder *run, dormant_entry entry)
{
    const node_match *now = tree_match_find(run->how->match, entry.id);
    const flat_tree *tree = &run->program->tree;
    entry.id = now && !now->is_gone ? now->id : entry.id;
    if (map_get(&tree->attachment_by_id, entry.id) == MAP_MISSING &&
        map_get(&tree->node_by_id, entry.id) == MAP_MISSING)
        place_elsewhere(run, entry);
}

static void take_memory(const decoder *run, attachment_index service)
{
    sense_memory memory = {.choice = take_actor(run)};
    memory.released = take_actor(run);
    memory.target_name = reader_u32(run->in);
    uint8_t count = reader_u8(run->in);
    require(run, count <= LIMIT_REMEMBERED_ACTORS);
    while (memory.count < count && !run->in->failed) {
        remembered_actor *each = &memory.actors[memory.count++];
        each->actor = take_actor(run);
        each->time = take_time(run);
        each->place = take_vector(run);
        reader_copy(run->in, &each->threat, sizeof each->threat);
        each->is_seen = reader_u8(run->in);
        require(run, isfinite(each->threat));
    }
    for (const sense_def *sense = run->program->senses; sense; sense = sense->next)
        if (sense->attachment == service)
            *state_memory(run->state, sense) = memory;
}

static void take_entries(const decoder *run)
{
    buffer *dormant = run->how->scratch;
    buffer_clear(dormant);
    for (uint8_t bits; (bits = reader_u8(run->in));) {
        uint64_t id = reader_u64(run->in);
        int64_t words[MOST_STATE_WORDS] = {0};
        for (unsigned i = 0; i < (bits & ENTRY_WORDS_MASK); i++)
            words[i] = take_time(run);
        uint32_t signature = bits & (ENTRY_ACTIVE | ENTRY_ANSWER) ? reader_u32(run->in) : 0;
        attachment_index index = find_id(run, &run->program->tree.attachment_by_id, id);
        node_index node = index == NO_ATTACHMENT ? find_id(run, &run->program->tree.node_by_id, id) : NO_NODE;
        if (bits & ENTRY_MEMORY)
            take_memory(run, index);
        else if (bits & ENTRY_ANSWER)
            place_last_answer(run, index, bits & ENTRY_MARKED, signature);
        else if (index != NO_ATTACHMENT)
            place_attachment(run, index, bits, words, signature);
        else if (node != NO_NODE)
            place_composite(run, node, words);
        else if (bits & ENTRY_DORMANT)
            place_dormant(run, (dormant_entry){id, words[0], (bits & ENTRY_MARKED) != 0});
    }
    run->how->pool->failed |= dormant->failed;
    run->state->dormant = text_pool_store(run->how->pool, buffer_span(dormant));
}

static void take_header(const decoder *run)
{
    agent_state *state = run->state;
    uint64_t flags = reader_varint(run->in);
    require(run, flags / 2 < AGENT_CAUSED_LATENT);
    state->flags = (uint8_t)flags;
    state->user = reader_varint(run->in);
    state->random = reader_u64(run->in);
    state->clock_base = take_time(run) + (flags & AGENT_PAUSED ? 0 : run->how->clock_shift);
    state->last_upkeep = take_time(run);
    state->task_started = (uint32_t)reader_varint(run->in);
    int64_t clock = state_clock(state, run->how->world->now);
    require(run, state->last_upkeep >= 0 && state->last_upkeep <= clock && clock <= LIMIT_CLOCK_MICROS);
}

static bool decode_once(const decoding *how, reader *in, agent_state *state, bool afresh)
{
    decoder run = {how, how->program, in, state, !afresh};
    state_init(state, how->program, &how->world->actors, how->actor, how->pool);
    take_header(&run);
    ARRAY_EACH (key, how->keys->keys)
        take_key(&run, key);
    take_anchor(&run);
    take_request(&run);
    uint8_t lanes = reader_u8(in);
    for (uint32_t number = 0; number < lanes; number++)
        take_lane(&run, number);
    take_entries(&run);
    if (!afresh)
        return run.fits && !in->failed && state_make_consistent(state, how->program);
    state->pending = NO_REQUEST;
    state->limit = NO_NODE;
    state->flags = flags_afresh(state->flags);
    return false;
}

decoded_as agent_decode(const decoding *how, reader *in, agent_state *state)
{
    reader start = *in;
    if (!how->afresh && decode_once(how, in, state, false))
        return DECODED_RUNNING;
    *in = start;
    decode_once(how, in, state, true);
    return in->failed ? DECODED_DAMAGED : DECODED_AFRESH;
}
