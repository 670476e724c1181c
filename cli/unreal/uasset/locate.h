/* Finds the file of a package on disk. Paths have room for PATH_MAX bytes. File names ignore case, as they do on
 * Windows. */
#ifndef CLI_UNREAL_UASSET_LOCATE_H
#define CLI_UNREAL_UASSET_LOCATE_H

#include "core/base/buffer.h"

#include <limits.h>

/* Finds "/Game/X/Y" or "/Plugin/X/Y" in the project or plugin that holds `referrer`, an absolute path. */
bool ue_locate_package(const char *referrer, const char *package, char *path);
/* Finds the asset of that name in the referrer's folder. */
bool ue_locate_beside(const char *referrer, const char *name, char *path);
/* The end of an absolute path that is the same in every checkout: from Content, or from the plugin's folder. */
const char *ue_project_path(const char *path);
/* The folder that holds an asset's `Content`, or the `Plugins` above that, with its slash. Empty if there is none. */
span ue_project_root(const char *path);

#endif
