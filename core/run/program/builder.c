#include "core/run/program/builder.h"

#include "core/base/bits.h"
#include "core/base/invariant.h"
#include "core/base/limits.h"
#include "core/run/program/node_setup.h"

enum { LEAST_USES = 32 }; /* So that a small tree's names seldom collide. */

_Static_assert(LIMIT_TREE_ATTACHMENTS / 4 < UINT16_MAX / 2, "the offset of any mark fits its field");

/* A program's arrays while they can still be written. */
struct builder {
    node_setup setup;
    struct program *program;
    const flat_tree *tree;
    program_node *nodes;
    struct attachment *attachments;
    program_key *keys;
    named_field *tags;
    node_index *stateful_nodes;
    uint64_t *polled, *services, *noticed;
};

static uint32_t count_named_fields(const node_label *labels, uint32_t count)
{
    uint32_t named = 0;
    for (uint32_t i = 0; i < count; i++)
        named += node_name_of(labels[i].def, NAMES_COOLDOWN_TAG) || node_name_of(labels[i].def, NAMES_HANDLER);
    return named;
}

static bool allocate_arrays(struct builder *builder)
{
    struct program *program = builder->program;
    const flat_tree *tree = builder->tree;
    program->node_count = tree->nodes.count;
    program->attachment_count = tree->attachments.count;
    program->key_count = tree->layout.key_count;
    program->attachment_words = program->attachment_count ? bits_words(program->attachment_count) : 1;
    uint32_t most_fields = count_named_fields(tree->node_labels.items, program->node_count) +
                           count_named_fields(tree->attachment_labels.items, program->attachment_count);
    uint32_t use_count = LEAST_USES;
    while (use_count < 2 * (program->key_count + most_fields))
        use_count *= 2;
    program->use_mask = use_count - 1;

    program->nodes = builder->nodes = setup_allocate(&builder->setup, program->node_count, sizeof(program_node));
    program->attachments = builder->attachments =
        setup_allocate(&builder->setup, program->attachment_count, sizeof(struct attachment));
    program->keys = builder->keys = setup_allocate(&builder->setup, program->key_count, sizeof(program_key));
    program->uses = builder->setup.uses = setup_allocate(&builder->setup, use_count, sizeof(name_use));
    program->tags = builder->tags = setup_allocate(&builder->setup, most_fields, sizeof(named_field));
    program->conditions = builder->setup.conditions = setup_allocate(&builder->setup, most_fields, sizeof(named_field));
    program->stateful_nodes = builder->stateful_nodes =
        setup_allocate(&builder->setup, program->node_count, sizeof(node_index));
    program->polled = builder->polled = setup_allocate(&builder->setup, program->attachment_words, sizeof(uint64_t));
    program->services = builder->services =
        setup_allocate(&builder->setup, program->attachment_words, sizeof(uint64_t));
    program->noticed = builder->noticed = setup_allocate(&builder->setup, program->attachment_words, sizeof(uint64_t));
    for (uint32_t i = 0; builder->setup.uses && i < use_count; i++)
        builder->setup.uses[i] =
            (name_use){.key = KEY_NONE, .written_type = KEY_TYPE_COUNT, .private_type = KEY_TYPE_COUNT};
    return !builder->setup.failed;
}

/* ---- Nodes and attachments, as far as their rows and behaviours describe them ---- */

static void fill_node(struct builder *builder, node_index index)
{
    const flat_node *flat = &builder->tree->nodes.items[index];
    const node_label *label = &builder->tree->node_labels.items[index];
    const node_type *type = label->def->type;
    program_node *node = &builder->nodes[index];
    *node = (program_node){
        .depth = flat->depth,
        .lane = flat->lane,
        .is_task = type->role == ROLE_TASK,
        .is_main = flat->is_main,
        .is_background = flat->is_background,
        .runs_subtree = type->subtree != SUBTREE_NONE,
        /* Priority order says nothing about children that come in any order, so no observer may outlast one. */
        .ends_branch = node_flag(label->def, "scoped") ||
                       (index != ROOT_NODE && program_node_type(builder->program, flat->parent)->order_varies),
        .moves = type->moves,
        .ignores_restart = node_flag(label->def, "ignore_restart_self"),
        .index = index,
        .parent = flat->parent,
        .end = flat->end,
        .subtree = flat->subtree,
        .first_attachment = flat->first_attachment,
        .first_service = flat->first_service,
        .own_end = flat->own_end,
        .branch_end = flat->branch_end,
        .handle = label->handle,
        .name = label->event_name,
    };
    const void *behaviour = behaviour_of(type);
    ASSERT(behaviour);
    if (node->is_task) {
        node->behaviour = behaviour;
        node->by_game = node->behaviour->by_game;
        node->state = (state_field){.words = node->behaviour->state_words, .lifetime = STATE_SURVIVES};
    } else {
        node->composite = behaviour;
        node->state =
            (state_field){.words = node->composite->state_words, .lifetime = (uint8_t)node->composite->lifetime};
        node->choice_varies = type->order_varies || node->state.words;
    }
}

static void fill_attachment(struct builder *builder, attachment_index index)
{
    const flat_attachment *flat = &builder->tree->attachments.items[index];
    const node_label *label = &builder->tree->attachment_labels.items[index];
    const attachment_behaviour *behaviour = behaviour_of(label->def->type);
    ASSERT(behaviour);
    const attachment_behaviour *variant = behaviour->variant ? behaviour->variant(label->def) : NULL;
    behaviour = variant ? variant : behaviour;
    event_set events = node_events(label->def);
    builder->attachments[index] = (struct attachment){
        .aborts = (uint8_t)node_aborts(label->def),
        .inverts = node_flag(label->def, "invert"),
        .is_service = label->def->type->role == ROLE_SERVICE,
        .node = flat->node,
        .index = index,
        .outermost = flat->outermost,
        .end = flat->end,
        .sent = {events.generic, events.generic | events.ai},
        .ai_forms = events.ai,
        .state = {.words = behaviour->state_words, .lifetime = (uint8_t)behaviour->lifetime},
        .handle = label->handle,
        .name = label->event_name,
        .bit = UINT64_C(1) << index % 64,
        .behaviour = behaviour,
    };
    builder->nodes[flat->node].forces_success |= behaviour->forces_success;
}

/* ---- The layout of an agent's state ---- */

static void place_words(struct builder *builder, state_field *field)
{
    ASSERT(field->words <= MOST_STATE_WORDS);
    field->offset = setup_take_bytes(&builder->setup, field->words * sizeof(int64_t));
}

static void place_tag_cooldown(struct builder *builder, const node_def *def)
{
    const char *text = node_name_of(def, NAMES_COOLDOWN_TAG);
    if (!text)
        return;
    catalog *known = builder->setup.known;
    name_id tag = catalog_tag(known, catalog_name(known, span_of(text), NULL));
    builder->setup.failed |= !tag;
    name_use *use = setup_use_of(&builder->setup, tag);
    if (!tag || use->tag_offset)
        return;
    use->tag_offset = setup_take_bytes(&builder->setup, sizeof(int64_t));
    builder->tags[builder->program->tag_count++] = (named_field){tag, names_text(&known->names, tag), use->tag_offset};
}

static void place_searched_state(struct builder *builder, state_sizes sizes)
{
    struct program *program = builder->program;
    for (uint32_t i = 0; i < program->node_count; i++)
        if (builder->nodes[i].lane >= program->lane_count)
            program->lane_count = builder->nodes[i].lane + 1U;
    size_t set_bytes = program->attachment_words * sizeof(uint64_t);
    setup_take_bytes(&builder->setup, sizes.header + set_bytes);
    program->marks_offset = setup_take_bytes(&builder->setup, set_bytes);
    program->lanes_offset = setup_take_bytes(&builder->setup, (size_t)program->lane_count * sizes.lane);
    for (uint32_t i = 0; i < program->attachment_count; i++) {
        builder->attachments[i].mark_offset = (uint16_t)(program->marks_offset + i / 64 * sizeof(uint64_t));
        place_words(builder, &builder->attachments[i].state);
        place_tag_cooldown(builder, builder->tree->attachment_labels.items[i].def);
    }
    for (uint32_t i = 0; i < program->node_count; i++) {
        place_words(builder, &builder->nodes[i].state);
        place_tag_cooldown(builder, builder->tree->node_labels.items[i].def);
        if (builder->nodes[i].state.words)
            builder->stateful_nodes[program->stateful_count++] = (node_index)i;
    }
    program->search_bytes = program->state_bytes;
}

static void place_moves(struct builder *builder, state_sizes sizes)
{
    struct program *program = builder->program;
    for (uint32_t i = 0; i < program->node_count && !program->moves_offset; i++)
        if (builder->nodes[i].moves)
            program->moves_offset = setup_take_bytes(&builder->setup, (size_t)program->lane_count * sizes.move);
}

static void place_keys(struct builder *builder)
{
    struct program *program = builder->program;
    for (uint32_t i = 0; i < program->key_count; i++) {
        const catalog_key *key = &builder->tree->layout.keys[i];
        uint32_t offset = i == KEY_SELF ? 0 : setup_take_bytes(&builder->setup, key_bytes(key->type));
        builder->keys[i] = (program_key){offset, key->type, 0, 0, names_text(&builder->setup.known->names, key->name)};
        name_use *use = setup_use_of(&builder->setup, key->name);
        use->key = (key_index)i;
        use->written_type = (uint8_t)(i == KEY_SELF ? KEY_TYPE_COUNT : key->type);
        bool is_shared = builder->tree->key_scopes[i] != SCOPE_ACTOR;
        use->private_type = is_shared ? KEY_TYPE_COUNT : use->written_type;
        program->shares_keys |= is_shared;
        if (i != KEY_SELF && key->type == KEY_ACTOR && program->target_count < COUNT_OF(program->target_offsets))
            program->target_offsets[program->target_count++] = offset;
    }
    program->keys_end = program->state_bytes;
}

/* ---- What each type adds ---- */

static void prepare_nodes(struct builder *builder)
{
    node_setup *setup = &builder->setup;
    for (uint32_t i = 0; i < builder->program->node_count; i++) {
        setup->node = &builder->nodes[i];
        setup->def = builder->tree->node_labels.items[i].def;
        void (*prepare)(node_setup *) =
            setup->node->is_task ? setup->node->behaviour->prepare : setup->node->composite->prepare;
        if (prepare)
            prepare(setup);
    }
    setup->node = NULL;
}

static void prepare_attachments(struct builder *builder)
{
    node_setup *setup = &builder->setup;
    for (uint32_t i = 0; i < builder->program->attachment_count; i++) {
        struct attachment *attachment = setup->attachment = &builder->attachments[i];
        setup->def = builder->tree->attachment_labels.items[i].def;
        if (attachment->behaviour->prepare)
            attachment->behaviour->prepare(setup);
        const attachment_behaviour *behaviour = attachment->behaviour;
        ASSERT(behaviour->describe && !behaviour->update == !behaviour->schedule);
        builder->attachments[attachment->outermost].notices_trial |= behaviour->notices_trial;
        bits_put(builder->polled, i, behaviour->update);
        bits_put(builder->services, i, attachment->is_service);
        bits_put(builder->noticed, i,
                 attachment->sent[true] || attachment->is_service || behaviour->activate || behaviour->deactivate);
    }
}

static void list_observing_nodes(struct builder *builder)
{
    struct program *program = builder->program;
    node_index *list = setup_allocate(&builder->setup, program->node_count, sizeof *list);
    for (node_index i = 0; list && i < program->node_count; i++)
        if (!builder->nodes[i].is_task && builder->nodes[i].composite->update)
            list[program->observing_count++] = i;
    program->observing_nodes = list;
}

static void list_holders(struct builder *builder)
{
    struct program *program = builder->program;
    attachment_index *list = setup_allocate(&builder->setup, program->attachment_count, sizeof *list);
    for (attachment_index i = 0; list && i < program->attachment_count; i++)
        if (builder->attachments[i].behaviour->held)
            list[program->holder_count++] = i;
    program->holders = list;
}

/* Sorts the observations by key. Those of one key stay in priority order. */
static void list_key_observers(struct builder *builder)
{
    ARRAY_EACH (each, builder->setup.observations)
        builder->keys[each->key].end_observer++;
    uint32_t total = 0;
    for (program_key *key = builder->keys; key < builder->keys + builder->program->key_count; key++) {
        key->first_observer = total;
        total += key->end_observer;
        key->end_observer = key->first_observer;
    }
    attachment_index *observers = setup_allocate(&builder->setup, total, sizeof *observers);
    builder->program->key_observers = observers;
    if (!observers)
        return;
    ARRAY_EACH (each, builder->setup.observations) {
        program_key *key = &builder->keys[each->key];
        ASSERT(builder->attachments[each->observer].behaviour->key_changed);
        if (key->end_observer == key->first_observer || observers[key->end_observer - 1] != each->observer)
            observers[key->end_observer++] = each->observer;
    }
}

/* Whether an observer that asks the game lies below the node of one that only observes keys. */
static bool keys_end_polls(const struct builder *builder)
{
    uint32_t searched = 0; /* The attachments before this one have been looked at. */
    ARRAY_EACH (each, builder->setup.observations) {
        const struct attachment *observer = &builder->attachments[each->observer];
        const program_node *node = &builder->nodes[observer->node];
        if (observer->asked_offset)
            continue;
        for (searched = searched > node->own_end ? searched : node->own_end; searched < node->branch_end; searched++)
            if (builder->attachments[searched].asked_offset && builder->attachments[searched].aborts != ABORTS_NONE)
                return true;
    }
    return false;
}

static bool build(struct builder *builder, state_sizes sizes)
{
    struct program *program = builder->program;
    if (!allocate_arrays(builder))
        return false;
    for (uint32_t i = 0; i < program->node_count; i++)
        fill_node(builder, (node_index)i);
    for (uint32_t i = 0; i < program->attachment_count; i++)
        fill_attachment(builder, (attachment_index)i);
    place_searched_state(builder, sizes);
    place_moves(builder, sizes);
    place_keys(builder);
    prepare_nodes(builder);
    prepare_attachments(builder);
    list_key_observers(builder);
    list_observing_nodes(builder);
    list_holders(builder);
    program->is_elaborate |= program->has_checks || program->observing_count || program->holder_count;
    program->keys_end_polls = keys_end_polls(builder);
    program->reads_more = program->reads_heights || program->has_checks || program->target_count > 1;
    program->state_bytes = (program->state_bytes + 7) & ~7U;
    return !builder->setup.failed;
}

struct program *program_create(const compile_source *source, state_sizes sizes, catalog *known, error *err)
{
    struct program *program = calloc(1, sizeof *program);
    if (!program) {
        FAIL_MEMORY(err);
        return NULL;
    }
    struct builder builder = {
        .setup = {.program = program, .known = known}, .program = program, .tree = &program->tree};
    bool built = tree_compile(source, known, &program->tree, err) && (build(&builder, sizes) || FAIL_MEMORY(err));
    ARRAY_FREE(builder.setup.observations);
    if (built)
        return program;
    program_destroy(program);
    return NULL;
}

void program_destroy(struct program *program)
{
    if (program)
        flat_tree_free(&program->tree);
    free(program);
}
