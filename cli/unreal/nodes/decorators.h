/* Converts a node's decorators, their abort modes, and the logic expression that combines them. */
#ifndef CLI_UNREAL_NODES_DECORATORS_H
#define CLI_UNREAL_NODES_DECORATORS_H

#include "cli/unreal/convert/conversion.h"

/* `owner` labels their node. */
void convert_decorators(struct conversion *conversion, const char *owner, const ue_value *decorators,
                        const ue_value *logic, uint8_t parent_modes, node_def_list *out);

#endif
