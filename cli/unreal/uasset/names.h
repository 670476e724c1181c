/* Compares and trims the names of Unreal's objects and classes. */
#ifndef CLI_UNREAL_UASSET_NAMES_H
#define CLI_UNREAL_UASSET_NAMES_H

#include "core/base/buffer.h"

/* Unreal's names ignore case. */
bool ue_same(const char *a, const char *b);
bool ue_starts(const char *text, const char *prefix);
/* What follows the last slash of a path. */
const char *ue_last_part(const char *path);
/* A Blueprint's class is named after it, with _C. */
span ue_without_class_suffix(const char *name);

#endif
