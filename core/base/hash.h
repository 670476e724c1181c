/* Hash functions and a random number generator. Stored node ids are made with them, so their results must never
 * change. */
#ifndef CORE_BASE_HASH_H
#define CORE_BASE_HASH_H

#include "core/base/buffer.h"

#define HASH_GOLDEN_GAMMA UINT64_C(0x9E3779B97F4A7C15)

/* The output function of SplitMix64 (B5). */
static inline uint64_t hash_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94D049BB133111EB);
    return value ^ (value >> 31);
}

static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    return hash_mix(hash_mix(hash + HASH_GOLDEN_GAMMA) ^ value);
}

static inline uint64_t hash_add_span(uint64_t hash, span text)
{
    hash = hash_add(hash, text.size);
    for (size_t at = 0; at < text.size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, text.bytes + at, text.size - at < sizeof word ? text.size - at : sizeof word);
        hash = hash_add(hash, word);
    }
    return hash;
}

/* The next output of a SplitMix64 generator. */
static inline uint64_t random_next(uint64_t *state)
{
    *state += HASH_GOLDEN_GAMMA;
    return hash_mix(*state);
}

#endif
