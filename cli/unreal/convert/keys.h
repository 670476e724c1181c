/* The keys of an imported tree. Where no blackboard declares a key, its type is inferred: each use narrows the
 * types that it may have, and the key is settled once one is chosen. */
#ifndef CLI_UNREAL_CONVERT_KEYS_H
#define CLI_UNREAL_CONVERT_KEYS_H

#include "cli/unreal/convert/conversion.h"

/* NULL if the tree has none. */
const import_key *keys_with_copse_name(const imported_tree *tree, const char *name);
/* These return KEY_SELF after a failure. */
key_index keys_find(const imported_tree *tree, const char *unreal);
/* Adds the key under a valid Copse name. If its type is open, an entry in the overrides settles it. */
key_index keys_add(struct conversion *conversion, import_key key);
/* Returns the key of that name, which is added if it is new. If its type is open and may be one of `types`, it is
 * narrowed to those. */
key_index keys_use(struct conversion *conversion, const char *label, const char *unreal, uint32_t types);
/* A key that nothing sets, for a node that has no usable one. */
key_index keys_stand_in(struct conversion *conversion, uint32_t types);
/* Gives every key of every tree a type, and every tree the keys of its subtrees. */
bool keys_settle(struct importer *importer);
/* The first key of `subtree` that `tree` has with another type or spelling, or NULL. */
const char *keys_conflict(const imported_tree *tree, const imported_tree *subtree);
/* Warns of what was inferred, and gives the keys to `def`. */
void keys_finish(struct conversion *conversion, tree_def *def);

static inline import_key *key_at(const struct conversion *conversion, key_index key)
{
    return &conversion->tree->keys.items[key];
}

#endif
