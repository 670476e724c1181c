/* Which trees and meshes a world uses. A zeroed usage is empty.
 *
 * A recipe is what a program is compiled from, as names with spaces between: the top tree, then a tag and a tree for
 * each dynamic subtree. The tag is empty for one that has been replaced, but may still run. Recipes are stored. */
#ifndef DAEMON_WORLD_ASSETS_IN_USE_H
#define DAEMON_WORLD_ASSETS_IN_USE_H

#include "core/run/sim.h"

typedef struct asset_usage {
    name_table recipes;
    name_table trees; /* All that the recipes name. */
    name_table meshes;
} asset_usage;

/* These are false when memory runs out. */
bool usage_add_recipe(asset_usage *used, span recipe);
bool usage_add_agents(asset_usage *used, const sim *world);
void usage_free(asset_usage *used);

bool recipe_is_valid(span recipe);
/* Whether agents could run it, with all its subtrees. */
bool recipe_compiles(const char *recipe, tree_set trees, error *err);

#endif
