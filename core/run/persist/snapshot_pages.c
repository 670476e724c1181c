/* Gives the stored form of a snapshot's pages and cooldowns. It reads only the copy, so any thread may run it. */
#include "core/run/persist/snapshot_state.h"
#include "core/run/state/tag_cooldowns.h"

uint32_t snapshot_page_count(const sim_snapshot *snapshot)
{
    return snapshot->pages.count;
}

snapshot_page snapshot_page_at(const sim_snapshot *snapshot, uint32_t index)
{
    return (snapshot_page){snapshot->pages.items[index].key, snapshot->pages.items[index].changed};
}

/* 0 if the agent has left. */
static uint32_t program_of(const page_copy *page, uint32_t row)
{
    if (page->uniform_program)
        return bits_has(page->present, row) ? page->uniform_program : 0;
    return ((const member *)page->bytes.bytes)[row].program_number;
}

static const agent_state *copied_state(const page_copy *page, uint32_t row)
{
    const member *members = (const member *)page->bytes.bytes;
    return (const agent_state *)(page->bytes.bytes + (page->uniform_program
                                                          ? (size_t)row * page->uniform_bytes
                                                          : page->count * sizeof(member) + members[row].offset));
}

/* Each agent is its slot plus 1, the number of its key schema on this page, that key schema if it is new, and its
 * state. */
static void encode_agents(const sim_snapshot *snapshot, const page_copy *page, buffer *out)
{
    uint32_t schemas[CHUNK_AGENTS], schema_count = 0;
    buffer_put_varint(out, CODEC_VERSION);
    for (uint32_t row = 0; row < page->count; row++) {
        uint32_t number = program_of(page, row), known = 0;
        if (!number)
            continue;
        while (known < schema_count && schemas[known] != number)
            known++;
        buffer_put_varint(out, (uint64_t)copied_state(page, row)->actor.slot + 1);
        buffer_put_varint(out, known);
        if (known == schema_count) {
            schemas[schema_count++] = number;
            key_schema_encode(snapshot->programs.items[number], out);
        }
        agent_encode(copied_state(page, row), snapshot->programs.items[number], &page->text_pool, NULL, out);
    }
    buffer_put_u8(out, 0);
}

static void encode_vectors(const sim_snapshot *snapshot, const page_copy *page, buffer *out)
{
    uint32_t count = page->vector_count;
    vec2 *horizontal = (vec2 *)vectors_of(snapshot, page->key);
    vector_column column = {horizontal, (float *)(horizontal + count), snapshot->up};
    put_actors_head(out, page->key, count);
    for (uint32_t i = 0; i < count; i++) {
        vec3 value = column_get(&column, i);
        buffer_put(out, &value, sizeof value);
    }
}

void snapshot_encode(const sim_snapshot *snapshot, uint32_t index, buffer *out)
{
    const page_copy *page = &snapshot->pages.items[index];
    uint64_t kind = page_kind_of(page->key);
    if (kind == PAGE_AGENTS)
        encode_agents(snapshot, page, out);
    else if (kind == PAGE_POSITIONS || kind == PAGE_FORWARDS)
        encode_vectors(snapshot, page, out);
    else
        buffer_put(out, page->bytes.bytes, page->bytes.size);
}

void snapshot_each_cooldown(const sim_snapshot *snapshot, uint32_t index, cooldown_visitor *visit, void *context)
{
    const page_copy *page = &snapshot->pages.items[index];
    reader owners = reader_of(buffer_span(&page->owners));
    uint64_t kind = page_kind_of(page->key);
    while ((kind == PAGE_LOOSE_COOLDOWNS || kind == PAGE_GROUPS) && owners.rest.size) {
        sim_cooldown cooldown = take_owner(&owners);
        reader_copy(&owners, &cooldown.tag, sizeof cooldown.tag);
        cooldown.end = reader_signed(&owners);
        cooldown.scope = kind == PAGE_GROUPS ? scope_of_group_name(cooldown.actor_name) : SCOPE_ACTOR;
        visit(context, &cooldown);
    }
    for (uint32_t row = 0; row < page->count; row++) {
        uint32_t number = program_of(page, row);
        if (number)
            cooldowns_each_in_state(copied_state(page, row), snapshot->programs.items[number], take_owner(&owners),
                                    visit, context);
    }
}
