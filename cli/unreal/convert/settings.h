/* Converts the properties of a built-in Unreal node to the parameters that its row in the node table names. */
#ifndef CLI_UNREAL_CONVERT_SETTINGS_H
#define CLI_UNREAL_CONVERT_SETTINGS_H

#include "cli/unreal/convert/conversion.h"

void convert_settings(struct conversion *conversion, source_node *node);
#endif
