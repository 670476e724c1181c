/* Takes snapshots, on the simulation's thread. */
#include "core/groups/group_pages.h"
#include "core/motion/crowd_pages.h"
#include "core/run/catalog_codec.h"
#include "core/run/persist/codec.h"
#include "core/run/persist/snapshot_state.h"
#include "core/run/senses/bodies.h"
#include "core/run/state/sim_state.h"
#include "core/run/state/tag_cooldowns.h"

enum {
    PAGES_PER_JOB = 16,
    CHUNKS_AHEAD_AT_ONCE = 8,
    SWEEPS_AHEAD = 2, /* The second has only the agents to copy that were visited since the first. */
    MOST_ROWS_ONE_BY_ONE = CHUNK_AGENTS / 2,
};

sim_snapshot *snapshot_create(void)
{
    return calloc(1, sizeof(sim_snapshot));
}

static void free_page(page_copy *page)
{
    buffer_free(&page->bytes);
    buffer_free(&page->text_pool);
    buffer_free(&page->owners);
}

static void release_programs(sim_snapshot *snapshot)
{
    for (uint32_t number = 0; number < snapshot->programs.count; number++)
        if (snapshot->programs.items[number])
            snapshot->world->programs.entries.items[number].snapshots--;
    snapshot->programs.count = 0;
}

void snapshot_destroy(sim_snapshot *snapshot)
{
    if (!snapshot)
        return;
    release_programs(snapshot);
    ARRAY_EACH (page, snapshot->pages)
        free_page(page);
    ARRAY_FREE(snapshot->pages);
    ARRAY_FREE(snapshot->previous);
    ARRAY_FREE(snapshot->programs);
    buffer_free(&snapshot->vectors);
    free(snapshot);
}

void snapshot_shrink(sim_snapshot *snapshot)
{
    buffer_free(&snapshot->vectors);
}

static void drop_previous_before(sim_snapshot *snapshot, int64_t key)
{
    while (snapshot->previous_cursor < snapshot->previous.count &&
           snapshot->previous.items[snapshot->previous_cursor].key < key)
        free_page(&snapshot->previous.items[snapshot->previous_cursor++]);
}

/* Takes over the buffers that the page had last time: fresh memory is several times slower to fill. */
static void add_page(sim_snapshot *snapshot, int64_t key, bool changed, struct chunk *source)
{
    drop_previous_before(snapshot, key);
    page_copy page = {.key = key};
    bool known = snapshot->previous_cursor < snapshot->previous.count &&
                 snapshot->previous.items[snapshot->previous_cursor].key == key;
    if (known)
        page = snapshot->previous.items[snapshot->previous_cursor++];
    page.changed = changed || page.is_ahead || snapshot->everything || !known;
    page.is_ahead = false;
    if (source && (snapshot->everything || !known))
        source->changed = source->members_changed = true;
    page.source = source;
    if (!page.changed && page_kind_of(key) == PAGE_BODIES)
        free_page(&page);

    snapshot->pages.items[snapshot->pages.count++] = page;
}

static void copy_clock(const sim *world, buffer *out)
{
    buffer_put_varint(out, CODEC_VERSION);
    buffer_put_varint(out, world->tick);
    buffer_put_signed(out, world->now);
    buffer_put_varint(out, world->known.names.texts.count);
    ARRAY_EACH (text, world->known.names.texts)
        buffer_put_span(out, span_of(*text));
    const map *parents = &world->actors.class_parents;
    buffer_put_varint(out, parents->count);
    for (name_id name = 1; parents->count && name <= world->known.names.texts.count; name++) {
        if (map_get(parents, name) == MAP_MISSING)
            continue;
        buffer_put_varint(out, name);
        buffer_put_varint(out, map_get(parents, name));
    }
}

static void copy_body(const actor_table *actors, uint32_t slot, buffer *out)
{
    const actor_body *body = &actors->bodies[slot];
    const actor_extra *extra = actors_extra(actors, slot);
    bool live = !bits_has(actors->empty, slot);
    buffer_put_varint(out, (uint64_t)(actors->rows[slot].generation & ~GENERATION_EMPTY) << 1 | live);
    buffer_put_span(out, span_of(actors_name(actors, slot)));
    if (!live)
        return;
    buffer_put_varint(out, body->id);
    buffer_put(out, &body->radius, sizeof(float));
    buffer_put(out, &body->half_height, sizeof(float));
    buffer_put_varint(out, extra ? extra->class_name : 0);
    buffer_put_varint(out, extra ? extra->tags.count : 0);
    for (uint32_t i = 0; extra && i < extra->tags.count; i++)
        buffer_put_varint(out, extra->tags.items[i]);
}

static void put_uncached(const sim *world, buffer *out, const void *bytes, size_t size)
{
    if (!size || !buffer_reserve(out, size))
        return;
    world->kernels->copy_uncached(out->bytes + out->size, bytes, size);
    out->size += size;
}

static uint32_t slots_of(const actor_table *actors, int64_t key)
{
    uint32_t left = actors->slots - first_slot_of(key);
    return left < ACTORS_PER_PAGE ? left : ACTORS_PER_PAGE;
}

static void copy_bodies(const actor_table *actors, int64_t key, buffer *out)
{
    uint32_t count = slots_of(actors, key);
    put_actors_head(out, key, count);
    for (uint32_t i = 0; i < count; i++)
        copy_body(actors, first_slot_of(key) + i, out);
}

static uint32_t actor_page_count(const sim *world)
{
    return (world->actors.slots + ACTORS_PER_PAGE - 1) / ACTORS_PER_PAGE;
}

static bool reserve_vectors(sim_snapshot *snapshot, uint32_t actor_pages)
{
    return buffer_reserve(&snapshot->vectors, (size_t)actor_pages * VECTOR_KINDS * VECTOR_PAGE_BYTES);
}

static bool has_actor_page_changed(const sim *world, page_kind kind, uint32_t number)
{
    return world->actors.page_changes[number] >> (kind - PAGE_BODIES) & 1;
}

static void copy_vectors(const sim_snapshot *snapshot, const vector_column *column, page_copy *page)
{
    const sim *world = snapshot->world;
    uint32_t first = first_slot_of(page->key), count = slots_of(&world->actors, page->key);
    char *place = vectors_of(snapshot, page->key);
    page->vector_count = count;
    world->kernels->copy_uncached(place, column->horizontal + first, count * sizeof(vec2));
    world->kernels->copy_uncached(place + count * sizeof(vec2), column->heights + first, count * sizeof(float));
}

static uint32_t visited_rows(const struct chunk *chunk)
{
    uint32_t rows = 0;
    for (uint32_t word = 0; word < CHUNK_WORDS; word++)
        rows += (uint32_t)__builtin_popcountll(chunk->visited[word]);
    return rows;
}

static bool differs_from_copy(const struct chunk *chunk)
{
    return chunk->changed || visited_rows(chunk);
}

static void copy_visited_states(const sim *world, struct chunk *chunk, page_copy *page)
{
    char *states = page->bytes.bytes + page->bytes.size - chunk->states_size;
    BITS_EACH (row, word, CHUNK_WORDS, chunk->visited[word])
        prefetch_at(chunk_state(chunk, row), 0);
    BITS_EACH (row, word, CHUNK_WORDS, chunk->visited[word]) {
        const char *state = (const char *)chunk_state(chunk, row);
        memcpy(states + (state - chunk->states), state, program_at(world, (agent_address){chunk, row})->state_bytes);
    }
    /* Whatever changes an agent outside its visit must set the chunk's `changed`. */
    ASSERT(!chunk->states_size || memcmp(states, chunk->states, chunk->states_size) == 0);
}

static void copy_all_states(const sim *world, const struct chunk *chunk, page_copy *page)
{
    buffer_clear(&page->bytes);
    page->count = chunk->count;
    page->uniform_program = chunk->uniform_program;
    page->uniform_bytes = chunk->uniform_bytes;
    memcpy(page->present, chunk->present, sizeof page->present);
    size_t members_size = chunk->uniform_program ? 0 : chunk->count * sizeof(member);
    if (buffer_reserve(&page->bytes, members_size + chunk->states_size)) {
        buffer_put(&page->bytes, chunk->members, members_size);
        put_uncached(world, &page->bytes, chunk->states, chunk->states_size);
    }
}

static void copy_agents(const sim *world, struct chunk *chunk, page_copy *page)
{
    if (chunk->changed || page->bytes.failed || visited_rows(chunk) > MOST_ROWS_ONE_BY_ONE)
        copy_all_states(world, chunk, page);
    else
        copy_visited_states(world, chunk, page);
    memset(chunk->visited, 0, sizeof chunk->visited);
    if (chunk->members_changed)
        buffer_clear(&page->owners);
    buffer_clear(&page->text_pool);
    buffer_put(&page->text_pool, chunk->text_pool.bytes, chunk->text_pool.size);
    for (uint32_t row = page->owners.size ? chunk->count : 0; row < chunk->count; row++) {
        if (!chunk->members[row].program_number)
            continue;
        uint32_t slot = chunk_state(chunk, row)->actor.slot;
        put_owner(&page->owners, world->actors.bodies[slot].id, actors_name(&world->actors, slot));
    }
    chunk->changed = chunk->members_changed = false;
}

static void copy_loose(void *out, const sim_cooldown *cooldown)
{
    put_owner(out, cooldown->actor_id, cooldown->actor_name);
    buffer_put(out, &cooldown->tag, sizeof cooldown->tag);
    buffer_put_signed(out, cooldown->end);
}

static void copy_page(const sim_snapshot *snapshot, page_copy *page)
{
    const sim *world = snapshot->world;
    uint64_t kind = page_kind_of(page->key);
    if (kind != PAGE_AGENTS)
        buffer_clear(&page->bytes);
    if (kind == PAGE_AGENTS) {
        copy_agents(world, page->source, page);
    } else if (kind == PAGE_LOOSE_COOLDOWNS) {
        buffer_clear(&page->owners);
        cooldowns_each_loose(world, copy_loose, &page->owners);
    } else if (kind == PAGE_GROUPS) {
        buffer_put_varint(&page->bytes, CODEC_VERSION);
        group_page_encode(&world->shared->table, (uint32_t)page_number_of(page->key), &page->bytes);
        buffer_clear(&page->owners);
        group_page_each_cooldown(world, (uint32_t)page_number_of(page->key), copy_loose, &page->owners);
    } else if (kind == PAGE_SENSED_BODIES) {
        buffer_put_varint(&page->bytes, CODEC_VERSION);
        body_page_encode(&world->actors, (uint32_t)page_number_of(page->key), &page->bytes);
    } else if (kind == PAGE_CROWD) {
        buffer_put_varint(&page->bytes, CODEC_VERSION);
        crowd_page_encode(world->crowd, (uint32_t)page_number_of(page->key), &page->bytes);
    } else if (page->key == SNAPSHOT_CATALOG_PAGE) {
        buffer_put_varint(&page->bytes, CODEC_VERSION);
        catalog_encode(&world->known, (catalog_size){.names = world->known.names.texts.count}, &page->bytes);
    } else if (kind == PAGE_CLOCK) {
        copy_clock(world, &page->bytes);
    } else if (kind == PAGE_BODIES) {
        copy_bodies(&world->actors, page->key, &page->bytes);
    } else {
        copy_vectors(snapshot, kind == PAGE_POSITIONS ? &world->actors.positions : &world->actors.forwards, page);
    }
}

static void copy_job(void *data, uint32_t job, uint32_t worker)
{
    (void)worker;
    sim_snapshot *snapshot = data;
    for (uint32_t i = job * PAGES_PER_JOB; i < (job + 1) * PAGES_PER_JOB && i < snapshot->pages.count; i++)
        if (snapshot->pages.items[i].changed)
            copy_page(snapshot, &snapshot->pages.items[i]);
}

static void list_pages(sim_snapshot *snapshot, uint32_t actor_pages)
{
    sim *world = snapshot->world;
    add_page(snapshot, SNAPSHOT_CLOCK_PAGE, true, NULL);
    add_page(snapshot, SNAPSHOT_CATALOG_PAGE, catalog_has_grown(&world->known, snapshot->catalog), NULL);
    snapshot->catalog = catalog_size_of(&world->known);
    for (page_kind kind = PAGE_BODIES; kind <= PAGE_FORWARDS; kind++)
        for (uint32_t number = 0; number < actor_pages; number++)
            add_page(snapshot, page_key(kind, number), has_actor_page_changed(world, kind, number), NULL);
    ARRAY_EACH (each, world->ordered)
        add_page(snapshot, page_key(PAGE_AGENTS, (*each)->serial), differs_from_copy(*each), *each);
    add_page(snapshot, page_key(PAGE_LOOSE_COOLDOWNS, 0), world->loose.changed, NULL);
    group_table *groups = &world->shared->table;
    for (uint32_t number = 0; number < groups->changed_pages.count; groups->changed_pages.items[number++] = false)
        if (group_page_is_used(groups, number))
            add_page(snapshot, page_key(PAGE_GROUPS, number), groups->changed_pages.items[number], NULL);
    /* A world without actors has one too, for the origin of its positions. */
    for (uint32_t number = 0; world->actors.has_layers_or_patrols && (number < actor_pages || !number); number++)
        add_page(snapshot, page_key(PAGE_SENSED_BODIES, number),
                 !actor_pages || world->actors.page_changes[number] & CHANGED_BODIES, NULL);
    for (uint32_t number = 0; number < crowd_page_count(world); number++)
        add_page(snapshot, page_key(PAGE_CROWD, number),
                 atomic_exchange(&world->crowd->changed_pages.items[number], false), NULL);
    drop_previous_before(snapshot, INT64_MAX);
}

bool snapshot_take(sim_snapshot *snapshot, sim *world, bool everything)
{
    ASSERT(!world->in_tick || world->broken);
    release_programs(snapshot);
    snapshot->world = world;
    snapshot->up = world->def.up;
    snapshot->everything = everything || snapshot->failed;
    uint32_t actor_pages = actor_page_count(world);
    snapshot->failed =
        world->broken || !reserve_vectors(snapshot, actor_pages) ||
        !ARRAY_RESERVE(snapshot->programs, world->programs.entries.count) ||
        !ARRAY_RESERVE(snapshot->previous, 1 + (size_t)4 * actor_pages + crowd_page_count(world) +
                                               world->shared->table.changed_pages.count + world->ordered.count + 3);
    if (snapshot->failed)
        return false;
    ARRAY_EACH (entry, world->programs.entries) {
        snapshot->programs.items[snapshot->programs.count++] = entry->agents ? entry->compiled : NULL;
        entry->snapshots += entry->agents != 0;
    }
    page_array empty = {snapshot->previous.items, 0, snapshot->previous.capacity};
    snapshot->previous = snapshot->pages;
    snapshot->pages = empty;
    snapshot->previous_cursor = snapshot->copied_ahead = snapshot->prepared_ahead = 0;
    list_pages(snapshot, actor_pages);
    sim_for_each(world, (snapshot->pages.count + PAGES_PER_JOB - 1) / PAGES_PER_JOB, copy_job, snapshot);

    if (actor_pages)
        memset(world->actors.page_changes, 0, actor_pages);
    world->loose.changed = false;
    ARRAY_EACH (page, snapshot->pages)
        snapshot->failed |= page->bytes.failed || page->text_pool.failed || page->owners.failed;
    return !snapshot->failed;
}

/* A chunk that is newer than the last take gets a page here. NULL when memory runs out. */
static page_copy *page_of_chunk(sim_snapshot *snapshot, struct chunk *chunk)
{
    page_array *pages = &snapshot->pages;
    int64_t key = page_key(PAGE_AGENTS, chunk->serial);
    uint32_t at = 0;
    for (uint32_t end = pages->count; at < end;) {
        uint32_t middle = at + (end - at) / 2;
        if (pages->items[middle].key < key)
            at = middle + 1;
        else
            end = middle;
    }
    if (at < pages->count && pages->items[at].key == key)
        return &pages->items[at];
    if (!ARRAY_RESERVE(*pages, (size_t)pages->count + 1))
        return NULL;
    memmove(pages->items + at + 1, pages->items + at, (pages->count++ - at) * sizeof(page_copy));
    pages->items[at] = (page_copy){.key = key};
    chunk->changed = chunk->members_changed = true;
    return &pages->items[at];
}

/* Fresh memory is several times slower to fill, so this touches the places that the take will copy vectors to. */
static bool prepare_vectors(sim_snapshot *snapshot, const sim *world)
{
    uint32_t actor_pages = actor_page_count(world), number = snapshot->prepared_ahead;
    if (number >= actor_pages || !reserve_vectors(snapshot, actor_pages))
        return false;
    for (page_kind kind = PAGE_POSITIONS; kind <= PAGE_FORWARDS; kind++)
        if (has_actor_page_changed(world, kind, number))
            memset(vectors_of(snapshot, page_key(kind, number)), 0, VECTOR_PAGE_BYTES);
    snapshot->prepared_ahead++;
    return true;
}

bool snapshot_copy_ahead(sim_snapshot *snapshot, sim *world)
{
    ASSERT(!world->in_tick);
    uint32_t chunks = world->ordered.count > CHUNKS_AHEAD_AT_ONCE ? world->ordered.count : 0;
    if (chunks && prepare_vectors(snapshot, world))
        return true;
    for (uint32_t i = 0; i < CHUNKS_AHEAD_AT_ONCE; i++) {
        if (snapshot->copied_ahead >= SWEEPS_AHEAD * chunks)
            return false;
        struct chunk *chunk = world->ordered.items[snapshot->copied_ahead++ % chunks];
        page_copy *page = page_of_chunk(snapshot, chunk);
        if (!page || !differs_from_copy(chunk))
            continue;
        copy_agents(world, chunk, page);
        page->is_ahead = true;
    }
    return true;
}
