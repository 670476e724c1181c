#include "cli/scenario/read/files.h"

#include "schema/doc/document.h"
#include "schema/doc/document_folder.h"

typedef struct scenario_search {
    scenario_files *files;
    report *found;
} scenario_search;

static void add_path(const scenario_search *search, const char *path)
{
    const char *copy = arena_text(&search->files->storage, path, strlen(path));
    if (!copy || !ARRAY_PUSH(search->files->paths, copy))
        report_no_memory(search->found, (source_place){.file = path});
}

/* A broken scenario must fail the run, not drop out of it. So a file counts if it does not parse, or has any of the
 * fields that a scenario needs. */
static void add_if_scenario(void *search, const char *path)
{
    report repeated = {0};
    document doc = {0};
    if (!document_read(&doc, path, &repeated) || doc_get(&doc.root, "scenario") || doc_get(&doc.root, "ticks") ||
        doc_get(&doc.root, "trees"))
        add_path(search, path);
    document_free(&doc);
    report_free(&repeated);
}

void scenario_files_add(scenario_files *files, const char *path, report *found)
{
    scenario_search search = {files, found};
    uint32_t before = files->paths.count;
    if (!is_folder(path)) {
        add_path(&search, path);
        return;
    }
    folder_each_document(path, &(folder_walk){add_if_scenario, &search, true, found});
    if (files->paths.count == before)
        report_error(found, (source_place){.file = path},
                     "this folder holds no scenario in a .yaml, .yml or .json file");
}

void scenario_files_free(scenario_files *files)
{
    ARRAY_FREE(files->paths);
    arena_free(&files->storage);
}
