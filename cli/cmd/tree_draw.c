#include "cli/client/connect.h"
#include "cli/output/dot.h"
#include "cli/output/graphviz.h"
#include "core/base/file.h"
#include "core/tree/node_params.h"
#include "schema/doc/tree_files.h"
#include "schema/doc/tree_reader.h"

#include <stdio.h>
#include <sys/stat.h>

static bool means_a_file(const char *operand)
{
    struct stat status;
    if (stat(operand, &status) == 0 && !S_ISDIR(status.st_mode))
        return true;
    return file_has_ending(operand, ".yaml") || file_has_ending(operand, ".yml") || file_has_ending(operand, ".json");
}

static int read_files(const invocation *call, tree_files *files)
{
    report found = {0};
    tree_files_add(files, call->operands[0], &found);
    if (option_text(call, "--subtrees")) {
        tree_files_add_subtrees(files, &found);
        tree_files_check(files, &found);
    }
    return complain_of_findings(&found);
}

typedef struct tree_fetch {
    copse_client *client;
    tree_files *files;
    int64_t revision; /* 0: the latest. */
    int status;
} tree_fetch;

static void fetch_tree(tree_fetch *fetch, const char *name)
{
    json_t *arguments = json_pack("{ss}", "name", name);
    span stored;
    if (fetch->revision)
        json_object_set_new(arguments, "revision", json_integer(fetch->revision));
    fetch->status = remote_exchange(fetch->client, "tree.show", arguments, (span){0}, NULL, &stored);
    if (fetch->status)
        return;
    report found = {0};
    tree_def *tree = tree_parse(stored, name, &found);
    fetch->status = complain_of_findings(&found);
    if (tree && !ARRAY_PUSH(fetch->files->trees, tree)) {
        tree_def_free(tree);
        fetch->status = complain(EXIT_NO, "out of memory");
    }
}

static void fetch_called_tree(const node_def *node, const node_def *parent, void *context)
{
    (void)parent;
    tree_fetch *fetch = context;
    if (!fetch->status && node_name_of(node, NAMES_TREE) &&
        !tree_set_find(tree_files_set(fetch->files), node_name_of(node, NAMES_TREE)))
        fetch_tree(fetch, node_name_of(node, NAMES_TREE));
}

static int fetch_stored(const invocation *call, tree_files *files)
{
    tree_fetch fetch = {.files = files};
    if (!option_integer(call, "--revision", 1, INT64_MAX, &fetch.revision))
        return EXIT_USAGE;
    fetch.status = remote_connect(call, &fetch.client);
    if (!fetch.status)
        fetch_tree(&fetch, call->operands[0]);
    for (uint32_t i = 0; option_text(call, "--subtrees") && i < files->trees.count; i++)
        node_def_walk(&files->trees.items[i]->root, fetch_called_tree, &fetch);
    copse_disconnect(fetch.client);
    return fetch.status;
}

static int write_drawing(const char *path, span drawing)
{
    if (!path) {
        fwrite(drawing.bytes, 1, drawing.size, stdout);
        return EXIT_DONE;
    }
    buffer svg = {0};
    error err;
    bool as_svg = file_has_ending(path, ".svg");
    int status = EXIT_DONE;
    if (as_svg && !dot_to_svg(drawing, &svg, &err))
        status = complain(EXIT_NO, "%s", err.text);
    else if (!file_write(path, as_svg ? buffer_span(&svg) : drawing, &err))
        status = complain(EXIT_USAGE, "%s", err.text);
    buffer_free(&svg);
    return status;
}

static int run_draw(const invocation *call)
{
    const char *path = option_text(call, "-o");
    if (path && !file_has_ending(path, ".svg") && !file_has_ending(path, ".dot") && !file_has_ending(path, ".gv") &&
        strchr(basename(path), '.'))
        return complain(EXIT_USAGE, "-o takes a .svg, .dot or .gv file; for other formats, pipe the output to `dot`, "
                                    "as in: copse tree draw guard.yaml | dot -Tpng -o guard.png");
    bool from_file = means_a_file(call->operands[0]);
    if (from_file && option_text(call, "--revision"))
        return complain(EXIT_USAGE, "--revision is for a stored tree, and %s is a file", call->operands[0]);
    tree_files files = {0};
    buffer drawing = {0};
    int status = from_file ? read_files(call, &files) : fetch_stored(call, &files);
    if (!status) {
        dot_write(&drawing, tree_files_set(&files), option_text(call, "--sideways"));
        status = drawing.failed ? complain(EXIT_NO, "out of memory") : write_drawing(path, buffer_span(&drawing));
    }
    buffer_free(&drawing);
    tree_files_free(&files);
    return status;
}

const command tree_draw_commands[] = {
    {.name = "tree draw",
     .operands = "FILE|TREE",
     .least_operands = 1,
     .most_operands = 1,
     .about = "draw a tree file or a stored tree, as DOT or SVG",
     .example = "copse tree draw guard.yaml -o guard.svg",
     .options = {{"-o", "OUT", "a .svg (needs Graphviz) or .dot file; DOT on standard output by default"},
                 {"--subtrees", NULL, "also draw the trees that it calls"},
                 {"--sideways", NULL, "put the root on the left, which suits wide trees"},
                 {"--revision", "N", "of a stored tree; the latest by default"}},
     .run = run_draw},
    {0},
};
