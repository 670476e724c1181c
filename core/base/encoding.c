#include "core/base/encoding.h"

#include <iconv.h>

/* No byte of UTF-16 or Latin-1 becomes more bytes of UTF-8 than this. */
enum { MOST_GROWTH = 2 };

span encoding_convert(const char *encoding, span bytes, buffer *out)
{
    if (!bytes.size || !buffer_reserve(out, bytes.size * MOST_GROWTH))
        return bytes;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        out->failed = true;
        return bytes;
    }
    char *from = (char *)bytes.bytes, *to = out->bytes + out->size;
    size_t room = out->capacity - out->size;
    iconv(converter, &from, &bytes.size, &to, &room);
    iconv_close(converter);
    out->size = out->capacity - room;
    return (span){from, bytes.size};
}

static bool starts_with(span bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.bytes, prefix, strlen(prefix)) == 0;
}

bool encoding_file_text(span bytes, buffer *storage, span *text)
{
    bool whole = true;
    if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF")) {
        whole = !encoding_convert("UTF-16", bytes, storage).size;
        bytes = buffer_span(storage);
    }
    /* A tool that keeps the mark as text and then writes its own leaves two. */
    while (starts_with(bytes, "\xEF\xBB\xBF"))
        bytes = (span){bytes.bytes + 3, bytes.size - 3};
    *text = bytes;
    return whole;
}

size_t encoding_next_character(const char *bytes, size_t size, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t first = (uint8_t)bytes[0];
    *code = first;
    if (first < 0x80)
        return 1;
    size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC0 || first > 0xF4 || length > size)
        return 0;
    *code = first & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (uint32_t)(bytes[i] & 0x3F);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= least[length] && *code <= 0x10FFFF && !surrogate ? length : 0;
}

size_t text_valid_length(const char *bytes, size_t size)
{
    size_t at = 0;
    while (at < size) {
        uint32_t code;
        size_t length = encoding_next_character(bytes + at, size - at, &code);
        if (!length || !code)
            break;
        at += length;
    }
    return at;
}
