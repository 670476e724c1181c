/* Flattens a tree and its subtrees into a program's nodes and attachments. */
#include "core/tree/compile.h"

#include "core/base/hash.h"
#include "core/base/limits.h"

/* Where a node goes. */
typedef struct site {
    const tree_def *tree;
    name_id tree_name;
    node_index parent;
    bool is_root, in_dynamic;
} site;

static bool add_node(compiler *state, const node_def *def, site at);

static name_id name_of(compiler *state, const char *text)
{
    return catalog_name(state->known, span_of(text), state->err);
}

static bool over_limit(compiler *state, int limit, const char *what)
{
    return FAIL(state->err, ERROR_LIMIT, "tree %s with its subtrees is over the limit of %d %s", state->def->top->name,
                limit, what);
}

/* What a node and an attachment have in common. */
typedef struct common_part {
    node_label label;
    const node_params *params;
    uint32_t handle;
    name_id name;
} common_part;

static bool describe(compiler *state, const node_def *def, site at, common_part *part)
{
    bool has_parent = at.parent != NO_NODE;
    uint64_t id = has_parent ? state->node_labels.items[at.parent].id : 0;
    id = hash_add_span(id, span_of(at.is_root ? "" : def->type->name));
    id = hash_add_span(hash_add(id, def->type->role), span_of(at.is_root ? at.tree->name : def->name));
    uint32_t namesakes = map_get(&state->namesakes, id) + 1; /* MAP_MISSING wraps to 0. */
    *part = (common_part){
        .label = {.id = hash_add(id, namesakes),
                  .signature = node_def_signature(at.tree, def),
                  .tree = at.tree_name,
                  .in_dynamic = at.in_dynamic},
        .params = compile_params(state, at.tree, def),
        .name = name_of(state, def->params.handler ? def->params.handler : def->type->name),
    };
    if (!part->name)
        return false;
    if (!part->params || !map_put(&state->namesakes, id, namesakes))
        return FAIL_MEMORY(state->err);

    buffer json = {0};
    compile_game_params(state, def, part->params, &json);
    catalog_node entry = {def->name, def->type, has_parent ? state->nodes.items[at.parent].handle : 0,
                          buffer_text(&json)};
    uint64_t identity = hash_add_span(hash_add(part->label.id, part->label.signature), span_of(def->name));
    part->handle = *entry.params ? catalog_add_node(state->known, identity, &entry) : 0;
    buffer_free(&json);
    if (!part->handle)
        return FAIL_MEMORY(state->err);
    part->label.name = state->known->nodes.items[part->handle - 1].name;
    state->made->digest = hash_add(state->made->digest, identity);
    return true;
}

static bool add_attachment(compiler *state, const node_def *def, site at, attachment_index outermost)
{
    if (state->attachments.count == LIMIT_TREE_ATTACHMENTS)
        return over_limit(state, LIMIT_TREE_ATTACHMENTS, "decorators and services");
    common_part part;
    if (!describe(state, def, at, &part))
        return false;
    const node_params *params = part.params;
    attachment_index index = (attachment_index)state->attachments.count;
    node_kind kind = def->type->kind;
    struct attachment attachment = {
        .kind = (uint8_t)kind,
        .aborts = params->aborts,
        .inverts = params->invert && kind != DECORATOR_CONDITIONAL_LOOP, /* B48 */
        .node = at.parent,
        .index = index,
        .bit = UINT64_C(1) << index % 64,
        .outermost = outermost == NO_ATTACHMENT ? index : outermost,
        .sent = {params->events.generic, params->events.generic | params->events.ai},
        .handle = part.handle,
        .name = part.name,
        .cone = kind == DECORATOR_KEEP_IN_CONE ? cone_angle_beyond(params->half_angle.value)
                                               : cone_angle_within(params->half_angle.value),
        .params = params,
    };
    if (params->class_name)
        attachment.class_name = name_of(state, params->class_name);
    if (params->class_name && !attachment.class_name)
        return false;
    if (!ARRAY_PUSH(state->attachments, attachment) || !ARRAY_PUSH(state->attachment_labels, part.label))
        return FAIL_MEMORY(state->err);
    state->nodes.items[at.parent].forces_success |= kind == DECORATOR_FORCE_SUCCESS;
    uint64_t *signature = &state->node_labels.items[at.parent].signature;
    *signature = hash_add(hash_add(hash_add(*signature, part.label.id), part.label.signature), def->children.count);
    for (uint32_t i = 0; i < def->children.count; i++)
        if (!add_attachment(state, &def->children.items[i], at, attachment.outermost))
            return false;
    state->attachments.items[index].end = (attachment_index)state->attachments.count;
    return true;
}

static bool add_list(compiler *state, node_def_list list, site at)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (!add_attachment(state, &list.items[i], at, NO_ATTACHMENT))
            return false;
    return true;
}

static bool is_inside_tree(const compiler *state, node_index node, name_id tree)
{
    for (; node != NO_NODE; node = state->nodes.items[node].parent)
        if (state->node_labels.items[node].tree == tree)
            return true;
    return false;
}

/* Below the task `at.parent`, unless that is a dynamic one inside the tree (B75). If it `starts`, the task will run
 * this one. */
static bool add_subtree(compiler *state, const char *name, site at, bool starts)
{
    at.tree = tree_set_find(state->def->trees, name);
    at.tree_name = name_of(state, name);
    at.is_root = true;
    if (!at.tree_name)
        return false;
    bool is_dynamic = state->nodes.items[at.parent].kind == TASK_RUN_BEHAVIOR_DYNAMIC;
    if (!at.tree || (is_dynamic && is_inside_tree(state, at.parent, at.tree_name)))
        return true;
    if (!tree_keys_fit(state->def->top, at.tree, state->err))
        return false;
    if (starts)
        state->nodes.items[at.parent].subtree = (node_index)state->nodes.count;
    return add_node(state, &at.tree->root, at);
}

static bool add_dynamic_subtrees(compiler *state, const node_params *params, site at)
{
    name_id tag = catalog_tag(state->known, name_of(state, params->tag));
    if (!tag)
        return false;
    state->node_labels.items[at.parent].tag = tag;
    at.in_dynamic = true;
    bool any_given = false, default_added = false;
    const subtree_binding *first = state->def->bindings;
    for (uint32_t i = 0; i < state->def->binding_count; i++)
        any_given |= first[i].tag == tag && first[i].given;
    for (uint32_t i = 0; i < state->def->binding_count; i++) {
        if (first[i].tag != tag)
            continue;
        bool is_default = params->tree && strcmp(params->tree, first[i].tree_text) == 0;
        default_added |= is_default;
        if (!add_subtree(state, first[i].tree_text, at, any_given ? first[i].given : is_default))
            return false;
    }
    return !params->tree || default_added || add_subtree(state, params->tree, at, !any_given);
}

static bool add_attachments(compiler *state, const node_def *def, site at, bool on_root)
{
    /* B74: a root's decorators go to the task that names its tree. */
    if (!on_root && !add_list(state, def->decorators, at))
        return false;
    site of_callee = at;
    of_callee.tree = def->type->kind == TASK_RUN_BEHAVIOR ? tree_set_find(state->def->trees, def->params.tree) : NULL;
    if (of_callee.tree && !(tree_keys_fit(state->def->top, of_callee.tree, state->err) &&
                            add_list(state, of_callee.tree->root.decorators, of_callee)))
        return false;
    state->nodes.items[at.parent].first_service = (attachment_index)state->attachments.count;
    return add_list(state, def->services, at);
}

static bool add_below(compiler *state, const node_def *def, site at)
{
    if (def->type->kind == TASK_RUN_BEHAVIOR)
        return add_subtree(state, def->params.tree, at, true);
    if (def->type->kind == TASK_RUN_BEHAVIOR_DYNAMIC)
        return add_dynamic_subtrees(state, &def->params, at);
    for (uint32_t i = 0; i < def->children.count; i++)
        if (!add_node(state, &def->children.items[i], at))
            return false;
    return true;
}

static bool add_node(compiler *state, const node_def *def, site at)
{
    if (state->nodes.count == LIMIT_TREE_NODES)
        return over_limit(state, LIMIT_TREE_NODES, "nodes");
    common_part part;
    if (!describe(state, def, at, &part))
        return false;
    node_index index = (node_index)state->nodes.count;
    node_kind kind = def->type->kind;
    program_node node = {
        .kind = (uint8_t)kind,
        .is_task = def->type->role == ROLE_TASK,
        .runs_subtree = kind == TASK_RUN_BEHAVIOR || kind == TASK_RUN_BEHAVIOR_DYNAMIC,
        .ends_branch = kind == NODE_SIMPLE_PARALLEL || part.params->scoped,
        .parent = at.parent,
        .subtree = NO_NODE,
        .first_attachment = (attachment_index)state->attachments.count,
        .handle = part.handle,
        .name = part.name,
        .params = part.params,
    };
    part.label.signature = hash_add(part.label.signature, part.label.id);
    if (at.parent != NO_NODE) {
        const program_node *parent = &state->nodes.items[at.parent];
        node.is_main = parent->kind == NODE_SIMPLE_PARALLEL && index == at.parent + 1;
        node.is_background = parent->kind == NODE_SIMPLE_PARALLEL && !node.is_main;
        node.depth = (uint8_t)(parent->depth + 1);
        node.lane = (uint8_t)(parent->lane + node.is_background);
        /* A background runs beside its main task, so it depends on that too. */
        part.label.signature =
            hash_add(part.label.signature, state->node_labels.items[at.parent + node.is_background].signature);
    }
    if (node.depth == LIMIT_TREE_DEPTH)
        return over_limit(state, LIMIT_TREE_DEPTH, "levels");
    if (!ARRAY_PUSH(state->nodes, node) || !ARRAY_PUSH(state->node_labels, part.label))
        return FAIL_MEMORY(state->err);

    site below = {at.tree, at.tree_name, index, false, at.in_dynamic};
    if (!add_attachments(state, def, below, at.is_root))
        return false;
    state->nodes.items[index].own_end = (attachment_index)state->attachments.count;
    if (!add_below(state, def, below))
        return false;
    state->nodes.items[index].end = (node_index)state->nodes.count;
    state->nodes.items[index].branch_end = (attachment_index)state->attachments.count;
    state->made->digest = hash_add(state->made->digest, state->node_labels.items[index].signature);
    return true;
}

static bool compile(compiler *state)
{
    const program_def *def = state->def;
    struct program *made = state->made;
    made->layout_number = catalog_add_layout(state->known, def->top, state->err);
    if (!made->layout_number)
        return false;
    made->layout = state->known->layouts.items[made->layout_number - 1];
    made->tree_text = names_text(&state->known->names, made->layout.tree);
    made->digest = made->layout_number;
    for (uint32_t i = 0; i < def->binding_count; i++)
        made->digest = hash_add(hash_add(hash_add(made->digest, def->bindings[i].tag), def->bindings[i].tree),
                                def->bindings[i].given);
    return add_node(state, &def->top->root, (site){def->top, made->layout.tree, NO_NODE, true, false}) &&
           (compile_layout(state) || FAIL_MEMORY(state->err));
}

struct program *program_compile(const program_def *def, catalog *known, error *err)
{
    compiler state = {.def = def, .known = known, .made = calloc(1, sizeof(struct program)), .err = err};
    bool done = state.made ? compile(&state) : FAIL_MEMORY(err);
    ARRAY_FREE(state.nodes);
    ARRAY_FREE(state.attachments);
    ARRAY_FREE(state.node_labels);
    ARRAY_FREE(state.attachment_labels);
    ARRAY_FREE(state.params);
    map_free(&state.namesakes);
    map_free(&state.copies);
    if (done)
        return state.made;
    program_free(state.made);
    return NULL;
}

void program_free(struct program *compiled)
{
    if (!compiled)
        return;
    map_free(&compiled->node_by_id);
    map_free(&compiled->attachment_by_id);
    arena_free(&compiled->storage);
    free(compiled);
}
