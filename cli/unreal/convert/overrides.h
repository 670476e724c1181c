/* The overrides file gives what no asset stores, such as the defaults of a C++ class. The importer never changes one
 * that exists. */
#ifndef CLI_UNREAL_CONVERT_OVERRIDES_H
#define CLI_UNREAL_CONVERT_OVERRIDES_H

#include "cli/unreal/uasset/property.h"
#include "schema/doc/document.h"

/* Not .yaml, so that a pattern for the trees beside it leaves it out. */
#define OVERRIDES_FILE_NAME "import.overrides"

typedef struct class_override {
    const char *class_name; /* With or without _C, or a whole path. */
    const char *handler;    /* NULL: named after the class. */
    bool has_events, latent_abort, is_used;
    event_set events;
    const ue_value *defaults; /* As if the class's asset held them. May be NULL. */
    source_place place;
} class_override;

typedef struct key_override {
    key_def def;
    bool is_used;
} key_override;

/* Zeroed: there are none. */
struct overrides {
    ARRAY(class_override) classes;
    ARRAY(key_override) keys;
    document doc;
};

/* Free it after a failure too. */
bool overrides_read(struct overrides *overrides, const char *path, report *found);
void overrides_free(struct overrides *overrides);

/* `path` is such as "/Game/AI/Attack.Attack_C". An entry for the path beats one for the name. NULL if there is none. */
class_override *overrides_for_class(const struct overrides *overrides, const char *path, const char *name);
key_override *overrides_for_key(const struct overrides *overrides, const char *name);

#endif
