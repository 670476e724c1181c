/* The loops that scan columns. Every set of kernels gives the same bits. */
#ifndef CORE_RUN_KERNELS_KERNELS_H
#define CORE_RUN_KERNELS_KERNELS_H

#include "core/base/terms.h"
#include "core/run/kernels/cone_angle.h"

#include <math.h>

enum { KERNEL_WIDTH = 8 };

/* The horizontal part of a point or direction (B49). */
typedef struct vec2 {
    float x, y;
} vec2;

static inline vec2 horizontal_part(vec3 vector, up_axis up)
{
    return (vec2){vector.x, up == UP_Z ? vector.y : vector.z};
}

static inline vec2 vec2_between(vec2 from, vec2 to)
{
    return (vec2){to.x - from.x, to.y - from.y};
}

/* The one cone test, which vector kernels repeat operation for operation. NaN gives false. */
static inline bool cone_angle_holds(cone_angle cone, vec2 axis, vec2 sight)
{
    float dot = axis.x * sight.x + axis.y * sight.y, cross = fabsf(axis.x * sight.y - axis.y * sight.x);
    /* B49: a direction with no horizontal part is at 90 degrees to everything. */
    if (__builtin_expect(cross <= 0, false) && dot == 0)
        cross = 1;
    return cone.sine * dot > cone.cosine * cross;
}

/* The usual cone: from one actor, along its forward vector, to another. */
typedef struct facing_cone {
    uint32_t origin, observed; /* Slots. */
    cone_angle cone;
} facing_cone;

/* Any other cones, with their directions worked out. */
typedef struct cone_block {
    float axis_x[KERNEL_WIDTH], axis_y[KERNEL_WIDTH], sight_x[KERNEL_WIDTH], sight_y[KERNEL_WIDTH];
    float sine[KERNEL_WIDTH], cosine[KERNEL_WIDTH];
} cone_block;

/* A vector for each slot. Heights lie apart, because cones never read them. */
typedef struct vector_column {
    vec2 *horizontal;
    float *heights;
    up_axis up;
} vector_column;

static inline vec3 column_get(const vector_column *column, uint32_t slot)
{
    vec2 horizontal = column->horizontal[slot];
    float height = column->heights[slot];
    return column->up == UP_Z ? (vec3){horizontal.x, horizontal.y, height} : (vec3){horizontal.x, height, horizontal.y};
}

static inline void column_set(const vector_column *column, uint32_t slot, vec3 value)
{
    column->horizontal[slot] = horizontal_part(value, column->up);
    column->heights[slot] = column->up == UP_Z ? value.z : value.y;
}

typedef struct pose_columns {
    const vec2 *positions, *forwards;
} pose_columns;

static inline bool facing_holds(const facing_cone *entry, const pose_columns *poses)
{
    vec2 sight = vec2_between(poses->positions[entry->origin], poses->positions[entry->observed]);
    return cone_angle_holds(entry->cone, poses->forwards[entry->origin], sight);
}

/* A custom observer that is asked in every tick without a visit, as long as the answer changes nothing. */
typedef struct poll_watch {
    uint16_t attachment; /* POLL_SPENT once its agent has been woken. */
    uint8_t row;
    uint8_t quiet_answer; /* 0 or 1; or POLL_ALWAYS_WAKES. */
} poll_watch;

enum { POLL_SPENT = UINT16_MAX, POLL_ALWAYS_WAKES = 2 };

typedef struct kernel_set {
    /* Tests `blocks` times KERNEL_WIDTH cones, and writes a byte of verdicts for each block. */
    void (*test_facing)(const facing_cone *cones, uint32_t blocks, const pose_columns *poses, uint8_t *verdicts);
    uint8_t (*test_block)(const cone_block *block);
    /* Of 64 times for each word: adds those up to `now` to the set, and returns the least of the others. */
    uint32_t (*find_due)(const uint32_t *times, uint32_t words, uint32_t now, uint64_t *due);
    /* These two give a bit for each of at most 64 polls: those that are spent or whose agent is in the set of 256, and
     * those whose answer (0 for false) is not the quiet one. */
    uint64_t (*find_woken_polls)(const poll_watch *polls, uint32_t count, const uint64_t *agents);
    uint64_t (*find_unexpected_answers)(const poll_watch *polls, uint32_t count, const uint8_t *answers);
    /* As memcpy, to memory that will not be read soon and should stay out of the caches. */
    void (*copy_uncached)(void *to, const void *from, size_t size);
    /* Copies vectors that may change meanwhile, but stores none that is not finite. Returns how many it skipped. With
     * `away`, it may write past the caches, which saves taking each line from the other cores that have read it. */
    uint32_t (*copy_finite)(const vector_column *to, uint32_t first_slot, const vec3 *from, uint32_t count, bool away);
} kernel_set;

extern const kernel_set scalar_kernels;
/* NULL if this CPU has no AVX2. */
const kernel_set *vector_kernels(void);

static inline bool vec3_is_finite(vec3 vector)
{
    return isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z);
}

#endif
