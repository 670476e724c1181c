/* The shape of a tree: its nodes, what hangs on them, and where each may stand. */
#include "schema/doc/tree_reader.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/tree/format_value.h"
#include "core/tree/node_params.h"
#include "core/tree/types/node_table.h"
#include "schema/doc/read_keys.h"
#include "schema/doc/read_params.h"
#include "schema/doc/reader_common.h"

enum { MOST_FIELDS = NODE_MOST_PARAMS + 8 };

/* Where an item stands. */
typedef struct tree_position {
    node_role role;          /* ROLE_TASK stands for composites too. */
    const node_type *parent; /* The composite above the node; NULL for a root, and where it was refused. */
    abort_mode inherited;    /* From a composite decorator. */
    bool is_operand;
    uint32_t depth;
} tree_position;

static void read_item(tree_reader *in, const doc_value *fields, tree_position position, node_def *node);

static void report_unknown_type(tree_reader *in, const doc_value *value, node_role role)
{
    static const char *const lists[] = {"children", "children", "decorators", "services"};
    static const char *const kinds[] = {"node type", "node type", "decorator type", "service type"};
    spelling search = {.wrong = value->text};
    NODE_TYPES_EACH (type) {
        if (text_equal_folded(span_of(type->name), span_of(value->text))) {
            doc_fail(value, in->found, "%s is a %s, and belongs under '%s'", type->name, node_role_names[type->role],
                     lists[type->role]);
            return;
        }
        if (type->role == role || (role == ROLE_TASK && type->role == ROLE_COMPOSITE))
            spelling_offer(&search, type->name);
    }
    doc_unknown(value, kinds[role], role == ROLE_SERVICE && !search.best ? "custom" : search.best, in->found);
}

static const node_type *read_type(tree_reader *in, const doc_value *fields, node_role role)
{
    const doc_value *value = doc_require(fields, "type", in->found);
    if (!value || (value->kind != DOC_SCALAR && !doc_expected(value, "the name of a type", in->found)))
        return NULL;
    const node_type *type = node_type_find(role, span_of(value->text));
    if (!type)
        report_unknown_type(in, value, role);
    return type;
}

static void check_fields(tree_reader *in, const doc_value *fields, const node_type *type)
{
    const char *known[MOST_FIELDS] = {"type", "name"};
    size_t count = 2;
    for (uint32_t i = 0; i < type->param_count; i++)
        known[count++] = type->params[i].name;
    if (type->role == ROLE_COMPOSITE)
        known[count++] = "children";
    if (type->role <= ROLE_TASK) {
        known[count++] = "decorators";
        known[count++] = "services";
    }
    if (type->takes_operands)
        known[count] = "of";
    doc_check_fields(fields, known, in->found);
}

static bool within_limits(tree_reader *in, const doc_value *list, tree_position position)
{
    bool nodes = position.role == ROLE_TASK;
    uint32_t *count = nodes ? &in->nodes : &in->attachments, limit = nodes ? LIMIT_TREE_NODES : LIMIT_TREE_ATTACHMENTS;
    *count += list->count;
    if (*count > limit)
        report_error(in->found, list->place, "the tree has more %s than the limit of %u",
                     nodes ? "nodes" : "decorators and services", limit);
    else if (position.depth > LIMIT_TREE_DEPTH)
        report_error(in->found, list->place, "%s are nested deeper than the limit of %d",
                     nodes ? "nodes" : "composite decorators", LIMIT_TREE_DEPTH);
    else
        return true;
    in->stopped = true;
    return false;
}

static void read_list(tree_reader *in, const doc_value *value, tree_position position, node_def_list *out)
{
    const doc_value *list = doc_list(value, in->found);
    if (!list || !list->count || in->stopped || !within_limits(in, list, position))
        return;
    out->items = tree_reader_alloc(in, list->count, sizeof *out->items);
    for (; out->items && out->count < list->count && !in->stopped; out->count++)
        read_item(in, &list->items[out->count], position, &out->items[out->count]);
}

/* Whether a list that must have items is absent or empty. One of the wrong kind is reported where it is read. */
static bool lacks_items(const doc_value *list)
{
    return !list || list->kind == DOC_NULL || (list->kind == DOC_LIST && !list->count);
}

/* B24 */
static void check_parent_permits(tree_reader *in, const doc_value *fields, tree_position position,
                                 const node_def *decorator)
{
    abort_mode mode = node_aborts(decorator);
    const doc_value *aborts = doc_get(fields, "aborts");
    bool reported_above = !aborts && mode == position.inherited;
    if (!position.parent || has_bit(position.parent->abort_modes, mode) || reported_above)
        return;
    buffer modes = {0};
    format_choices(&modes, abort_mode_names, position.parent->abort_modes);
    if (aborts)
        doc_fail(aborts, in->found, "a child of a %s cannot have '%s', only %s", position.parent->name,
                 abort_mode_names[mode], buffer_text(&modes));
    else
        report_error(in->found, fields->place, "%s always aborts self, which a child of a %s cannot",
                     decorator->type->name, position.parent->name);
    buffer_free(&modes);
}

static void read_decorator(tree_reader *in, const doc_value *fields, tree_position position, node_def *decorator)
{
    check_parent_permits(in, fields, position, decorator);
    if (position.is_operand && !decorator->type->is_condition)
        report_error(in->found, fields->place, "%s cannot be an operand of a composite decorator",
                     decorator->type->name);
    if (!decorator->type->takes_operands)
        return;
    const doc_value *operands = doc_get(fields, "of");
    tree_position inside = {ROLE_DECORATOR, position.parent, node_aborts(decorator), true, position.depth + 1};
    read_list(in, operands, inside, &decorator->children);
    if (lacks_items(operands))
        report_error(in->found, fields->place, "composite needs at least one decorator under 'of'");
    else if (decorator->type->check_operands && decorator->type->check_operands(decorator))
        doc_fail(operands, in->found, "%s", decorator->type->check_operands(decorator));
}

static void check_children(tree_reader *in, const doc_value *fields, const node_def *node)
{
    if (lacks_items(doc_get(fields, "children")))
        report_error(in->found, fields->place, "%s needs at least one node under 'children'", node->type->name);
    if (node->type->weighs_children && node->children.count > LIMIT_WEIGHED_CHILDREN)
        report_error(in->found, fields->place, "%s has %u children, over the limit of %d", node->type->name,
                     node->children.count, LIMIT_WEIGHED_CHILDREN);
    if (!node->type->is_parallel || !node->children.count || in->stopped)
        return;
    if (node->children.count != 2)
        report_error(in->found, fields->place,
                     "simple_parallel needs two children, a main task and a background, not %u", node->children.count);
    const node_def *first = node->children.items;
    if (first->type && (first->type->role != ROLE_TASK || first->type->subtree != SUBTREE_NONE))
        report_error(in->found, first->place, "the main task of a simple_parallel cannot be a %s", first->type->name);
}

/* What hangs on a node of an unknown type is read too, for its own errors. */
static void read_node(tree_reader *in, const doc_value *fields, tree_position position, node_def *node)
{
    const doc_value *weight = doc_get(fields, "weight");
    if (weight && (position.parent ? !position.parent->weighs_children : position.depth == 1))
        doc_fail(weight, in->found, "only a child of a random_selector or a utility_selector has one");
    tree_position attached = {.role = ROLE_DECORATOR, .parent = position.parent, .depth = 1};
    read_list(in, doc_get(fields, "decorators"), attached, &node->decorators);
    attached.role = ROLE_SERVICE;
    read_list(in, doc_get(fields, "services"), attached, &node->services);
    if (node->type && node->type->role == ROLE_TASK)
        return;
    tree_position below = {.role = ROLE_TASK, .parent = node->type, .depth = position.depth + 1};
    read_list(in, doc_get(fields, "children"), below, &node->children);
    if (node->type)
        check_children(in, fields, node);
}

static void read_item(tree_reader *in, const doc_value *fields, tree_position position, node_def *node)
{
    node->place = tree_reader_place(in, fields->place);
    if (fields->kind != DOC_MAP) {
        doc_expected(fields, "a map with a 'type'", in->found);
        return;
    }
    const node_type *type = read_type(in, fields, position.role);
    param_value *params = type ? tree_reader_alloc(in, type->param_count, sizeof *params) : NULL;
    if (params) {
        node_set_type(node, type, params);
        check_fields(in, fields, node->type);
        read_params(in, fields, node, position.inherited);
        node->name = node_default_name(node);
        read_name(in, doc_get(fields, "name"), &node->name);
    }
    if (position.role == ROLE_TASK)
        read_node(in, fields, position, node);
    else if (position.role == ROLE_DECORATOR && node->type)
        read_decorator(in, fields, position, node);
}

static void read_top_level(tree_reader *in, const doc_value *fields)
{
    static const char *const known[] = {"tree", "unit", "allow_unused_keys", "blackboard", "root", "$schema", NULL};
    tree_def *tree = in->tree;
    doc_check_fields(fields, known, in->found);
    read_name(in, doc_require(fields, "tree", in->found), &tree->name);
    int unit = UNIT_CM;
    doc_choice(doc_get(fields, "unit"), length_unit_names, &unit, in->found);
    tree->unit = (length_unit)unit;
    doc_bool(doc_get(fields, "allow_unused_keys"), &tree->allows_unused_keys, in->found);
    read_blackboard(in, doc_get(fields, "blackboard"));
    const doc_value *root = doc_require(fields, "root", in->found);
    if (!root || in->stopped)
        return;
    in->nodes = 1;
    read_item(in, root, (tree_position){.role = ROLE_TASK, .depth = 1}, &tree->root);
    if (tree->root.type && tree->root.type->role != ROLE_COMPOSITE)
        doc_fail(root, in->found, "%s is a task, but a root must be a selector, a sequence or another composite",
                 tree->root.type->name);
}

tree_def *tree_read(const doc_value *value, report *found)
{
    if (value->kind != DOC_MAP) {
        doc_expected(value, "a tree: a map with 'tree' and 'root'", found);
        return NULL;
    }
    if (doc_get(value, "scenario") && !doc_get(value, "root")) {
        report_error(found, value->place, "this is a scenario, not a tree");
        return NULL;
    }
    uint32_t errors = found->errors;
    tree_reader in = {.tree = calloc(1, sizeof(tree_def)), .found = found};
    if (!in.tree) {
        report_no_memory(found, value->place);
        return NULL;
    }
    in.tree->place = value->place;
    const char *file = tree_reader_copy(&in, span_of(value->place.file ? value->place.file : ""));
    if (file) {
        in.tree->place.file = file;
        read_top_level(&in, value);
    }
    names_free(&in.key_names);
    if (found->errors == errors)
        return in.tree;
    tree_def_free(in.tree);
    return NULL;
}

static tree_def *read_and_free(document *doc, report *found)
{
    tree_def *tree = tree_read(&doc->root, found);
    document_free(doc);
    return tree;
}

tree_def *tree_parse(span bytes, const char *file, report *found)
{
    document doc;
    return document_parse(&doc, bytes, file, found) ? read_and_free(&doc, found) : NULL;
}

tree_def *tree_read_file(const char *path, report *found)
{
    document doc;
    return document_read(&doc, path, found) ? read_and_free(&doc, found) : NULL;
}
