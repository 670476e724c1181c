#include "core/run/kernels/kernels.h"

#ifdef __x86_64__

#include "core/base/hints.h"

#include <immintrin.h>
#include <string.h>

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

AVX2 static inline __m128 load_two(const vec2 *low, const vec2 *high)
{
    return _mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64((const __m128i_u *)low)), (const __m64 *)high);
}

/* The vectors of cones 0, 1, 4 and 5. Loads and shuffles are about twice as fast as gathers. */
AVX2 static inline __m256 load_four(const vec2 *column, const facing_cone *cones, bool observed)
{
    __m128 halves[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++, cones += 4)
        halves[i] = observed ? load_two(&column[cones[0].observed], &column[cones[1].observed])
                             : load_two(&column[cones[0].origin], &column[cones[1].origin]);
    return _mm256_set_m128(halves[1], halves[0]);
}

/* From the pairs of elements 0, 1, 4 and 5, and of 2, 3, 6 and 7. */
AVX2 static inline flat_lanes unzip(const __m256 *pairs)
{
    return (flat_lanes){_mm256_shuffle_ps(pairs[0], pairs[1], _MM_SHUFFLE(2, 0, 2, 0)),
                        _mm256_shuffle_ps(pairs[0], pairs[1], _MM_SHUFFLE(3, 1, 3, 1))};
}

AVX2 static void test_facing(const facing_cone *cones, uint32_t blocks, const pose_columns *poses, uint8_t *verdicts)
{
    const vec2 *positions = poses->positions, *forwards = poses->forwards;
    for (uint32_t block = 0; block < blocks; block++) {
        __m256 sights[2], axes[2], wedges[2];
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++, cones += 2) {
            sights[i] = _mm256_sub_ps(load_four(positions, cones, true), load_four(positions, cones, false));
            axes[i] = load_four(forwards, cones, false);
            wedges[i] = _mm256_shuffle_ps(load_pair(cones, cones + 4), load_pair(cones + 1, cones + 5),
                                          _MM_SHUFFLE(3, 2, 3, 2));
        }
        cones += KERNEL_WIDTH / 2;
        flat_lanes edges = unzip(wedges);
        verdicts[block] = wedges_hold(edges.x, edges.y, unzip(axes), unzip(sights));
    }
}

AVX2 static uint8_t test_block(const cone_block *block)
{
    flat_lanes axis = {_mm256_loadu_ps(block->axis_x), _mm256_loadu_ps(block->axis_y)};
    flat_lanes sight = {_mm256_loadu_ps(block->sight_x), _mm256_loadu_ps(block->sight_y)};
    return wedges_hold(_mm256_loadu_ps(block->sine), _mm256_loadu_ps(block->cosine), axis, sight);
}

AVX2 static inline uint64_t sign_bits(__m256i lanes)
{
    return (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(lanes));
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
            bits |= sign_bits(is_due) << shift;
            least = _mm256_min_epu32(least, _mm256_or_si256(these, is_due));
        }
        due[word] |= bits;
    }
    __m128i half = _mm_min_epu32(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1));
    half = _mm_min_epu32(half, _mm_shuffle_epi32(half, 0x4E));
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epu32(half, _mm_shuffle_epi32(half, 0xB1)));
}

_Static_assert(sizeof(poll_watch) == 4 && offsetof(poll_watch, row) == 2 && offsetof(poll_watch, quiet_answer) == 3,
               "a poll is one lane");

AVX2 static uint64_t find_woken_polls(const poll_watch *polls, uint32_t count, const uint64_t *agents)
{
    __m256i set = _mm256_loadu_si256((const __m256i_u *)agents), spent = _mm256_set1_epi32(POLL_SPENT);
    uint64_t found = 0;
    uint32_t done = 0;
    for (; count - done >= KERNEL_WIDTH; done += KERNEL_WIDTH) {
        __m256i these = _mm256_loadu_si256((const __m256i_u *)&polls[done]);
        /* The agent's upper three bits choose a word of the set, and its lower five how far to shift that. */
        __m256i words = _mm256_permutevar8x32_epi32(set, _mm256_srli_epi32(these, 21));
        __m256i shifts = _mm256_andnot_si256(_mm256_srli_epi32(these, 16), _mm256_set1_epi32(31));
        __m256i is_spent = _mm256_cmpeq_epi32(_mm256_and_si256(these, spent), spent);
        found |= sign_bits(_mm256_or_si256(_mm256_sllv_epi32(words, shifts), is_spent)) << done;
    }
    return done == count ? found : found | scalar_kernels.find_woken_polls(polls + done, count - done, agents) << done;
}

AVX2 static uint64_t find_unexpected_answers(const poll_watch *polls, uint32_t count, const uint8_t *answers)
{
    uint64_t found = 0;
    uint32_t done = 0;
    for (; count - done >= KERNEL_WIDTH; done += KERNEL_WIDTH) {
        __m256i quiet = _mm256_srli_epi32(_mm256_loadu_si256((const __m256i_u *)&polls[done]), 24);
        __m128i given = _mm_min_epu8(_mm_loadl_epi64((const __m128i_u *)&answers[done]), _mm_set1_epi8(1));
        found |= (sign_bits(_mm256_cmpeq_epi32(_mm256_cvtepu8_epi32(given), quiet)) ^ UINT8_MAX) << done;
    }
    return done == count
               ? found
               : found | scalar_kernels.find_unexpected_answers(polls + done, count - done, answers + done) << done;
}

/* A streaming store does not first read the line that it overwrites. */
AVX2 static void copy_uncached(void *to, const void *from, size_t size)
{
    enum { LEAD = 16 * LINE_BYTES };
    char *target = to;
    const char *source = from;
    size_t done = -(uintptr_t)to % LINE_BYTES < size ? -(uintptr_t)to % LINE_BYTES : size;
    memcpy(target, source, done);
    for (; size - done >= LINE_BYTES; done += LINE_BYTES) {
        prefetch_at(source, done + LEAD);
        for (size_t part = done; part < done + LINE_BYTES; part += sizeof(__m256i))
            _mm256_stream_si256((__m256i *)(target + part), _mm256_loadu_si256((const __m256i_u *)(source + part)));
    }
    memcpy(target + done, source + done, size - done);
    _mm_sfence();
}

/* Four vectors as a column holds them. */
typedef struct split_vectors {
    __m128 first_flats, last_flats, heights;
} split_vectors;

AVX2 static ALWAYS_INLINE split_vectors split_four(const float *from, up_axis up)
{
    __m128 at0 = _mm_loadu_ps(from), at3 = _mm_loadu_ps(from + 3), at6 = _mm_loadu_ps(from + 6),
           at8 = _mm_loadu_ps(from + 8);
    split_vectors four =
        up == UP_Z
            ? (split_vectors){_mm_shuffle_ps(at0, at3, _MM_SHUFFLE(1, 0, 1, 0)),
                              _mm_shuffle_ps(at6, at8, _MM_SHUFFLE(2, 1, 1, 0)),
                              _mm_shuffle_ps(_mm_loadu_ps(from + 2), at8, _MM_SHUFFLE(3, 0, 3, 0))}
            : (split_vectors){_mm_shuffle_ps(at0, at3, _MM_SHUFFLE(2, 0, 2, 0)),
                              _mm_shuffle_ps(at6, at8, _MM_SHUFFLE(3, 1, 2, 0)),
                              _mm_shuffle_ps(_mm_loadu_ps(from + 1), _mm_loadu_ps(from + 7), _MM_SHUFFLE(3, 0, 3, 0))};
    /* The compiler must not load shared memory again between the test and the store. */
    __asm__("" : "+x"(four.first_flats), "+x"(four.last_flats), "+x"(four.heights));
    return four;
}

AVX2 static ALWAYS_INLINE void store(float *to, __m128 four, bool away)
{
    if (away)
        _mm_stream_ps(to, four);
    else
        _mm_storeu_ps(to, four);
}

enum { FOURS_PER_STEP = 4, VECTORS_PER_STEP = 4 * FOURS_PER_STEP, LEAST_TO_STREAM = 1024 };

/* Stops at the first step that may hold a number that is not finite. Returns how many vectors it copied. */
AVX2 static ALWAYS_INLINE uint32_t copy_steps(vec2 *flats, float *heights, const vec3 *from, uint32_t count, up_axis up,
                                              bool away)
{
    size_t done = 0;
    for (; count - done >= VECTORS_PER_STEP; done += VECTORS_PER_STEP) {
        split_vectors fours[FOURS_PER_STEP];
        __m128 sum;
#pragma GCC unroll 4
        for (size_t i = 0; i < FOURS_PER_STEP; i++) {
            fours[i] = split_four(&from[done + 4 * i].x, up);
            __m128 part = _mm_add_ps(_mm_add_ps(fours[i].first_flats, fours[i].last_flats), fours[i].heights);
            sum = i ? _mm_add_ps(sum, part) : part;
        }
        /* A sum is finite only if all its terms are, and then it differs from itself by a number. */
        sum = _mm_sub_ps(sum, sum);
        if (_mm_movemask_ps(_mm_cmpunord_ps(sum, sum)))
            break;
#pragma GCC unroll 4
        for (size_t i = 0; i < FOURS_PER_STEP; i++) {
            store(&flats[done + 4 * i].x, fours[i].first_flats, away);
            store(&flats[done + 4 * i + 2].x, fours[i].last_flats, away);
            store(&heights[done + 4 * i], fours[i].heights, away);
        }
    }
    return (uint32_t)done;
}

AVX2 static uint32_t copy_finite(const vector_column *to, uint32_t first_slot, const vec3 *from, uint32_t count,
                                 bool away)
{
    uint32_t skipped = 0;
    for (uint32_t done = 0; done < count;) {
        vec2 *flats = to->horizontal + first_slot + done;
        float *heights = to->heights + first_slot + done;
        uint32_t left = count - done;
        if (away && left >= LEAST_TO_STREAM && ((uintptr_t)flats | (uintptr_t)heights) % sizeof(__m128) == 0) {
            done += to->up == UP_Z ? copy_steps(flats, heights, from + done, left, UP_Z, true)
                                   : copy_steps(flats, heights, from + done, left, UP_Y, true);
            _mm_sfence();
        } else {
            done += to->up == UP_Z ? copy_steps(flats, heights, from + done, left, UP_Z, false)
                                   : copy_steps(flats, heights, from + done, left, UP_Y, false);
        }
        uint32_t singly = count - done < VECTORS_PER_STEP ? count - done : VECTORS_PER_STEP;
        skipped += scalar_kernels.copy_finite(to, first_slot + done, from + done, singly, false);
        done += singly;
    }
    return skipped;
}

const kernel_set *vector_kernels(void)
{
    static const kernel_set kernels = {test_facing,   test_block, find_due, find_woken_polls, find_unexpected_answers,
                                       copy_uncached, copy_finite};
    return __builtin_cpu_supports("avx2") ? &kernels : NULL;
}

#else

const kernel_set *vector_kernels(void)
{
    return NULL;
}

#endif
