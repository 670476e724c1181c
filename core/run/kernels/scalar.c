#include "core/run/kernels/kernels.h"

#include "core/base/bits.h"

#include <string.h>

static void test_facing(const facing_cone *cones, uint32_t blocks, const pose_columns *poses, uint8_t *verdicts)
{
    for (uint32_t block = 0; block < blocks; block++) {
        unsigned bits = 0;
        for (unsigned i = 0; i < KERNEL_WIDTH; i++)
            bits |= (unsigned)facing_holds(cones++, poses) << i;
        verdicts[block] = (uint8_t)bits;
    }
}

static uint8_t test_block(const cone_block *block)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < KERNEL_WIDTH; i++) {
        vec2 axis = {block->axis_x[i], block->axis_y[i]}, sight = {block->sight_x[i], block->sight_y[i]};
        bits |= (unsigned)cone_angle_holds((cone_angle){block->sine[i], block->cosine[i]}, axis, sight) << i;
    }
    return (uint8_t)bits;
}

static uint32_t find_due(const uint32_t *times, uint32_t words, uint32_t now, uint64_t *due)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t word = 0; word < words; word++) {
        uint64_t bits = 0;
        for (unsigned i = 0; i < 64; i++, times++) {
            uint32_t is_due = *times <= now, later = *times | (0 - is_due);
            bits |= (uint64_t)is_due << i;
            least = later < least ? later : least;
        }
        due[word] |= bits;
    }
    return least;
}

static uint64_t find_woken_polls(const poll_watch *polls, uint32_t count, const uint64_t *agents)
{
    uint64_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found |= (uint64_t)((polls[i].attachment == POLL_SPENT) | bits_has(agents, polls[i].row)) << i;
    return found;
}

static uint64_t find_unexpected_answers(const poll_watch *polls, uint32_t count, const uint8_t *answers)
{
    uint64_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found |= (uint64_t)((answers[i] != 0) != polls[i].quiet_answer) << i;
    return found;
}

static void copy_uncached(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
}

static uint32_t copy_finite(const vector_column *to, uint32_t first_slot, const vec3 *from, uint32_t count, bool away)
{
    (void)away;
    uint32_t skipped = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* The client can rewrite it at any time: what is tested must be what is stored. */
        const volatile vec3 *shared = &from[i];
        vec3 value = {shared->x, shared->y, shared->z};
        if (vec3_is_finite(value))
            column_set(to, first_slot + i, value);
        else
            skipped++;
    }
    return skipped;
}

const kernel_set scalar_kernels = {test_facing,   test_block, find_due, find_woken_polls, find_unexpected_answers,
                                   copy_uncached, copy_finite};
