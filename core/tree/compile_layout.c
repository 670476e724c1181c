/* Gives each piece of an agent's state its place in the state, and builds a program's look-up tables. */
#include "core/tree/compile.h"

#include "core/base/bits.h"
#include "core/base/limits.h"

enum { LEAST_USES = 32 }; /* So that a small tree's names seldom collide. */

_Static_assert(LIMIT_TREE_ATTACHMENTS / 4 < UINT16_MAX / 2, "the offset of any mark fits its field");

typedef struct planner {
    compiler *state;
    struct program *made;
    name_use *uses;
    named_field *tags, *conditions;
    uint32_t offset; /* The state's size so far. */
} planner;

/* What each word means is in the attachment's file under core/run/nodes. */
static const uint8_t state_words[NODE_KIND_COUNT] = {[DECORATOR_COOLDOWN] = 1,
                                                     [DECORATOR_KEEP_IN_CONE] = 2,
                                                     [DECORATOR_LOOP] = 3,
                                                     [DECORATOR_TIME_LIMIT] = 1,
                                                     [SERVICE_CUSTOM] = 2};

static uint32_t take(planner *plan, size_t bytes)
{
    uint32_t offset = plan->offset;
    plan->offset += (uint32_t)bytes;
    return offset;
}

static name_use *use_of(planner *plan, name_id name)
{
    name_use *use = &plan->uses[program_use(plan->made, name) - plan->uses];
    use->name = name;
    return use;
}

static bool place_tag(planner *plan, const char *text, uint32_t *offset)
{
    catalog *known = plan->state->known;
    name_id tag = catalog_tag(known, catalog_name(known, span_of(text), NULL));
    if (!tag)
        return false;
    name_use *use = use_of(plan, tag);
    if (!use->tag_offset) {
        use->tag_offset = take(plan, sizeof(int64_t));
        plan->tags[plan->made->tag_count++] = (named_field){tag, names_text(&known->names, tag), use->tag_offset};
    }
    *offset = use->tag_offset;
    return true;
}

static void place_answers(planner *plan, struct attachment *attachment)
{
    name_use *use = use_of(plan, attachment->name);
    if (!use->published_offset) {
        use->published_offset = take(plan, 1);
        plan->conditions[plan->made->condition_count++] = (named_field){
            attachment->name, names_text(&plan->state->known->names, attachment->name), use->published_offset};
    }
    attachment->published_offset = use->published_offset;
    attachment->asked_offset = take(plan, 1);
    plan->made->has_checks = true;
}

/* Spares the busiest conditions a few steps through their parameters. */
static void place_tested_key(struct attachment *attachment, const program_key *keys)
{
    const node_params *params = attachment->params;
    bool is_cone = attachment->kind == DECORATOR_CONE_CHECK;
    if (!is_cone && attachment->kind != DECORATOR_BLACKBOARD && attachment->kind != DECORATOR_CONDITIONAL_LOOP &&
        attachment->kind != DECORATOR_IS_AT_LOCATION)
        return;
    const program_key *tested = &keys[is_cone ? params->observed : params->key];
    attachment->key_offset = tested->offset;
    attachment->key_type = (uint8_t)tested->type;
}

static bool reads_heights(const struct attachment *attachment)
{
    const node_params *params = attachment->params;
    return attachment->kind == DECORATOR_DOES_PATH_EXIST ||
           (attachment->kind == DECORATOR_IS_AT_LOCATION && (params->path_based || params->distance != DISTANCE_2D));
}

static bool place_state(planner *plan, program_key *keys)
{
    compiler *state = plan->state;
    struct program *made = plan->made;
    bool moves = false;
    ARRAY_EACH (node, state->nodes) {
        moves |= node->kind == TASK_MOVE_TO;
        if (node->lane >= made->lane_count)
            made->lane_count = node->lane + 1U;
    }
    take(plan, state->def->sizes.header + made->attachment_words * sizeof(uint64_t));
    made->marks_offset = take(plan, made->attachment_words * sizeof(uint64_t));
    made->lanes_offset = take(plan, (size_t)made->lane_count * state->def->sizes.lane);
    ARRAY_EACH (attachment, state->attachments) {
        attachment->mark_offset = (uint16_t)(made->marks_offset + attachment->index / 64 * sizeof(uint64_t));
        attachment->words = state_words[attachment->kind];
        attachment->state_offset = take(plan, attachment->words * sizeof(int64_t));
        if (attachment->params->tag && !place_tag(plan, attachment->params->tag, &attachment->tag_offset))
            return false;
    }
    ARRAY_EACH (node, state->nodes)
        if (node->kind == TASK_SET_TAG_COOLDOWN && !place_tag(plan, node->params->tag, &node->tag_offset))
            return false;
    made->search_bytes = plan->offset;

    made->reads_heights = moves;
    made->moves_offset = moves ? take(plan, (size_t)made->lane_count * state->def->sizes.move_state) : 0;
    for (uint32_t i = 0; i < made->key_count; i++) {
        const catalog_key *key = &made->layout.keys[i];
        keys[i] = (program_key){i == KEY_SELF ? 0 : take(plan, key_bytes(key->type)), key->type, 0, 0,
                                names_text(&state->known->names, key->name)};
        name_use *use = use_of(plan, key->name);
        use->key = (key_index)i;
        use->written_type = (uint8_t)(i == KEY_SELF ? KEY_TYPE_COUNT : key->type);
        if (i != KEY_SELF && key->type == KEY_ACTOR && made->target_count < COUNT_OF(made->target_offsets))
            made->target_offsets[made->target_count++] = keys[i].offset;
    }
    ARRAY_EACH (attachment, state->attachments) {
        place_tested_key(attachment, keys);
        made->reads_heights |= reads_heights(attachment);
        if (attachment->kind == DECORATOR_CUSTOM)
            place_answers(plan, attachment);
    }
    made->reads_more = made->reads_heights || made->has_checks || made->target_count > 1;
    made->state_bytes = (plan->offset + 7) & ~7U;
    return true;
}

/* B25, B59. `pair` is room for two. */
static key_list observed_keys(const struct attachment *attachment, key_index *pair)
{
    const node_params *params = attachment->params;
    pair[0] = attachment->kind == DECORATOR_COMPARE_KEYS ? params->key_a : params->key;
    pair[1] = params->key_b;
    switch (attachment->aborts == ABORTS_NONE ? NODE_KIND_COUNT : attachment->kind) {
    case DECORATOR_BLACKBOARD:
    case DECORATOR_IS_OF_CLASS:
        return (key_list){pair, 1};
    case DECORATOR_COMPARE_KEYS:
        return (key_list){pair, 2};
    case DECORATOR_CUSTOM:
        return params->keys;
    default:
        return (key_list){pair, 0};
    }
}

static bool keys_end_polls(const compiler *state)
{
    key_index pair[2];
    uint32_t first = UINT32_MAX, end = 0; /* The attachments below the outermost key observer around `index`. */
    for (uint32_t index = 0; index < state->attachments.count; index++) {
        const struct attachment *attachment = &state->attachments.items[index];
        const program_node *node = &state->nodes.items[attachment->node];
        if (attachment->kind == DECORATOR_CUSTOM && attachment->aborts != ABORTS_NONE && index >= first && index < end)
            return true;
        if (attachment->kind != DECORATOR_CUSTOM && observed_keys(attachment, pair).count && index >= end) {
            first = node->own_end;
            end = node->branch_end;
        }
    }
    return false;
}

static bool list_key_observers(compiler *state, program_key *keys)
{
    key_index pair[2];
    ARRAY_EACH (attachment, state->attachments) {
        key_list observed = observed_keys(attachment, pair);
        for (uint32_t i = 0; i < observed.count; i++)
            keys[observed.items[i]].end_observer++;
    }
    uint32_t total = 0;
    for (program_key *key = keys; key < keys + state->made->key_count; key++) {
        key->first_observer = total;
        total += key->end_observer;
        key->end_observer = key->first_observer;
    }
    attachment_index *observers = arena_alloc(&state->made->storage, total, sizeof *observers);
    for (uint32_t index = 0; observers && index < state->attachments.count; index++) {
        key_list observed = observed_keys(&state->attachments.items[index], pair);
        for (uint32_t i = 0; i < observed.count; i++) {
            program_key *key = &keys[observed.items[i]];
            if (key->end_observer == key->first_observer || observers[key->end_observer - 1] != index)
                observers[key->end_observer++] = (attachment_index)index;
        }
    }
    state->made->key_observers = observers;
    return observers;
}

static bool is_polled(node_kind kind)
{
    return kind == DECORATOR_CONE_CHECK || kind == DECORATOR_KEEP_IN_CONE || kind == DECORATOR_COOLDOWN ||
           kind == DECORATOR_TAG_COOLDOWN || kind == DECORATOR_TIME_LIMIT || kind == DECORATOR_CUSTOM ||
           kind == SERVICE_CUSTOM;
}

static bool is_noticed(const struct attachment *attachment)
{
    return attachment->sent[true] || (is_polled(attachment->kind) && attachment->kind != DECORATOR_COOLDOWN &&
                                      attachment->kind != DECORATOR_TAG_COOLDOWN);
}

static bool index_ids(map *by_id, const node_label *labels, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!map_put(by_id, labels[i].id, i))
            return false;
    return true;
}

static const void *kept(struct program *made, const void *items, size_t count, size_t size)
{
    return arena_text(&made->storage, items, count * size);
}

static bool move_into_program(compiler *state)
{
    struct program *made = state->made;
    for (uint32_t i = 0; state->def->prepare_node && i < made->node_count; i++)
        state->def->prepare_node(&state->nodes.items[i]);
    for (uint32_t i = 0; state->def->prepare_attachment && i < made->attachment_count; i++)
        state->def->prepare_attachment(&state->attachments.items[i]);
    made->nodes = kept(made, state->nodes.items, made->node_count, sizeof(program_node));
    made->attachments = kept(made, state->attachments.items, made->attachment_count, sizeof(struct attachment));
    made->node_labels = kept(made, state->node_labels.items, made->node_count, sizeof(node_label));
    made->attachment_labels = kept(made, state->attachment_labels.items, made->attachment_count, sizeof(node_label));
    made->binding_count = state->def->binding_count;
    made->bindings = kept(made, state->def->bindings, made->binding_count, sizeof(subtree_binding));
    return made->nodes && made->attachments && made->node_labels && made->attachment_labels && made->bindings &&
           index_ids(&made->node_by_id, made->node_labels, made->node_count) &&
           index_ids(&made->attachment_by_id, made->attachment_labels, made->attachment_count);
}

bool compile_layout(compiler *state)
{
    struct program *made = state->made;
    made->node_count = state->nodes.count;
    made->attachment_count = state->attachments.count;
    made->key_count = made->layout.key_count;
    made->attachment_words = made->attachment_count ? bits_words(made->attachment_count) : 1;

    uint32_t most_slots = 0, use_count = LEAST_USES;
    ARRAY_EACH (params, state->params)
        most_slots += (*params)->tag || (*params)->handler;
    while (use_count < 2 * (made->key_count + most_slots))
        use_count *= 2;
    planner plan = {
        .state = state,
        .made = made,
        .uses = arena_alloc(&made->storage, use_count, sizeof(name_use)),
        .tags = arena_alloc(&made->storage, most_slots, sizeof(named_field)),
        .conditions = arena_alloc(&made->storage, most_slots, sizeof(named_field)),
    };
    program_key *keys = arena_alloc(&made->storage, made->key_count, sizeof *keys);
    uint64_t *polled = arena_alloc(&made->storage, made->attachment_words, 3 * sizeof *polled);
    if (!plan.uses || !plan.tags || !plan.conditions || !keys || !polled)
        return false;
    for (uint32_t i = 0; i < use_count; i++)
        plan.uses[i] = (name_use){.key = KEY_NONE, .written_type = KEY_TYPE_COUNT};
    uint64_t *services = polled + made->attachment_words, *noticed = services + made->attachment_words;
    for (uint32_t i = 0; i < made->attachment_count; i++) {
        bits_put(polled, i, is_polled(state->attachments.items[i].kind));
        bits_put(noticed, i, is_noticed(&state->attachments.items[i]));
        bits_put(services, i, state->attachments.items[i].kind == SERVICE_CUSTOM);
    }
    made->services = services;
    made->noticed = noticed;
    made->uses = plan.uses;
    made->use_mask = use_count - 1;
    made->tags = plan.tags;
    made->conditions = plan.conditions;
    made->keys = keys;
    made->polled = polled;
    made->keys_end_polls = keys_end_polls(state);
    return place_state(&plan, keys) && list_key_observers(state, keys) && move_into_program(state);
}
