#include "schema/doc/tree_files.h"

#include "core/tree/node_params.h"
#include "core/tree/tree_set_check.h"
#include "core/tree/types/node_table.h"
#include "schema/doc/document_folder.h"
#include "schema/doc/tree_reader.h"

#include <limits.h>
#include <stdio.h>

typedef struct file_scan {
    tree_files *files;
    report *found;
    const char *folder; /* Of the tree whose subtrees are looked for: "", or ending in a slash. */
    uint32_t met;       /* Files that are, or may be, trees. */
} file_scan;

static void out_of_memory(file_scan *scan, const char *path)
{
    report_no_memory(scan->found, (source_place){.file = path});
}

static name_id remember(file_scan *scan, name_table *table, span text, const char *path)
{
    name_id id = names_intern(table, text);
    if (!id)
        out_of_memory(scan, path);
    return id;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A pipe has no real path, and is new each time. */
static bool is_new_file(file_scan *scan, const char *path)
{
    char real[PATH_MAX];
    uint32_t known = scan->files->files_read.texts.count;
    return !realpath(path, real) || remember(scan, &scan->files->files_read, span_of(real), path) > known;
}

static void add_document(file_scan *scan, const doc_value *root, const char *path)
{
    tree_def *tree = tree_read(root, scan->found);
    const doc_value *name = doc_get(root, "tree");
    if (name)
        remember(scan, tree ? &scan->files->defined : &scan->files->refused, span_of(name->text), path);
    if (tree && !ARRAY_PUSH(scan->files->trees, tree)) {
        tree_def_free(tree);
        out_of_memory(scan, path);
    }
}

/* Unless it `must_be_tree`, a scenario or a settings file is passed over. */
static void add_file(file_scan *scan, const char *path, bool must_be_tree)
{
    document doc;
    if (!is_new_file(scan, path)) {
        scan->met++;
    } else if (!document_read(&doc, path, scan->found)) {
        const char *name = file_name(path), *dot = strrchr(name, '.');
        remember(scan, &scan->files->refused, dot ? (span){name, (size_t)(dot - name)} : span_of(name), path);
        scan->met++;
    } else {
        if (must_be_tree || doc_get(&doc.root, "tree") || doc_get(&doc.root, "root")) {
            add_document(scan, &doc.root, path);
            scan->met++;
        }
        document_free(&doc);
    }
}

static void add_if_tree(void *scan, const char *path)
{
    add_file(scan, path, false);
}

void tree_files_add(tree_files *files, const char *path, report *found)
{
    file_scan scan = {.files = files, .found = found};
    if (!is_folder(path)) {
        add_file(&scan, path, true);
        return;
    }
    folder_each_document(path, &(folder_walk){add_if_tree, &scan, true, found});
    if (!scan.met)
        report_error(found, (source_place){.file = path}, "this folder holds no tree in a .yaml, .yml or .json file");
}

static span neighbour_label(char label[PATH_MAX], const char *folder, const char *tree)
{
    snprintf(label, PATH_MAX, "%s %s", folder, tree);
    return span_of(label);
}

/* Errors in a neighbouring file are ignored here. They are reported if its tree turns out to be needed. */
static void index_neighbour(void *context, const char *path)
{
    file_scan *scan = context;
    tree_files *files = scan->files;
    report ignored = {0};
    document doc = {0};
    const doc_value *name = document_read(&doc, path, &ignored) ? doc_get(&doc.root, "tree") : NULL;
    if (name) {
        char label[PATH_MAX];
        const char *copy = arena_text(&files->storage, path, strlen(path));
        uint32_t known = files->neighbour_paths.count;
        if (!copy || !ARRAY_RESERVE(files->neighbour_paths, known + 1))
            out_of_memory(scan, path);
        else if (remember(scan, &files->neighbours, neighbour_label(label, scan->folder, name->text), path) > known)
            files->neighbour_paths.items[files->neighbour_paths.count++] = copy;
    }
    document_free(&doc);
    report_free(&ignored);
}

static bool is_missing(const tree_files *files, const char *tree)
{
    return !names_find(&files->defined, span_of(tree)) && !names_find(&files->refused, span_of(tree));
}

static void add_callee(const node_def *node, const node_def *parent, void *context)
{
    (void)parent;
    file_scan *scan = context;
    tree_files *files = scan->files;
    const char *wanted = node_name_of(node, NAMES_TREE);
    char path[PATH_MAX];
    if (!wanted)
        return;
    for (size_t i = 0; document_extensions[i] && !strchr(wanted, '/') && is_missing(files, wanted); i++) {
        snprintf(path, sizeof path, "%s%s%s", scan->folder, wanted, document_extensions[i]);
        if (is_document_file(path))
            add_file(scan, path, false);
    }
    if (!is_missing(files, wanted))
        return;
    uint32_t indexed = files->folders_indexed.texts.count;
    if (remember(scan, &files->folders_indexed, span_of(scan->folder), node->place.file) > indexed)
        folder_each_document(scan->folder, &(folder_walk){index_neighbour, scan, false, scan->found});
    name_id neighbour = names_find(&files->neighbours, neighbour_label(path, scan->folder, wanted));
    if (neighbour)
        add_file(scan, files->neighbour_paths.items[neighbour - 1], false);
}

void tree_files_add_subtrees(tree_files *files, report *found)
{
    char folder[PATH_MAX];
    file_scan scan = {.files = files, .found = found, .folder = folder};
    for (uint32_t i = 0; i < files->trees.count; i++) {
        const tree_def *tree = files->trees.items[i];
        snprintf(folder, sizeof folder, "%.*s", (int)(file_name(tree->place.file) - tree->place.file),
                 tree->place.file);
        node_def_walk(&tree->root, add_callee, &scan);
    }
}

/* An empty tree stands in for each that was refused. */
void tree_files_check(const tree_files *files, report *found)
{
    arena scratch = {0};
    uint32_t count = 0, refused = files->refused.texts.count;
    const tree_def **trees = arena_alloc(&scratch, (size_t)files->trees.count + refused, sizeof(tree_def *));
    tree_def *stand_ins = arena_alloc(&scratch, refused, sizeof *stand_ins);
    if (trees && stand_ins) {
        for (; count < files->trees.count; count++)
            trees[count] = files->trees.items[count];
        for (uint32_t i = 0; i < refused; i++) {
            stand_ins[i] = (tree_def){.name = files->refused.texts.items[i], .root.type = node_type_next(NULL)};
            if (!names_find(&files->defined, span_of(stand_ins[i].name)))
                trees[count++] = &stand_ins[i];
        }
        tree_set_check((tree_set){trees, count}, found);
    } else {
        report_no_memory(found, (source_place){0});
    }
    arena_free(&scratch);
}

tree_set tree_files_set(const tree_files *files)
{
    return (tree_set){(const tree_def *const *)files->trees.items, files->trees.count};
}

void tree_files_free(tree_files *files)
{
    ARRAY_EACH (tree, files->trees)
        tree_def_free(*tree);
    free(files->trees.items);
    free(files->neighbour_paths.items);
    name_table *tables[] = {&files->defined, &files->refused, &files->files_read, &files->folders_indexed,
                            &files->neighbours};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        names_free(tables[i]);
    arena_free(&files->storage);
    *files = (tree_files){0};
}
