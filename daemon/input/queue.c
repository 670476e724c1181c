#include "daemon/input/queue.h"

#include <stdlib.h>
#include <string.h>

static bool goes_before(const char *writer, const char *other)
{
    return *writer && (!*other || strcmp(writer, other) < 0);
}

static bool insert_batch(input_queue *queue, uint32_t at, const char *writer, uint64_t token)
{
    char *name = ARRAY_RESERVE(queue->batches, (size_t)queue->batches.count + 1) ? strdup(writer) : NULL;
    if (!name)
        return false;
    queued_batch *place = queue->batches.items + at;
    memmove(place + 1, place, (queue->batches.count++ - at) * sizeof *place);
    *place = (queued_batch){.writer = name, .token = token};
    return true;
}

uint32_t input_queue_place(const input_queue *queue, const char *writer)
{
    uint32_t at = queue->batches.count;
    while (at && goes_before(writer, queue->batches.items[at - 1].writer))
        at--;
    return at;
}

bool input_queue_add(input_queue *queue, const char *writer, uint64_t token, span records, error *err)
{
    uint32_t at = input_queue_place(queue, writer);
    /* A session's batches are joined, so that the queue stays short while nobody ticks. */
    if (at && token && queue->batches.items[at - 1].token == token)
        at--;
    else if (!insert_batch(queue, at, writer, token))
        return FAIL_MEMORY(err);
    if (!buffer_reserve(&queue->batches.items[at].records, records.size))
        return FAIL_MEMORY(err);
    buffer_put(&queue->batches.items[at].records, records.bytes, records.size);
    queue->bytes += records.size;
    return true;
}

void input_queue_clear(input_queue *queue)
{
    ARRAY_EACH (batch, queue->batches) {
        free(batch->writer);
        buffer_free(&batch->records);
    }
    queue->batches.count = 0;
    queue->bytes = 0;
}

void input_queue_free(input_queue *queue)
{
    input_queue_clear(queue);
    ARRAY_FREE(queue->batches);
}
