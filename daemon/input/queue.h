/* The input queue holds writers' and operators' batches until the next tick, in the order in which it applies them: by
 * writer name, and operators last. A zeroed queue is empty. */
#ifndef DAEMON_INPUT_QUEUE_H
#define DAEMON_INPUT_QUEUE_H

#include "core/base/array.h"
#include "core/base/buffer.h"

typedef struct queued_batch {
    char *writer;   /* "" for an operator, whose batches come last. */
    uint64_t token; /* Of the session that hears of refusals. */
    buffer records;
} queued_batch;

typedef struct input_queue {
    ARRAY(queued_batch) batches;
    size_t bytes;
} input_queue;

/* How many batches go before the next one of that writer. */
uint32_t input_queue_place(const input_queue *queue, const char *writer);
/* Copies the records. */
bool input_queue_add(input_queue *queue, const char *writer, uint64_t token, span records, error *err);
void input_queue_clear(input_queue *queue);
void input_queue_free(input_queue *queue);

#endif
