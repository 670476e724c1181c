#include "daemon/journal/vector_filter.h"

#include "daemon/base/background.h"
#include "daemon/journal/entry.h"
#include "schema/wire/inputs.h"

/* Both are part of the format. */
enum { LEAST_RUN_BYTES = 1024, MOST_REMEMBERED_RUNS = 64 };
enum { AXES = 3 };
/* After so many, the filter offers its core. Memory that is touched for the first time makes them slow. */
enum { WORDS_AT_ONCE = 1 << 15 };

/* NULL when memory runs out. Words that the run did not have before are zero. */
static uint32_t *earlier_words(vector_filter *filter, const input_record *record, size_t count)
{
    uint64_t key = (uint64_t)record->option << 32 | record->actor.slot;
    remembered_run *run = NULL;
    ARRAY_EACH (each, filter->runs)
        run = each->key == key ? each : run;
    if (!run && filter->runs.count < MOST_REMEMBERED_RUNS && !ARRAY_PUSH(filter->runs, (remembered_run){0}))
        return NULL;
    run = run ? run : &filter->runs.items[filter->runs.count - 1];
    run->key = key;
    if (!ARRAY_RESERVE(run->words, count))
        return NULL;
    while (run->words.count < count) {
        run->words.items[run->words.count++] = 0;
        if (run->words.count % WORDS_AT_ONCE == 0)
            thread_give_way_until(filter->gives_way_until);
    }
    return run->words.items;
}

/* There is a plane for each byte of each axis, with one byte for each vector. A difference is zigzagged, so that a
 * small step in either direction has zeros in its high bytes. */
static void axis_to_planes(const vector_filter *filter, const char *vectors, uint32_t *earlier, size_t count,
                           size_t axis)
{
    uint8_t *restrict planes = (uint8_t *)filter->planes.bytes;
    for (size_t i = 0, at = axis; i < count; i++, at += AXES) {
        uint32_t word;
        memcpy(&word, vectors + at * sizeof word, sizeof word);
        uint32_t step = word - earlier[at], zigzag = step << 1 ^ (0 - (step >> 31));
        earlier[at] = word;
        planes[i] = (uint8_t)zigzag;
        planes[count + i] = (uint8_t)(zigzag >> 8);
        planes[2 * count + i] = (uint8_t)(zigzag >> 16);
        planes[3 * count + i] = (uint8_t)(zigzag >> 24);
        if ((i + 1) % WORDS_AT_ONCE == 0)
            thread_give_way_until(filter->gives_way_until);
    }
}

static void from_planes(const uint8_t *planes, uint32_t *restrict earlier, size_t count)
{
    for (size_t axis = 0; axis < AXES; axis++, planes += sizeof(uint32_t) * count) {
        for (size_t i = 0; i < count; i++) {
            uint32_t zigzag = planes[i] | (uint32_t)planes[count + i] << 8 | (uint32_t)planes[2 * count + i] << 16 |
                              (uint32_t)planes[3 * count + i] << 24;
            earlier[i * AXES + axis] += zigzag >> 1 ^ (0 - (zigzag & 1));
        }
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
        uint32_t *earlier = earlier_words(filter, &walk.record, walk.count * AXES);
        size_t axis_bytes = walk.vectors.size / AXES;
        if (!earlier || !buffer_reserve(&filter->planes, axis_bytes) ||
            !sink(context, (span){given, (size_t)(walk.vectors.bytes - given)}))
            return false;
        for (size_t axis = 0; axis < AXES; axis++) {
            axis_to_planes(filter, walk.vectors.bytes, earlier, walk.count, axis);
            if (!sink(context, (span){filter->planes.bytes, axis_bytes}))
                return false;
        }
    }
    return sink(context, (span){given, entries.size - (size_t)(given - entries.bytes)});
}

bool vector_filter_undo(vector_filter *filter, char *entries, size_t size)
{
    for (run_walk walk = {.entries = {entries, size}}; next_run(&walk);) {
        uint32_t *earlier = earlier_words(filter, &walk.record, walk.count * AXES);
        if (!earlier)
            return false;
        from_planes((const uint8_t *)walk.vectors.bytes, earlier, walk.count);
        memcpy(entries + (walk.vectors.bytes - entries), earlier, walk.vectors.size);
    }
    return true;
}

void vector_filter_free(vector_filter *filter)
{
    ARRAY_EACH (run, filter->runs)
        ARRAY_FREE(run->words);
    ARRAY_FREE(filter->runs);
    buffer_free(&filter->planes);
}
