#include "daemon/input/declared_handlers.h"

#include "core/base/text.h"
#include "core/tree/node_params.h"

bool names_from_json(name_table *names, const json_t *list, const char *what, error *err)
{
    if (list && !json_is_null(list) && !json_is_array(list))
        return FAIL(err, ERROR_INVALID, "%s must be a list of names", what);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        span name = {json_is_string(item) ? json_string_value(item) : "", json_string_length(item)};
        if (!text_check_name(name, what, err))
            return false;
        if (!names_intern(names, name))
            return FAIL_MEMORY(err);
    }
    return true;
}

bool handlers_read(declared_handlers *known, const json_t *declaration, error *err)
{
    known->declared = declaration && !json_is_null(declaration);
    if (known->declared && !json_is_object(declaration))
        return FAIL(err, ERROR_INVALID, "declares must be an object");
    return names_from_json(&known->actions, json_object_get(declaration, "actions"), "actions", err) &&
           names_from_json(&known->conditions, json_object_get(declaration, "conditions"), "conditions", err) &&
           names_from_json(&known->services, json_object_get(declaration, "services"), "services", err);
}

void names_encode(const name_table *names, buffer *out)
{
    buffer_put_varint(out, names->texts.count);
    ARRAY_EACH (name, names->texts)
        buffer_put_span(out, span_of(*name));
}

bool names_decode(name_table *names, reader *in)
{
    for (uint64_t left = reader_varint(in); left && !in->failed; left--) {
        span name = reader_span(in);
        in->failed |= !text_check_name(name, "", NULL);
        if (!in->failed && !names_intern(names, name))
            return false;
    }
    return true;
}

void handlers_encode(const declared_handlers *known, buffer *out)
{
    buffer_put_u8(out, known->declared);
    names_encode(&known->actions, out);
    names_encode(&known->conditions, out);
    names_encode(&known->services, out);
}

bool handlers_decode(declared_handlers *known, reader *in)
{
    known->declared = reader_u8(in);
    return names_decode(&known->actions, in) && names_decode(&known->conditions, in) &&
           names_decode(&known->services, in);
}

void declared_handlers_free(declared_handlers *known)
{
    names_free(&known->actions);
    names_free(&known->conditions);
    names_free(&known->services);
    *known = (declared_handlers){0};
}

typedef struct handler_check {
    const declared_handlers *known;
    const char *world, *tree;
    name_table reached; /* The trees to look at, which grows as they call others. */
    error *err;
} handler_check;

static bool check_handler(const handler_check *check, const name_table *declared, const char *what,
                          const node_def *node)
{
    return names_find(declared, span_of(node_name_of(node, NAMES_HANDLER))) ||
           FAIL(check->err, ERROR_CONFLICT,
                "tree \"%s\" needs %s \"%s\", which the driver of world \"%s\" has not declared", check->tree, what,
                node_name_of(node, NAMES_HANDLER), check->world);
}

static bool check_own_needs(handler_check *check, const node_def *node)
{
    const char *subtree = node_name_of(node, NAMES_TREE);
    if (!node_name_of(node, NAMES_HANDLER))
        return !subtree || names_intern(&check->reached, span_of(subtree)) || FAIL_MEMORY(check->err);
    if (node->type->role == ROLE_TASK)
        return check_handler(check, &check->known->actions, "action", node);
    return node->type->role == ROLE_DECORATOR ? check_handler(check, &check->known->conditions, "condition", node)
                                              : check_handler(check, &check->known->services, "service", node);
}

static bool check_branch(handler_check *check, const node_def *node)
{
    const node_def_list below[] = {node->decorators, node->services, node->children};
    for (size_t list = 0; list < COUNT_OF(below); list++)
        for (uint32_t i = 0; i < below[list].count; i++)
            if (!check_branch(check, &below[list].items[i]))
                return false;
    return check_own_needs(check, node);
}

bool handlers_can_run(const declared_handlers *known, tree_set trees, const char *name, const char *world, error *err)
{
    handler_check check = {.known = known, .world = world, .err = err};
    bool able = names_intern(&check.reached, span_of(name)) || FAIL_MEMORY(err);
    for (uint32_t i = 0; able && i < check.reached.texts.count; i++) {
        check.tree = check.reached.texts.items[i];
        const tree_def *tree = tree_set_find(trees, check.tree);
        if (!tree)
            able = FAIL(err, ERROR_CONFLICT, "tree \"%s\" is in use in world \"%s\"", check.tree, world);
        else if (known->declared)
            able = check_branch(&check, &tree->root);
    }
    names_free(&check.reached);
    return able;
}

bool handlers_can_move(const declared_handlers *known, const name_table *used, tree_set from, tree_set to,
                       const char *world, error *err)
{
    ARRAY_EACH (name, used->texts)
        if (tree_set_find(from, *name) && !handlers_can_run(known, to, *name, world, err))
            return false;
    return true;
}
