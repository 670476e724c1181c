/* Turns a controller's sight and hearing into a `sense` on a tree's root. Unreal's perception writes no key, and each
 * game does that in its own code. So a tree gets a sense only when the overrides name its keys. */
#ifndef CLI_UNREAL_NODES_SENSES_H
#define CLI_UNREAL_NODES_SENSES_H

#include "cli/unreal/convert/conversion.h"

/* Makes it the first of the root's services, if the overrides have one for the tree. */
void add_root_sense(struct conversion *conversion, node_def *root);
/* Suggests an entry for each controller or pawn that has senses. False when memory runs out. */
bool suggest_senses(struct importer *importer);

#endif
