#include "core/run/kernels/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

typedef struct flat_lanes {
    __m256 x, y;
} flat_lanes;

AVX2 static inline uint8_t wedges_hold(__m256 sine, __m256 cosine, flat_lanes axis, flat_lanes sight)
{
    __m256 zero = _mm256_setzero_ps();
    __m256 dot = _mm256_add_ps(_mm256_mul_ps(axis.x, sight.x), _mm256_mul_ps(axis.y, sight.y));
    __m256 cross = _mm256_sub_ps(_mm256_mul_ps(axis.x, sight.y), _mm256_mul_ps(axis.y, sight.x));
    cross = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), cross);
    __m256 no_direction = _mm256_and_ps(_mm256_cmp_ps(dot, zero, _CMP_EQ_OQ), _mm256_cmp_ps(cross, zero, _CMP_EQ_OQ));
    cross = _mm256_blendv_ps(cross, _mm256_set1_ps(1), no_direction);
    return (uint8_t)_mm256_movemask_ps(
        _mm256_cmp_ps(_mm256_mul_ps(sine, dot), _mm256_mul_ps(cosine, cross), _CMP_GT_OQ));
}

AVX2 static inline __m256 load_pair(const void *low, const void *high)
{
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
}

/* Row i holds elements i and i + 4, four floats each. Gives their floats 0 and 1, or with `upper` 2 and 3. */
AVX2 static inline flat_lanes transpose(const __m256 *rows, bool upper)
{
    __m256 first = upper ? _mm256_unpackhi_ps(rows[0], rows[1]) : _mm256_unpacklo_ps(rows[0], rows[1]);
    __m256 second = upper ? _mm256_unpackhi_ps(rows[2], rows[3]) : _mm256_unpacklo_ps(rows[2], rows[3]);
    return (flat_lanes){_mm256_shuffle_ps(first, second, 0x44), _mm256_shuffle_ps(first, second, 0xEE)};
}

AVX2 static inline flat_lanes horizontal(const __m256 *rows, up_axis up)
{
    flat_lanes lanes = transpose(rows, false);
    if (up == UP_Y)
        lanes.y = transpose(rows, true).x;
    return lanes;
}

/* Whole vectors are loaded and transposed, which is about twice as fast as gathering their parts. */
AVX2 static void test_facing(const facing_cone *cones, uint32_t blocks, const pose_columns *poses, uint8_t *verdicts)
{
    const vec3 *positions = poses->positions, *forwards = poses->forwards;
    up_axis up = poses->up;
    for (uint32_t block = 0; block < blocks; block++, cones += KERNEL_WIDTH) {
        __m256 sights[4], axes[4], entries[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const facing_cone *low = &cones[i], *high = &cones[i + 4];
            sights[i] = _mm256_sub_ps(load_pair(&positions[low->observed], &positions[high->observed]),
                                      load_pair(&positions[low->origin], &positions[high->origin]));
            axes[i] = load_pair(&forwards[low->origin], &forwards[high->origin]);
            entries[i] = load_pair(low, high);
        }
        flat_lanes wedges = transpose(entries, true);
        verdicts[block] = wedges_hold(wedges.x, wedges.y, horizontal(axes, up), horizontal(sights, up));
    }
}

AVX2 static uint8_t test_block(const cone_block *block)
{
    flat_lanes axis = {_mm256_loadu_ps(block->axis_x), _mm256_loadu_ps(block->axis_y)};
    flat_lanes sight = {_mm256_loadu_ps(block->sight_x), _mm256_loadu_ps(block->sight_y)};
    return wedges_hold(_mm256_loadu_ps(block->sine), _mm256_loadu_ps(block->cosine), axis, sight);
}

AVX2 static uint32_t find_due(const uint32_t *times, uint32_t words, uint32_t now, uint64_t *due)
{
    __m256i limit = _mm256_set1_epi32((int)now), least = _mm256_set1_epi32(-1);
    for (uint32_t word = 0; word < words; word++) {
        uint64_t bits = 0;
#pragma GCC unroll 8
        for (int shift = 0; shift < 64; shift += KERNEL_WIDTH, times += KERNEL_WIDTH) {
            __m256i these = _mm256_loadu_si256((const __m256i_u *)times);
            __m256i is_due = _mm256_cmpeq_epi32(_mm256_min_epu32(these, limit), these);
            bits |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(is_due)) << shift;
            least = _mm256_min_epu32(least, _mm256_or_si256(these, is_due));
        }
        due[word] |= bits;
    }
    __m128i half = _mm_min_epu32(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1));
    half = _mm_min_epu32(half, _mm_shuffle_epi32(half, 0x4E));
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(half, _mm_shuffle_epi32(half, 0xB1)));
}

AVX2 static uint32_t copy_finite(vec3 *to, const vec3 *from, uint32_t count)
{
    uint32_t done = 0, skipped = 0;
    __m256i exponent = _mm256_set1_epi32(0x7F800000);
    for (; count - done >= KERNEL_WIDTH; done += KERNEL_WIDTH) {
        __m256i parts[3], bad = _mm256_setzero_si256();
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            parts[i] = _mm256_loadu_si256((const __m256i_u *)&from[done] + i);
            __asm__("" : "+x"(parts[i])); /* The compiler must not load shared memory a second time. */
            bad = _mm256_or_si256(bad, _mm256_cmpeq_epi32(_mm256_and_si256(parts[i], exponent), exponent));
        }
        if (!_mm256_testz_si256(bad, bad)) {
            skipped += scalar_kernels.copy_finite(to + done, from + done, KERNEL_WIDTH);
            continue;
        }
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            _mm256_storeu_si256((__m256i_u *)&to[done] + i, parts[i]);
    }
    return skipped + scalar_kernels.copy_finite(to + done, from + done, count - done);
}

const kernel_set *vector_kernels(void)
{
    static const kernel_set kernels = {test_facing, test_block, find_due, copy_finite};
    return __builtin_cpu_supports("avx2") ? &kernels : NULL;
}

#else

const kernel_set *vector_kernels(void)
{
    return NULL;
}

#endif
