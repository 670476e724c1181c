/* Which trees and meshes a world uses. A zeroed usage is empty.
 *
 * A program spec is what a program is compiled from, as names with spaces between: the top tree, then a tag and a tree
 * for each dynamic subtree. The tag is empty for one that has been replaced, but may still run. Specs are stored. */
#ifndef DAEMON_WORLD_STATE_ASSETS_IN_USE_H
#define DAEMON_WORLD_STATE_ASSETS_IN_USE_H

#include "core/run/sim.h"

typedef struct asset_usage {
    name_table specs;
    name_table trees; /* All that the specs name. */
    name_table meshes;
} asset_usage;

/* These are false when memory runs out. */
bool usage_add_spec(asset_usage *used, span spec);
bool usage_add_agents(asset_usage *used, const sim *simulation);
void usage_free(asset_usage *used);

bool program_spec_is_valid(span spec);
/* Whether agents could run it, with all its subtrees. */
bool program_spec_compiles(const char *spec, tree_set trees, error *err);

#endif
