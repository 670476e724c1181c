/* Converts the properties of a built-in Unreal node to the parameters that its row in the node table names. */
#ifndef CLI_UNREAL_NODES_SETTINGS_H
#define CLI_UNREAL_NODES_SETTINGS_H

#include "cli/unreal/convert/conversion.h"

void convert_settings(struct conversion *conversion, source_node *node);
/* Converts only the properties that the node has, and whose parameters `fields` lacks. Returns a bit for each of those
 * parameters. */
uint32_t convert_other_settings(struct conversion *conversion, source_node *node, const doc_value *fields);

#endif
