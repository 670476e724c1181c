/* What the parts of the converter share.
 *
 * A tree is converted more than once. The surveys are silent, and only find its subtrees and how it uses keys; the last
 * pass has the types of all keys, gives the warnings and is kept. */
#ifndef CLI_UNREAL_CONVERT_CONVERSION_H
#define CLI_UNREAL_CONVERT_CONVERSION_H

#include "cli/unreal/import.h"

#define KEYS_OF(type) (1U << (type))
enum {
    KEYS_ANY = KEYS_OF(KEY_TYPE_COUNT) - 1,
    KEYS_NUMBER = KEYS_OF(KEY_INT) | KEYS_OF(KEY_FLOAT),
    KEYS_TEXT = KEYS_OF(KEY_NAME) | KEYS_OF(KEY_STRING),
    ANY_ABORT_MODE = (1 << (ABORTS_BOTH + 1)) - 1,
    MOST_TAKEN = 32
};

struct conversion {
    struct importer *importer;
    imported_tree *tree;
    bool is_analysis;
    arena *storage;
    uint32_t steps;
    uint32_t renamed_nodes;
    const char *first_renamed;
    bool failed; /* The tree is lost, and `err` says why. Functions go on with harmless values. */
    error err;
};

/* A node, decorator or service of the asset, on its way to `def`. */
typedef struct source_node {
    const ue_value *properties; /* With its class's defaults. */
    const char *class_name;
    const char *label; /* For messages. */
    game_class *game;  /* NULL for a built-in node. */
    const char *taken[MOST_TAKEN];
    uint32_t taken_count;
    uint8_t parent_modes; /* What its parent composite permits. */
    node_def *def;
} source_node;

/* conversion.c */
void convert_fail(struct conversion *conversion, const char *format, ...) PRINTF_LIKE(2, 3);
/* `label` names the node, or is NULL for the whole tree. */
void convert_warn(struct conversion *conversion, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
/* Counts work, so that a file whose objects are shared many times over cannot take for ever. False after a failure. */
bool convert_step(struct conversion *conversion);
void *convert_alloc(struct conversion *conversion, size_t count, size_t size);
const char *convert_format(struct conversion *conversion, const char *format, ...) PRINTF_LIKE(2, 3);
/* The nearest valid Copse name, with room for a suffix. `text` itself if that is one. */
const char *convert_name(struct conversion *conversion, const char *text);
const char *convert_class_name(struct conversion *conversion, const char *class_name);
const char *convert_path(struct conversion *conversion, const ue_object *object);
const ue_value *convert_properties(struct conversion *conversion, const ue_object *object);
/* The items of an array that the tree's shape depends on. */
const ue_value *convert_items(struct conversion *conversion, const ue_value *list, uint32_t *count);
/* A property, which then counts as understood. */
const ue_value *node_take(source_node *node, const char *name);
/* Whether a property was not taken, and is not one of the editor's own. */
bool node_has_unread(const source_node *node, const ue_value *property);
/* Gives `def` another type with its defaults, and keeps its name and what hangs on it. */
void node_become(node_def *def, node_kind kind);
void node_become_failure(node_def *def);
/* A decorator with this value, before `invert`. */
void node_become_constant(node_def *def, bool value);

/* nodes.c */
/* False if the tree has no root, or after a failure. */
bool convert_tree(struct conversion *conversion, tree_def *def);
/* Fills in all of `node->def` but what hangs on it. Set `def` and `parent_modes` first. */
bool convert_item(struct conversion *conversion, const ue_object *object, node_role role, source_node *node);

/* decorators.c: `owner` labels their node. */
void convert_decorators(struct conversion *conversion, const char *owner, const ue_value *decorators,
                        const ue_value *logic, uint8_t parent_modes, node_def_list *out);

/* settings.c */
void convert_settings(struct conversion *conversion, source_node *node);
/* Since 5.5 a setting may be a struct with a value and a key. Gives the value, or NULL for the default. */
const ue_value *setting_unwrap(const ue_value *value, const char **key);
/* The key that a selector chooses. Without a choice it is the first of `types`, as in Unreal, or KEY_NONE. */
key_index setting_key(struct conversion *conversion, source_node *node, const char *property, uint32_t types);

/* key_nodes.c: the settings that depend on a key's type. */
void convert_key_test(struct conversion *conversion, source_node *node);
void convert_compare_keys(struct conversion *conversion, source_node *node);
void convert_set_key(struct conversion *conversion, source_node *node, key_type type);
/* The type for the end of a class's name, such as "Int32" or "Object"; -1 if Copse has none. */
int key_type_of_suffix(const char *suffix);
/* Makes `key->type`'s value from a property. False if it is of no use. */
bool convert_key_value(struct conversion *conversion, const ue_value *value, const key_def *key, key_value *out);

/* game_class.c */
game_class *game_class_for(struct conversion *conversion, const ue_object *class_object);
/* Fills in the handler, the overrides, and the properties that nothing took as `params`. */
void convert_game_node(struct conversion *conversion, source_node *node);

/* blackboard.c */
void convert_blackboard(struct conversion *conversion);
/* The name that designers see for an enum's value. */
const char *convert_enumerator(struct conversion *conversion, const ue_value *value);

/* keys.c. These give KEY_SELF after a failure. */
key_index keys_find(const imported_tree *tree, const char *unreal);
/* Gives it a Copse name. An entry of the overrides settles a key that is not settled. */
key_index keys_add(struct conversion *conversion, import_key key);
/* The key of that name, added if it is new. If its type is open and can be one of `types`, it will be. */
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
