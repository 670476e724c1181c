#include "daemon/world/apply.h"

#include "daemon/world/records.h"

enum { LOOK_AHEAD = 24 }; /* Records. */
enum { NO_COLUMN = -1 };

static void count_refusals(refusals *refused, uint32_t count, const error *first)
{
    if (!refused->count)
        refused->first = *first;
    refused->count += count < UINT32_MAX - refused->count ? count : UINT32_MAX - refused->count;
}

/* Most records have no tail. Where one has, this is a wrong hint, which does no harm. */
static inline void look_ahead(const input_desk *desk, const char *record)
{
    const char *later = record + LOOK_AHEAD * sizeof(input_record);
    uint32_t slot;
    memcpy(&slot, later + offsetof(input_record, actor), sizeof slot);
    if (later[offsetof(input_record, kind)] == INPUT_VECTOR)
        sim_expect_vector(desk->world, later[offsetof(input_record, option)] ? COLUMN_FORWARD : COLUMN_POSITION, slot);
    else
        sim_expect_input(desk->world, slot);
}

/* Applies keys, results and single vectors while they have no tail, but no vector of the column `copying`, which may be
 * NO_COLUMN. Returns what is left of the batch. */
static span apply_frequent(input_desk *desk, span batch, bool by_driver, int copying, refusals *refused)
{
    const char *next = batch.bytes;
    input_record record;
    error err;
    for (size_t left = batch.size / sizeof record; left; left--, next += sizeof record) {
        input_copy(&record, next);
        if (record.tail)
            break;
        if (left > LOOK_AHEAD)
            look_ahead(desk, next);
        bool applied;
        if (record.kind == INPUT_KEY)
            applied = (by_driver && record_write_plainly(desk, &record)) ||
                      record_apply(desk, &record, (span){0}, by_driver, &err);
        else if (record.kind == INPUT_FINISH)
            applied = record_finish(desk, &record, &err);
        else if (record.kind == INPUT_VECTOR && record.option != copying)
            applied = record_set_vector(desk, &record, &err);
        else
            break;
        if (!applied)
            count_refusals(refused, 1, &err);
    }
    return (span){next, batch.size - (size_t)(next - batch.bytes)};
}

/* The records that follow bulk vectors, as far as it cannot matter which of the two is applied first. */
typedef struct sequel {
    input_desk *desk;
    span rest;
    bool by_driver;
    actor_column column;
    refusals refused;
} sequel;

static void apply_sequel(void *data, uint32_t job, uint32_t worker)
{
    (void)job, (void)worker;
    sequel *after = data;
    after->rest = apply_frequent(after->desk, after->rest, after->by_driver, (int)after->column, &after->refused);
}

static bool set_vectors(const input_record *record, span tail, input_desk *desk, sequel *after, error *err)
{
    if (record->option > COLUMN_FORWARD || tail.size % sizeof(vec3))
        return record_fail_malformed("vectors", err);
    if ((uintptr_t)tail.bytes % _Alignof(vec3) && !record_copy_tail(desk, &tail, err))
        return false;
    after->column = (actor_column)record->option;
    sim_vectors given = {
        after->column, record->actor.slot, (uint32_t)(tail.size / sizeof(vec3)), (const vec3 *)tail.bytes, apply_sequel,
        after};
    return sim_set_vectors(desk->world, &given, err);
}

/* Returns what is left of the batch. */
static span apply_vectors(input_desk *desk, const input_record *record, span tail, span rest, bool by_driver,
                          refusals *refused)
{
    sequel after = {.desk = desk, .rest = rest, .by_driver = by_driver};
    error err;
    if (!set_vectors(record, tail, desk, &after, &err))
        count_refusals(refused, 1, &err);
    if (after.refused.count)
        count_refusals(refused, after.refused.count, &after.refused.first);
    return after.rest;
}

uint32_t apply_batch(input_desk *desk, span batch, bool by_driver, refusals *refused)
{
    uint32_t before = refused->count;
    input_record record;
    span tail;
    error err;
    while (batch.size) {
        batch = apply_frequent(desk, batch, by_driver, NO_COLUMN, refused);
        if (!input_next(&batch, &record, &tail))
            break;
        if (record.kind == INPUT_VECTORS) {
            batch = apply_vectors(desk, &record, tail, batch, by_driver, refused);
        } else if (!record_apply(desk, &record, tail, by_driver, &err)) {
            count_refusals(refused, 1, &err);
            /* The simulation itself corrects a key that it refuses. */
            if (by_driver && input_is_drivers(record.kind))
                (void)ARRAY_PUSH(desk->misled, record.actor);
        }
    }
    if (batch.size) {
        error_set(&err, ERROR_PROTOCOL, "the batch was cut short at a malformed record");
        count_refusals(refused, 1, &err);
    }
    buffer_recycle(&desk->tail, 0);
    names_free(&desk->vetted);
    return refused->count - before;
}

void input_desk_free(input_desk *desk)
{
    buffer_free(&desk->tail);
    ARRAY_FREE(desk->misled);
    *desk = (input_desk){0};
}
