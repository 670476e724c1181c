#include "daemon/store/world_header.h"

#include "core/base/limits.h"

const char *const persist_mode_names[] = {"all", "cooldowns", "none", NULL};
const char *const offline_mode_names[] = {"freeze", "elapse", NULL};

void header_encode(const world_header *header, buffer *out)
{
    buffer_put_u8(out, (uint8_t)header->up);
    buffer_put_u8(out, (uint8_t)header->unit);
    buffer_put_u8(out, (uint8_t)header->persist);
    buffer_put_u8(out, (uint8_t)header->offline);
    buffer_put_varint(out, header->revision);
    buffer_put_varint(out, header->tick);
    buffer_put_signed(out, header->now);
    buffer_put_signed(out, header->driver_left_at);
    buffer_put_u32(out, header->actors);
    buffer_put_u32(out, header->agents);
    buffer_put_span(out, header->meta);
}

bool header_decode(reader *in, world_header *header)
{
    *header = (world_header){0};
    header->up = reader_u8(in);
    header->unit = reader_u8(in);
    header->persist = reader_u8(in);
    header->offline = reader_u8(in);
    header->revision = reader_varint(in);
    header->tick = reader_varint(in);
    header->now = reader_signed(in);
    header->driver_left_at = reader_signed(in);
    header->actors = reader_u32(in);
    header->agents = reader_u32(in);
    header->meta = reader_span(in);
    return !in->failed && header->up <= UP_Y && header->unit <= UNIT_M && header->persist < PERSIST_NONE &&
           header->offline <= OFFLINE_ELAPSE && header->now >= 0 && header->now <= LIMIT_CLOCK_MICROS &&
           header->driver_left_at >= 0;
}
