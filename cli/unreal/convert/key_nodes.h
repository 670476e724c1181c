/* Converts the nodes whose settings depend on the type of their key: those that test, compare or set keys. */
#ifndef CLI_UNREAL_CONVERT_KEY_NODES_H
#define CLI_UNREAL_CONVERT_KEY_NODES_H

#include "cli/unreal/convert/conversion.h"

void convert_key_test(struct conversion *conversion, source_node *node);
void convert_compare_keys(struct conversion *conversion, source_node *node);
void convert_set_key(struct conversion *conversion, source_node *node, key_type type);
/* The type for the end of a class's name, such as "Int32" or "Object"; -1 if Copse has none. */
int key_type_of_suffix(const char *suffix);
/* Makes `key->type`'s value from a property. False if it is of no use. */
bool convert_key_value(struct conversion *conversion, const ue_value *value, const key_def *key, key_value *out);

#endif
