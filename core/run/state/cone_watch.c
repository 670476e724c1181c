#include "core/run/state/cone_watch.h"

#include "core/base/hints.h"

enum { BLOCKS_PER_WORD = 64 / KERNEL_WIDTH };

static bool grow(cone_list *list, size_t entry_size)
{
    uint32_t capacity = (list->capacity + list->capacity / 4 + 4 * KERNEL_WIDTH) / KERNEL_WIDTH * KERNEL_WIDTH;
    char *memory = calloc(1, capacity * (entry_size + 1) + bits_words(capacity) * sizeof(uint64_t));
    if (!memory)
        return false;
    uint8_t *agents = (uint8_t *)memory + capacity * entry_size;
    cone_list grown = {memory, agents, (uint64_t *)(agents + capacity), list->count, capacity};
    if (list->count) {
        memcpy(grown.entries, list->entries, list->count * entry_size);
        memcpy(grown.agents, list->agents, list->count);
        memcpy(grown.expected, list->expected, bits_words(list->count) * sizeof(uint64_t));
    }
    free(list->entries);
    *list = grown;
    return true;
}

static inline bool add(cone_list *list, uint32_t row, const void *entry, size_t entry_size, bool expected)
{
    if (list->count == list->capacity && !grow(list, entry_size))
        return false;
    uint32_t at = list->count++;
    memcpy(list->entries + at * entry_size, entry, entry_size);
    list->agents[at] = (uint8_t)row;
    bits_put(list->expected, at, expected);
    return true;
}

/* The last entry takes its place. */
static inline void remove_at(cone_list *list, uint32_t at, size_t entry_size)
{
    uint32_t last = --list->count;
    memmove(list->entries + at * entry_size, list->entries + last * entry_size, entry_size);
    memset(list->entries + last * entry_size, 0, entry_size);
    list->agents[at] = list->agents[last];
    bits_put(list->expected, at, bits_has(list->expected, last));
    bits_remove(list->expected, last);
}

bool cones_add_first(cone_watches *watches, uint32_t row, facing_cone entry, bool expected)
{
    watches->first_entries[row] = (uint8_t)watches->first.count;
    if (!add(&watches->first, row, &entry, sizeof entry, expected))
        return false;
    bits_add(watches->with_first, row);
    return true;
}

void cones_remove_first(cone_watches *watches, uint32_t row)
{
    uint8_t at = watches->first_entries[row];
    bits_remove(watches->with_first, row);
    watches->first_entries[watches->first.agents[watches->first.count - 1]] = at;
    remove_at(&watches->first, at, sizeof(facing_cone));
}

bool cones_add_facing(cone_watches *watches, uint32_t row, facing_cone entry, bool expected)
{
    bits_add(watches->with_others, row);
    return add(&watches->facing, row, &entry, sizeof entry, expected);
}

bool cones_add_general(cone_watches *watches, uint32_t row, const cone_query *query, bool expected)
{
    bits_add(watches->with_others, row);
    return add(&watches->general, row, query, sizeof *query, expected);
}

static inline void remove_from(cone_list *list, uint32_t row, size_t entry_size)
{
    for (uint32_t at = 0; at < list->count;) {
        const uint8_t *found = memchr(list->agents + at, (int)row, list->count - at);
        if (!found)
            return;
        at = (uint32_t)(found - list->agents);
        remove_at(list, at, entry_size);
    }
}

void cones_remove_others(cone_watches *watches, uint32_t row)
{
    bits_remove(watches->with_others, row);
    remove_from(&watches->facing, row, sizeof(facing_cone));
    remove_from(&watches->general, row, sizeof(cone_query));
}

static void test_general(const cone_query *queries, uint32_t blocks, const kernel_set *kernels,
                         const pose_columns *poses, uint8_t *verdicts)
{
    for (uint32_t number = 0; number < blocks; number++) {
        cone_block block;
        for (int i = 0; i < KERNEL_WIDTH; i++, queries++) {
            vec2 axis, sight;
            cone_directions(queries, poses, &axis, &sight);
            block.axis_x[i] = axis.x;
            block.axis_y[i] = axis.y;
            block.sight_x[i] = sight.x;
            block.sight_y[i] = sight.y;
            block.sine[i] = queries->cone.sine;
            block.cosine[i] = queries->cone.cosine;
        }
        verdicts[number] = kernels->test_block(&block);
    }
}

static ALWAYS_INLINE void scan(const cone_list *list, bool facing, const kernel_set *kernels, const pose_columns *poses,
                               uint64_t *woken)
{
    for (uint32_t first = 0; first < list->count; first += 64) {
        uint32_t blocks =
            list->count - first >= 64 ? BLOCKS_PER_WORD : (list->count - first + KERNEL_WIDTH - 1) / KERNEL_WIDTH;
        uint64_t verdicts = 0;
        if (facing)
            kernels->test_facing((const facing_cone *)list->entries + first, blocks, poses, (uint8_t *)&verdicts);
        else
            test_general((const cone_query *)list->entries + first, blocks, kernels, poses, (uint8_t *)&verdicts);
        for (uint64_t rest = verdicts ^ list->expected[first / 64]; rest; rest &= rest - 1)
            bits_add(woken, list->agents[first + (uint32_t)__builtin_ctzll(rest)]);
    }
}

void cones_scan(const cone_watches *watches, const kernel_set *kernels, const pose_columns *poses, uint64_t *woken)
{
    scan(&watches->first, true, kernels, poses, woken);
    scan(&watches->facing, true, kernels, poses, woken);
    scan(&watches->general, false, kernels, poses, woken);
}

void cones_free(cone_watches *watches)
{
    free(watches->first.entries);
    free(watches->facing.entries);
    free(watches->general.entries);
}
