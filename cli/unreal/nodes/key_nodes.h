/* Converts the nodes whose settings depend on the type of their key: those that test, compare or set keys. */
#ifndef CLI_UNREAL_NODES_KEY_NODES_H
#define CLI_UNREAL_NODES_KEY_NODES_H

#include "cli/unreal/convert/conversion.h"

void convert_key_test(struct conversion *conversion, source_node *node);
void convert_compare_keys(struct conversion *conversion, source_node *node);
void convert_set_key(struct conversion *conversion, source_node *node, key_type type);
#endif
