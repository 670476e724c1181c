#include "cli/unreal/convert/conversion.h"

#include "cli/unreal/uasset/locate.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "schema/doc/tree_files.h"
#include "schema/doc/tree_reader.h"
#include "schema/doc/tree_writer.h"

#include <dirent.h>
#include <stdio.h>

#define HEADER_START "# Imported from "

enum { SURVEYS = 2, MOST_HEADER_BYTES = 4 * PATH_MAX };

void import_begin(importer *job, const char *folder)
{
    *job = (importer){.folder = folder};
    job->project.found = &job->found;
}

static const char *separator(const char *folder)
{
    return !*folder || folder[strlen(folder) - 1] == '/' ? "" : "/";
}

void import_put_path(const importer *job, const char *name, buffer *out)
{
    const char *folder = job->folder ? job->folder : "";
    buffer_printf(out, "%s%s%s.yaml", folder, separator(folder), name);
}

/* Without its end or a byte order mark, which Git or an editor may have changed. NULL for a missing or empty file. */
static const char *first_line(const char *path, char line[MOST_HEADER_BYTES])
{
    FILE *file = fopen(path, "re");
    bool has_line = file && fgets(line, MOST_HEADER_BYTES, file);
    if (file)
        fclose(file);
    if (!has_line)
        return NULL;
    line[strcspn(line, "\r\n")] = '\0';
    return line + (ue_starts(line, "\xEF\xBB\xBF") ? 3 : 0);
}

/* Whether the file is missing, or an earlier import of the same asset wrote it. */
static bool file_is_ours(conversion *run, const char *name)
{
    buffer path = {0};
    char line[MOST_HEADER_BYTES];
    import_put_path(run->job, name, &path);
    const char *header = run->job->folder ? first_line(buffer_text(&path), line) : NULL;
    if (path.failed)
        convert_fail(run, "out of memory");
    buffer_free(&path);
    return !header || strcmp(header, run->tree->header) == 0;
}

static bool name_is_free(conversion *run, const char *name)
{
    ARRAY_EACH (each, run->job->trees)
        if (*each != run->tree && ue_same((*each)->name, name))
            return false;
    return file_is_ours(run, name);
}

static void choose_name(conversion *run)
{
    imported_tree *tree = run->tree;
    buffer source = {0};
    text_put_printable(&source, span_of(tree->asset->real ? ue_project_path(tree->asset->real) : tree->asset->name));
    tree->header = convert_format(run, HEADER_START "%s. Importing again replaces this file.", buffer_text(&source));
    if (source.failed)
        convert_fail(run, "out of memory");
    buffer_free(&source);
    const char *stem = tree->name = convert_name(run, tree->asset->name);
    for (unsigned number = 2; !run->failed && !name_is_free(run, tree->name); number++)
        tree->name = convert_format(run, "%s_%u", stem, number);
    if (tree->name != stem)
        convert_warn(run, NULL, "the name %s belongs to another asset or file: this tree is %s", stem, tree->name);
    else if (stem != tree->asset->name)
        convert_warn(run, NULL, "the tree's name is now %s", stem);
}

static void skip_tree(imported_tree *tree, const char *why)
{
    report_error(&tree->found, (source_place){.file = tree->asset->path}, "%s", why);
    tree->state = TREE_SKIPPED;
}

imported_tree *import_tree_for(importer *job, const ue_object *object)
{
    ARRAY_EACH (each, job->trees)
        if ((*each)->object == object)
            return *each;
    imported_tree *tree = arena_alloc(&job->storage, 1, sizeof *tree);
    if (!tree || !ARRAY_PUSH(job->trees, tree))
        return NULL;
    *tree = (imported_tree){
        .object = object, .asset = ue_asset_of(object->package), .name = "", .root_modes = ANY_ABORT_MODE};
    conversion run = {.job = job, .tree = tree, .storage = &job->storage};
    if (!ue_member_object(convert_properties(&run, object), "RootNode")) {
        convert_warn(&run, NULL, "the tree has no root node: nothing is written for it");
        tree->state = TREE_SKIPPED;
    } else {
        choose_name(&run);
        convert_blackboard(&run);
    }
    if (run.failed)
        skip_tree(tree, run.err.text);
    return tree;
}

/* The document counts only if the loader takes it. */
static void write_and_read_back(conversion *run, const tree_def *def)
{
    imported_tree *tree = run->tree;
    buffer path = {0};
    report found = {0};
    import_put_path(run->job, tree->name, &path);
    buffer_printf(&tree->text, "%s\n", tree->header);
    if (!tree_write_yaml(def, &tree->text) || tree->text.failed)
        convert_fail(run, "out of memory");
    else if (!(tree->def = tree_parse(buffer_span(&tree->text), buffer_text(&path), &found)))
        convert_fail(run, "Copse cannot load the tree: %s",
                     found.findings.count ? found.findings.items[0].text : "out of memory");
    report_free(&found);
    buffer_free(&path);
}

static void run_pass(importer *job, imported_tree *tree, bool is_survey)
{
    tree_def def = {0};
    conversion run = {.job = job, .tree = tree, .is_survey = is_survey, .storage = &def.storage};
    job->project.found = &tree->found;
    if (convert_tree(&run, &def) && !is_survey)
        write_and_read_back(&run, &def);
    if (run.failed)
        skip_tree(tree, run.err.text);
    else if (!is_survey)
        tree->state = TREE_DONE;
    job->project.found = &job->found;
    arena_free(&def.storage);
}

/* Subtrees come first, so that a caller knows which of them it can run. */
static void finish_tree(importer *job, imported_tree *tree)
{
    if (tree->state != TREE_WAITING)
        return;
    tree->state = TREE_CONVERTING;
    ARRAY_EACH (call, tree->calls)
        if (!call->is_dynamic)
            finish_tree(job, call->tree);
    run_pass(job, tree, false);
}

static uint32_t open_types(const imported_tree *tree)
{
    uint32_t count = 0;
    ARRAY_EACH (key, tree->keys)
        count += key->is_settled ? 0 : (uint32_t)__builtin_popcount(key->types);
    return count;
}

/* What one node shows of a key can tell of another that an earlier node compares it with. */
static void survey_tree(importer *job, imported_tree *tree)
{
    for (uint32_t before = UINT32_MAX; tree->state == TREE_WAITING;) {
        run_pass(job, tree, true);
        uint32_t after = open_types(tree);
        if (!after || after >= before)
            return;
        before = after;
    }
}

static bool check_together(importer *job)
{
    ARRAY(const tree_def *) done = {0};
    bool fits = ARRAY_RESERVE(done, job->trees.count);
    ARRAY_EACH (each, job->trees)
        if (fits && (*each)->state == TREE_DONE)
            fits = ARRAY_PUSH(done, (*each)->def) && needs_add_tree(&job->needs, (*each)->def);
    if (fits)
        tree_set_check((tree_set){done.items, done.count}, &job->found);
    free(done.items);
    return fits;
}

static bool convert_all(importer *job)
{
    for (uint32_t i = 0; i < job->project.assets.count; i++) {
        ue_asset *asset = job->project.assets.items[i];
        const ue_object *object = asset->is_given ? ue_project_find_tree(&job->project, asset) : NULL;
        if (object && !import_tree_for(job, object))
            return false;
    }
    /* The second survey knows the keys' types, and so finds the nodes that need a stand-in key. */
    for (int survey = 0; survey < SURVEYS; survey++) {
        for (uint32_t i = 0; i < job->trees.count; i++)
            survey_tree(job, job->trees.items[i]);
        if (!keys_settle(job))
            return false;
    }
    for (uint32_t i = 0; i < job->trees.count; i++)
        finish_tree(job, job->trees.items[i]);
    return check_together(job);
}

void import_convert(importer *job)
{
    if (!convert_all(job))
        report_error(&job->found, (source_place){.file = "copse"}, "out of memory");
    ARRAY_EACH (each, job->given.classes)
        if (!each->is_used)
            report_warning(&job->found, each->place, "no imported node is of the class %s", each->class_name);
    ARRAY_EACH (each, job->given.keys)
        if (!each->is_used)
            report_warning(&job->found, each->def.place, "no imported tree has a key %s that lacks a type",
                           each->def.name);
}

/* An earlier import may have fitted a subtree to callers that this one did not see. */
static void check_folder(importer *job)
{
    tree_files files = {0};
    report ignored = {0}, found = {0};
    buffer path = {0};
    DIR *folder = opendir(job->folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *dot = strrchr(entry->d_name, '.');
        char line[MOST_HEADER_BYTES];
        buffer_clear(&path);
        buffer_printf(&path, "%s%s%s", job->folder, separator(job->folder), entry->d_name);
        const char *header = dot && strcmp(dot, ".yaml") == 0 ? first_line(buffer_text(&path), line) : NULL;
        if (header && ue_starts(header, HEADER_START))
            tree_files_add(&files, buffer_text(&path), &ignored);
    }
    if (folder)
        closedir(folder);
    tree_files_check(&files, &found);
    ARRAY_EACH (each, found.findings)
        report_warning(&job->found, (source_place){each->file, each->line, each->column},
                       "%s; import a subtree and all its callers together", each->text);
    report_free(&ignored);
    report_free(&found);
    buffer_free(&path);
    tree_files_free(&files);
}

void import_write(importer *job)
{
    buffer path = {0};
    ARRAY_EACH (each, job->trees) {
        error err;
        buffer_clear(&path);
        import_put_path(job, (*each)->name, &path);
        if ((*each)->state == TREE_DONE && !file_write(buffer_text(&path), buffer_span(&(*each)->text), &err))
            skip_tree(*each, err.text);
    }
    buffer_free(&path);
    if (!job->found.errors)
        check_folder(job);
}

uint32_t import_print_findings(importer *job, buffer *out)
{
    uint32_t errors = job->found.errors;
    ARRAY_EACH (each, job->trees) {
        errors += (*each)->found.errors;
        report_print(&(*each)->found, out);
    }
    report_print(&job->found, out);
    return errors;
}

void import_free(importer *job)
{
    ARRAY_EACH (each, job->trees) {
        ARRAY_FREE((*each)->keys);
        ARRAY_FREE((*each)->calls);
        report_free(&(*each)->found);
        buffer_free(&(*each)->text);
        tree_def_free((*each)->def);
    }
    ARRAY_FREE(job->trees);
    ARRAY_FREE(job->classes);
    needs_free(&job->needs);
    report_free(&job->found);
    overrides_free(&job->given);
    ue_project_free(&job->project);
    arena_free(&job->storage);
}
