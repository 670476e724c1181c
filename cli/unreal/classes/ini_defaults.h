/* The defaults that a project gives to the engine's AI classes in Config/DefaultGame.ini and DefaultEngine.ini. No
 * asset stores a value that equals one of them. */
#ifndef CLI_UNREAL_CLASSES_INI_DEFAULTS_H
#define CLI_UNREAL_CLASSES_INI_DEFAULTS_H

#include "cli/unreal/uasset/project.h"
#include "cli/unreal/uasset/value.h"

/* A struct with the numbers and bools that the asset's project gives to a class of the AI module. Any other value is
 * UE_UNREAD. Its members are in `storage`. */
ue_value ini_defaults_of(arena *storage, const ue_asset *asset, const char *class_name, report *found);
/* Adds those of one file's bytes to such a struct. False when memory runs out. */
bool ini_defaults_add(arena *storage, span bytes, const char *class_name, ue_value *defaults);

#endif
