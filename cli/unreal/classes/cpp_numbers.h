/* Works out a C++ expression of numbers: literals, names whose values are known, parentheses, and + - * /. */
#ifndef CLI_UNREAL_CLASSES_CPP_NUMBERS_H
#define CLI_UNREAL_CLASSES_CPP_NUMBERS_H

#include "cli/unreal/classes/cpp_tokens.h"
#include "cli/unreal/uasset/value.h"

enum { CPP_NAME_LEVELS = 3 };

/* What an expression's names can stand for. Each pointer is to a struct, or is NULL. */
typedef struct cpp_scope {
    const ue_value *names[CPP_NAME_LEVELS]; /* The first that has a name gives its value. */
    const ue_value *pointed;                /* The members in expressions such as `Sight->SightRadius`. */
} cpp_scope;

/* Like ue_member, but letter case counts. */
const ue_value *cpp_member(const ue_value *parent, span name);
/* The expression is the tokens from `first` to before `end`. Gives a UE_INT or a UE_REAL, or returns false. */
bool cpp_number(const cpp_scope *scope, const cpp_token *first, const cpp_token *end, ue_value *value);
/* Gives a value the `type` of its variable, such as "FloatProperty", and converts a number as C++ would. */
void cpp_convert_to(ue_value *value, const char *type);

#endif
