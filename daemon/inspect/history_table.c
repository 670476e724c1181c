#include "daemon/inspect/history_table.h"

#include "core/base/hash.h"
#include "core/base/text.h"

#include <inttypes.h>
#include <stdio.h>

enum { ANNALS_VERSION = 1, REPEAT_TEXT_BYTES = 64 };

static size_t bytes_of(const agent_annal *annal)
{
    return sizeof *annal + annal->recent.bytes.capacity + (annal->name ? strlen(annal->name) : 0);
}

static void free_annal(agent_annal *annal)
{
    free(annal->name);
    journal_free(&annal->recent);
}

void annals_free(annals *kept)
{
    ARRAY_EACH (annal, kept->agents)
        free_annal(annal);
    ARRAY_FREE(kept->agents);
    map_free(&kept->by_id);
    kept->bytes = 0;
}

/* ---- Adding ---- */

static decision repeat_of(const agent_annal *annal, char text[REPEAT_TEXT_BYTES])
{
    decision made = annal->latest;
    snprintf(text, REPEAT_TEXT_BYTES, "the same in %" PRIu64 " more tick%s", annal->repeats,
             annal->repeats == 1 ? "" : "s");
    made.kind = NOTE_REPEAT;
    made.text = span_of(text);
    return made;
}

static void close_repeats(agent_annal *annal, uint32_t length)
{
    char text[REPEAT_TEXT_BYTES];
    if (!annal->repeats)
        return;
    decision made = repeat_of(annal, text);
    journal_add(&annal->recent, &made, length);
    annal->repeats = 0;
}

/* NULL if there is no room for another agent. */
static agent_annal *open_annal(annals *kept, uint64_t actor_id, span name)
{
    uint32_t index = map_get(&kept->by_id, actor_id);
    if (index == MAP_MISSING) {
        index = kept->agents.count;
        if (kept->bytes > kept->budget || !ARRAY_RESERVE(kept->agents, (size_t)index + 1) ||
            !map_put(&kept->by_id, actor_id, index))
            return NULL;
        kept->agents.items[kept->agents.count++] = (agent_annal){.actor_id = actor_id};
    } else {
        kept->bytes -= bytes_of(&kept->agents.items[index]);
    }
    agent_annal *annal = &kept->agents.items[index];
    if (name.size && !(annal->name && text_equal(span_of(annal->name), name))) {
        free(annal->name);
        annal->name = strndup(name.bytes, name.size);
    }
    return annal;
}

/* An agent that fails in every tick would soon push out how it came to that, so like ticks are only counted. */
void annals_add(annals *kept, uint64_t actor_id, span name, const decision *made, uint32_t count)
{
    agent_annal *annal = open_annal(kept, actor_id, name);
    if (!annal)
        return;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < count; i++)
        digest = hash_add_span(digest + made[i].kind, made[i].text);
    if (digest == annal->digest && made->tick == annal->latest.tick + 1) {
        annal->repeats++;
    } else {
        close_repeats(annal, kept->length);
        for (uint32_t i = 0; i < count; i++)
            journal_add(&annal->recent, &made[i], kept->length);
    }
    annal->digest = digest;
    annal->latest = (decision){.tick = made->tick, .now = made->now, .at = made->at};
    kept->bytes += bytes_of(annal);
}

/* ---- The budget ---- */

void annals_set_length(annals *kept, uint32_t length)
{
    kept->length = length;
    ARRAY_EACH (annal, kept->agents) {
        journal_trim(&annal->recent, length);
        span bytes = journal_bytes(&annal->recent);
        buffer snug = {.bytes = bytes.size ? malloc(bytes.size) : NULL, .capacity = bytes.size};
        if (!snug.bytes)
            continue;
        buffer_put(&snug, bytes.bytes, bytes.size);
        kept->bytes -= annal->recent.bytes.capacity - snug.capacity;
        buffer_free(&annal->recent.bytes);
        annal->recent.bytes = snug;
        annal->recent.start = 0;
    }
}

static int latest_first(const void *first, const void *second)
{
    const agent_annal *a = first, *b = second;
    return (a->latest.at < b->latest.at) - (a->latest.at > b->latest.at);
}

/* Removed agents keep a quarter of the budget. Should even one decision each be too much, some agents get none. */
static void forget_some(annals *kept, bool (*is_there)(void *context, uint64_t actor_id), void *context)
{
    size_t of_removed = 0;
    uint32_t count = 0;
    qsort(kept->agents.items, kept->agents.count, sizeof *kept->agents.items, latest_first);
    map_clear(&kept->by_id);
    kept->bytes = 0;
    ARRAY_EACH (annal, kept->agents) {
        bool removed = !is_there(context, annal->actor_id);
        of_removed += removed ? bytes_of(annal) : 0;
        if ((removed && of_removed > kept->budget / 4) || (kept->length == 1 && kept->bytes > kept->budget / 2) ||
            !map_put(&kept->by_id, annal->actor_id, count)) {
            free_annal(annal);
        } else {
            kept->bytes += bytes_of(annal);
            kept->agents.items[count++] = *annal;
        }
    }
    kept->agents.count = count;
}

void annals_fit(annals *kept, bool (*is_there)(void *context, uint64_t actor_id), void *context)
{
    if (kept->bytes <= kept->budget)
        return;
    forget_some(kept, is_there, context);
    while (kept->bytes > kept->budget / 4 * 3 && kept->length > 1)
        annals_set_length(kept, kept->length / 2);
}

/* ---- Reading ---- */

const agent_annal *annals_by_id(const annals *kept, uint64_t actor_id)
{
    uint32_t index = map_get(&kept->by_id, actor_id);
    return index == MAP_MISSING ? NULL : &kept->agents.items[index];
}

const agent_annal *annals_by_name(const annals *kept, const char *name)
{
    const agent_annal *found = NULL;
    ARRAY_EACH (annal, kept->agents)
        if (annal->name && strcmp(annal->name, name) == 0 && (!found || annal->latest.at > found->latest.at))
            found = annal;
    return found;
}

json_t *json_of_annal(const agent_annal *annal, uint32_t most)
{
    json_t *list = json_array();
    if (!annal)
        return list;
    bool whole = true;
    uint32_t left = annal->recent.count + (annal->repeats != 0);
    reader in = reader_of(journal_bytes(&annal->recent));
    decision made;
    while (decision_read(&in, &made))
        if (left-- <= most)
            whole &= json_array_append_new(list, json_of_decision(&made)) == 0;
    char text[REPEAT_TEXT_BYTES];
    if (annal->repeats) {
        made = repeat_of(annal, text);
        whole &= json_array_append_new(list, json_of_decision(&made)) == 0;
    }
    if (whole)
        return list;
    json_decref(list);
    return NULL;
}

/* ---- The stored form: a version, each agent's id, name and journal, and a hash of all that ---- */

void annals_write(annals *kept, buffer *out)
{
    buffer_put_varint(out, ANNALS_VERSION);
    ARRAY_EACH (annal, kept->agents) {
        kept->bytes -= bytes_of(annal);
        close_repeats(annal, kept->length);
        kept->bytes += bytes_of(annal);
        buffer_put_varint(out, annal->actor_id);
        buffer_put_span(out, span_of(annal->name ? annal->name : ""));
        buffer_put_span(out, journal_bytes(&annal->recent));
    }
    buffer_put_u64(out, hash_add_span(0, buffer_span(out)));
}

bool annals_read(annals *kept, span bytes)
{
    reader whole = reader_of(bytes);
    span body = reader_take(&whole, bytes.size - sizeof(uint64_t));
    reader in = reader_of(body);
    if (whole.failed || reader_u64(&whole) != hash_add_span(0, body) || reader_varint(&in) != ANNALS_VERSION)
        return false;
    while (in.rest.size && !in.failed) {
        uint64_t actor_id = reader_varint(&in);
        span name = reader_span(&in);
        reader decisions = reader_of(reader_span(&in));
        if (name.size && !text_check_name(name, "", NULL))
            return false;
        agent_annal *annal = open_annal(kept, actor_id, name);
        for (decision made; annal && decision_read(&decisions, &made);) {
            journal_add(&annal->recent, &made, kept->length);
            annal->latest.at = made.at;
        }
        kept->bytes += annal ? bytes_of(annal) : 0;
        in.failed |= decisions.failed;
    }
    return !in.failed;
}
