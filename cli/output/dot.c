/* A node is one box: its decorators above, itself, and its services below, as in Unreal's editor. */
#include "cli/output/dot.h"

#include "core/base/text.h"
#include "core/tree/format_value.h"
#include "core/tree/node_params.h"

enum { LINE_BYTES = 34, MOST_VALUE_BYTES = 64 };

static const struct {
    const char *fill, *ink, *faint;
} role_colours[] = {
    [ROLE_COMPOSITE] = {"#3d4757", "#ffffff", "#c9d1de"},
    [ROLE_TASK] = {"#6a4fb6", "#ffffff", "#e2d9fb"},
    [ROLE_DECORATOR] = {"#dcebfc", "#12345c", "#3a5a82"},
    [ROLE_SERVICE] = {"#d9f2e3", "#124529", "#35684a"},
};

typedef struct dot_writer {
    buffer *out;
    tree_set set;
    const tree_def *tree; /* The one being drawn. */
    uint32_t next_box;
    buffer value, printable;
    buffer calls; /* Edges between trees are written last, or Graphviz would pull their far end into the cluster. */
} dot_writer;

/* Escapes text for an HTML-like label, in which Graphviz would also expand sequences such as \N. */
static void put_text(dot_writer *writer, span text)
{
    writer->printable.size = 0;
    text_put_printable(&writer->printable, text);
    for (const char *at = buffer_text(&writer->printable); *at; at++) {
        if (strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0) {
            buffer_printf(writer->out, "&#xFFFD;"); /* XML has no U+FFFE or U+FFFF. */
            at += 2;
        } else if (*at == '\\') {
            buffer_printf(writer->out, "\\\\");
        } else if (strchr("<>&\"'[]", *at)) {
            buffer_printf(writer->out, "&#%d;", *at);
        } else {
            buffer_put(writer->out, at, 1);
        }
    }
}

/* Leaves "name: value" in writer->value. */
static span format_setting(dot_writer *writer, const node_def *node, const param_info *info)
{
    writer->value.size = 0;
    buffer_printf(&writer->value, "%s: ", info->name);
    format_param(&writer->value, writer->tree, node, info, NOTATION_YAML);
    if (writer->value.size > MOST_VALUE_BYTES) {
        writer->value.size = text_valid_length(writer->value.bytes, MOST_VALUE_BYTES);
        buffer_printf(&writer->value, "...");
    }
    return buffer_span(&writer->value);
}

/* The abort mode has a line of its own, and the handler is usually the node's name. */
static bool is_worth_showing(const tree_def *tree, const node_def *node, const param_info *info)
{
    if (info->choices == abort_mode_names)
        return false;
    if (info->names == NAMES_HANDLER)
        return strcmp(node->name, node_param_at(node, info)->name) != 0;
    return !node_param_is_implied(tree, node, info, ABORTS_NONE) ||
           (info->essential && !node_param_is_replaced(tree, node, info));
}

static void put_settings(dot_writer *writer, const node_def *node)
{
    size_t in_line = 0;
    PARAMS_EACH (info, node->type) {
        if (!is_worth_showing(writer->tree, node, info))
            continue;
        span setting = format_setting(writer, node, info);
        bool breaks = !in_line || in_line + setting.size > LINE_BYTES;
        in_line = (breaks ? 0 : in_line) + setting.size + 2;
        buffer_printf(writer->out, "%s<font point-size='10' color='%s'>%s", breaks ? "<br/>" : "",
                      role_colours[node->type->role].faint, breaks ? "" : ", ");
        put_text(writer, setting);
        buffer_printf(writer->out, "</font>");
    }
}

static void put_rows(dot_writer *writer, const node_def *node, uint32_t nesting)
{
    node_role role = node->type->role;
    buffer_printf(writer->out, "      <tr><td bgcolor='%s' align='left' balign='left'>", role_colours[role].fill);
    buffer_printf(writer->out, "<font color='%s'>", role_colours[role].ink);
    for (uint32_t i = 0; i < nesting; i++)
        buffer_printf(writer->out, "&#8226; ");
    buffer_printf(writer->out, "<b>");
    put_text(writer, span_of(node->name));
    buffer_printf(writer->out, "</b></font>");
    if (strcmp(node->name, node->type->name) != 0)
        buffer_printf(writer->out, "<font color='%s'>&#160; %s</font>", role_colours[role].faint,
                      role == ROLE_SERVICE ? "service" : node->type->name);
    put_settings(writer, node);
    if (role == ROLE_DECORATOR && node_aborts(node) != ABORTS_NONE)
        buffer_printf(writer->out, "<br/><font point-size='10' color='#b3410b'><b>aborts: %s</b></font>",
                      abort_mode_names[node_aborts(node)]);
    buffer_printf(writer->out, "</td></tr>\n");
    for (uint32_t i = 0; role == ROLE_DECORATOR && i < node->children.count; i++)
        put_rows(writer, &node->children.items[i], nesting + 1);
}

static void put_call(dot_writer *writer, uint32_t box, const char *called)
{
    for (uint32_t i = 0; i < writer->set.count; i++)
        if (strcmp(writer->set.trees[i]->name, called) == 0)
            buffer_printf(&writer->calls, "  n%u -> n%u [style=dashed, arrowhead=normal];\n", box, i);
}

static void put_branch(dot_writer *writer, const node_def *node, uint32_t box)
{
    buffer_printf(writer->out, "    n%u [label=<<table border='0' cellspacing='1' cellpadding='6'>\n", box);
    for (uint32_t i = 0; i < node->decorators.count; i++)
        put_rows(writer, &node->decorators.items[i], 0);
    put_rows(writer, node, 0);
    for (uint32_t i = 0; i < node->services.count; i++)
        put_rows(writer, &node->services.items[i], 0);
    buffer_printf(writer->out, "    </table>>];\n");
    if (node_name_of(node, NAMES_TREE))
        put_call(writer, box, node_name_of(node, NAMES_TREE));
    for (uint32_t i = 0; i < node->children.count; i++) {
        uint32_t child = writer->next_box++;
        put_branch(writer, &node->children.items[i], child);
        if (node->type->is_parallel)
            buffer_printf(writer->out, "    n%u -> n%u [label=\" %s\"];\n", box, child, i ? "background" : "main");
        else
            buffer_printf(writer->out, "    n%u -> n%u [label=\" %u\"];\n", box, child, i + 1);
    }
}

void dot_write(buffer *out, tree_set set, bool sideways)
{
    /* Box n is the root of tree n. */
    dot_writer writer = {.out = out, .set = set, .next_box = set.count};
    buffer_printf(
        out,
        "digraph tree {\n"
        "  graph [rankdir=%s, ordering=out, nodesep=0.2, ranksep=0.3, fontname=Helvetica, fontsize=16];\n"
        "  node [shape=plain, fontname=Helvetica, fontsize=12];\n"
        "  edge [arrowhead=none, color=\"#8893a4\", fontcolor=\"#5b6676\", fontname=Helvetica, fontsize=10];\n",
        sideways ? "LR" : "TB");
    for (uint32_t i = 0; i < set.count; i++) {
        writer.tree = set.trees[i];
        buffer_printf(out, "  subgraph cluster%u {\n    color=\"#d5dae2\"; labeljust=l; label=<<b>", i);
        put_text(&writer, span_of(writer.tree->name));
        buffer_printf(out, "</b>>;\n");
        put_branch(&writer, &writer.tree->root, i);
        buffer_printf(out, "  }\n");
    }
    buffer_printf(out, "%s}\n", buffer_text(&writer.calls));
    out->failed |= writer.value.failed || writer.printable.failed || writer.calls.failed;
    buffer_free(&writer.value);
    buffer_free(&writer.printable);
    buffer_free(&writer.calls);
}
