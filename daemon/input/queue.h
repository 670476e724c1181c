/* The input queue holds writers' and operators' batches until their tick, in the order in which it applies them: by
 * writer name, and operators last. A zeroed queue is empty. */
#ifndef DAEMON_INPUT_QUEUE_H
#define DAEMON_INPUT_QUEUE_H

#include "daemon/input/batch.h"

typedef struct batch_origin {
    const char *writer; /* "" for an operator. */
    uint64_t identity;  /* The writer's; 0 for an operator. */
    /* The first tick that may take it. A batch that came during a tick so keeps its place if that tick is run again. */
    uint64_t tick;
} batch_origin;

typedef struct queued_batch {
    char *writer;
    uint64_t identity, tick;
    buffer records;
} queued_batch;

/* A writer's inputs are one stream of bytes. One that lost a reply sends some again, and the count shows which. */
typedef struct known_writer {
    uint64_t identity, received_bytes, last_tick;
    /* For its next reply; they are not stored. The text is allocated apart, since dead writers stay known for long. */
    uint32_t refused;
    char *first_refusal;
} known_writer;

typedef struct input_queue {
    ARRAY(queued_batch) batches;
    size_t bytes;
    ARRAY(known_writer) writers; /* They outlast their sessions, unless they detach. */
} input_queue;

/* How many batches go before the next one of that writer. */
uint32_t input_queue_place(const input_queue *queue, const char *writer);
/* Copies the records. */
bool input_queue_add(input_queue *queue, batch_origin origin, span records, error *err);
/* Drops the batches that this tick may take. */
void input_queue_drop(input_queue *queue, uint64_t tick);
void input_queue_free(input_queue *queue);

/* NULL if it has submitted nothing. */
known_writer *input_queue_find_writer(const input_queue *queue, uint64_t identity);
/* Adds it if need be. With too many, the one that has been silent longest is forgotten. NULL when memory runs out. */
known_writer *input_queue_add_writer(input_queue *queue, uint64_t identity);
void input_queue_forget_writer(input_queue *queue, uint64_t identity);

/* Adds to what the writer has yet to hear. False when memory runs out. */
bool writer_keep_refusals(known_writer *writer, const refusals *more);
/* What it has yet to hear, which is then forgotten. None for NULL. */
refusals writer_take_refusals(known_writer *writer);

#endif
