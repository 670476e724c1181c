#include "daemon/input/batch.h"

#include "core/run/bulk_input.h"

#define SAME_PLACE(field) (offsetof(plain_input, field) == offsetof(input_record, field))
_Static_assert(sizeof(plain_input) == sizeof(input_record) && SAME_PLACE(option) && SAME_PLACE(type) &&
                   SAME_PLACE(tail) && SAME_PLACE(actor) && SAME_PLACE(name) && SAME_PLACE(vector) &&
                   offsetof(plain_input, words[1]) == offsetof(input_record, number) && (int)PLAIN_KEY == INPUT_KEY &&
                   (int)PLAIN_FINISH == INPUT_FINISH && (int)PLAIN_VECTOR == INPUT_VECTOR,
               "records reach the simulation as they are");

static void count_refusals(refusals *refused, uint32_t count, const error *first)
{
    if (!refused->count)
        refused->first = *first;
    refused->count = refusals_sum(refused->count, count);
}

static span take_plain(input_context *context, span batch, bool by_driver, int copying)
{
    if ((uintptr_t)batch.bytes % _Alignof(plain_input))
        return batch;
    size_t taken = sizeof(plain_input) * sim_take_plain(context->simulation, (const plain_input *)batch.bytes,
                                                        batch.size / sizeof(plain_input), by_driver, copying);
    return (span){batch.bytes + taken, batch.size - taken};
}

/* Applies keys, results and single vectors while they have no tail, but no vector of the column `copying`, which may be
 * NO_COLUMN. Returns what is left of the batch. */
static span apply_frequent(input_context *context, span batch, bool by_driver, int copying, refusals *refused)
{
    input_record record;
    span tail;
    error err;
    for (;;) {
        span rest = batch = take_plain(context, batch, by_driver, copying);
        if (!input_next(&rest, &record, &tail) || tail.size || record.kind > INPUT_VECTOR ||
            (record.kind == INPUT_VECTOR && record.option == copying))
            return batch;
        if (!record_apply(context, (input_to_apply){.record = &record, .tail = tail, .by_driver = by_driver}, &err))
            count_refusals(refused, 1, &err);
        batch = rest;
    }
}

/* The records that follow bulk vectors, as far as it cannot matter which of the two is applied first. */
typedef struct following_records {
    input_context *context;
    span rest;
    bool by_driver;
    actor_column column;
    refusals refused;
} following_records;

static void apply_following(void *data, uint32_t job, uint32_t worker)
{
    (void)job, (void)worker;
    following_records *after = data;
    after->rest = apply_frequent(after->context, after->rest, after->by_driver, (int)after->column, &after->refused);
}

/* Returns what is left of the batch. */
static span apply_vectors(input_context *context, const input_record *record, span tail, span rest, bool by_driver,
                          refusals *refused)
{
    following_records after = {
        .context = context, .rest = rest, .by_driver = by_driver, .column = (actor_column)record->option};
    error err;
    if (!record_apply(context, (input_to_apply){record, tail, by_driver, apply_following, &after}, &err))
        count_refusals(refused, 1, &err);
    if (after.refused.count)
        count_refusals(refused, after.refused.count, &after.refused.first);
    return after.rest;
}

uint32_t apply_batch(input_context *context, span batch, bool by_driver, refusals *refused)
{
    uint32_t before = refused->count;
    input_record record;
    span tail;
    error err;
    while (batch.size) {
        batch = apply_frequent(context, batch, by_driver, NO_COLUMN, refused);
        if (!input_next(&batch, &record, &tail))
            break;
        if (record.kind == INPUT_VECTORS) {
            batch = apply_vectors(context, &record, tail, batch, by_driver, refused);
        } else if (!record_apply(context, (input_to_apply){.record = &record, .tail = tail, .by_driver = by_driver},
                                 &err)) {
            count_refusals(refused, 1, &err);
            /* The simulation itself corrects a key that it refuses. */
            if (by_driver && input_is_structural(record.kind))
                (void)ARRAY_PUSH(context->needs_resync, record.actor);
        }
    }
    if (batch.size) {
        error_set(&err, ERROR_PROTOCOL, "the batch was cut short at a malformed record");
        count_refusals(refused, 1, &err);
    }
    buffer_recycle(&context->tail, 0);
    names_free(&context->checked_trees);
    return refused->count - before;
}

uint32_t apply_record(input_context *context, const input_record *record, span tail, refusals *refused)
{
    error err;
    if (record_apply(context, (input_to_apply){.record = record, .tail = tail, .by_driver = true}, &err))
        return 0;
    count_refusals(refused, 1, &err);
    return 1;
}
