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

bool encoding_file_text(span bytes, buffer *storage, span *text)
{
    bool whole = true;
    if (span_starts_with(bytes, "\xFF\xFE") || span_starts_with(bytes, "\xFE\xFF")) {
        whole = !encoding_convert("UTF-16", bytes, storage).size;
        bytes = buffer_span(storage);
    }
    /* A tool that keeps the mark as text and then writes its own leaves two. */
    while (span_starts_with(bytes, "\xEF\xBB\xBF"))
        bytes = (span){bytes.bytes + 3, bytes.size - 3};
    *text = bytes;
    return whole;
}
