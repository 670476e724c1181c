/* Converts the properties of a built-in Unreal node to the parameters that its row in the node table names. */
#ifndef CLI_UNREAL_CONVERT_SETTINGS_H
#define CLI_UNREAL_CONVERT_SETTINGS_H

#include "cli/unreal/convert/conversion.h"

void convert_settings(struct conversion *conversion, source_node *node);
/* Since 5.5 a setting may be a struct with a value and a key. Gives the value, or NULL for the default. */
const ue_value *setting_unwrap(const ue_value *value, const char **key);
/* The key that a selector chooses. Without a choice it is the first of `types`, as in Unreal, or KEY_NONE. */
key_index setting_key(struct conversion *conversion, source_node *node, const char *property, uint32_t types);

#endif
