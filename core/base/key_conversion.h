/* A key keeps its value when an edit changes its type, if the new type can hold exactly that value. The engine and a
 * client's mirror both convert with this, so they agree. */
#ifndef CORE_BASE_KEY_CONVERSION_H
#define CORE_BASE_KEY_CONVERSION_H

#include "core/base/terms.h"

static inline bool key_type_is_text(key_type type)
{
    return type == KEY_NAME || type == KEY_STRING || type == KEY_CLASS;
}

/* Gives `*value` the type `to`, or returns false and leaves it alone. `words` are the values of `to` if that is an
 * enum. An enum comes with its word in `text`, unless only its position is known. */
bool key_value_convert(key_value *value, key_type to, const char *const *words, uint32_t word_count);

#endif
