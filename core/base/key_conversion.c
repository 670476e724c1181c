#include "core/base/key_conversion.h"

#include "core/base/limits.h"
#include "core/base/text.h"

/* An enum and an int convert by position, as copse_set_int and copse_get_key treat them. */
static bool convert_number(key_value *value, key_type to, uint32_t word_count)
{
    key_type from = value->type;
    bool fits = from == KEY_ENUM ? to == KEY_INT || to == KEY_ENUM
                : to == KEY_ENUM ? from == KEY_INT
                                 : from <= KEY_FLOAT && to <= KEY_FLOAT;
    double number = from == KEY_FLOAT ? (double)value->real : (double)value->integer;
    double least = to == KEY_INT ? INT32_MIN : 0;
    double most = to == KEY_INT ? INT32_MAX : to == KEY_BOOL ? 1 : (double)word_count - 1;
    if (!fits || value->cleared)
        return false;
    if (to == KEY_FLOAT ? (double)(float)number != number
                        : !(number >= least && number <= most) || (double)(int32_t)number != number)
        return false;
    *value = to == KEY_FLOAT ? (key_value){.type = to, .real = (float)number}
                             : (key_value){.type = to, .integer = (int32_t)number};
    return true;
}

static bool convert_to_enum(key_value *value, span word, const char *const *words, uint32_t word_count)
{
    for (uint32_t position = 0; position < word_count; position++) {
        if (text_equal(span_of(words[position]), word)) {
            *value = (key_value){.type = KEY_ENUM, .integer = (int32_t)position};
            return true;
        }
    }
    return false;
}

bool key_value_convert(key_value *value, key_type to, const char *const *words, uint32_t word_count)
{
    if (value->type == to && (to != KEY_ENUM || value->cleared))
        return true;
    bool has_text = key_type_is_text(value->type) || (value->type == KEY_ENUM && value->text.size);
    if (!has_text || (!key_type_is_text(to) && to != KEY_ENUM))
        return convert_number(value, to, word_count);
    span text = value->cleared ? span_of("") : value->text;
    if (to == KEY_ENUM)
        return convert_to_enum(value, text, words, word_count);
    if (to != KEY_STRING && text.size > LIMIT_NAME_BYTES)
        return false;
    if (to == KEY_CLASS && text.size && !text_check_name(text, "", NULL))
        return false;
    *value = (key_value){.type = to, .cleared = to == KEY_CLASS && !text.size, .text = text};
    return true;
}
