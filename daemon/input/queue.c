#include "daemon/input/queue.h"

#include <stdlib.h>

enum { MOST_KNOWN_WRITERS = 4096 };

static bool goes_before(const char *writer, const char *other)
{
    return *writer && (!*other || strcmp(writer, other) < 0);
}

static bool insert_batch(input_queue *queue, uint32_t at, batch_origin origin)
{
    char *name = ARRAY_RESERVE(queue->batches, (size_t)queue->batches.count + 1) ? strdup(origin.writer) : NULL;
    if (!name)
        return false;
    queued_batch *place = queue->batches.items + at;
    memmove(place + 1, place, (queue->batches.count++ - at) * sizeof *place);
    *place = (queued_batch){.writer = name, .identity = origin.identity, .tick = origin.tick};
    return true;
}

uint32_t input_queue_place(const input_queue *queue, const char *writer)
{
    uint32_t at = queue->batches.count;
    while (at && goes_before(writer, queue->batches.items[at - 1].writer))
        at--;
    return at;
}

bool input_queue_add(input_queue *queue, batch_origin origin, span records, error *err)
{
    uint32_t at = input_queue_place(queue, origin.writer);
    /* A writer's batches are joined, so that the queue stays short while nobody ticks. */
    if (at && origin.identity && queue->batches.items[at - 1].identity == origin.identity &&
        queue->batches.items[at - 1].tick == origin.tick)
        at--;
    else if (!insert_batch(queue, at, origin))
        return FAIL_MEMORY(err);
    if (!buffer_reserve(&queue->batches.items[at].records, records.size))
        return FAIL_MEMORY(err);
    buffer_put(&queue->batches.items[at].records, records.bytes, records.size);
    queue->bytes += records.size;
    return true;
}

void input_queue_drop(input_queue *queue, uint64_t tick)
{
    uint32_t kept = 0;
    ARRAY_EACH (batch, queue->batches) {
        if (batch->tick > tick) {
            queue->batches.items[kept++] = *batch;
            continue;
        }
        queue->bytes -= batch->records.size;
        free(batch->writer);
        buffer_free(&batch->records);
    }
    queue->batches.count = kept;
}

void input_queue_free(input_queue *queue)
{
    input_queue_drop(queue, UINT64_MAX);
    ARRAY_FREE(queue->batches);
    ARRAY_EACH (writer, queue->writers)
        free(writer->first_refusal);
    ARRAY_FREE(queue->writers);
}

known_writer *input_queue_find_writer(const input_queue *queue, uint64_t identity)
{
    ARRAY_EACH (writer, queue->writers)
        if (writer->identity == identity)
            return writer;
    return NULL;
}

known_writer *input_queue_add_writer(input_queue *queue, uint64_t identity)
{
    known_writer *found = input_queue_find_writer(queue, identity);
    if (found)
        return found;
    if (queue->writers.count < MOST_KNOWN_WRITERS)
        return ARRAY_PUSH(queue->writers, (known_writer){.identity = identity})
                   ? &queue->writers.items[queue->writers.count - 1]
                   : NULL;
    found = queue->writers.items;
    ARRAY_EACH (writer, queue->writers)
        found = writer->last_tick < found->last_tick ? writer : found;
    free(found->first_refusal);
    *found = (known_writer){.identity = identity};
    return found;
}

void input_queue_forget_writer(input_queue *queue, uint64_t identity)
{
    known_writer *found = input_queue_find_writer(queue, identity);
    if (!found)
        return;
    free(found->first_refusal);
    *found = queue->writers.items[--queue->writers.count];
}

bool writer_keep_refusals(known_writer *writer, const refusals *more)
{
    if (!writer->first_refusal)
        writer->first_refusal = strdup(more->first.text);
    if (!writer->first_refusal)
        return false;
    writer->refused = refusals_sum(writer->refused, more->count);
    return true;
}

refusals writer_take_refusals(known_writer *writer)
{
    refusals taken = {0};
    if (!writer || !writer->refused)
        return taken;
    taken.count = writer->refused;
    error_set(&taken.first, ERROR_INVALID, "%s", writer->first_refusal);
    free(writer->first_refusal);
    writer->first_refusal = NULL;
    writer->refused = 0;
    return taken;
}
