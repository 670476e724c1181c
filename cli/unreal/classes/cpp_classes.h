/* What a project's C++ says about its classes, as far as that is plain without a compiler: their parents, the
 * properties that the editor shows, and the constants that their constructors assign. */
#ifndef CLI_UNREAL_CLASSES_CPP_CLASSES_H
#define CLI_UNREAL_CLASSES_CPP_CLASSES_H

#include "cli/unreal/uasset/value.h"
#include "core/base/names.h"

/* The virtual functions of a node that matter to an import. */
enum cpp_override {
    CPP_SEARCH_START = 1,
    CPP_NODE_ACTIVATION = 2,
    CPP_NODE_DEACTIVATION = 4,
    CPP_BECOME_RELEVANT = 8,
    CPP_CEASE_RELEVANT = 16,
    CPP_TICK = 32,
    CPP_LATENT_ABORT = 64 /* AbortTask can return InProgress. */
};

/* Each of the structs has a member for each assignment, the last one first. One that is conditional, or whose value
 * is no plain constant, is UE_UNREAD. */
typedef struct cpp_class {
    const char *name, *parent; /* As assets spell them, without U or A. `parent` may be NULL. */
    const char *file;          /* That of its constructor, or else of its declaration. */
    /* Each UPROPERTY(Edit...), with its initialiser; a null object if it has none. The `type` of a number or a bool is
     * the declared one. */
    ue_value editable;
    ue_value assigned;  /* By its constructor. */
    ue_value elsewhere; /* By its other functions, all UE_UNREAD. A member's text is the function. */
    ue_value calls;     /* The functions that its constructor calls. Only their names count. */
    ue_value senses;    /* What any of its functions sets on a sense. A class of sense that it names is a true bool. */
    unsigned overrides;
    bool has_constructor, declares_constructor;
} cpp_class;

/* A zeroed index is empty. */
typedef struct cpp_index {
    ARRAY(cpp_class *) classes; /* That of name n is at n - 1. */
    name_table names;
    arena storage;
} cpp_index;

/* Takes a file's bytes, and copies what it needs. Headers should come first, since a constructor may use the
 * values in them. False when memory runs out. */
bool cpp_index_add(cpp_index *index, span bytes, const char *file);
/* NULL if `name` is NULL, or the index lacks the class. */
const cpp_class *cpp_index_find(const cpp_index *index, const char *name);
/* Whether a member of `elsewhere` is assigned while an object is being set up. */
bool cpp_is_setup(const cpp_class *owner, const ue_value *assignment);
void cpp_index_free(cpp_index *index);

#endif
