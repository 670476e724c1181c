#include "daemon/journal/vector_filter.h"

#include "core/base/hints.h"
#include "daemon/base/background.h"
#include "daemon/journal/entry.h"
#include "schema/wire/inputs.h"

/* Both are part of the format. */
enum { LEAST_RUN_BYTES = 1024, MOST_REMEMBERED_RUNS = 64 };
enum { AXES = 3, WORDS_PER_GROUP = 256 };
/* After so many, the filter offers its core. Memory that is touched for the first time makes them slow. */
enum { WORDS_AT_ONCE = 1 << 15 };

static bool lengthen(const vector_filter *filter, axis_words *words, size_t count)
{
    if (!ARRAY_RESERVE(*words, count))
        return false;
    while (words->count < count) {
        words->items[words->count++] = 0;
        if (words->count % WORDS_AT_ONCE == 0)
            thread_give_way_until(filter->gives_way_until);
    }
    return true;
}

/* NULL when memory runs out. Vectors that the run did not have before are zero. */
static remembered_run *earlier_run(vector_filter *filter, const input_record *record, size_t count)
{
    uint64_t key = (uint64_t)record->option << 32 | record->actor.slot;
    remembered_run *run = NULL;
    ARRAY_EACH (each, filter->runs)
        run = each->key == key ? each : run;
    if (!run && filter->runs.count < MOST_REMEMBERED_RUNS && !ARRAY_PUSH(filter->runs, (remembered_run){0}))
        return NULL;
    run = run ? run : &filter->runs.items[filter->runs.count - 1];
    run->key = key;
    for (size_t axis = 0; axis < AXES; axis++)
        if (!lengthen(filter, &run->axes[axis], count))
            return NULL;
    return run;
}

/* Copies every third word. Four at a time are picked from two loads, which halves the filter's time. */
static ALWAYS_INLINE void gather_axis(const char *vectors, size_t count, uint32_t *words)
{
    typedef uint32_t four_words __attribute__((vector_size(16)));
    size_t i = 0;
    for (four_words low, high; i + 4 <= count; i += 4) {
        memcpy(&low, vectors + i * sizeof(vec3), sizeof low);
        memcpy(&high, vectors + (i + 2) * sizeof(vec3), sizeof high);
        four_words picked = {low[0], low[3], high[0], high[3]};
        memcpy(words + i, &picked, sizeof picked);
    }
    for (; i < count; i++)
        memcpy(words + i, vectors + i * sizeof(vec3), sizeof *words);
}

/* A difference is zigzagged, so that a small step in either direction has zeros in its high bytes. With a constant
 * `count`, the compiler makes vector code of these loops. */
static ALWAYS_INLINE void steps_to_planes(const char *vectors, uint32_t *earlier, size_t count, uint8_t *planes,
                                          size_t plane_size)
{
    uint32_t words[WORDS_PER_GROUP];
    gather_axis(vectors, count, words);
    for (size_t i = 0; i < count; i++) {
        uint32_t step = words[i] - earlier[i];
        earlier[i] = words[i];
        words[i] = step << 1 ^ (0 - (step >> 31));
    }
    const uint8_t *bytes = (const uint8_t *)words;
    uint8_t sorted[sizeof *words][WORDS_PER_GROUP];
    for (size_t i = 0; i < count; i++) {
        sorted[0][i] = bytes[4 * i];
        sorted[1][i] = bytes[4 * i + 1];
        sorted[2][i] = bytes[4 * i + 2];
        sorted[3][i] = bytes[4 * i + 3];
    }
    for (size_t plane = 0; plane < COUNT_OF(sorted); plane++)
        memcpy(planes + plane * plane_size, sorted[plane], count);
}

/* There is a plane for each byte of each axis, with one byte for each vector. `vectors` points at that axis of the
 * first. */
static void axis_to_planes(const vector_filter *filter, const char *vectors, uint32_t *earlier, size_t count)
{
    uint8_t *planes = (uint8_t *)filter->planes.bytes;
    size_t done = 0;
    for (; count - done > WORDS_PER_GROUP; done += WORDS_PER_GROUP) {
        steps_to_planes(vectors + done * sizeof(vec3), earlier + done, WORDS_PER_GROUP, planes + done, count);
        if (done && done % WORDS_AT_ONCE == 0)
            thread_give_way_until(filter->gives_way_until);
    }
    steps_to_planes(vectors + done * sizeof(vec3), earlier + done, count - done, planes + done, count);
}

static void from_planes(const uint8_t *planes, uint32_t *restrict earlier, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t zigzag = planes[i] | (uint32_t)planes[count + i] << 8 | (uint32_t)planes[2 * count + i] << 16 |
                          (uint32_t)planes[3 * count + i] << 24;
        earlier[i] += zigzag >> 1 ^ (0 - (zigzag & 1));
    }
}

/* A walk through stored entries, from one run of vectors to the next. */
typedef struct run_walk {
    span entries, batch; /* What is left of each. */
    input_record record;
    span vectors;
    size_t count;
} run_walk;

/* Any body is tried as a batch. One that only looks like a batch is changed and changed back all the same, since frames
 * and records stay as they are. */
static bool next_run(run_walk *walk)
{
    entry_frame frame;
    for (journal_entry entry;; walk->batch = entry.body) {
        while (input_next(&walk->batch, &walk->record, &walk->vectors)) {
            if (walk->record.kind != INPUT_VECTORS || walk->vectors.size < LEAST_RUN_BYTES)
                continue;
            walk->count = walk->vectors.size / sizeof(vec3);
            walk->vectors.size = walk->count * sizeof(vec3);
            return true;
        }
        if (!entry_next(&walk->entries, &frame, &entry))
            return false;
    }
}

bool vector_filter_apply(vector_filter *filter, span entries, filter_sink *sink, void *context)
{
    const char *given = entries.bytes;
    for (run_walk walk = {.entries = entries}; next_run(&walk); given = walk.vectors.bytes + walk.vectors.size) {
        const remembered_run *earlier = earlier_run(filter, &walk.record, walk.count);
        size_t axis_bytes = walk.vectors.size / AXES;
        if (!earlier || !buffer_reserve(&filter->planes, axis_bytes) ||
            !sink(context, (span){given, (size_t)(walk.vectors.bytes - given)}))
            return false;
        for (size_t axis = 0; axis < AXES; axis++) {
            axis_to_planes(filter, walk.vectors.bytes + axis * sizeof(float), earlier->axes[axis].items, walk.count);
            if (!sink(context, (span){filter->planes.bytes, axis_bytes}))
                return false;
        }
    }
    return sink(context, (span){given, entries.size - (size_t)(given - entries.bytes)});
}

bool vector_filter_undo(vector_filter *filter, char *entries, size_t size)
{
    for (run_walk walk = {.entries = {entries, size}}; next_run(&walk);) {
        const remembered_run *earlier = earlier_run(filter, &walk.record, walk.count);
        if (!earlier)
            return false;
        char *vectors = entries + (walk.vectors.bytes - entries);
        for (size_t axis = 0; axis < AXES; axis++)
            from_planes((const uint8_t *)vectors + axis * walk.count * sizeof(float), earlier->axes[axis].items,
                        walk.count);
        for (size_t i = 0; i < walk.count; i++)
            for (size_t axis = 0; axis < AXES; axis++)
                memcpy(vectors + (i * AXES + axis) * sizeof(float), &earlier->axes[axis].items[i], sizeof(float));
    }
    return true;
}

void vector_filter_free(vector_filter *filter)
{
    ARRAY_EACH (run, filter->runs)
        for (size_t axis = 0; axis < AXES; axis++)
            ARRAY_FREE(run->axes[axis]);
    ARRAY_FREE(filter->runs);
    buffer_free(&filter->planes);
}
