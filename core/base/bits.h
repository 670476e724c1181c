/* Bit sets: sets of small numbers, stored as arrays of 64-bit words. */
#ifndef CORE_BASE_BITS_H
#define CORE_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t bits_words(uint32_t count)
{
    return (count + 63) / 64;
}

static inline bool bits_has(const uint64_t *set, uint32_t index)
{
    return set[index / 64] >> (index % 64) & 1;
}

static inline void bits_add(uint64_t *set, uint32_t index)
{
    set[index / 64] |= UINT64_C(1) << (index % 64);
}

static inline void bits_remove(uint64_t *set, uint32_t index)
{
    set[index / 64] &= ~(UINT64_C(1) << (index % 64));
}

static inline void bits_put(uint64_t *set, uint32_t index, bool value)
{
    set[index / 64] = (set[index / 64] & ~(UINT64_C(1) << (index % 64))) | (uint64_t)value << (index % 64);
}

/* The part of word `word` that lies in [first, end). The word must overlap that range. */
static inline uint64_t bits_range(uint32_t word, uint32_t first, uint32_t end)
{
    uint64_t from_first = first > word * 64 ? UINT64_MAX << (first % 64) : UINT64_MAX;
    return end < word * 64 + 64 ? from_first & ((UINT64_C(1) << (end % 64)) - 1) : from_first;
}

/* Runs its body with `index` at each member in rising order. `expression` gives word number `word`, and is evaluated
 * once for each. Leave it by return, not by break. */
#define BITS_EACH(index, word, words, expression)                                                                      \
    for (uint32_t word = 0, index = 0; word < (words); word++)                                                         \
        for (uint64_t rest_##index = (expression);                                                                     \
             rest_##index && (index = word * 64 + (uint32_t)__builtin_ctzll(rest_##index), true);                      \
             rest_##index &= rest_##index - 1)

#endif
