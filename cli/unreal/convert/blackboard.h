/* Reads the keys of a tree's blackboard asset, including those of its parents, and the values of their enums. */
#ifndef CLI_UNREAL_CONVERT_BLACKBOARD_H
#define CLI_UNREAL_CONVERT_BLACKBOARD_H

#include "cli/unreal/convert/conversion.h"

void convert_blackboard(struct conversion *conversion);
/* The name that designers see for an enum's value. */
const char *convert_enumerator(struct conversion *conversion, const ue_value *value);

#endif
