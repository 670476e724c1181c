#include "core/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool buffer_reserve(buffer *out, size_t more)
{
    if (out->capacity - out->size >= more)
        return true;
    size_t needed = out->size + more + 64, grown = out->capacity + out->capacity / 2;
    size_t capacity = needed > grown ? needed : grown;
    char *bytes = more < SIZE_MAX / 4 ? realloc(out->bytes, capacity) : NULL;
    if (!bytes) {
        out->failed = true;
        return false;
    }
    out->bytes = bytes;
    out->capacity = capacity;
    return true;
}

void buffer_clear(buffer *out)
{
    out->size = 0;
    out->failed = false;
}

void buffer_free(buffer *out)
{
    free(out->bytes);
    *out = (buffer){0};
}

void buffer_put_span(buffer *out, span text)
{
    buffer_put_varint(out, text.size);
    buffer_put(out, text.bytes, text.size);
}

void buffer_printf(buffer *out, const char *format, ...)
{
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    int length = vsnprintf(NULL, 0, format, measuring);
    if (length > 0 && buffer_reserve(out, (size_t)length + 1))
        out->size += (size_t)vsnprintf(out->bytes + out->size, (size_t)length + 1, format, writing);
    va_end(writing);
    va_end(measuring);
}

const char *buffer_text(buffer *out)
{
    if (out->failed || !buffer_reserve(out, 1))
        return "";
    out->bytes[out->size] = '\0';
    return out->bytes;
}

span reader_take(reader *in, size_t size)
{
    if (in->failed || size > in->rest.size) {
        in->failed = true;
        in->rest.size = 0;
        return (span){"", 0};
    }
    if (!size)
        return (span){"", 0};
    span taken = {in->rest.bytes, size};
    in->rest = (span){taken.bytes + size, in->rest.size - size};
    return taken;
}

void reader_copy(reader *in, void *to, size_t size)
{
    span taken = reader_take(in, size);
    if (taken.size)
        memcpy(to, taken.bytes, size);
    else if (size)
        memset(to, 0, size);
}

uint8_t reader_u8(reader *in)
{
    uint8_t value;
    reader_copy(in, &value, sizeof value);
    return value;
}

uint32_t reader_u32(reader *in)
{
    uint32_t value;
    reader_copy(in, &value, sizeof value);
    return value;
}

uint64_t reader_u64(reader *in)
{
    uint64_t value;
    reader_copy(in, &value, sizeof value);
    return value;
}

uint64_t reader_varint(reader *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = reader_u8(in);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return in->failed ? 0 : value;
    }
    in->failed = true;
    return 0;
}

int64_t reader_signed(reader *in)
{
    uint64_t value = reader_varint(in);
    return (int64_t)((value >> 1) ^ (0 - (value & 1)));
}

span reader_span(reader *in)
{
    return reader_take(in, reader_varint(in));
}
