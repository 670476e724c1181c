#include "schema/doc/document_folder.h"

#include "core/base/terms.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

const char *const document_extensions[] = {".yaml", ".yml", ".json", NULL};

bool is_document_file(const char *path)
{
    const char *dot = strrchr(path, '.');
    struct stat status;
    return dot && term_find(document_extensions, span_of(dot)) >= 0 && stat(path, &status) == 0 &&
           S_ISREG(status.st_mode);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void visit_entry(const char *path, const folder_walk *walk)
{
    struct stat status;
    if (walk->with_subfolders && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        folder_each_document(path, walk);
    else if (is_document_file(path))
        walk->visit(walk->context, path);
}

void folder_each_document(const char *folder, const folder_walk *walk)
{
    struct dirent **entries = NULL;
    int count = scandir(*folder ? folder : ".", &entries, is_visible, alphasort);
    if (count < 0)
        report_error(walk->found, (source_place){.file = folder}, "%s", strerror(errno));
    const char *slash = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";
    buffer path = {0};
    for (int i = 0; i < count; i++) {
        buffer_clear(&path);
        buffer_printf(&path, "%s%s%s", folder, slash, entries[i]->d_name);
        const char *text = buffer_text(&path);
        if (path.failed)
            report_no_memory(walk->found, (source_place){.file = folder});
        else
            visit_entry(text, walk);
        free(entries[i]);
    }
    buffer_free(&path);
    free(entries);
}
