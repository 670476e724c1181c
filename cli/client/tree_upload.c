#include "cli/client/tree_upload.h"

#include "schema/doc/document.h"
#include "schema/doc/document_folder.h"
#include "schema/doc/tree_files.h"

static void pack_file(tree_upload *upload, const char *path)
{
    size_t start = upload->bytes.size;
    if (document_read_bytes(path, &upload->bytes, &upload->found))
        json_array_append_new(upload->files, json_pack("{so sI}", "file", printable_string(path), "size",
                                                       (json_int_t)(upload->bytes.size - start)));
}

/* Only reading a folder's files shows which of them are trees. */
static void pack_folder(tree_upload *upload, const char *path)
{
    tree_files inside = {0};
    tree_files_add(&inside, path, &upload->found);
    ARRAY_EACH (tree, inside.trees)
        pack_file(upload, (*tree)->place.file);
    tree_files_free(&inside);
}

tree_upload tree_upload_of(char *const *paths)
{
    tree_upload upload = {.files = json_array()};
    for (; *paths; paths++) {
        if (is_folder(*paths))
            pack_folder(&upload, *paths);
        else
            pack_file(&upload, *paths);
    }
    return upload;
}
