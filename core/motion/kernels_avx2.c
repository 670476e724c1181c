/* The kernels of kernels.c, operation for operation, eight lanes at a time. */
#include "core/motion/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static uint32_t lanes_in_layer(const uint32_t *layers, uint32_t layer)
{
    __m256i same = _mm256_cmpeq_epi32(_mm256_loadu_si256((const __m256i *)layers), _mm256_set1_epi32((int)layer));
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(same));
}

/* Appends the discs whose bits are set, of four from `first`. It may write four items. */
AVX2 static uint32_t append_four(uint32_t *items, uint32_t count, uint32_t first, uint32_t bits)
{
    static const uint32_t lanes[16][4] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                          {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    __m128i discs = _mm_add_epi32(_mm_loadu_si128((const __m128i *)lanes[bits]), _mm_set1_epi32((int)first));
    _mm_storeu_si128((__m128i *)(items + count), discs);
    return count + (uint32_t)__builtin_popcount(bits);
}

AVX2 static void find_near(const disc_columns *discs, uint32_t first, uint32_t end, const disc_probe *probe,
                           near_list *found)
{
    uint32_t count = found->count;
    /* An empty row takes one round as well, which is cheaper than a branch that goes either way. */
    for (uint32_t i = first, stop = end + (end == first); i < stop && count <= MOST_NEIGHBOURS; i += KERNEL_WIDTH) {
        __m256 x = _mm256_loadu_ps(discs->x + i) - probe->point.x, y = _mm256_loadu_ps(discs->y + i) - probe->point.y;
        __m256 limit = _mm256_loadu_ps(discs->radius + i) + probe->range;
        __m256 rise = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), _mm256_loadu_ps(discs->height + i) - probe->height);
        __m256 on_floor = _mm256_cmp_ps(rise, _mm256_loadu_ps(discs->half_height + i) + probe->half_height, _CMP_LE_OQ);
        uint32_t near = (uint32_t)_mm256_movemask_ps(
            _mm256_and_ps(_mm256_cmp_ps(x * x + y * y, limit * limit, _CMP_LT_OQ), on_floor));
        if (discs->layer)
            near &= lanes_in_layer(discs->layer + i, probe->layer);
        __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        __m256i others = _mm256_andnot_si256(_mm256_cmpeq_epi32(_mm256_set1_epi32((int)(probe->own_disc - i)), lanes),
                                             _mm256_cmpgt_epi32(_mm256_set1_epi32((int)(end - i)), lanes));
        near &= (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(others));
        count = append_four(found->items, count, i, near & 0xF);
        count = append_four(found->items, count, i + 4, near >> 4);
    }
    found->count = count > MOST_NEIGHBOURS ? MOST_NEIGHBOURS + 1 : count;
}

AVX2 static void dodge(encounter_block *block, uint32_t count, float horizon)
{
    (void)count;
    __m256 x = _mm256_loadu_ps(block->x), y = _mm256_loadu_ps(block->y), room = _mm256_loadu_ps(block->room);
    __m256 closing_x = _mm256_loadu_ps(block->closing_x), closing_y = _mm256_loadu_ps(block->closing_y);
    __m256 zero = _mm256_setzero_ps(), one = _mm256_set1_ps(1);
    __m256 speed = _mm256_sqrt_ps(closing_x * closing_x + closing_y * closing_y + NEXT_TO_NOTHING);
    __m256 along_x = closing_x / speed, along_y = closing_y / speed;
    __m256 ahead = x * along_x + y * along_y, aside = y * along_x - x * along_y;
    __m256 time = _mm256_max_ps(ahead - room, zero) / speed;
    __m256 side = _mm256_blendv_ps(one, -one, _mm256_cmp_ps(aside + room * SIDE_BIAS, zero, _CMP_LT_OQ));
    __m256 lack =
        _mm256_max_ps(room - _mm256_max_ps(aside * side, -room), zero) * _mm256_max_ps(one - time / horizon, zero);
    __m256 effort =
        side * _mm256_loadu_ps(block->share) * lack / _mm256_max_ps(ahead / speed, _mm256_set1_ps(LEAST_DODGE_TIME));
    _mm256_storeu_ps(block->dodge_x, along_y * effort);
    _mm256_storeu_ps(block->dodge_y, -along_x * effort);
}

const motion_kernels *vector_motion_kernels(void)
{
    static const motion_kernels avx2 = {find_near, dodge};
    return &avx2;
}

#else

const motion_kernels *vector_motion_kernels(void)
{
    return &scalar_motion_kernels;
}

#endif
