#include "schema/wire/inputs.h"

#include "core/base/hints.h"

enum { FETCH_LEAD_BYTES = 1024 };

_Static_assert(sizeof(input_record) == 32 && sizeof(input_body) == 32, "the wire's layout is fixed");

/* Skips records that anyone may send and that have no tail. Their places do not depend on what is read, so the CPU can
 * fetch many at once. */
static span skip_plain_records(span batch)
{
    const char *next = batch.bytes;
    for (size_t left = batch.size / sizeof(input_record); left; left--, next += sizeof(input_record)) {
        prefetch_in_passing(next, FETCH_LEAD_BYTES);
        uint32_t tail;
        memcpy(&tail, next + offsetof(input_record, tail), sizeof tail);
        uint8_t kind = (uint8_t)next[offsetof(input_record, kind)];
        if (tail || !input_may_be_sent(kind, SENDER_WRITER))
            break;
    }
    return (span){next, batch.size - (size_t)(next - batch.bytes)};
}

bool inputs_check(span batch, input_sender sender, error *err)
{
    span rest = skip_plain_records(batch), tail;
    input_record record;
    for (; input_next(&rest, &record, &tail); rest = skip_plain_records(rest))
        if (!input_may_be_sent(record.kind, sender))
            return FAIL(err, ERROR_DENIED, "only the driver may add, remove, restart or pause");
    if (rest.size)
        return FAIL(err, ERROR_PROTOCOL, "the input record at byte %zu is malformed", batch.size - rest.size);
    return true;
}

void input_put(buffer *batch, input_record record, span tail)
{
    static const char padding[8];
    record.tail = (uint32_t)tail.size;
    buffer_put(batch, &record, sizeof record);
    buffer_put(batch, tail.bytes, tail.size);
    buffer_put(batch, padding, input_padded(tail.size) - tail.size);
}
