#include "cli/unreal/nodes/nodes.h"

#include "cli/unreal/convert/keys.h"
#include "cli/unreal/nodes/decorators.h"
#include "cli/unreal/nodes/one_node.h"
#include "cli/unreal/nodes/senses.h"
#include "core/base/limits.h"
#include "core/tree/node_params.h"
#include "core/tree/types/node_table.h"

static bool convert_node(struct conversion *conversion, const ue_object *object, node_role role, uint8_t parent_modes,
                         int depth, source_node *node);

/* In Unreal, what a composite's service writes at search start counts in that search. */
static void make_immediate(node_def *service)
{
    event_set listed = node_events(service);
    unsigned events = listed.generic | listed.ai;
    if (has_bit(events, EVENT_SEARCH_START) ||
        (has_bit(events, EVENT_TICK) && node_flag(service, "tick_on_search_start")))
        node_param(service, "immediate")->flag = true;
}

static void convert_services(struct conversion *conversion, const source_node *owner)
{
    node_def_list *out = &owner->def->services;
    uint32_t count, number = 1;
    const ue_value *each = convert_items(conversion, ue_member(owner->properties, "Services"), &count);
    out->items = convert_alloc(conversion, count, sizeof *out->items);
    for (; each && !conversion->failed; each = each->next, number++) {
        source_node service = {.def = &out->items[out->count]};
        if (!each->object)
            convert_warn(conversion, owner->label, "service %u is null: left out", number);
        else if (convert_item(conversion, each->object, ROLE_SERVICE, &service))
            out->count++;
    }
    for (uint32_t i = 0; i < out->count && owner->def->type->role == ROLE_COMPOSITE; i++)
        make_immediate(&out->items[i]);
}

static void name_attachments(struct conversion *conversion, const ue_value *list, buffer *out)
{
    uint32_t count;
    for (const ue_value *each = convert_items(conversion, list, &count); each; each = each->next)
        if (each->object)
            buffer_printf(out, "%s%s", out->size ? ", " : ", with ", each->object->name);
}

static void warn_of_lost_child(struct conversion *conversion, const char *label, const char *why, const ue_value *child,
                               const ue_value *properties)
{
    buffer lost = {0};
    name_attachments(conversion, ue_member(child, "Decorators"), &lost);
    name_attachments(conversion, ue_member(properties, "Services"), &lost);
    convert_warn(conversion, label, "%s: left out%s", why, buffer_text(&lost));
    buffer_free(&lost);
}

/* Unreal's search skips a null child and an empty composite, so they are left out. */
static bool convert_child(struct conversion *conversion, const source_node *parent, const ue_value *child,
                          uint32_t number, int depth, node_def *def)
{
    const ue_object *composite = ue_member_object(child, "ChildComposite"),
                    *task = ue_member_object(child, "ChildTask");
    uint8_t modes = parent->def->type->abort_modes;
    source_node node = {.def = def};
    if (!composite && !task) {
        warn_of_lost_child(conversion, parent->label, convert_format(conversion, "child %u is null", number), child,
                           NULL);
        return false;
    }
    if (!convert_node(conversion, composite ? composite : task, composite ? ROLE_COMPOSITE : ROLE_TASK, modes, depth,
                      &node))
        return false;
    if (composite && !def->children.count) {
        warn_of_lost_child(conversion, node.label, "the composite has no usable children", child, node.properties);
        return false;
    }
    convert_services(conversion, &node);
    convert_decorators(conversion, node.label, ue_member(child, "Decorators"), ue_member(child, "DecoratorOps"), modes,
                       &def->decorators);
    bool is_subtree = def->type->subtree != SUBTREE_NONE;
    if (is_subtree && number == 1 && parent->def->type->is_parallel) {
        convert_warn(conversion, node.label, "a parallel's main task cannot run a subtree: it always fails");
        node_become_failure(conversion, def);
    }
    return true;
}

static void convert_children(struct conversion *conversion, const source_node *parent, int depth)
{
    node_def_list *out = &parent->def->children;
    uint32_t count, number = 1;
    const ue_value *each = convert_items(conversion, ue_member(parent->properties, "Children"), &count);
    out->items = convert_alloc(conversion, count, sizeof *out->items);
    for (; each && !conversion->failed; each = each->next, number++) {
        out->items[out->count] = (node_def){0};
        out->count += convert_child(conversion, parent, each, number, depth + 1, &out->items[out->count]);
    }
    if (parent->def->type->is_parallel && (count != 2 || out->count != 2 || out->items[0].type->role != ROLE_TASK)) {
        convert_warn(conversion, parent->label,
                     "the parallel lacks a main task or a background: it is a sequence here");
        if (parent->def->name == parent->def->type->name)
            parent->def->name = NULL;
        node_become(conversion, parent->def, type_named(ROLE_COMPOSITE, "sequence"));
        node_param(parent->def, "scoped")->flag = true;
    }
}

static bool convert_node(struct conversion *conversion, const ue_object *object, node_role role, uint8_t parent_modes,
                         int depth, source_node *node)
{
    if (depth > LIMIT_TREE_DEPTH)
        convert_fail(conversion, "%s is deeper than the limit of %d nodes, or the file is damaged", object->name,
                     LIMIT_TREE_DEPTH);
    node->parent_modes = parent_modes;
    if (!conversion->failed && convert_item(conversion, object, role, node) && role == ROLE_COMPOSITE)
        convert_children(conversion, node, depth);
    return !conversion->failed;
}

bool convert_tree(struct conversion *conversion, tree_def *def)
{
    const ue_value *tree = convert_properties(conversion, conversion->tree->object);
    const ue_object *object = ue_member_object(tree, "RootNode");
    source_node root = {.def = &def->root};
    def->name = conversion->tree->name;
    if (!object || !convert_node(conversion, object, ROLE_COMPOSITE, ANY_ABORT_MODE, 1, &root))
        return false;
    if (!def->root.children.count && (def->root.children.items = convert_alloc(conversion, 1, sizeof(node_def)))) {
        convert_warn(conversion, root.label, "the root has no usable children: it gets a task that fails");
        node_become_failure(conversion, def->root.children.items);
        def->root.children.count = 1;
    }
    convert_services(conversion, &root);
    add_root_sense(conversion, &def->root);
    convert_decorators(conversion, root.label, ue_member(tree, "RootDecorators"), ue_member(tree, "RootDecoratorOps"),
                       conversion->tree->root_modes, &def->root.decorators);
    keys_finish(conversion, def);
    return !conversion->failed;
}
