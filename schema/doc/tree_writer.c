/* JSON and one-line YAML differ only in their quotes and spaces, so one walk writes both. YAML breaks into a block
 * where a node holds others or its line would be too long. */
#include "schema/doc/tree_writer.h"

#include "core/tree/format_value.h"
#include "core/tree/node_params.h"

#include <jansson.h>

enum { LINE_BYTES = 120, INDENT = 2, ONE_LINE = -1 };

typedef struct tree_writer {
    const tree_def *tree;
    buffer *out;
    notation style;
    bool bad_params;
} tree_writer;

/* A map being written. In a block, the first label goes where the output stands, and the others at `indent`. */
typedef struct open_map {
    int indent;
    bool has_members;
} open_map;

static void write_node(tree_writer *writer, const node_def *node, abort_mode inherited, int indent);

static void new_line(tree_writer *writer, int indent)
{
    if (writer->out->size && writer->out->bytes[writer->out->size - 1] == ' ')
        writer->out->size--;
    buffer_printf(writer->out, "\n%*s", indent, "");
}

static open_map begin_map(tree_writer *writer, int indent)
{
    if (indent == ONE_LINE)
        buffer_put_u8(writer->out, '{');
    return (open_map){.indent = indent};
}

static void label(tree_writer *writer, open_map *fields, const char *name)
{
    if (fields->has_members && fields->indent == ONE_LINE)
        format_comma(writer->out, writer->style);
    else if (fields->has_members)
        new_line(writer, fields->indent);
    fields->has_members = true;
    format_label(writer->out, name, writer->style);
}

static void text_member(tree_writer *writer, open_map *fields, const char *name, const char *text)
{
    label(writer, fields, name);
    format_text(writer->out, span_of(text), writer->style);
}

/* Writes a label whose value is a map or a list, and returns that value's indent. */
static int nest(tree_writer *writer, open_map *fields, const char *name)
{
    label(writer, fields, name);
    if (fields->indent == ONE_LINE)
        return ONE_LINE;
    new_line(writer, fields->indent + INDENT);
    return fields->indent + INDENT;
}

static void end_map(tree_writer *writer, const open_map *fields)
{
    if (fields->indent == ONE_LINE)
        buffer_put_u8(writer->out, '}');
}

static void write_json_value(tree_writer *writer, json_t *value, int indent)
{
    if (json_is_object(value)) {
        open_map members = begin_map(writer, json_object_size(value) ? indent : ONE_LINE);
        const char *name;
        json_t *member;
        json_object_foreach (value, name, member) {
            label(writer, &members, name);
            write_json_value(writer, member, ONE_LINE);
        }
        end_map(writer, &members);
    } else if (json_is_array(value)) {
        buffer_put_u8(writer->out, '[');
        for (size_t i = 0; i < json_array_size(value); i++) {
            if (i)
                format_comma(writer->out, writer->style);
            write_json_value(writer, json_array_get(value, i), ONE_LINE);
        }
        buffer_put_u8(writer->out, ']');
    } else if (json_is_string(value)) {
        format_text(writer->out, span_of(json_string_value(value)), writer->style);
    } else if (json_is_integer(value)) {
        buffer_printf(writer->out, "%lld", (long long)json_integer_value(value));
    } else if (json_is_real(value)) {
        format_real(writer->out, json_real_value(value));
    } else {
        buffer_printf(writer->out, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
    }
}

/* Takes back what was written since `start` if its line has become too long. */
static bool take_back_long_line(tree_writer *writer, size_t start)
{
    const char *line_break = start ? memrchr(writer->out->bytes, '\n', start) : NULL;
    size_t line_start = line_break ? (size_t)(line_break - writer->out->bytes) + 1 : 0;
    if (writer->out->size - line_start <= LINE_BYTES)
        return false;
    writer->out->size = start;
    return true;
}

static void write_game_params(tree_writer *writer, open_map *fields, const param_info *info, const char *text)
{
    json_t *params = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    writer->bad_params |= !json_is_object(params);
    size_t start = writer->out->size;
    if (json_object_size(params)) {
        label(writer, fields, info->name);
        size_t value_start = writer->out->size;
        write_json_value(writer, params, ONE_LINE);
        if (fields->indent != ONE_LINE && take_back_long_line(writer, value_start)) {
            writer->out->size = start;
            write_json_value(writer, params, nest(writer, fields, info->name));
        }
    }
    json_decref(params);
}

static void write_item(tree_writer *writer, const node_def *node, abort_mode inherited, int indent)
{
    if (!node->children.count && !node->decorators.count && !node->services.count) {
        size_t start = writer->out->size;
        write_node(writer, node, inherited, ONE_LINE);
        if (!take_back_long_line(writer, start))
            return;
    }
    write_node(writer, node, inherited, indent);
}

static void write_list(tree_writer *writer, open_map *fields, const char *name, node_def_list list,
                       abort_mode inherited)
{
    if (!list.count)
        return;
    int indent = nest(writer, fields, name);
    for (uint32_t i = 0; i < list.count; i++) {
        if (indent == ONE_LINE) {
            buffer_put_u8(writer->out, i ? ',' : '[');
            write_node(writer, &list.items[i], inherited, ONE_LINE);
            continue;
        }
        if (i)
            new_line(writer, indent);
        buffer_printf(writer->out, "- ");
        write_item(writer, &list.items[i], inherited, indent + INDENT);
    }
    if (indent == ONE_LINE)
        buffer_put_u8(writer->out, ']');
}

static void write_params(tree_writer *writer, open_map *fields, const node_def *node, abort_mode inherited);

/* As a block, for parts that are too long for one line. */
static void write_parts(tree_writer *writer, open_map *fields, const param_info *info, node_def_list parts)
{
    if (info->parts->most) {
        write_list(writer, fields, info->name, parts, ABORTS_NONE);
        return;
    }
    open_map own = begin_map(writer, nest(writer, fields, info->name));
    if (parts_have_types(info->parts))
        text_member(writer, &own, "type", parts.items->type->name);
    write_params(writer, &own, parts.items, ABORTS_NONE);
}

static void write_params(tree_writer *writer, open_map *fields, const node_def *node, abort_mode inherited)
{
    PARAMS_EACH (info, node->type) {
        if (node_param_is_implied(writer->tree, node, info, inherited))
            continue;
        if (info->kind == PARAM_GAME_MAP) {
            write_game_params(writer, fields, info, node_game_params(node));
            continue;
        }
        size_t start = writer->out->size;
        open_map before = *fields;
        label(writer, fields, info->name);
        format_param(writer->out, writer->tree, node, info, writer->style);
        if (info->kind != PARAM_PARTS || fields->indent == ONE_LINE || !take_back_long_line(writer, writer->out->size))
            continue;
        writer->out->size = start;
        *fields = before;
        write_parts(writer, fields, info, node_param_at(node, info)->parts);
    }
}

static void write_node(tree_writer *writer, const node_def *node, abort_mode inherited, int indent)
{
    open_map fields = begin_map(writer, indent);
    text_member(writer, &fields, "type", node->type->name);
    if (node->name && strcmp(node->name, node_default_name(node)) != 0)
        text_member(writer, &fields, "name", node->name);
    write_params(writer, &fields, node, inherited);
    write_list(writer, &fields, "decorators", node->decorators, ABORTS_NONE);
    write_list(writer, &fields, "services", node->services, ABORTS_NONE);
    write_list(writer, &fields, node->type->role == ROLE_DECORATOR ? "of" : "children", node->children,
               node_aborts(node));
    end_map(writer, &fields);
}

static void write_key(tree_writer *writer, const key_def *key)
{
    if (key->type != KEY_ENUM && key->initial.cleared && key->shared == SCOPE_ACTOR) {
        format_text(writer->out, span_of(key_type_names[key->type]), writer->style);
        return;
    }
    open_map fields = begin_map(writer, ONE_LINE);
    text_member(writer, &fields, "type", key_type_names[key->type]);
    if (key->type == KEY_ENUM) {
        label(writer, &fields, "values");
        format_texts(writer->out, key->values, writer->style);
    }
    if (!key->initial.cleared) {
        label(writer, &fields, "default");
        format_key_value(writer->out, key, &key->initial, writer->style);
    }
    if (key->shared != SCOPE_ACTOR)
        text_member(writer, &fields, "shared", share_scope_names[key->shared]);
    end_map(writer, &fields);
}

static bool write_tree(const tree_def *tree, notation style, buffer *out)
{
    tree_writer writer = {.tree = tree, .out = out, .style = style};
    open_map fields = begin_map(&writer, style == NOTATION_JSON ? ONE_LINE : 0);
    text_member(&writer, &fields, "tree", tree->name);
    if (tree->unit != UNIT_CM)
        text_member(&writer, &fields, "unit", length_unit_names[tree->unit]);
    if (tree->allows_unused_keys) {
        label(&writer, &fields, "allow_unused_keys");
        buffer_printf(out, "true");
    }
    if (tree->key_count > 1) {
        open_map keys = begin_map(&writer, nest(&writer, &fields, "blackboard"));
        for (uint32_t i = 1; i < tree->key_count; i++) {
            label(&writer, &keys, tree->keys[i].name);
            write_key(&writer, &tree->keys[i]);
        }
        end_map(&writer, &keys);
    }
    write_node(&writer, &tree->root, ABORTS_NONE, nest(&writer, &fields, "root"));
    end_map(&writer, &fields);
    if (style == NOTATION_YAML)
        buffer_put_u8(out, '\n');
    return !out->failed && !writer.bad_params;
}

bool tree_write_yaml(const tree_def *tree, buffer *out)
{
    return write_tree(tree, NOTATION_YAML, out);
}

bool tree_write_json(const tree_def *tree, buffer *out)
{
    return write_tree(tree, NOTATION_JSON, out);
}
