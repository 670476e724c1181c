/* The asset files of one import: finding them, opening each once, and following references between them. */
#ifndef CLI_UNREAL_UASSET_PROJECT_H
#define CLI_UNREAL_UASSET_PROJECT_H

#include "cli/unreal/uasset/property.h"
#include "core/base/names.h"
#include "core/base/report.h"

typedef struct ue_asset {
    ue_package package; /* First, so that a package leads to its asset. */
    const char *path;   /* For messages. */
    const char *real;   /* Absolute, without links; NULL for an asset that is not on disk. */
    const char *name;   /* The file's, without folder and extension. */
    span mapped;
    bool is_given;  /* A path on the command line is this file, or a folder above it. */
    bool is_named;  /* A path on the command line is this very file. */
    bool is_open;   /* `package` can be used. */
    bool is_broken; /* It has been reported. */
} ue_asset;

/* Zeroed, but for `found` and `keeps`. */
typedef struct ue_project {
    ARRAY(ue_asset *) assets; /* The real path of asset n is name n + 1, for those on disk. */
    name_table real_paths;
    report *found; /* Gets the files that cannot be read, and references that were followed by a guess. */
    bool (*keeps)(const ue_package *package); /* Which assets without a tree stay open after a search. May be NULL. */
    arena storage;
} ue_project;

/* Lists a file, or the .uasset files below a folder in the order of their paths. */
void ue_project_add_path(ue_project *project, const char *path);
/* Adds an asset named after its main export; the first should be a tree. The bytes must outlast the project, which must
 * have no assets on disk. */
void ue_project_add_bytes(ue_project *project, span bytes);
void ue_project_free(ue_project *project);

/* The tree in a listed asset. NULL if there is none, which is reported unless it merely lies in a given folder. */
const ue_object *ue_project_find_tree(ue_project *project, ue_asset *asset);
/* The export that `target`, an object of `from`, stands for. The message follows its name: "was not found". */
const ue_object *ue_project_resolve(ue_project *project, const ue_package *from, const ue_object *target, error *err);

static inline const ue_asset *ue_asset_of(const ue_package *package)
{
    return (const ue_asset *)package;
}

#endif
