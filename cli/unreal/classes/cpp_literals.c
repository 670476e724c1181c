#include "cli/unreal/classes/cpp_literals.h"

#include "core/base/encoding.h"

/* Texts with escapes are rare in a constructor, and are not read. Old sources are in Latin-1. */
static bool read_text(arena *storage, span quoted, ue_value *value)
{
    if (quoted.size < 2 || quoted.bytes[quoted.size - 1] != '"' || memchr(quoted.bytes, '\\', quoted.size) ||
        memchr(quoted.bytes, 0, quoted.size))
        return true;
    span text = {quoted.bytes + 1, quoted.size - 2};
    buffer converted = {0};
    if (text_valid_length(text.bytes, text.size) != text.size) {
        encoding_convert("ISO-8859-1", text, &converted);
        text = buffer_span(&converted);
    }
    *value = (ue_value){.kind = UE_TEXT, .type = "StrProperty"};
    value->text = converted.failed ? NULL : arena_text(storage, text.bytes, text.size);
    buffer_free(&converted);
    return value->text;
}

/* Unreal's enums start with E, which tells an enumerator from a class's constant. */
static bool read_enumerator(arena *storage, const cpp_token *first, const cpp_token *end, ue_value *value)
{
    bool has_type_part = end - first == 5 && token_is(first + 2, "Type") && token_is(first + 3, "::");
    if ((end - first != 3 && !has_type_part) || first->kind != CPP_WORD || *first->text.bytes != 'E' ||
        !token_is(first + 1, "::") || end[-1].kind != CPP_WORD)
        return true;
    *value = (ue_value){.kind = UE_ENUM, .type = "EnumProperty"};
    return (value->text = arena_text(storage, end[-1].text.bytes, end[-1].text.size));
}

/* It is zero if `first` is NULL. */
static bool read_triple(arena *storage, const cpp_scope *scope, const cpp_token *first, const cpp_token *end,
                        ue_value *value)
{
    ue_value numbers[3] = {0};
    for (size_t i = 0; first && i < COUNT_OF(numbers); i++) {
        const cpp_token *comma = first;
        while (comma < end && !token_is(comma, ","))
            comma++;
        if (!cpp_number(scope, first, comma, &numbers[i]) || (comma == end) != (i == 2))
            return true;
        first = comma + 1;
    }
    ue_value *items = arena_alloc(storage, COUNT_OF(numbers), sizeof *items);
    for (size_t i = 0; items && i < COUNT_OF(numbers); i++) {
        items[i] = (ue_value){.kind = UE_REAL, .name = "", .type = "", .next = i < 2 ? &items[i + 1] : NULL};
        ue_number(&numbers[i], &items[i].real);
    }
    *value = (ue_value){.kind = UE_LIST, .type = "Vector", .first = items};
    return items;
}

static bool is_wrapped(const cpp_token *first, const cpp_token *end, const char *name)
{
    return end - first >= 3 && token_is(first, name) && first + 1 + first[1].width == end - 1;
}

static bool is_zero_triple(const cpp_token *first, const cpp_token *end)
{
    return end - first == 3 && token_is(first + 1, "::") &&
           ((token_is(first, "FVector") && token_is(first + 2, "ZeroVector")) ||
            (token_is(first, "FRotator") && token_is(first + 2, "ZeroRotator")));
}

ue_value *cpp_literal(arena *storage, const cpp_scope *scope, const cpp_token *first, const cpp_token *end)
{
    for (;;) {
        bool is_text =
            is_wrapped(first, end, "TEXT") || is_wrapped(first, end, "FName") || is_wrapped(first, end, "FString");
        if (!is_text && (end - first < 2 || first + first->width != end - 1))
            break;
        first += 1 + is_text;
        end--;
    }
    ue_value *value = arena_alloc(storage, 1, sizeof *value);
    if (!value)
        return NULL;
    *value = (ue_value){.kind = UE_UNREAD, .type = ""};
    bool is_one = end - first == 1, fits = true;
    if (is_one && (token_is(first, "true") || token_is(first, "false")))
        *value = (ue_value){.kind = UE_BOOL, .type = "BoolProperty", .integer = token_is(first, "true")};
    else if (is_one && (token_is(first, "nullptr") || token_is(first, "NULL") || token_is(first, "NAME_None")))
        *value = (ue_value){.kind = UE_OBJECT, .type = "ObjectProperty"};
    else if (is_one && first->kind == CPP_STRING)
        fits = read_text(storage, first->text, value);
    else if (is_wrapped(first, end, "FVector") || is_wrapped(first, end, "FRotator"))
        fits = read_triple(storage, scope, first + 2, end - 1, value);
    else if (is_zero_triple(first, end))
        fits = read_triple(storage, scope, NULL, NULL, value);
    else if (!cpp_number(scope, first, end, value))
        fits = read_enumerator(storage, first, end, value);
    return fits ? value : NULL;
}
