#include "core/tree/compile.h"

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/tree/compile_params.h"
#include "core/tree/node_params.h"
#include "core/tree/signature.h"

struct compiler {
    const compile_source *source;
    catalog *known;
    flat_tree *flat;
    map namesakes; /* How many siblings so far had each name. */
    /* A subtree may be expanded many times, and its parameters are copied once. */
    ARRAY(const node_def *) copies;
    map copy_by_address;
    error *err;
};

/* Where a node goes. */
typedef struct site {
    const tree_def *tree;
    name_id tree_name;
    node_index parent;
    bool is_root, in_dynamic;
} site;

static bool add_node(struct compiler *compiler, const node_def *def, site at);

static name_id name_of(struct compiler *compiler, const char *text)
{
    return catalog_name(compiler->known, span_of(text), compiler->err);
}

static bool over_limit(struct compiler *compiler, int limit, const char *what)
{
    return FAIL(compiler->err, ERROR_LIMIT, "tree %s with its subtrees is over the limit of %d %s",
                compiler->source->top->name, limit, what);
}

static const node_def *copy_of(struct compiler *compiler, const tree_def *tree, const node_def *def)
{
    uint32_t earlier = map_get(&compiler->copy_by_address, (uintptr_t)def);
    if (earlier < compiler->copies.count)
        return compiler->copies.items[earlier];
    const node_def *copy =
        compile_params(compiler->source->top, compiler->source->unit, tree, def, &compiler->flat->storage);
    return copy && map_put(&compiler->copy_by_address, (uintptr_t)def, compiler->copies.count) &&
                   ARRAY_PUSH(compiler->copies, copy)
               ? copy
               : NULL;
}

static bool add_to_catalog(struct compiler *compiler, const node_def *def, uint32_t parent_handle, node_label *label)
{
    buffer json = {0};
    compile_game_params(compiler->source->top, def, label->def, &json);
    catalog_node entry = {.name = def->name, .type = def->type, .parent = parent_handle, .params = buffer_text(&json)};
    uint64_t identity = hash_add_span(hash_add(label->id, label->signature), span_of(def->name));
    label->handle = *entry.params ? catalog_add_node(compiler->known, identity, &entry) : 0;
    buffer_free(&json);
    if (!label->handle)
        return FAIL_MEMORY(compiler->err);
    label->name = compiler->known->nodes.items[label->handle - 1].name;
    compiler->flat->digest = hash_add(compiler->flat->digest, identity);
    return true;
}

/* The label's signature is still that of its own parameters. */
static bool add_to_outline(flat_tree *flat, const node_def *def, site at, const node_label *label)
{
    bool is_attachment = def->type->role == ROLE_DECORATOR || def->type->role == ROLE_SERVICE;
    uint64_t kind = hash_add(hash_add_span(0, span_of(at.is_root ? "" : def->type->name)), def->type->role);
    outline_entry entry = {
        .id = label->id,
        .kind = hash_add_span(kind, span_of(at.is_root ? at.tree->name : def->name)),
        .params = hash_add(label->signature, is_attachment ? def->children.count : 0),
        .depth = at.parent == NO_NODE ? 0 : flat->nodes.items[at.parent].depth + 1U,
        .flags = (is_attachment ? OUTLINE_ATTACHMENT : 0U) | (at.is_root ? OUTLINE_ROOT : 0U),
    };
    return ARRAY_PUSH(flat->outline, entry);
}

static bool make_label(struct compiler *compiler, const node_def *def, site at, node_label *label)
{
    node_label parent = at.parent == NO_NODE ? (node_label){0} : compiler->flat->node_labels.items[at.parent];
    uint64_t id = hash_add_span(parent.id, span_of(at.is_root ? "" : def->type->name));
    id = hash_add_span(hash_add(id, def->type->role), span_of(at.is_root ? at.tree->name : def->name));
    uint32_t namesakes = map_get(&compiler->namesakes, id) + 1; /* MAP_MISSING wraps to 0. */
    *label = (node_label){.def = copy_of(compiler, at.tree, def),
                          .id = hash_add(id, namesakes),
                          .signature = node_def_signature(at.tree, def),
                          .event_name = name_of(compiler, node_default_name(def)),
                          .tree = at.tree_name,
                          .in_dynamic = at.in_dynamic};
    const char *class_name = node_name_of(def, NAMES_CLASS);
    if (!label->event_name || (class_name && !name_of(compiler, class_name)))
        return false;
    if (!label->def || !map_put(&compiler->namesakes, id, namesakes) || !add_to_outline(compiler->flat, def, at, label))
        return FAIL_MEMORY(compiler->err);
    return add_to_catalog(compiler, def, parent.handle, label);
}

static bool add_attachment(struct compiler *compiler, const node_def *def, site at, attachment_index outermost)
{
    flat_tree *flat = compiler->flat;
    if (flat->attachments.count == LIMIT_TREE_ATTACHMENTS)
        return over_limit(compiler, LIMIT_TREE_ATTACHMENTS, "decorators and services");
    node_label label;
    if (!make_label(compiler, def, at, &label))
        return false;
    attachment_index index = (attachment_index)flat->attachments.count;
    flat_attachment attachment = {.node = at.parent, .outermost = outermost == NO_ATTACHMENT ? index : outermost};
    if (!ARRAY_PUSH(flat->attachments, attachment) || !ARRAY_PUSH(flat->attachment_labels, label) ||
        !map_put(&flat->attachment_by_id, label.id, index))
        return FAIL_MEMORY(compiler->err);
    uint64_t *signature = &flat->node_labels.items[at.parent].signature;
    *signature = hash_add(hash_add(hash_add(*signature, label.id), label.signature), def->children.count);
    for (uint32_t i = 0; i < def->children.count; i++)
        if (!add_attachment(compiler, &def->children.items[i], at, attachment.outermost))
            return false;
    flat->attachments.items[index].end = (attachment_index)flat->attachments.count;
    return true;
}

static bool add_list(struct compiler *compiler, node_def_list list, site at)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (!add_attachment(compiler, &list.items[i], at, NO_ATTACHMENT))
            return false;
    return true;
}

static bool is_inside_tree(const flat_tree *flat, node_index node, name_id tree)
{
    for (; node != NO_NODE; node = flat->nodes.items[node].parent)
        if (flat->node_labels.items[node].tree == tree)
            return true;
    return false;
}

/* Adds the tree below the task `at.parent`, unless that is a dynamic one inside the same tree (B75). If `starts`, it is
 * the one that the task will run. */
static bool add_subtree(struct compiler *compiler, const char *name, site at, bool starts)
{
    flat_tree *flat = compiler->flat;
    at.tree = tree_set_find(compiler->source->trees, name);
    at.tree_name = name_of(compiler, name);
    at.is_root = true;
    if (!at.tree_name)
        return false;
    bool is_dynamic = flat->node_labels.items[at.parent].tag;
    if (!at.tree || (is_dynamic && is_inside_tree(flat, at.parent, at.tree_name)))
        return true;
    if (!tree_keys_fit(compiler->source->top, at.tree, compiler->err))
        return false;
    if (starts)
        flat->nodes.items[at.parent].subtree = (node_index)flat->nodes.count;
    return add_node(compiler, &at.tree->root, at);
}

static bool add_dynamic_subtrees(struct compiler *compiler, const node_def *task, site at)
{
    const char *default_tree = node_name_of(task, NAMES_TREE);
    name_id tag = catalog_tag(compiler->known, name_of(compiler, node_name_of(task, NAMES_SUBTREE_TAG)));
    if (!tag)
        return false;
    compiler->flat->node_labels.items[at.parent].tag = tag;
    at.in_dynamic = true;
    bool any_given = false, default_added = false;
    const subtree_binding *bindings = compiler->source->bindings;
    for (uint32_t i = 0; i < compiler->source->binding_count; i++)
        any_given |= bindings[i].tag == tag && bindings[i].given;
    for (uint32_t i = 0; i < compiler->source->binding_count; i++) {
        if (bindings[i].tag != tag)
            continue;
        bool is_default = default_tree && strcmp(default_tree, bindings[i].tree_text) == 0;
        default_added |= is_default;
        if (!add_subtree(compiler, bindings[i].tree_text, at, any_given ? bindings[i].given : is_default))
            return false;
    }
    return !default_tree || default_added || add_subtree(compiler, default_tree, at, !any_given);
}

static bool add_attachments(struct compiler *compiler, const node_def *def, site at, bool on_root)
{
    /* B74: a root's decorators go to the task that names its tree. */
    if (!on_root && !add_list(compiler, def->decorators, at))
        return false;
    site of_callee = at;
    of_callee.tree = def->type->subtree == SUBTREE_STATIC
                         ? tree_set_find(compiler->source->trees, node_name_of(def, NAMES_TREE))
                         : NULL;
    if (of_callee.tree && !(tree_keys_fit(compiler->source->top, of_callee.tree, compiler->err) &&
                            add_list(compiler, of_callee.tree->root.decorators, of_callee)))
        return false;
    compiler->flat->nodes.items[at.parent].first_service = (attachment_index)compiler->flat->attachments.count;
    return add_list(compiler, def->services, at);
}

static bool add_below(struct compiler *compiler, const node_def *def, site at)
{
    if (def->type->subtree == SUBTREE_STATIC)
        return add_subtree(compiler, node_name_of(def, NAMES_TREE), at, true);
    if (def->type->subtree == SUBTREE_DYNAMIC)
        return add_dynamic_subtrees(compiler, def, at);
    for (uint32_t i = 0; i < def->children.count; i++)
        if (!add_node(compiler, &def->children.items[i], at))
            return false;
    return true;
}

static bool add_node(struct compiler *compiler, const node_def *def, site at)
{
    flat_tree *flat = compiler->flat;
    if (flat->nodes.count == LIMIT_TREE_NODES)
        return over_limit(compiler, LIMIT_TREE_NODES, "nodes");
    node_label label;
    if (!make_label(compiler, def, at, &label))
        return false;
    node_index index = (node_index)flat->nodes.count;
    flat_node node = {
        .parent = at.parent, .subtree = NO_NODE, .first_attachment = (attachment_index)flat->attachments.count};
    label.signature = hash_add(label.signature, label.id);
    if (at.parent != NO_NODE) {
        const flat_node *parent = &flat->nodes.items[at.parent];
        bool in_parallel = flat->node_labels.items[at.parent].def->type->is_parallel;
        node.is_main = in_parallel && index == at.parent + 1;
        node.is_background = in_parallel && !node.is_main;
        flat->outline.items[flat->outline.count - 1].flags |= node.is_background ? OUTLINE_BACKGROUND : 0U;
        node.depth = (uint8_t)(parent->depth + 1);
        node.lane = (uint8_t)(parent->lane + node.is_background);
        /* A background runs beside its main task, so it depends on that too. */
        label.signature = hash_add(label.signature, flat->node_labels.items[at.parent + node.is_background].signature);
    }
    if (node.depth == LIMIT_TREE_DEPTH)
        return over_limit(compiler, LIMIT_TREE_DEPTH, "levels");
    if (!ARRAY_PUSH(flat->nodes, node) || !ARRAY_PUSH(flat->node_labels, label) ||
        !map_put(&flat->node_by_id, label.id, index))
        return FAIL_MEMORY(compiler->err);

    site below = {at.tree, at.tree_name, index, false, at.in_dynamic};
    if (!add_attachments(compiler, def, below, at.is_root))
        return false;
    flat->nodes.items[index].own_end = (attachment_index)flat->attachments.count;
    if (!add_below(compiler, def, below))
        return false;
    flat->nodes.items[index].end = (node_index)flat->nodes.count;
    flat->nodes.items[index].branch_end = (attachment_index)flat->attachments.count;
    flat->digest = hash_add(flat->digest, flat->node_labels.items[index].signature);
    flat->digest = hash_add(flat->digest, node_def_parent_signature(at.tree, def));
    return true;
}

static bool add_key_scopes(const tree_def *top, flat_tree *flat)
{
    share_scope *scopes = arena_alloc(&flat->storage, top->key_count, sizeof *scopes);
    for (uint32_t i = 0; scopes && i < top->key_count; i++) {
        scopes[i] = top->keys[i].shared;
        flat->digest = hash_add(flat->digest, scopes[i]);
    }
    flat->key_scopes = scopes;
    return scopes;
}

bool tree_compile(const compile_source *source, catalog *known, flat_tree *flat, error *err)
{
    flat->layout_number = catalog_add_layout(known, source->top, err);
    if (!flat->layout_number)
        return false;
    flat->layout = known->layouts.items[flat->layout_number - 1];
    flat->name = names_text(&known->names, flat->layout.tree);
    flat->binding_count = source->binding_count;
    flat->bindings = (const void *)arena_text(&flat->storage, (const void *)source->bindings,
                                              source->binding_count * sizeof(subtree_binding));
    if (!flat->bindings)
        return FAIL_MEMORY(err);
    flat->digest = flat->layout_number;
    if (!add_key_scopes(source->top, flat))
        return FAIL_MEMORY(err);
    for (const subtree_binding *each = flat->bindings; each < flat->bindings + flat->binding_count; each++)
        flat->digest = hash_add(hash_add(hash_add(flat->digest, each->tag), each->tree), each->given);

    struct compiler compiler = {.source = source, .known = known, .flat = flat, .err = err};
    bool compiled =
        add_node(&compiler, &source->top->root, (site){source->top, flat->layout.tree, NO_NODE, true, false});
    ARRAY_FREE(compiler.copies);
    map_free(&compiler.copy_by_address);
    map_free(&compiler.namesakes);
    return compiled;
}

void flat_tree_free(flat_tree *flat)
{
    ARRAY_FREE(flat->nodes);
    ARRAY_FREE(flat->attachments);
    ARRAY_FREE(flat->node_labels);
    ARRAY_FREE(flat->attachment_labels);
    ARRAY_FREE(flat->outline);
    map_free(&flat->node_by_id);
    map_free(&flat->attachment_by_id);
    arena_free(&flat->storage);
}
