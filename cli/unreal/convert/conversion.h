/* A conversion is one pass over one tree asset. It holds the pass's memory and its first failure.
 *
 * A tree is converted more than once. The analysis passes give no warnings, and only find its subtrees and how it uses
 * keys. The last pass knows the types of all keys, gives the warnings, and its result is kept. */
#ifndef CLI_UNREAL_CONVERT_CONVERSION_H
#define CLI_UNREAL_CONVERT_CONVERSION_H

#include "cli/unreal/convert/importer.h"
#include "core/tree/types/node_table.h"

/* Move To's subclass, which is a `move_to` too. */
#define DIRECT_MOVE_CLASS "BTTask_MoveDirectlyToward"

#define KEYS_OF(type) (1U << (type))
enum {
    KEYS_ANY = KEYS_OF(KEY_TYPE_COUNT) - 1,
    KEYS_NUMBER = KEYS_OF(KEY_INT) | KEYS_OF(KEY_FLOAT),
    KEYS_PLACE = KEYS_OF(KEY_VECTOR) | KEYS_OF(KEY_ACTOR),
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
    bool failed; /* The tree is lost, and `err` says why. Functions go on with harmless values. */
    error err;
    param_value spare_params[NODE_MOST_PARAMS]; /* Such values, for a node whose own could not be allocated. */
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

void convert_fail(struct conversion *conversion, const char *format, ...) PRINTF_LIKE(2, 3);
/* The cause has been reported at its place in the overrides. */
void convert_fail_for_overrides(struct conversion *conversion, const char *label);
/* `label` names the node, or is NULL for the whole tree. */
void convert_warn(struct conversion *conversion, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);
/* Counts one step of work, so that a file whose objects are shared many times over cannot take for ever. Returns false
 * after a failure. */
bool convert_step(struct conversion *conversion);
void *convert_alloc(struct conversion *conversion, size_t count, size_t size);
const char *convert_format(struct conversion *conversion, const char *format, ...) PRINTF_LIKE(2, 3);
/* The nearest valid Copse name, with room for a suffix. `text` itself if that is one. */
const char *convert_name(struct conversion *conversion, const char *text);
const char *convert_class_name(struct conversion *conversion, const char *class_name);
/* NULL for the classes that stand for a controller's usual filter, which in Copse is none. */
const char *convert_filter_name(struct conversion *conversion, const char *class_name);
/* The type whose row names this class of Unreal's AI module, or NULL. */
const node_type *convert_built_in_of_class(const char *class_name);
const char *convert_path(struct conversion *conversion, const ue_object *object);
const ue_value *convert_properties(struct conversion *conversion, const ue_object *object);
/* The items of an array that the tree's shape depends on. */
const ue_value *convert_items(struct conversion *conversion, const ue_value *list, uint32_t *count);
/* Returns a property, and marks it as understood. */
const ue_value *node_take(source_node *node, const char *name);
/* Whether a property was not taken, and is not one of the editor's own. */
bool node_has_unread(const source_node *node, const ue_value *property);
/* Gives `def` another type with its defaults, and keeps its name, decorators and services. */
void node_become(struct conversion *conversion, node_def *def, const node_type *type);
void node_become_failure(struct conversion *conversion, node_def *def);
/* Makes the test of a `blackboard` or `conditional_loop` have this value, whatever the keys hold. */
void node_test_constant(node_def *def, bool value);
/* A decorator with this value, before `invert`. */
void node_become_constant(struct conversion *conversion, node_def *def, bool value);

static inline const node_type *type_named(node_role role, const char *name)
{
    return node_type_find(role, span_of(name));
}

#endif
