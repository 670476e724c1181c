#include "core/base/text.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/limits.h"

bool text_equal(span a, span b)
{
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

bool text_equal_folded(span a, span b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (text_fold(a.bytes[i]) != text_fold(b.bytes[i]))
            return false;
    return true;
}

bool text_contains_folded(span text, span part)
{
    if (!part.size)
        return true;
    for (size_t at = 0; at + part.size <= text.size; at++)
        if (text_equal_folded((span){text.bytes + at, part.size}, part))
            return true;
    return false;
}

span text_take_until(span *rest, char end)
{
    const char *found = memchr(rest->bytes, end, rest->size);
    span part = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->size};
    size_t taken = part.size + (found != NULL);
    *rest = (span){rest->bytes + taken, rest->size - taken};
    return part;
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0);
}

bool text_check_name(span name, const char *what, error *err)
{
    if (!name.size)
        return FAIL(err, ERROR_INVALID, "%s is empty", what);
    if (name.size > LIMIT_NAME_BYTES)
        return FAIL(err, ERROR_LIMIT, "%s has %zu bytes, over the limit of %d", what, name.size, LIMIT_NAME_BYTES);
    for (size_t at = 0, length; at < name.size; at += length) {
        uint32_t code;
        length = encoding_next_character(name.bytes + at, name.size - at, &code);
        if (!length)
            return FAIL(err, ERROR_INVALID, "%s is not UTF-8", what);
        if (is_control(code))
            return FAIL(err, ERROR_INVALID, "%s holds a control character", what);
    }
    if (memchr(name.bytes, ' ', name.size))
        return FAIL(err, ERROR_INVALID, "%s \"%.*s\" holds a space", what, (int)name.size, name.bytes);
    return true;
}

void text_put_printable(buffer *out, span text)
{
    for (size_t at = 0; at < text.size;) {
        uint32_t code;
        size_t length = encoding_next_character(text.bytes + at, text.size - at, &code);
        if (length && !is_control(code)) {
            buffer_put(out, text.bytes + at, length);
            at += length;
        } else {
            buffer_printf(out, "\\x%02x", (uint8_t)text.bytes[at++]);
        }
    }
}

void text_put_formatted(buffer *out, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0) {
        out->failed = true;
        return;
    }
    text_put_printable(out, span_of(text));
    free(text);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. Neither text is over LIMIT_NAME_BYTES. */
static size_t edit_distance(span a, span b)
{
    size_t rows[3][LIMIT_NAME_BYTES + 1] = {{0}};
    for (size_t j = 0; j <= b.size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.size; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            char x = text_fold(a.bytes[i - 1]), y = text_fold(b.bytes[j - 1]);
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + (x != y));
            if (i > 1 && j > 1 && x == text_fold(b.bytes[j - 2]) && y == text_fold(a.bytes[i - 2]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

void spelling_offer(spelling *search, const char *candidate)
{
    span wrong = span_of(search->wrong), offered = span_of(candidate);
    if (wrong.size > LIMIT_NAME_BYTES || offered.size > LIMIT_NAME_BYTES)
        return;
    size_t distance = edit_distance(wrong, offered);
    if (distance <= 1 + wrong.size / 4 && (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
}

bool spelling_suggest(const spelling *search, error *err)
{
    return err && search->best && FAIL(err, err->code, "%s; did you mean \"%s\"?", err->text, search->best);
}
