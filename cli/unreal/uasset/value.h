/* The value of a property: a scalar, a reference to an object, or a struct or list of further values. */
#ifndef CLI_UNREAL_UASSET_VALUE_H
#define CLI_UNREAL_UASSET_VALUE_H

#include "cli/unreal/uasset/package.h"

typedef enum ue_kind {
    UE_UNREAD, /* Of a type whose layout is not known. */
    UE_BOOL,
    UE_INT,
    UE_REAL,
    UE_TEXT,
    UE_ENUM,
    UE_OBJECT,
    UE_STRUCT,
    UE_LIST /* An array, a set, a map's {Key, Value} pairs, a tag container, or the numbers of a vector or its like. */
} ue_kind;

typedef struct ue_value {
    ue_kind kind;
    const char *name; /* "" in a list. */
    const char *type; /* The struct's name, or else such as "FloatProperty". */
    int64_t integer;  /* Also a bool. */
    double real;      /* A 32-bit float is the double with the same shortest spelling. */
    const char *text; /* An enum's is such as "EBTFlowAbortMode::Both". */
    const ue_object *object;
    const ue_package *package;     /* The one that it was read from, if any. */
    struct ue_value *first, *next; /* The members or items of this one; the next of its parent's. */
    span after;                    /* Of a whole object: the bytes after its properties. */
} ue_value;

/* These accept NULL, and give NULL for what is absent or of another kind. */
const ue_value *ue_member(const ue_value *parent, const char *name);
const char *ue_member_text(const ue_value *parent, const char *name);
const ue_object *ue_member_object(const ue_value *parent, const char *name);
const ue_value *ue_member_items(const ue_value *parent, const char *name);
/* Returns 0 for what is absent or of another kind. */
int64_t ue_member_int(const ue_value *parent, const char *name);

/* False if it is no number. */
bool ue_number(const ue_value *value, double *number);
/* "Both" for "EBTFlowAbortMode::Both". */
const char *ue_enumerator(const char *text);
/* Whether a name is missing, empty or "None". */
bool ue_is_none(const char *name);

/* `over`, with what it takes from its default `base`: the members of structs and the entries of sets and maps that it
 * lacks, at every depth. NULL when memory runs out. */
const ue_value *ue_merge(arena *storage, const ue_value *base, const ue_value *over);

#endif
