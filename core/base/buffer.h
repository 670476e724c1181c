/* Writing and reading bytes. Both remember a failure, so that a run of calls needs one test at its end.
 * Fixed-width numbers are little-endian; a varint is LEB128; a signed varint is zigzagged first. */
#ifndef CORE_BASE_BUFFER_H
#define CORE_BASE_BUFFER_H

#include "core/base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie in memory");

/* Borrowed text or bytes, not ended by NUL. */
typedef struct span {
    const char *bytes;
    size_t size;
} span;

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline bool span_starts_with(span bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.bytes, prefix, strlen(prefix)) == 0;
}

/* A zeroed buffer is empty. */
typedef struct buffer {
    char *bytes;
    size_t size, capacity;
    bool failed; /* Memory ran out, and something was not written. */
} buffer;

/* Makes room for `more` bytes after `size`. */
bool buffer_reserve(buffer *out, size_t more);
/* Empties it and forgets a failure, but keeps the memory. */
void buffer_clear(buffer *out);
void buffer_free(buffer *out);

/* Empties a buffer that is reused from tick to tick, and frees it if it is far larger than the `usual` size, so that a
 * flood does not keep its memory. */
static inline void buffer_recycle(buffer *reused, size_t usual)
{
    if (reused->capacity > 4 * usual + (128 << 10))
        buffer_free(reused);
    buffer_clear(reused);
}

static inline void buffer_put(buffer *out, const void *bytes, size_t size)
{
    if (size && (out->capacity - out->size >= size || buffer_reserve(out, size))) {
        memcpy(out->bytes + out->size, bytes, size);
        out->size += size;
    }
}

static inline void buffer_put_u8(buffer *out, uint8_t value)
{
    buffer_put(out, &value, sizeof value);
}

static inline void buffer_put_u32(buffer *out, uint32_t value)
{
    buffer_put(out, &value, sizeof value);
}

static inline void buffer_put_u64(buffer *out, uint64_t value)
{
    buffer_put(out, &value, sizeof value);
}

static inline span buffer_span(const buffer *out)
{
    return (span){out->bytes ? out->bytes : "", out->size};
}

enum { VARINT_MOST_BYTES = 10 };

static inline void buffer_put_varint(buffer *out, uint64_t value)
{
    if (out->capacity - out->size < VARINT_MOST_BYTES && !buffer_reserve(out, VARINT_MOST_BYTES))
        return;
    char *end = out->bytes + out->size;
    for (; value >= 0x80; value >>= 7)
        *end++ = (char)(value | 0x80);
    *end++ = (char)value;
    out->size = (size_t)(end - out->bytes);
}

static inline void buffer_put_signed(buffer *out, int64_t value)
{
    buffer_put_varint(out, ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0));
}

/* Its size as a varint, then its bytes. */
void buffer_put_span(buffer *out, span text);
void buffer_printf(buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* The contents with a NUL after them; "" after a failure. Valid until the next write. */
const char *buffer_text(buffer *out);

typedef struct reader {
    span rest;
    bool failed; /* A read passed the end. It and all later ones gave zeros. */
} reader;

static inline reader reader_of(span bytes)
{
    return (reader){bytes, false};
}

span reader_take(reader *in, size_t size);
void reader_copy(reader *in, void *to, size_t size);
uint8_t reader_u8(reader *in);
uint32_t reader_u32(reader *in);
uint64_t reader_u64(reader *in);
uint64_t reader_varint(reader *in);
int64_t reader_signed(reader *in);
span reader_span(reader *in);

#endif
