/* Reads a C++ expression that is a plain constant as the value that an asset would store for it. */
#ifndef CLI_UNREAL_CLASSES_CPP_LITERALS_H
#define CLI_UNREAL_CLASSES_CPP_LITERALS_H

#include "cli/unreal/classes/cpp_numbers.h"

/* The expression is the tokens from `first` to before `end`: a number, a bool, a text, an enumerator, a null pointer,
 * or a vector or rotator of numbers. Anything else gives UE_UNREAD. NULL when memory runs out. */
ue_value *cpp_literal(arena *storage, const cpp_scope *scope, const cpp_token *first, const cpp_token *end);

#endif
