#include "cli/unreal/classes/cpp_sources.h"

#include "cli/unreal/uasset/locate.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum { MOST_SOURCE_BYTES = 8 << 20, MOST_FOLDER_DEPTH = 32 };

typedef struct source_walk {
    cpp_index *index;
    report *found;
    name_table folders; /* Their real paths, so that links lead to none twice. */
    name_table bodies;  /* The .cpp files, which are read after all headers. */
} source_walk;

typedef enum folder_kind { FOLDER_PROJECT, FOLDER_PLUGINS, FOLDER_SOURCE, FOLDER_OTHER } folder_kind;

static folder_kind kind_below(folder_kind kind, const char *name)
{
    static const char *const others[] = {"ThirdParty", "Intermediate", "Binaries", "Saved"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (ue_same(name, others[i]))
            return FOLDER_OTHER;
    if (kind == FOLDER_SOURCE || ue_same(name, "Source"))
        return FOLDER_SOURCE;
    return (kind == FOLDER_PLUGINS ? !ue_same(name, "Content") : ue_same(name, "Plugins")) ? FOLDER_PLUGINS
                                                                                           : FOLDER_OTHER;
}

static void add_file(source_walk *walk, const char *path)
{
    buffer bytes = {0};
    error err;
    if (!file_read(path, MOST_SOURCE_BYTES, &bytes, &err))
        report_warning(walk->found, (source_place){.file = "copse"}, "%s", err.text);
    else if (!cpp_index_add(walk->index, buffer_span(&bytes), path))
        report_no_memory(walk->found, (source_place){.file = path});
    buffer_free(&bytes);
}

static void note_file(source_walk *walk, const char *path)
{
    if (file_has_ending(path, ".h"))
        add_file(walk, path);
    else if (file_has_ending(path, ".cpp") && !names_intern(&walk->bodies, span_of(path)))
        report_no_memory(walk->found, (source_place){.file = path});
}

static void add_folder(source_walk *walk, const char *folder, folder_kind kind, int depth)
{
    char path[PATH_MAX];
    if (kind == FOLDER_OTHER || depth > MOST_FOLDER_DEPTH || !realpath(folder, path) ||
        names_find(&walk->folders, span_of(path)))
        return;
    struct dirent **entries = NULL;
    int count = names_intern(&walk->folders, span_of(path)) ? scandir(folder, &entries, NULL, alphasort) : -1;
    if (count < 0)
        report_warning(walk->found, (source_place){.file = folder}, "%s", strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        struct stat status;
        bool exists =
            name[0] != '.' && snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && stat(path, &status) == 0;
        if (exists && S_ISDIR(status.st_mode))
            add_folder(walk, path, kind_below(kind, name), depth + 1);
        else if (exists && S_ISREG(status.st_mode) && kind == FOLDER_SOURCE)
            note_file(walk, path);
        free(entries[i]);
    }
    free(entries);
}

const cpp_index *cpp_sources_of(cpp_sources *sources, const ue_asset *asset, report *found)
{
    span root = ue_project_root(asset->real ? asset->real : "");
    name_id id = names_find(&sources->roots, root);
    if (id || !root.size)
        return id ? sources->indexes.items[id - 1] : &sources->loose;
    source_walk walk = {.index = calloc(1, sizeof(cpp_index)), .found = found};
    if (!walk.index || !ARRAY_RESERVE(sources->indexes, (size_t)sources->indexes.count + 1) ||
        !names_intern(&sources->roots, root)) {
        free(walk.index);
        report_no_memory(found, (source_place){.file = asset->path});
        return &sources->loose;
    }
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(root.size > 1 ? root.size - 1 : 1), root.bytes);
    add_folder(&walk, folder, FOLDER_PROJECT, 0);
    ARRAY_EACH (each, walk.bodies.texts)
        add_file(&walk, *each);
    names_free(&walk.bodies);
    names_free(&walk.folders);
    return sources->indexes.items[sources->indexes.count++] = walk.index;
}

void cpp_sources_free(cpp_sources *sources)
{
    ARRAY_EACH (each, sources->indexes) {
        cpp_index_free(*each);
        free(*each);
    }
    ARRAY_FREE(sources->indexes);
    names_free(&sources->roots);
    cpp_index_free(&sources->loose);
}
