#include "daemon/inspect/decision_ring.h"

#include "core/base/limits.h"
#include "core/base/text.h"

enum { MOST_TEXT_BYTES = 1024 };

span ring_bytes(const decision_ring *kept)
{
    span all = buffer_span(&kept->bytes);
    return (span){all.bytes + kept->start, all.size - kept->start};
}

static void take_apart(reader *in, decision *found)
{
    found->tick = reader_varint(in);
    found->now = (int64_t)reader_varint(in);
    found->at = (int64_t)reader_varint(in);
    found->kind = reader_u8(in);
    found->text = reader_span(in);
}

bool decision_read(reader *in, decision *found)
{
    if (!in->rest.size || in->failed)
        return false;
    take_apart(in, found);
    in->failed |= found->kind >= NOTE_KIND_COUNT || found->tick > INT64_MAX ||
                  text_valid_length(found->text.bytes, found->text.size) != found->text.size;
    return !in->failed;
}

void ring_trim(decision_ring *kept, uint32_t most)
{
    reader in = reader_of(ring_bytes(kept));
    for (decision oldest; kept->count > most; kept->count--, kept->dropped++)
        take_apart(&in, &oldest);
    kept->start = kept->bytes.size - in.rest.size;
    if (kept->start > in.rest.size / 4) {
        memmove(kept->bytes.bytes, in.rest.bytes, in.rest.size);
        kept->bytes.size = in.rest.size;
        kept->start = 0;
    }
}

void ring_add(decision_ring *kept, const decision *made, uint32_t most)
{
    span text = made->text;
    if (text.size > MOST_TEXT_BYTES)
        text.size = text_valid_length(text.bytes, MOST_TEXT_BYTES);
    buffer *out = &kept->bytes;
    buffer_put_varint(out, made->tick);
    buffer_put_varint(out, (uint64_t)made->now);
    buffer_put_varint(out, (uint64_t)made->at);
    buffer_put_u8(out, (uint8_t)made->kind);
    buffer_put_span(out, text);
    kept->count++;
    if (out->failed) {
        buffer_free(out);
        *kept = (decision_ring){.dropped = kept->dropped + kept->count};
    } else if (kept->count > most) {
        ring_trim(kept, most);
    }
}

void ring_free(decision_ring *kept)
{
    buffer_free(&kept->bytes);
    *kept = (decision_ring){0};
}

json_t *json_of_decision(const decision *made)
{
    return json_pack("{sI sf sf ss ss%}", "tick", (json_int_t)made->tick, "time", (double)made->now / MICROS_PER_SECOND,
                     "at", (double)made->at / MICROS_PER_SECOND, "kind", note_kind_names[made->kind], "text",
                     made->text.bytes, made->text.size);
}
