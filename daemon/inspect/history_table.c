#include "daemon/inspect/history_table.h"

#include "core/base/hash.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <stdio.h>

enum { HISTORY_FILE_VERSION = 1, REPEAT_TEXT_BYTES = 64 };

static size_t bytes_of(const agent_history_row *row)
{
    return sizeof *row + row->recent.bytes.capacity + (row->name ? strlen(row->name) : 0);
}

static void free_row(agent_history_row *row)
{
    free(row->name);
    ring_free(&row->recent);
}

void history_table_free(history_table *kept)
{
    ARRAY_EACH (row, kept->agents)
        free_row(row);
    ARRAY_FREE(kept->agents);
    map_free(&kept->by_id);
    kept->bytes = 0;
}

/* ---- Adding ---- */

static decision repeat_of(const agent_history_row *row, char text[REPEAT_TEXT_BYTES])
{
    decision made = row->latest;
    snprintf(text, REPEAT_TEXT_BYTES, "the same in %" PRIu64 " more tick%s", row->repeats,
             row->repeats == 1 ? "" : "s");
    made.kind = NOTE_REPEAT;
    made.text = span_of(text);
    return made;
}

static void close_repeats(agent_history_row *row, uint32_t length)
{
    char text[REPEAT_TEXT_BYTES];
    if (!row->repeats)
        return;
    decision made = repeat_of(row, text);
    ring_add(&row->recent, &made, length);
    row->repeats = 0;
}

/* NULL if there is no room for another agent. */
static agent_history_row *open_row(history_table *kept, uint64_t actor_id, span name)
{
    uint32_t index = map_get(&kept->by_id, actor_id);
    if (index == MAP_MISSING) {
        index = kept->agents.count;
        if (kept->bytes > kept->budget || !ARRAY_RESERVE(kept->agents, (size_t)index + 1) ||
            !map_put(&kept->by_id, actor_id, index))
            return NULL;
        kept->agents.items[kept->agents.count++] = (agent_history_row){.actor_id = actor_id};
    } else {
        kept->bytes -= bytes_of(&kept->agents.items[index]);
    }
    agent_history_row *row = &kept->agents.items[index];
    if (name.size && !(row->name && text_equal(span_of(row->name), name))) {
        free(row->name);
        row->name = strndup(name.bytes, name.size);
    }
    return row;
}

/* An agent that fails in every tick would soon push out how it came to that, so like ticks are only counted. */
void history_table_add(history_table *kept, uint64_t actor_id, span name, const decision *made, uint32_t count)
{
    agent_history_row *row = open_row(kept, actor_id, name);
    if (!row)
        return;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < count; i++)
        digest = hash_add_span(digest + made[i].kind, made[i].text);
    if (digest == row->digest && made->tick == row->latest.tick + 1) {
        row->repeats++;
    } else {
        close_repeats(row, kept->length);
        for (uint32_t i = 0; i < count; i++)
            ring_add(&row->recent, &made[i], kept->length);
    }
    row->digest = digest;
    row->latest = (decision){.tick = made->tick, .now = made->now, .at = made->at};
    kept->bytes += bytes_of(row);
}

/* ---- The budget ---- */

void history_table_set_length(history_table *kept, uint32_t length)
{
    kept->length = length;
    ARRAY_EACH (row, kept->agents) {
        ring_trim(&row->recent, length);
        span bytes = ring_bytes(&row->recent);
        buffer snug = {.bytes = bytes.size ? malloc(bytes.size) : NULL, .capacity = bytes.size};
        if (!snug.bytes)
            continue;
        buffer_put(&snug, bytes.bytes, bytes.size);
        kept->bytes -= row->recent.bytes.capacity - snug.capacity;
        buffer_free(&row->recent.bytes);
        row->recent.bytes = snug;
        row->recent.start = 0;
    }
}

static int latest_first(const void *first, const void *second)
{
    const agent_history_row *a = first, *b = second;
    return (a->latest.at < b->latest.at) - (a->latest.at > b->latest.at);
}

/* Removed agents keep a quarter of the budget. Should even one decision each be too much, some agents get none. */
static void forget_some(history_table *kept, bool (*is_there)(void *context, uint64_t actor_id), void *context)
{
    size_t of_removed = 0;
    uint32_t count = 0;
    qsort(kept->agents.items, kept->agents.count, sizeof *kept->agents.items, latest_first);
    map_clear(&kept->by_id);
    kept->bytes = 0;
    ARRAY_EACH (row, kept->agents) {
        bool removed = !is_there(context, row->actor_id);
        of_removed += removed ? bytes_of(row) : 0;
        if ((removed && of_removed > kept->budget / 4) || (kept->length == 1 && kept->bytes > kept->budget / 2) ||
            !map_put(&kept->by_id, row->actor_id, count)) {
            free_row(row);
        } else {
            kept->bytes += bytes_of(row);
            kept->agents.items[count++] = *row;
        }
    }
    kept->agents.count = count;
}

void history_table_fit(history_table *kept, bool (*is_there)(void *context, uint64_t actor_id), void *context)
{
    if (kept->bytes <= kept->budget)
        return;
    forget_some(kept, is_there, context);
    while (kept->bytes > kept->budget / 4 * 3 && kept->length > 1)
        history_table_set_length(kept, kept->length / 2);
}

/* ---- Reading ---- */

const agent_history_row *history_table_by_id(const history_table *kept, uint64_t actor_id)
{
    uint32_t index = map_get(&kept->by_id, actor_id);
    return index == MAP_MISSING ? NULL : &kept->agents.items[index];
}

const agent_history_row *history_table_by_name(const history_table *kept, const char *name)
{
    const agent_history_row *found = NULL;
    ARRAY_EACH (row, kept->agents)
        if (row->name && strcmp(row->name, name) == 0 && (!found || row->latest.at > found->latest.at))
            found = row;
    return found;
}

json_t *json_of_history_row(const agent_history_row *row, uint32_t most)
{
    json_t *list = json_array();
    if (!row)
        return list;
    bool whole = true;
    uint32_t left = row->recent.count + (row->repeats != 0);
    reader in = reader_of(ring_bytes(&row->recent));
    decision made;
    while (decision_read(&in, &made))
        if (left-- <= most)
            whole &= json_array_append_new(list, json_of_decision(&made)) == 0;
    char text[REPEAT_TEXT_BYTES];
    if (row->repeats) {
        made = repeat_of(row, text);
        whole &= json_array_append_new(list, json_of_decision(&made)) == 0;
    }
    if (whole)
        return list;
    json_decref(list);
    return NULL;
}

/* ---- The stored form: a version, each agent's id, name and decisions, and a hash of all that ---- */

void history_table_write(history_table *kept, buffer *out)
{
    buffer_put_varint(out, HISTORY_FILE_VERSION);
    ARRAY_EACH (row, kept->agents) {
        kept->bytes -= bytes_of(row);
        close_repeats(row, kept->length);
        kept->bytes += bytes_of(row);
        buffer_put_varint(out, row->actor_id);
        buffer_put_span(out, span_of(row->name ? row->name : ""));
        buffer_put_span(out, ring_bytes(&row->recent));
    }
    buffer_put_u64(out, hash_add_span(0, buffer_span(out)));
}

bool history_table_read(history_table *kept, span bytes)
{
    reader whole = reader_of(bytes);
    span body = reader_take(&whole, bytes.size - sizeof(uint64_t));
    reader in = reader_of(body);
    if (whole.failed || reader_u64(&whole) != hash_add_span(0, body) || reader_varint(&in) != HISTORY_FILE_VERSION)
        return false;
    while (in.rest.size && !in.failed) {
        uint64_t actor_id = reader_varint(&in);
        span name = reader_span(&in);
        reader decisions = reader_of(reader_span(&in));
        if (name.size && !text_check_name(name, "", NULL))
            return false;
        agent_history_row *row = open_row(kept, actor_id, name);
        for (decision made; row && decision_read(&decisions, &made);) {
            ring_add(&row->recent, &made, kept->length);
            row->latest.at = made.at;
        }
        kept->bytes += row ? bytes_of(row) : 0;
        in.failed |= decisions.failed;
    }
    return !in.failed;
}
