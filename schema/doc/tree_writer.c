/* JSON and one-line YAML differ only in their quotes and spaces, so one walk writes both. YAML breaks into a block
 * where a node holds others or its line would be too long. */
#include "schema/doc/tree_writer.h"

#include "core/tree/format_value.h"

#include <jansson.h>

enum { LINE_BYTES = 120, INDENT = 2, ONE_LINE = -1 };

typedef struct writer {
    const tree_def *tree;
    buffer *out;
    notation style;
    bool bad_params;
} writer;

/* A map being written. In a block, the first label goes where the output stands, and the others at `indent`. */
typedef struct open_map {
    int indent;
    bool has_members;
} open_map;

static void write_node(writer *to, const node_def *node, abort_mode inherited, int indent);

static void new_line(writer *to, int indent)
{
    if (to->out->size && to->out->bytes[to->out->size - 1] == ' ')
        to->out->size--;
    buffer_printf(to->out, "\n%*s", indent, "");
}

static open_map begin_map(writer *to, int indent)
{
    if (indent == ONE_LINE)
        buffer_put_u8(to->out, '{');
    return (open_map){.indent = indent};
}

static void label(writer *to, open_map *fields, const char *name)
{
    if (fields->has_members && fields->indent == ONE_LINE)
        spell_comma(to->out, to->style);
    else if (fields->has_members)
        new_line(to, fields->indent);
    fields->has_members = true;
    spell_label(to->out, name, to->style);
}

static void text_member(writer *to, open_map *fields, const char *name, const char *text)
{
    label(to, fields, name);
    spell_text(to->out, span_of(text), to->style);
}

/* Writes a label whose value is a map or a list, and returns that value's indent. */
static int nest(writer *to, open_map *fields, const char *name)
{
    label(to, fields, name);
    if (fields->indent == ONE_LINE)
        return ONE_LINE;
    new_line(to, fields->indent + INDENT);
    return fields->indent + INDENT;
}

static void end_map(writer *to, const open_map *fields)
{
    if (fields->indent == ONE_LINE)
        buffer_put_u8(to->out, '}');
}

static void write_json_value(writer *to, json_t *value, int indent)
{
    if (json_is_object(value)) {
        open_map members = begin_map(to, json_object_size(value) ? indent : ONE_LINE);
        const char *name;
        json_t *member;
        json_object_foreach (value, name, member) {
            label(to, &members, name);
            write_json_value(to, member, ONE_LINE);
        }
        end_map(to, &members);
    } else if (json_is_array(value)) {
        buffer_put_u8(to->out, '[');
        for (size_t i = 0; i < json_array_size(value); i++) {
            if (i)
                spell_comma(to->out, to->style);
            write_json_value(to, json_array_get(value, i), ONE_LINE);
        }
        buffer_put_u8(to->out, ']');
    } else if (json_is_string(value)) {
        spell_text(to->out, span_of(json_string_value(value)), to->style);
    } else if (json_is_integer(value)) {
        buffer_printf(to->out, "%lld", (long long)json_integer_value(value));
    } else if (json_is_real(value)) {
        spell_real(to->out, json_real_value(value));
    } else {
        buffer_printf(to->out, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
    }
}

/* Takes back what was written since `start` if its line has become too long. */
static bool take_back_long_line(writer *to, size_t start)
{
    const char *line_break = start ? memrchr(to->out->bytes, '\n', start) : NULL;
    size_t line_start = line_break ? (size_t)(line_break - to->out->bytes) + 1 : 0;
    if (to->out->size - line_start <= LINE_BYTES)
        return false;
    to->out->size = start;
    return true;
}

static void write_game_params(writer *to, open_map *fields, const param_info *info, const char *text)
{
    json_t *params = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    to->bad_params |= !json_is_object(params);
    size_t start = to->out->size;
    if (json_object_size(params)) {
        label(to, fields, info->name);
        size_t value_start = to->out->size;
        write_json_value(to, params, ONE_LINE);
        if (fields->indent != ONE_LINE && take_back_long_line(to, value_start)) {
            to->out->size = start;
            write_json_value(to, params, nest(to, fields, info->name));
        }
    }
    json_decref(params);
}

static void write_item(writer *to, const node_def *node, abort_mode inherited, int indent)
{
    if (!node->children.count && !node->decorators.count && !node->services.count) {
        size_t start = to->out->size;
        write_node(to, node, inherited, ONE_LINE);
        if (!take_back_long_line(to, start))
            return;
    }
    write_node(to, node, inherited, indent);
}

static void write_list(writer *to, open_map *fields, const char *name, node_def_list list, abort_mode inherited)
{
    if (!list.count)
        return;
    int indent = nest(to, fields, name);
    for (uint32_t i = 0; i < list.count; i++) {
        if (indent == ONE_LINE) {
            buffer_put_u8(to->out, i ? ',' : '[');
            write_node(to, &list.items[i], inherited, ONE_LINE);
            continue;
        }
        if (i)
            new_line(to, indent);
        buffer_printf(to->out, "- ");
        write_item(to, &list.items[i], inherited, indent + INDENT);
    }
    if (indent == ONE_LINE)
        buffer_put_u8(to->out, ']');
}

static void write_params(writer *to, open_map *fields, const node_def *node, abort_mode inherited)
{
    node_params implied;
    node_implied_params(to->tree, node, inherited, &implied);
    for (const param_info *info = node->type->params; info < node->type->params + node->type->param_count; info++) {
        if (node_param_is_implied(node, info, &implied))
            continue;
        if (info->kind == PARAM_GAME_MAP) {
            write_game_params(to, fields, info, node->params.game_params);
        } else {
            label(to, fields, info->name);
            spell_param(to->out, to->tree, node, info, to->style);
        }
    }
}

static void write_node(writer *to, const node_def *node, abort_mode inherited, int indent)
{
    open_map fields = begin_map(to, indent);
    text_member(to, &fields, "type", node->type->name);
    if (node->name && strcmp(node->name, node_default_name(node)) != 0)
        text_member(to, &fields, "name", node->name);
    write_params(to, &fields, node, inherited);
    write_list(to, &fields, "decorators", node->decorators, ABORTS_NONE);
    write_list(to, &fields, "services", node->services, ABORTS_NONE);
    write_list(to, &fields, node->type->role == ROLE_DECORATOR ? "of" : "children", node->children,
               node->params.aborts);
    end_map(to, &fields);
}

static void write_key(writer *to, const key_def *key)
{
    if (key->type != KEY_ENUM && key->initial.cleared) {
        spell_text(to->out, span_of(key_type_names[key->type]), to->style);
        return;
    }
    open_map fields = begin_map(to, ONE_LINE);
    text_member(to, &fields, "type", key_type_names[key->type]);
    if (key->type == KEY_ENUM) {
        label(to, &fields, "values");
        spell_texts(to->out, key->values, to->style);
    }
    if (!key->initial.cleared) {
        label(to, &fields, "default");
        spell_key_value(to->out, key, &key->initial, to->style);
    }
    end_map(to, &fields);
}

static bool write_tree(const tree_def *tree, notation style, buffer *out)
{
    writer to = {.tree = tree, .out = out, .style = style};
    open_map fields = begin_map(&to, style == NOTATION_JSON ? ONE_LINE : 0);
    text_member(&to, &fields, "tree", tree->name);
    if (tree->unit != UNIT_CM)
        text_member(&to, &fields, "unit", length_unit_names[tree->unit]);
    if (tree->key_count > 1) {
        open_map keys = begin_map(&to, nest(&to, &fields, "blackboard"));
        for (uint32_t i = 1; i < tree->key_count; i++) {
            label(&to, &keys, tree->keys[i].name);
            write_key(&to, &tree->keys[i]);
        }
        end_map(&to, &keys);
    }
    write_node(&to, &tree->root, ABORTS_NONE, nest(&to, &fields, "root"));
    end_map(&to, &fields);
    if (style == NOTATION_YAML)
        buffer_put_u8(out, '\n');
    return !out->failed && !to.bad_params;
}

bool tree_write_yaml(const tree_def *tree, buffer *out)
{
    return write_tree(tree, NOTATION_YAML, out);
}

bool tree_write_json(const tree_def *tree, buffer *out)
{
    return write_tree(tree, NOTATION_JSON, out);
}
