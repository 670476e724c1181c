#include "cli/unreal/convert/imported_trees.h"

#include "cli/unreal/convert/blackboard.h"
#include "cli/unreal/convert/conversion.h"
#include "cli/unreal/uasset/locate.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/text.h"

#include <stdio.h>

const char *import_separator(const char *folder)
{
    return !*folder || folder[strlen(folder) - 1] == '/' ? "" : "/";
}

void import_put_path(const struct importer *importer, const char *name, buffer *out)
{
    const char *folder = importer->folder ? importer->folder : "";
    buffer_printf(out, "%s%s%s.yaml", folder, import_separator(folder), name);
}

const char *import_first_line(const char *path, char line[MOST_HEADER_BYTES])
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
static bool file_is_ours(struct conversion *conversion, const char *name)
{
    buffer path = {0};
    char line[MOST_HEADER_BYTES];
    import_put_path(conversion->importer, name, &path);
    const char *header = conversion->importer->folder ? import_first_line(buffer_text(&path), line) : NULL;
    if (path.failed)
        convert_fail(conversion, "out of memory");
    buffer_free(&path);
    return !header || strcmp(header, conversion->tree->header) == 0;
}

static bool name_is_free(struct conversion *conversion, const char *name)
{
    ARRAY_EACH (each, conversion->importer->trees)
        if (*each != conversion->tree && ue_same((*each)->name, name))
            return false;
    return file_is_ours(conversion, name);
}

static void choose_name(struct conversion *conversion)
{
    imported_tree *tree = conversion->tree;
    buffer source = {0};
    text_put_printable(&source, span_of(tree->asset->real ? ue_project_path(tree->asset->real) : tree->asset->name));
    tree->header =
        convert_format(conversion, HEADER_START "%s. Importing again replaces this file.", buffer_text(&source));
    if (source.failed)
        convert_fail(conversion, "out of memory");
    buffer_free(&source);
    const char *stem = tree->name = convert_name(conversion, tree->asset->name);
    for (unsigned number = 2; !conversion->failed && !name_is_free(conversion, tree->name); number++)
        tree->name = convert_format(conversion, "%s_%u", stem, number);
    if (tree->name != stem)
        convert_warn(conversion, NULL, "the name %s belongs to another asset or file: this tree is %s", stem,
                     tree->name);
    else if (stem != tree->asset->name)
        convert_warn(conversion, NULL, "the tree's name is now %s", stem);
}

void import_skip_tree(imported_tree *tree, const char *why)
{
    report_error(&tree->found, (source_place){.file = tree->asset->path}, "%s", why);
    tree->state = TREE_SKIPPED;
}

imported_tree *import_tree_for(struct importer *importer, const ue_object *object)
{
    ARRAY_EACH (each, importer->trees)
        if ((*each)->object == object)
            return *each;
    imported_tree *tree = arena_alloc(&importer->storage, 1, sizeof *tree);
    if (!tree || !ARRAY_PUSH(importer->trees, tree))
        return NULL;
    *tree = (imported_tree){
        .object = object, .asset = ue_asset_of(object->package), .name = "", .root_modes = ANY_ABORT_MODE};
    struct conversion conversion = {.importer = importer, .tree = tree, .storage = &importer->storage};
    if (!ue_member_object(convert_properties(&conversion, object), "RootNode")) {
        convert_warn(&conversion, NULL, "the tree has no root node: nothing is written for it");
        tree->state = TREE_SKIPPED;
    } else {
        choose_name(&conversion);
        convert_blackboard(&conversion);
    }
    if (conversion.failed)
        import_skip_tree(tree, conversion.err.text);
    return tree;
}
