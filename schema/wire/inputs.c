#include "schema/wire/inputs.h"

_Static_assert(sizeof(input_record) == 32 && sizeof(input_body) == 32, "the wire's layout is fixed");

bool inputs_check(span batch, bool by_driver, error *err)
{
    span rest = batch, tail;
    input_record record;
    while (input_next(&rest, &record, &tail))
        if (!by_driver && input_is_drivers(record.kind))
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
