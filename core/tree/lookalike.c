#include "core/tree/lookalike.h"

#include "core/base/array.h"

/* Without the joiners U+200C and U+200D, which Persian and emoji need. */
static const lookalike known[] = {
    {"\u00A0", LOOKALIKE_BLANK, "a no-break space (U+00A0)", "type a plain one"},
    {"\u2002", LOOKALIKE_BLANK, "an en space (U+2002)", "type a plain one"},
    {"\u2003", LOOKALIKE_BLANK, "an em space (U+2003)", "type a plain one"},
    {"\u2009", LOOKALIKE_BLANK, "a thin space (U+2009)", "type a plain one"},
    {"\u202F", LOOKALIKE_BLANK, "a narrow no-break space (U+202F)", "type a plain one"},
    {"\u3000", LOOKALIKE_BLANK, "an ideographic space (U+3000)", "type a plain one"},
    {"\u200B", LOOKALIKE_BLANK, "a zero-width space (U+200B)", "remove it"},
    {"\u2060", LOOKALIKE_BLANK, "a word joiner (U+2060)", "remove it"},
    {"\uFEFF", LOOKALIKE_BLANK, "a byte order mark (U+FEFF)", "remove it"},
    {"\u2018", LOOKALIKE_QUOTE, "a curly quote (U+2018)", "type straight ones"},
    {"\u2019", LOOKALIKE_QUOTE, "a curly quote (U+2019)", "type straight ones"},
    {"\u201C", LOOKALIKE_QUOTE, "a curly quote (U+201C)", "type straight ones"},
    {"\u201D", LOOKALIKE_QUOTE, "a curly quote (U+201D)", "type straight ones"},
    {"\u201E", LOOKALIKE_QUOTE, "a curly quote (U+201E)", "type straight ones"},
    {"\uFF0C", LOOKALIKE_COMMA, "a full-width comma (U+FF0C)", "type ','"},
    {"\u3001", LOOKALIKE_COMMA, "an ideographic comma (U+3001)", "type ','"},
    {"\uFF1A", LOOKALIKE_COLON, "a full-width colon (U+FF1A)", "type ': '"},
};

static const lookalike *at_edge(span text, unsigned kinds, bool at_end)
{
    if (!text.size || (uint8_t)text.bytes[at_end ? text.size - 1 : 0] < 0x80)
        return NULL;
    for (const lookalike *each = known; each < known + COUNT_OF(known); each++) {
        size_t size = strlen(each->bytes);
        if ((each->kind & kinds) && size <= text.size &&
            memcmp(text.bytes + (at_end ? text.size - size : 0), each->bytes, size) == 0)
            return each;
    }
    return NULL;
}

const lookalike *lookalike_at_start(span text, unsigned kinds)
{
    return at_edge(text, kinds, false);
}

const lookalike *lookalike_at_end(span text, unsigned kinds)
{
    return at_edge(text, kinds, true);
}

const lookalike *lookalike_within(span text, unsigned kinds)
{
    const lookalike *met = NULL;
    for (size_t at = 0; !met && at < text.size; at++)
        met = lookalike_at_start((span){text.bytes + at, text.size - at}, kinds);
    return met;
}
