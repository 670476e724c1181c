#include "core/run/cones.h"

#include "core/base/bits.h"
#include "core/run/chunk.h"

enum { BLOCKS_PER_PASS = 64 };

static flat_vector point_of(cone_place place, const pose_columns *poses)
{
    return place.slot == NO_SLOT ? place.point : flatten(poses->positions[place.slot], poses->up);
}

void cone_directions(const cone_query *query, const pose_columns *poses, flat_vector *axis, flat_vector *sight)
{
    flat_vector origin = point_of(query->origin, poses);
    *sight = flat_line(origin, point_of(query->observed, poses));
    *axis = query->axis == CONE_FORWARD        ? flatten(poses->forwards[query->origin.slot], poses->up)
            : query->axis == CONE_TOWARD_PLACE ? flat_line(origin, point_of(query->toward, poses))
                                               : query->toward.point;
}

static bool grow(cone_list *list, size_t entry_size)
{
    uint32_t capacity = list->block_capacity + list->block_capacity / 4 + 4;
    if (!list->firsts)
        list->firsts = calloc(CHUNK_AGENTS, sizeof *list->firsts);
    void *entries = reallocarray(list->entries, capacity, KERNEL_WIDTH * entry_size);
    list->entries = entries ? entries : list->entries;
    cone_link *links = reallocarray(list->links, capacity, KERNEL_WIDTH * sizeof *links);
    list->links = links ? links : list->links;
    uint8_t *expected = realloc(list->expected, capacity);
    list->expected = expected ? expected : list->expected;
    if (!list->firsts || !entries || !links || !expected)
        return false;
    list->block_capacity = capacity;
    return true;
}

static bool add_free_block(cone_list *list, size_t entry_size)
{
    if (list->blocks == list->block_capacity && !grow(list, entry_size))
        return false;
    uint32_t first = list->blocks * KERNEL_WIDTH;
    memset((char *)list->entries + first * entry_size, 0, KERNEL_WIDTH * entry_size);
    for (uint32_t i = 0; i < KERNEL_WIDTH; i++)
        list->links[first + i] = (cone_link){.next = (i + 1 < KERNEL_WIDTH ? first + i + 2 : 0) & 0xFFFFFF};
    list->expected[list->blocks++] = 0;
    list->first_free = first + 1;
    return true;
}

static inline bool add(cone_list *list, uint32_t agent, const void *entry, size_t entry_size, bool expected)
{
    if (!list->first_free && !add_free_block(list, entry_size))
        return false;
    uint32_t at = list->first_free - 1;
    list->first_free = list->links[at].next;
    list->links[at] = (cone_link){list->firsts[agent] & 0xFFFFFF, agent & 0xFF};
    list->firsts[agent] = at + 1;
    memcpy((char *)list->entries + at * entry_size, entry, entry_size);
    list->expected[at / KERNEL_WIDTH] |= (uint8_t)(expected << at % KERNEL_WIDTH);
    list->used++;
    return true;
}

bool cones_watch(cone_watches *watches, uint32_t agent, const cone_query *query, bool expected)
{
    if (query->axis != CONE_FORWARD || query->observed.slot == NO_SLOT)
        return add(&watches->general, agent, query, sizeof *query, expected);
    facing_cone entry = {query->origin.slot, query->observed.slot, query->cone};
    return add(&watches->facing, agent, &entry, sizeof entry, expected);
}

static inline void forget(cone_list *list, uint32_t agent, size_t entry_size)
{
    if (!list->used)
        return;
    while (list->firsts[agent]) {
        uint32_t at = list->firsts[agent] - 1;
        list->firsts[agent] = list->links[at].next;
        list->links[at].next = list->first_free & 0xFFFFFF;
        list->first_free = at + 1;
        memset((char *)list->entries + at * entry_size, 0, entry_size);
        list->expected[at / KERNEL_WIDTH] &= (uint8_t) ~(1U << at % KERNEL_WIDTH);
        list->used--;
    }
    if (!list->used)
        list->blocks = list->first_free = 0;
}

void cones_forget(cone_watches *watches, uint32_t agent)
{
    forget(&watches->facing, agent, sizeof(facing_cone));
    forget(&watches->general, agent, sizeof(cone_query));
}

static inline void wake_surprised(const cone_list *list, uint32_t block, uint8_t verdicts, uint64_t *woken)
{
    for (unsigned rest = verdicts ^ list->expected[block]; rest; rest &= rest - 1)
        bits_add(woken, list->links[block * KERNEL_WIDTH + (unsigned)__builtin_ctz(rest)].agent);
}

static uint8_t test_general(const cone_query *queries, const kernel_set *kernels, const pose_columns *poses)
{
    cone_block block;
    for (int i = 0; i < KERNEL_WIDTH; i++) {
        flat_vector axis, sight;
        cone_directions(&queries[i], poses, &axis, &sight);
        block.axis_x[i] = axis.x;
        block.axis_y[i] = axis.y;
        block.sight_x[i] = sight.x;
        block.sight_y[i] = sight.y;
        block.sine[i] = queries[i].cone.sine;
        block.cosine[i] = queries[i].cone.cosine;
    }
    return kernels->test_block(&block);
}

void cones_scan(const cone_watches *watches, const kernel_set *kernels, const pose_columns *poses, uint64_t *woken)
{
    const cone_list *facing = &watches->facing, *general = &watches->general;
    for (uint32_t first = 0; first < facing->blocks; first += BLOCKS_PER_PASS) {
        uint8_t verdicts[BLOCKS_PER_PASS];
        uint32_t count = facing->blocks - first < BLOCKS_PER_PASS ? facing->blocks - first : BLOCKS_PER_PASS;
        kernels->test_facing((const facing_cone *)facing->entries + (size_t)first * KERNEL_WIDTH, count, poses,
                             verdicts);
        for (uint32_t i = 0; i < count; i++)
            wake_surprised(facing, first + i, verdicts[i], woken);
    }
    const cone_query *queries = general->entries;
    for (uint32_t block = 0; block < general->blocks; block++, queries += KERNEL_WIDTH)
        wake_surprised(general, block, test_general(queries, kernels, poses), woken);
}

static void free_list(cone_list *list)
{
    free(list->entries);
    free(list->links);
    free(list->expected);
    free(list->firsts);
}

void cones_free(cone_watches *watches)
{
    free_list(&watches->facing);
    free_list(&watches->general);
}
