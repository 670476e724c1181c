#include "schema/wire/inputs.h"

_Static_assert(sizeof(input_record) == 32 && sizeof(input_body) == 32, "the wire's layout is fixed");

static bool may_send(input_sender sender, uint8_t kind)
{
    return sender == SENDER_DRIVER || !input_is_drivers(kind) ||
           (sender == SENDER_OPERATOR && (kind == INPUT_RESTART_AGENT || kind == INPUT_PAUSE_AGENT));
}

bool inputs_check(span batch, input_sender sender, error *err)
{
    span rest = batch, tail;
    input_record record;
    while (input_next(&rest, &record, &tail))
        if (!may_send(sender, record.kind))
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
