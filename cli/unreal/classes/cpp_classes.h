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
    CPP_LATENT_ABORT = 8 /* AbortTask can return InProgress. */
};

/* Each of the three structs has a member for each assignment, the last one first. One that is conditional, or whose
 * value is no plain constant, is UE_UNREAD. */
typedef struct cpp_class {
    const char *name, *parent; /* As assets spell them, without U or A. `parent` may be NULL. */
    const char *file;          /* That of its constructor, or else of its declaration. */
    ue_value editable;         /* Each UPROPERTY(Edit...), with its initialiser; a null object if it has none. */
    ue_value assigned;         /* By its constructor. */
    ue_value senses; /* What any of its functions sets on a sense. A class of sense that it names is a true bool. */
    unsigned overrides;
    bool has_constructor, declares_constructor;
} cpp_class;

/* A zeroed index is empty. */
typedef struct cpp_index {
    ARRAY(cpp_class *) classes; /* That of name n is at n - 1. */
    name_table names;
    arena storage;
} cpp_index;

/* Takes a file's bytes, and copies what it needs. False when memory runs out. */
bool cpp_index_add(cpp_index *index, span bytes, const char *file);
/* NULL if `name` is NULL, or the index lacks the class. */
const cpp_class *cpp_index_find(const cpp_index *index, const char *name);
void cpp_index_free(cpp_index *index);

#endif
