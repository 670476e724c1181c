/* Gathers what is known of a node's class from its C++, the overrides and its Blueprints: the defaults of its
 * properties, which beat each other in that order, and the events that it implements. */
#ifndef CLI_UNREAL_NODES_CLASS_FACTS_H
#define CLI_UNREAL_NODES_CLASS_FACTS_H

#include "cli/unreal/convert/conversion.h"

/* Its entry in the overrides, or NULL. */
class_override *class_overrides_of(struct conversion *conversion, const ue_object *class_object);
/* NULL after a failure. */
game_class *game_class_for(struct conversion *conversion, const ue_object *class_object);

/* Remembers the names of the struct's members as the class's own, so that a misspelt one in the overrides shows. */
void class_note_properties(struct conversion *conversion, const game_class *game, const ue_value *properties);

#endif
