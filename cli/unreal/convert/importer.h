/* The state of one import: the trees found so far, their keys, and the game's classes that they use. */
#ifndef CLI_UNREAL_CONVERT_IMPORTER_H
#define CLI_UNREAL_CONVERT_IMPORTER_H

#include "cli/unreal/classes/blueprint.h"
#include "cli/unreal/classes/cpp_sources.h"
#include "cli/unreal/convert/overrides.h"
#include "cli/unreal/handlers/required_handlers.h"
#include "cli/unreal/uasset/project.h"

typedef enum key_source {
    KEY_DECLARED,  /* By the blackboard, the overrides or the importer itself. */
    KEY_UNTYPED,   /* The blackboard has it, with a type that Copse lacks. */
    KEY_USED,      /* Only a node names it. */
    KEY_OF_SUBTREE /* Only a subtree has it. */
} key_source;

typedef struct import_key {
    const char *unreal; /* Its name in Unreal. */
    key_def def;        /* Only the name counts until it is settled. */
    uint32_t types;     /* A bit for each key_type that it may still have. */
    key_source source;
    const char *cause;          /* The node or subtree that brought it in. */
    const ue_object *synced_in; /* Of an Instance Synced key: the oldest ancestor of its blackboard. */
    bool is_settled, is_guess;
    bool has_fallback; /* A setting bound to it has this value while the key is missing. */
    double fallback;
} import_key;

typedef enum tree_state { TREE_WAITING, TREE_CONVERTING, TREE_DONE, TREE_SKIPPED } tree_state;

typedef struct tree_call {
    struct imported_tree *tree;
    bool is_dynamic;
} tree_call;

typedef struct imported_tree {
    const ue_object *object;
    const ue_asset *asset;
    const char *name;   /* Of the tree, and of its file before .yaml. */
    const char *header; /* The document's first line, which says whose file it is. */
    tree_state state;
    ARRAY(import_key) keys; /* SelfActor comes first. */
    ARRAY(tree_call) calls;
    uint8_t root_modes;              /* The abort modes that all its callers permit on its root (B74). */
    ue_value ai_system, usual_sight; /* What its project's .ini files give to AISystem and AISenseConfig_Sight. */
    report found;
    buffer text;
    tree_def *def; /* `text`, read back. */
} imported_tree;

/* A Blueprint or C++ class, or one of the engine's that is no built-in or has an entry in the overrides. */
typedef struct game_class {
    const char *path, *handler;
    span project;             /* The folder of the trees that use it: a path means another class in another project. */
    const ue_value *defaults; /* May be NULL, as may all the pointers below. */
    class_override *overrides;
    const ue_object *blueprint;
    const char *base;            /* The first of its C++ ancestors that is not in the project's sources. */
    const char *without_source;  /* A C++ class of its lineage whose constructor was not found. */
    const char *pending_warning; /* A warning about this class that has not been given yet. */

    /* Structs of which the members' names count. */
    ue_value variables; /* Those that the class declares. One that has no value anywhere is zero. */
    ue_value scratch;   /* Those that are only a Blueprint's working memory. */
    ue_value unknowns;  /* Those that C++ works out. A member's text is the file. */

    event_set events; /* Those that were found. EVENT_ABORT stands for a latent abort. */
    bool has_all_events;
    bool needs_source; /* It has settings, such as an interval, that Copse acts on. */
} game_class;

typedef struct suggestion {
    overrides_section section;
    const char *name;    /* The entry's key. */
    const char *subject; /* The class that it is about. */
    const char *type;    /* The built-in that it would give. */
    const char *entry;   /* Its value in YAML, on one line. */
} suggestion;

/* Starts zeroed, and must not move. */
struct importer {
    const char *folder; /* For the documents. NULL if they stay in memory. */
    ue_project project;
    struct overrides overrides;
    ARRAY(imported_tree *) trees;
    ARRAY(game_class *) classes;
    cpp_sources sources;
    ARRAY(suggestion) suggestions;
    uint32_t renamed_nodes;
    const char *first_renamed, *first_renamed_in; /* What it was and is, and its asset's path. */
    handler_list handlers;
    report found; /* What belongs to no tree. */
    arena storage;
};

#endif
