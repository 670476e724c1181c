/* A collection of the trees in the files and folders that a user names, and of the subtrees that they call. A zeroed
 * collection is empty. */
#ifndef SCHEMA_DOC_TREE_FILES_H
#define SCHEMA_DOC_TREE_FILES_H

#include "core/base/names.h"
#include "core/tree/def.h"

typedef struct tree_files {
    ARRAY(tree_def *) trees; /* Owned. */

    name_table defined, refused; /* The names of trees that were read, and of those that had errors. */
    name_table files_read, folders_indexed;
    name_table neighbours; /* "FOLDER TREE" for each tree in an indexed folder. */
    ARRAY(const char *) neighbour_paths;
    arena storage;
} tree_files;

/* Reads a file, or the trees among the .yaml, .yml and .json files in and below a folder. A file counts once. */
void tree_files_add(tree_files *files, const char *path, report *found);
/* Looks for each subtree that is still missing in its caller's folder: as NAME.yaml, then in any file there. */
void tree_files_add_subtrees(tree_files *files, report *found);
/* tree_set_check, except that calling a tree whose errors were reported is no further error. */
void tree_files_check(const tree_files *files, report *found);
tree_set tree_files_set(const tree_files *files);
void tree_files_free(tree_files *files);

#endif
