/* The overrides file gives what no asset stores, such as the defaults of a C++ class. The importer never changes one
 * that exists. */
#ifndef CLI_UNREAL_CONVERT_OVERRIDES_H
#define CLI_UNREAL_CONVERT_OVERRIDES_H

#include "cli/unreal/uasset/property.h"
#include "core/base/names.h"
#include "schema/doc/document.h"

/* Not .yaml, so that a pattern for the trees beside it leaves it out. */
#define OVERRIDES_FILE_NAME "import.overrides"

typedef enum overrides_section { SECTION_CLASSES, SECTION_CONTEXTS, SECTION_SENSES, SECTION_KEYS } overrides_section;

/* As the file spells them. The list ends with NULL. */
extern const char *const overrides_section_names[];

/* What `as` makes of a class's nodes. */
typedef enum class_fate { FATE_USUAL, FATE_GAME, FATE_NOTHING, FATE_BUILT_IN } class_fate;

typedef struct class_override {
    const char *class_name; /* With or without _C, or a whole path. */
    const char *handler;    /* NULL: named after the class. */
    bool has_events, has_latent_abort, latent_abort, is_used;
    event_set events;
    const ue_value *defaults;          /* As if the class's asset held them. May be NULL. */
    const doc_value *written_defaults; /* The same as the file has them. */
    name_table properties;             /* With `defaults`: the names that the class's sources and nodes have shown. */
    class_fate fate;
    const doc_value *built_in; /* With FATE_BUILT_IN: a map that has a `type`. */
    source_place place;
} class_override;

/* The key that holds what a context of the game's queries provides. */
typedef struct context_override {
    const char *class_name, *key;
    source_place place;
    bool is_used;
} context_override;

/* The `sense` on a tree's root. */
typedef struct sense_override {
    const doc_value *entry; /* A map, whose own key is the tree's name. */
    bool is_used;
} sense_override;

typedef struct key_override {
    key_def def;
    bool is_used;
} key_override;

/* Zeroed: there are none. */
struct overrides {
    ARRAY(class_override) classes;
    ARRAY(context_override) contexts;
    ARRAY(sense_override) senses;
    ARRAY(key_override) keys;
    document doc;
};

/* Free it after a failure too. */
bool overrides_read(struct overrides *overrides, const char *path, report *found);
bool overrides_parse(struct overrides *overrides, span bytes, const char *file, report *found);
void overrides_free(struct overrides *overrides);

/* `path` is such as "/Game/AI/Attack.Attack_C". An entry for the path beats one for the name. NULL if there is none. */
class_override *overrides_for_class(const struct overrides *overrides, const char *path, const char *name);
context_override *overrides_for_context(const struct overrides *overrides, const char *path, const char *name);
sense_override *overrides_for_tree(const struct overrides *overrides, const char *name);
key_override *overrides_for_key(const struct overrides *overrides, const char *name);

#endif
