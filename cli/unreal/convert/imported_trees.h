/* The list of trees in an import. A tree joins it when the user names it or another tree calls it, and then gets a
 * name that belongs to no other tree or file. */
#ifndef CLI_UNREAL_CONVERT_IMPORTED_TREES_H
#define CLI_UNREAL_CONVERT_IMPORTED_TREES_H

#include "cli/unreal/convert/importer.h"

#include <limits.h>

/* The tree for that export, added if it is new. NULL when memory runs out. */
imported_tree *import_tree_for(struct importer *importer, const ue_object *object);
/* Appends the path of the tree's document. */
void import_put_path(const struct importer *importer, const char *name, buffer *out);
/* Reports why, and leaves the tree out of the import. */
void import_skip_tree(imported_tree *tree, const char *why);

/* How the first line of each imported document starts. */
#define HEADER_START "# Imported from "
enum { MOST_HEADER_BYTES = 4 * PATH_MAX };
/* The first line of a file, without the line ending or byte order mark that Git or an editor may have changed. Returns
 * NULL for a missing or empty file. */
const char *import_first_line(const char *path, char line[MOST_HEADER_BYTES]);
/* The slash that goes between this folder and a file's name, or "" if none is needed. */
const char *import_separator(const char *folder);

#endif
