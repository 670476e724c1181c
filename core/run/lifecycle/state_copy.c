#include "core/run/lifecycle/state_copy.h"

#include "core/run/persist/validate.h"
#include "core/run/program/behaviour.h"

/* ---- Planning ---- */

static uint16_t find_target(const tree_match *match, const node_label *label, const map *by_id)
{
    const node_match *now = tree_match_find(match, label->id);
    return now->is_gone ? NO_NODE : (uint16_t)map_get(by_id, now->id);
}

static bool has_same_values(const catalog_key *old, const catalog_key *edited)
{
    bool same = old->type == edited->type && old->values.count <= edited->values.count;
    for (uint32_t i = 0; same && i < old->values.count; i++)
        same = strcmp(old->values.items[i], edited->values.items[i]) == 0;
    return same;
}

bool state_copy_plan(state_copy *copy, const struct program *from, const struct program *to, const key_schema *keys,
                     const tree_match *match)
{
    copy->from = from;
    copy->to = to;
    if (!ARRAY_RESERVE(copy->nodes, from->node_count) || !ARRAY_RESERVE(copy->attachments, from->attachment_count) ||
        !ARRAY_RESERVE(copy->keys, to->key_count))
        return false;
    ARRAY_EACH (label, from->tree.node_labels)
        copy->nodes.items[copy->nodes.count++] = (copy_target){find_target(match, label, &to->tree.node_by_id),
                                                               tree_match_find(match, label->id)->same_branch};
    ARRAY_EACH (label, from->tree.attachment_labels) {
        attachment_index index = find_target(match, label, &to->tree.attachment_by_id);
        copy->attachments.items[copy->attachments.count++] = (copy_target){
            index, index != NO_ATTACHMENT && to->tree.attachment_labels.items[index].signature == label->signature};
    }
    while (copy->keys.count < to->key_count)
        copy->keys.items[copy->keys.count++] = (key_source){.key = KEY_NONE};
    for (key_index key = 0; key < from->key_count; key++) {
        key_index target = keys->keys.items[key].target;
        if (target != KEY_NONE)
            copy->keys.items[target] =
                (key_source){key, has_same_values(&from->tree.layout.keys[key], &to->tree.layout.keys[target])};
    }
    return true;
}

void state_copy_free(state_copy *copy)
{
    ARRAY_FREE(copy->nodes);
    ARRAY_FREE(copy->attachments);
    ARRAY_FREE(copy->keys);
}

/* ---- Copying one agent. What returns false has met something that only the codec handles. ---- */

typedef struct copier {
    const state_copy *plan;
    const struct program *from, *to;
    const agent_state *state;
    agent_state *next;
    bool keeps_branch;
} copier;

static bool convert_key(const copier *run, key_index source, key_index target, buffer *pool)
{
    const catalog_key *old = &run->from->tree.layout.keys[source];
    raw_value raw = raw_of_key(run->state, &run->from->keys[source]);
    key_value value = raw_to_value(old->type, raw, pool);
    if (old->type == KEY_ENUM)
        value.text = span_of(old->values.items[value.integer]);
    if (!program_convert_value(run->to, target, &value))
        return false;
    /* A text that is in the pool already stays where it is. */
    if (!key_type_is_text(old->type) || !key_type_is_text(value.type))
        raw_from_value(&raw, value.type, &value, pool);
    memcpy(state_at(run->next, run->to->keys[target].offset), &raw, key_bytes(value.type));
    return true;
}

static void copy_keys(const copier *run, const decoding *how)
{
    for (key_index key = KEY_SELF + 1; key < run->to->key_count; key++) {
        key_source source = run->plan->keys.items[key];
        if (source.is_verbatim) {
            const uint32_t *words = state_at(run->state, run->from->keys[source.key].offset);
            uint32_t *copy = state_at(run->next, run->to->keys[key].offset), bytes = key_bytes(run->to->keys[key].type);
            copy[0] = words[0];
            if (bytes > sizeof *words)
                copy[1] = words[1];
            if (bytes > 2 * sizeof *words)
                copy[2] = words[2];
        } else if (source.key == KEY_NONE || !convert_key(run, source.key, key, how->pool)) {
            state_init_key(run->next, run->to, key, &how->world->actors, how->pool);
        }
    }
}

static bool copy_answers(const copier *run)
{
    for (const named_field *each = run->from->conditions; each < run->from->conditions + run->from->condition_count;
         each++) {
        uint8_t answer = *(const uint8_t *)state_at(run->state, each->offset);
        uint32_t offset = program_use(run->to, each->name)->published_offset;
        if (offset)
            *(uint8_t *)state_at(run->next, offset) = answer;
        else if (answer)
            return false;
    }
    return true;
}

static void copy_branch(const copier *run)
{
    const agent_state *state = run->state;
    if (state->current == NO_NODE)
        return;
    run->next->current = run->plan->nodes.items[state->current].index;
    if (state->subtree_root != NO_NODE)
        run->next->subtree_root = run->plan->nodes.items[state->subtree_root].index;
    for (uint32_t number = 0; number <= run->from->nodes[state->current].lane; number++) {
        const move_state *move = state_guided_move(state, run->from, number);
        state_lanes(run->next, run->to)[number] = state_lanes(state, run->from)[number];
        if (move)
            *state_move(run->next, run->to, number) = *move;
    }
}

static void copy_words(const copier *run, state_field old, state_field edited)
{
    const int64_t *words = state_at(run->state, old.offset);
    int64_t *copy = state_at(run->next, edited.offset);
    for (unsigned i = 0; i < MOST_STATE_WORDS; i++)
        if (i < old.words && i < edited.words)
            copy[i] = words[i];
}

/* State that is left over from a dynamic subtree becomes dormant. */
static bool may_be_dropped(state_field field, const node_label *label)
{
    return field.lifetime != STATE_SURVIVES || !label->in_dynamic;
}

static bool copy_attachment(const copier *run, uint32_t index)
{
    const struct attachment *old = &run->from->attachments[index];
    copy_target target = run->plan->attachments.items[index];
    if (old->asked_offset && target.is_unedited)
        *(uint8_t *)state_at(run->next, run->to->attachments[target.index].asked_offset) =
            *(const uint8_t *)state_at(run->state, old->asked_offset);
    bool was_active = bits_has(state_active(run->state), index);
    if (!was_active && !state_outlasts_activity(run->state, run->from, old->state, old->node))
        return true;
    if (target.index == NO_ATTACHMENT)
        return may_be_dropped(old->state, &run->from->tree.attachment_labels.items[index]);
    const struct attachment *edited = &run->to->attachments[target.index];
    bool is_active = was_active && target.is_unedited && run->keeps_branch;
    if (!is_active && !state_field_is_kept(edited->state, run->keeps_branch))
        return true;
    copy_words(run, old->state, edited->state);
    bits_put(state_active(run->next), target.index, is_active);
    bits_put(state_at(run->next, run->to->marks_offset), target.index,
             bits_has(state_at(run->state, run->from->marks_offset), index));
    return is_active || !was_active || !edited->behaviour->skip_time;
}

static bool copy_composite(const copier *run, node_index index)
{
    state_field old = run->from->nodes[index].state;
    node_index target = run->plan->nodes.items[index].index;
    if (!state_outlasts_activity(run->state, run->from, old, index))
        return true;
    if (target == NO_NODE)
        return may_be_dropped(old, &run->from->tree.node_labels.items[index]);
    if (state_field_is_kept(run->to->nodes[target].state, run->keeps_branch))
        copy_words(run, old, run->to->nodes[target].state);
    return true;
}

bool state_copy_apply(const state_copy *copy, const decoding *how, const agent_state *state, agent_state *next,
                      decoded_as *outcome)
{
    if (state->pending.kind != REQUEST_NONE || state->dormant || copy->from->senses)
        return false;
    copier run = {copy,  copy->from, copy->to,
                  state, next,       !how->afresh && copy->nodes.items[state_anchor(state)].is_unedited};
    *outcome = run.keeps_branch ? DECODED_RUNNING : DECODED_AFRESH;
    if (!run.keeps_branch && !how->afresh)
        return true;
    memset(next, 0, copy->to->state_bytes);
    *next = *state;
    next->current = next->subtree_root = next->limit = NO_NODE;
    if (run.keeps_branch)
        copy_branch(&run);
    else
        next->flags = flags_afresh(state->flags);
    copy_keys(&run, how);
    bool copied = copy_answers(&run);
    for (uint32_t index = 0; copied && index < copy->from->attachment_count; index++)
        copied = copy_attachment(&run, index);
    for (uint32_t i = 0; copied && i < copy->from->stateful_count; i++)
        copied = copy_composite(&run, copy->from->stateful_nodes[i]);
    return copied && (!run.keeps_branch || state_make_consistent(next, copy->to));
}
