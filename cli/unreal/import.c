#include "cli/unreal/import.h"

#include "cli/unreal/classes/ini_defaults.h"
#include "cli/unreal/classes/perception.h"
#include "cli/unreal/convert/imported_trees.h"
#include "cli/unreal/convert/keys.h"
#include "cli/unreal/nodes/nodes.h"
#include "cli/unreal/nodes/senses.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tree/lint.h"
#include "core/tree/tree_set_check.h"
#include "schema/doc/tree_files.h"
#include "schema/doc/tree_reader.h"
#include "schema/doc/tree_writer.h"

#include <dirent.h>
#include <stdio.h>

enum { ANALYSIS_PASSES = 2, MOST_LIST_BYTES = 600 };

void import_begin(struct importer *importer, const char *folder)
{
    *importer = (struct importer){.folder = folder};
    importer->project.found = &importer->found;
    importer->project.keeps = perception_may_concern;
}

/* Returns whether leaving the unused keys aside spares a warning. */
static bool has_unused_keys(tree_def *def)
{
    report with = {0}, without = {0};
    tree_set alone = {(const tree_def *const[]){def}, 1};
    tree_set_lint(alone, &with);
    def->allows_unused_keys = true;
    tree_set_lint(alone, &without);
    def->allows_unused_keys = false;
    bool spares = with.warnings > without.warnings;
    report_free(&with);
    report_free(&without);
    return spares;
}

/* Writes the document and parses it again, so that no tree is imported that Copse cannot load. */
static void write_and_read_back(struct conversion *conversion, const tree_def *def)
{
    imported_tree *tree = conversion->tree;
    buffer path = {0};
    report found = {0};
    import_put_path(conversion->importer, tree->name, &path);
    tree_def_free(tree->def);
    tree->def = NULL;
    buffer_clear(&tree->text);
    buffer_printf(&tree->text, "%s\n", tree->header);
    if (!tree_write_yaml(def, &tree->text) || tree->text.failed)
        convert_fail(conversion, "out of memory");
    else if (!(tree->def = tree_parse(buffer_span(&tree->text), buffer_text(&path), &found)))
        convert_fail(conversion, "Copse cannot load the tree: %s",
                     found.findings.count ? found.findings.items[0].text : "out of memory");
    report_free(&found);
    buffer_free(&path);
}

static void run_pass(struct importer *importer, imported_tree *tree, bool is_analysis)
{
    tree_def def = {0};
    struct conversion conversion = {
        .importer = importer, .tree = tree, .is_analysis = is_analysis, .storage = &def.storage};
    importer->project.found = &tree->found;
    if (tree->ai_system.kind == UE_UNREAD) {
        tree->ai_system = ini_defaults_of(&importer->storage, tree->asset, "AISystem", &tree->found);
        tree->usual_sight = ini_defaults_of(&importer->storage, tree->asset, "AISenseConfig_Sight", &tree->found);
    }
    if (convert_tree(&conversion, &def) && !is_analysis)
        write_and_read_back(&conversion, &def);
    /* Only a tree that was read knows the keys in its params. Unreal's blackboards have many that only the game uses.
     */
    if (!conversion.failed && tree->def && (def.allows_unused_keys = has_unused_keys(tree->def)))
        write_and_read_back(&conversion, &def);
    if (conversion.failed)
        import_skip_tree(tree, conversion.err.text);
    else if (!is_analysis)
        tree->state = TREE_DONE;
    importer->project.found = &importer->found;
    arena_free(&def.storage);
}

/* Subtrees come first, so that a caller knows which of them it can run. */
static void finish_tree(struct importer *importer, imported_tree *tree)
{
    if (tree->state != TREE_WAITING)
        return;
    tree->state = TREE_CONVERTING;
    ARRAY_EACH (call, tree->calls)
        if (!call->is_dynamic)
            finish_tree(importer, call->tree);
    run_pass(importer, tree, false);
}

static uint32_t open_types(const imported_tree *tree)
{
    uint32_t count = 0;
    ARRAY_EACH (key, tree->keys)
        count += key->is_settled ? 0 : (uint32_t)__builtin_popcount(key->types);
    return count;
}

/* Repeats the analysis while it narrows types, because a later node may reveal the type of a key that an earlier node
 * compares with another. */
static void analyse_tree(struct importer *importer, imported_tree *tree)
{
    for (uint32_t before = UINT32_MAX; tree->state == TREE_WAITING;) {
        run_pass(importer, tree, true);
        uint32_t after = open_types(tree);
        if (!after || after >= before)
            return;
        before = after;
    }
}

static bool check_together(struct importer *importer)
{
    ARRAY(const tree_def *) done = {0};
    bool fits = ARRAY_RESERVE(done, importer->trees.count);
    ARRAY_EACH (each, importer->trees)
        if (fits && (*each)->state == TREE_DONE)
            fits = ARRAY_PUSH(done, (*each)->def) && handlers_add_tree(&importer->handlers, (*each)->def);
    if (fits)
        tree_set_check((tree_set){done.items, done.count}, &importer->found);
    free(done.items);
    return fits;
}

static bool convert_all(struct importer *importer)
{
    for (uint32_t i = 0; i < importer->project.assets.count; i++) {
        ue_asset *asset = importer->project.assets.items[i];
        const ue_object *object = asset->is_given ? ue_project_find_tree(&importer->project, asset) : NULL;
        if (object && !import_tree_for(importer, object))
            return false;
    }
    /* The second pass knows the keys' types, and so finds the nodes that need a stand-in key. */
    for (int pass = 0; pass < ANALYSIS_PASSES; pass++) {
        for (uint32_t i = 0; i < importer->trees.count; i++)
            analyse_tree(importer, importer->trees.items[i]);
        if (!keys_settle(importer))
            return false;
    }
    for (uint32_t i = 0; i < importer->trees.count; i++)
        finish_tree(importer, importer->trees.items[i]);
    return check_together(importer) && suggest_senses(importer);
}

/* A service's interval and a decorator's abort mode are often set by a constructor. */
static void warn_of_missing_sources(struct importer *importer)
{
    name_table names = {0};
    buffer list = {0};
    ARRAY_EACH (each, importer->classes)
        if ((*each)->needs_source && (*each)->without_source)
            list.failed |= !names_intern(&names, span_of((*each)->without_source));
    for (uint32_t i = 0; i < names.texts.count; i++) {
        buffer_printf(&list, "%s%s", list.size ? ", " : "", names.texts.items[i]);
        if (i + 1 < names.texts.count && list.size < MOST_LIST_BYTES)
            continue;
        report_warning(&importer->found, (source_place){.file = "copse"},
                       "no Source has the constructor of %s: an interval or abort mode that it sets is lost, unless "
                       "`defaults` in the overrides gives it",
                       buffer_text(&list));
        list.size = 0;
    }
    if (list.failed)
        report_no_memory(&importer->found, (source_place){.file = "copse"});
    buffer_free(&list);
    names_free(&names);
}

/* The class's property or the engine's setting that a name is nearest to, or NULL if none is near. */
static const char *nearest_property(const class_override *entry, const char *name)
{
    spelling near = {.wrong = name};
    ARRAY_EACH (known, entry->properties.texts)
        spelling_offer(&near, *known);
    NODE_TYPES_EACH (type)
        PARAMS_EACH (info, type)
            if (info->unreal)
                spelling_offer(&near, info->unreal);
    return near.best;
}

/* A name that is like no known one may be right, since the class's source may be missing. */
static void warn_of_misspelt_defaults(struct importer *importer, const class_override *entry)
{
    DOC_EACH (given, entry->written_defaults) {
        const char *meant = nearest_property(entry, given->key);
        if (meant && !ue_same(meant, given->key))
            report_warning(&importer->found, given->key_place,
                           "no source or node of %s has the property %s; did you mean %s?", entry->class_name,
                           given->key, meant);
    }
}

static void warn_of_unused_overrides(struct importer *importer)
{
    ARRAY_EACH (each, importer->overrides.classes) {
        if (each->is_used)
            warn_of_misspelt_defaults(importer, each);
        else
            report_warning(&importer->found, each->place, "no imported node is of the class %s", each->class_name);
    }
    ARRAY_EACH (each, importer->overrides.contexts)
        if (!each->is_used)
            report_warning(&importer->found, each->place, "no imported query has the context %s", each->class_name);
    ARRAY_EACH (each, importer->overrides.senses)
        if (!each->is_used)
            report_warning(&importer->found, each->entry->key_place, "no imported tree is named %s", each->entry->key);
    ARRAY_EACH (each, importer->overrides.keys)
        if (!each->is_used)
            report_warning(&importer->found, each->def.place, "no imported tree has a key %s that lacks a type",
                           each->def.name);
}

void import_convert(struct importer *importer)
{
    if (!convert_all(importer))
        report_error(&importer->found, (source_place){.file = "copse"}, "out of memory");
    if (importer->first_renamed)
        report_warning(&importer->found, (source_place){.file = importer->first_renamed_in},
                       "names cannot hold spaces, so %u changed: %s%s", importer->renamed_nodes,
                       importer->first_renamed, importer->renamed_nodes > 1 ? ", and so on" : "");
    warn_of_missing_sources(importer);
    warn_of_unused_overrides(importer);
}

/* An earlier import may have fitted a subtree to callers that this one did not see. */
static void check_folder(struct importer *importer)
{
    tree_files files = {0};
    report ignored = {0}, found = {0};
    buffer path = {0};
    DIR *folder = opendir(importer->folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *dot = strrchr(entry->d_name, '.');
        char line[MOST_HEADER_BYTES];
        buffer_clear(&path);
        buffer_printf(&path, "%s%s%s", importer->folder, import_separator(importer->folder), entry->d_name);
        const char *header = dot && strcmp(dot, ".yaml") == 0 ? import_first_line(buffer_text(&path), line) : NULL;
        if (header && ue_starts(header, HEADER_START))
            tree_files_add(&files, buffer_text(&path), &ignored);
    }
    if (folder)
        closedir(folder);
    tree_files_check(&files, &found);
    ARRAY_EACH (each, found.findings)
        report_warning(&importer->found, (source_place){each->file, each->line, each->column},
                       "%s; import a subtree and all its callers together", each->text);
    report_free(&ignored);
    report_free(&found);
    buffer_free(&path);
    tree_files_free(&files);
}

void import_write(struct importer *importer)
{
    buffer path = {0};
    ARRAY_EACH (each, importer->trees) {
        error err;
        buffer_clear(&path);
        import_put_path(importer, (*each)->name, &path);
        if ((*each)->state == TREE_DONE && !file_write(buffer_text(&path), buffer_span(&(*each)->text), &err))
            import_skip_tree(*each, err.text);
    }
    buffer_free(&path);
    if (!importer->found.errors)
        check_folder(importer);
}

uint32_t import_print_findings(struct importer *importer, buffer *out)
{
    uint32_t errors = importer->found.errors;
    ARRAY_EACH (each, importer->trees) {
        errors += (*each)->found.errors;
        report_print(&(*each)->found, out);
    }
    report_print(&importer->found, out);
    return errors;
}

void import_free(struct importer *importer)
{
    ARRAY_EACH (each, importer->trees) {
        ARRAY_FREE((*each)->keys);
        ARRAY_FREE((*each)->calls);
        report_free(&(*each)->found);
        buffer_free(&(*each)->text);
        tree_def_free((*each)->def);
    }
    ARRAY_FREE(importer->trees);
    ARRAY_FREE(importer->classes);
    ARRAY_FREE(importer->suggestions);
    cpp_sources_free(&importer->sources);
    handlers_free(&importer->handlers);
    report_free(&importer->found);
    overrides_free(&importer->overrides);
    ue_project_free(&importer->project);
    arena_free(&importer->storage);
}
