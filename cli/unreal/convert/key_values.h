/* Reads the properties that concern keys: a key's type, a value for a key, and the key that a setting is bound to. */
#ifndef CLI_UNREAL_CONVERT_KEY_VALUES_H
#define CLI_UNREAL_CONVERT_KEY_VALUES_H

#include "cli/unreal/convert/conversion.h"

/* The type for the end of a class's name, such as "Int32" or "Object"; -1 if Copse has none. */
int key_type_of_suffix(const char *suffix);
/* Makes `key->type`'s value from a property. False if it is of no use. */
bool convert_key_value(struct conversion *conversion, const ue_value *value, const key_def *key, key_value *out);

/* Since 5.5 a setting may be a struct with a value and a key. Gives the value, or NULL for the default. */
const ue_value *setting_unwrap(const ue_value *value, const char **key);
/* The key that a selector chooses. Without a choice it is the first of `types`, as in Unreal, or KEY_NONE. */
key_index setting_key(struct conversion *conversion, source_node *node, const char *property, uint32_t types);

#endif
