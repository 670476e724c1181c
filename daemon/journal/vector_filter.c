#include "daemon/journal/vector_filter.h"

#include "daemon/journal/entry.h"
#include "schema/wire/inputs.h"

/* Both are part of the format. */
enum { LEAST_RUN_BYTES = 1024, MOST_REMEMBERED_RUNS = 64 };
enum { AXES = 3 };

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
    while (run->words.count < count)
        run->words.items[run->words.count++] = 0;
    return run->words.items;
}

/* There is a plane for each byte of each axis, with one byte for each vector. A difference is zigzagged, so that a
 * small step in either direction has zeros in its high bytes. */
static void to_planes(const char *vectors, uint32_t *earlier, uint8_t *restrict planes, size_t count)
{
    for (size_t axis = 0; axis < AXES; axis++, planes += sizeof(uint32_t) * count) {
        for (size_t i = 0, at = axis; i < count; i++, at += AXES) {
            uint32_t word;
            memcpy(&word, vectors + at * sizeof word, sizeof word);
            uint32_t step = word - earlier[at], zigzag = step << 1 ^ (0 - (step >> 31));
            earlier[at] = word;
            planes[i] = (uint8_t)zigzag;
            planes[count + i] = (uint8_t)(zigzag >> 8);
            planes[2 * count + i] = (uint8_t)(zigzag >> 16);
            planes[3 * count + i] = (uint8_t)(zigzag >> 24);
        }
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

static bool filter_run(vector_filter *filter, const input_record *record, char *vectors, bool undoes)
{
    size_t count = record->tail / sizeof(vec3), size = count * sizeof(vec3);
    uint32_t *earlier = earlier_words(filter, record, count * AXES);
    if (!earlier || (!undoes && !buffer_reserve(&filter->planes, size)))
        return false;
    if (undoes)
        from_planes((const uint8_t *)vectors, earlier, count);
    else
        to_planes(vectors, earlier, (uint8_t *)filter->planes.bytes, count);
    memcpy(vectors, undoes ? (const char *)earlier : filter->planes.bytes, size);
    return true;
}

/* Any body is tried as a batch. One that only looks like a batch is changed and changed back all the same, since frames
 * and records stay as they are. */
static bool filter_entries(vector_filter *filter, char *entries, size_t size, bool undoes)
{
    span rest = {entries, size}, tail;
    entry_frame frame;
    input_record record;
    for (journal_entry entry; entry_next(&rest, &frame, &entry);)
        while (input_next(&entry.body, &record, &tail))
            if (record.kind == INPUT_VECTORS && tail.size >= LEAST_RUN_BYTES &&
                !filter_run(filter, &record, entries + (tail.bytes - entries), undoes))
                return false;
    return true;
}

bool vector_filter_apply(vector_filter *filter, char *entries, size_t size)
{
    return filter_entries(filter, entries, size, false);
}

bool vector_filter_undo(vector_filter *filter, char *entries, size_t size)
{
    return filter_entries(filter, entries, size, true);
}

void vector_filter_free(vector_filter *filter)
{
    ARRAY_EACH (run, filter->runs)
        ARRAY_FREE(run->words);
    ARRAY_FREE(filter->runs);
    buffer_free(&filter->planes);
}
