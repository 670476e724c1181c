#include "cli/unreal/import.h"
#include "cli/command.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "cli/unreal/advice.h"
#include "cli/unreal/convert/imported_trees.h"
#include "cli/unreal/handlers/stubs.h"
#include "core/base/file.h"
#include "core/base/text.h"

#include <stdio.h>
#include <unistd.h>

typedef struct node_counts {
    int by_role[ROLE_SERVICE + 1];
} node_counts;

static void count_node(const node_def *node, const node_def *parent, void *counts)
{
    (void)parent;
    ((node_counts *)counts)->by_role[node->type->role] += !node->type->takes_operands;
}

static node_counts count_nodes(const imported_tree *tree)
{
    node_counts counts = {0};
    node_def_walk(&tree->def->root, count_node, &counts);
    return counts;
}

static const char *printable_path(const struct importer *importer, const imported_tree *tree, buffer *out)
{
    buffer path = {0};
    import_put_path(importer, tree->name, &path);
    text_put_printable(out, buffer_span(&path));
    out->failed |= path.failed;
    buffer_free(&path);
    return buffer_text(out);
}

static void put_summary(const struct importer *importer, const char *overrides_path, buffer *out)
{
    ARRAY_EACH (each, importer->trees) {
        if ((*each)->state != TREE_DONE)
            continue;
        node_counts counts = count_nodes(*each);
        printable_path(importer, *each, out);
        for (int role = 0; role <= ROLE_SERVICE; role++)
            buffer_printf(out, "%s %d %s%s", role ? "," : ":", counts.by_role[role], node_role_names[role],
                          plural(counts.by_role[role]));
        buffer_put_u8(out, '\n');
    }
    buffer_put_u8(out, '\n');
    handlers_print(&importer->handlers, out);
    advice_print(importer, overrides_path, out);
}

static json_t *tree_json(const struct importer *importer, const imported_tree *tree)
{
    buffer file = {0};
    node_counts counts = count_nodes(tree);
    json_t *made = json_pack("{ss ss so si si si si}", "name", tree->name, "file",
                             printable_path(importer, tree, &file), "asset", printable_string(tree->asset->path),
                             "composites", counts.by_role[ROLE_COMPOSITE], "tasks", counts.by_role[ROLE_TASK],
                             "decorators", counts.by_role[ROLE_DECORATOR], "services", counts.by_role[ROLE_SERVICE]);
    buffer_free(&file);
    return made;
}

static bool print_json_summary(const struct importer *importer)
{
    json_t *whole = json_pack("{s[]}", "trees");
    bool made = handlers_add_json(&importer->handlers, whole) && advice_add_json(importer, whole);
    ARRAY_EACH (each, importer->trees)
        if (made && (*each)->state == TREE_DONE)
            made = json_array_append_new(json_object_get(whole, "trees"), tree_json(importer, *each)) == 0;
    if (made)
        print_json(whole);
    json_decref(whole);
    return made;
}

static bool start_overrides(const struct importer *importer, const char *path, error *err)
{
    buffer text = {0};
    advice_put_overrides(importer, &text);
    bool written = text.failed ? FAIL_MEMORY(err) : file_write(path, buffer_span(&text), err);
    buffer_free(&text);
    return written;
}

static int write_all(const invocation *call, struct importer *importer, const char *overrides_path, bool has_overrides)
{
    const char *stubs = option_text(call, "--stubs");
    uint32_t done = 0;
    ARRAY_EACH (each, importer->trees)
        done += (*each)->state == TREE_DONE;
    error err;
    bool has_folder = done && file_make_folder(importer->folder, 0777, &err);
    if (has_folder)
        import_write(importer);
    buffer text = {0};
    int status = import_print_findings(importer, &text) ? EXIT_USAGE : EXIT_DONE;
    fputs(buffer_text(&text), stderr);
    if (!has_folder) {
        buffer_free(&text);
        return complain(EXIT_USAGE, "%s", done ? err.text : "no behaviour tree was imported");
    }
    if (!has_overrides && !start_overrides(importer, overrides_path, &err))
        status = complain(EXIT_USAGE, "%s", err.text);
    if (stubs && !stubs_write(&importer->handlers, stubs, &err))
        status = complain(EXIT_USAGE, "%s", err.text);
    buffer_clear(&text);
    if (option_text(call, "--json"))
        text.failed = !print_json_summary(importer);
    else
        put_summary(importer, overrides_path, &text);
    fputs(buffer_text(&text), stdout);
    if (text.failed)
        status = complain(EXIT_NO, "out of memory");
    buffer_free(&text);
    return status;
}

static int import_with(const invocation *call, struct importer *importer, const char *overrides_path, bool must_exist)
{
    bool has_overrides = must_exist || access(overrides_path, F_OK) == 0;
    /* Trees without their overrides would replace good ones, so a bad file stops the import. */
    if (has_overrides && !overrides_read(&importer->overrides, overrides_path, &importer->found))
        return complain_of_findings(&importer->found);
    for (int i = 0; i < call->operand_count; i++)
        ue_project_add_path(&importer->project, call->operands[i]);
    import_convert(importer);
    return write_all(call, importer, overrides_path, has_overrides);
}

static int run_import(const invocation *call)
{
    const char *folder = option_text(call, "-o"), *chosen = option_text(call, "--overrides");
    if (!folder || !*folder)
        return complain(EXIT_USAGE, "import needs -o DIR, the folder for the tree documents");
    buffer usual = {0};
    buffer_printf(&usual, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", OVERRIDES_FILE_NAME);
    const char *overrides_path = chosen ? chosen : buffer_text(&usual);
    struct importer importer;
    import_begin(&importer, folder);
    int status =
        usual.failed ? complain(EXIT_NO, "out of memory") : import_with(call, &importer, overrides_path, chosen);
    import_free(&importer);
    buffer_free(&usual);
    return status;
}

const command import_commands[] = {
    {.name = "import",
     .operands = "PATH... -o DIR",
     .least_operands = 1,
     .most_operands = OPERANDS_ANY,
     .about = "turn Unreal behaviour tree assets into tree documents",
     .example = "copse import Content/ -o trees/ --stubs game_ai.c",
     .options = {{"-o", "DIR", "the folder for the documents"},
                 {"--stubs", "FILE.c", "write a C skeleton of what the game must implement"},
                 {"--overrides", "FILE", "what no asset says; DIR/" OVERRIDES_FILE_NAME " by default"},
                 JSON_OPTION},
     .run = run_import},
    {0}};
