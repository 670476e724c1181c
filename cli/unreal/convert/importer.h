/* The state of one import: the trees found so far, their keys, and the game's classes that they use. */
#ifndef CLI_UNREAL_CONVERT_IMPORTER_H
#define CLI_UNREAL_CONVERT_IMPORTER_H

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
    const char *cause; /* The node or subtree that brought it in. */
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
    uint8_t root_modes; /* The abort modes that all its callers permit on its root (B74). */
    report found;
    buffer text;
    tree_def *def; /* `text`, read back. */
} imported_tree;

/* A Blueprint or C++ class, or one of the engine's that only a game can perform. */
typedef struct game_class {
    const char *path, *handler;
    span project;              /* The folder of the trees that use it: a path means another class in another project. */
    const ue_value *defaults;  /* May be NULL. */
    class_override *overrides; /* Likewise. */
    const char *pending_warning; /* A warning about this class that has not been given yet. */
} game_class;

/* Starts zeroed, and must not move. */
struct importer {
    const char *folder; /* For the documents. NULL if they stay in memory. */
    ue_project project;
    struct overrides overrides;
    ARRAY(imported_tree *) trees;
    ARRAY(game_class *) classes;
    handler_list handlers;
    report found; /* What belongs to no tree. */
    arena storage;
};

#endif
