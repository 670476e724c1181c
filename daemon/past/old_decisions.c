#include "daemon/past/old_decisions.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/run/explain.h"
#include "daemon/base/json.h"
#include "daemon/base/request.h"

enum { OLD_VERSION = 1 };

/* Marks the reader as failed for bad bytes. */
static json_t *take_decision(reader *in)
{
    uint64_t tick = reader_varint(in), now = reader_varint(in), at = reader_varint(in);
    uint8_t kind = reader_u8(in);
    span text = reader_span(in);
    in->failed |= kind >= NOTE_KIND_COUNT || tick > INT64_MAX ||
                  text_valid_length(text.bytes, text.size) != text.size || memchr(text.bytes, 0, text.size);
    return in->failed
               ? NULL
               : json_pack("{sI so so ss ss%}", "tick", (json_int_t)tick, "time", json_of_seconds((int64_t)now), "at",
                           json_of_seconds((int64_t)at), "kind", note_kind_names[kind], "text", text.bytes, text.size);
}

static void convert_actor(reader *in, buffer *lines)
{
    uint64_t id = reader_varint(in);
    span name = reader_span(in);
    reader packed = reader_of(reader_span(in));
    json_t *decisions = json_array();
    while (packed.rest.size && !packed.failed)
        list_add(&decisions, take_decision(&packed));
    in->failed |= packed.failed || (name.size && !text_check_name(name, "", NULL));
    json_t *row =
        json_pack("{so ss% so}", "actor_id", json_of_id(id), "actor", name.bytes, name.size, "decisions", decisions);
    char *line = json_dumps(row, JSON_COMPACT);
    lines->failed |= !line;
    buffer_printf(lines, "%s\n", line ? line : "");
    free(line);
    json_decref(row);
}

/* The old form is a version, each actor's id, name and decisions, and a hash of all that. */
bool old_decisions_convert(span old, buffer *lines, error *err)
{
    reader whole = reader_of(old);
    span body = reader_take(&whole, old.size - sizeof(uint64_t));
    reader in = reader_of(body);
    in.failed = whole.failed || reader_u64(&whole) != hash_add_span(0, body) || reader_varint(&in) != OLD_VERSION;
    while (in.rest.size && !in.failed)
        convert_actor(&in, lines);
    return (!in.failed || FAIL(err, ERROR_DAMAGED, "it is damaged")) && (!lines->failed || FAIL_MEMORY(err));
}

json_t *old_decisions_find(span lines, const char *actor)
{
    uint64_t wanted, id;
    bool is_id = id_from_text(actor, &wanted);
    json_t *by_id = NULL;
    while (lines.size) {
        span line = text_take_until(&lines, '\n');
        json_t *row = json_loadb(line.bytes, line.size, 0, NULL);
        const char *id_text = "", *name = "";
        bool is_sound = json_unpack(row, "{ss ss}", "actor_id", &id_text, "actor", &name) == 0;
        if (is_sound && strcmp(name, actor) == 0) {
            json_decref(by_id);
            return row;
        }
        if (is_sound && is_id && !by_id && id_from_text(id_text, &id) && id == wanted)
            by_id = json_incref(row);
        json_decref(row);
    }
    return by_id;
}
