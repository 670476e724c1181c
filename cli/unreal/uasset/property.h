/* Reads the tagged properties of an exported object into a tree of values. */
#ifndef CLI_UNREAL_UASSET_PROPERTY_H
#define CLI_UNREAL_UASSET_PROPERTY_H

#include "cli/unreal/uasset/value.h"

/* A struct that lasts as long as the package. Properties at their class's default are absent. */
const ue_value *ue_properties(const ue_object *object, error *err);

#endif
