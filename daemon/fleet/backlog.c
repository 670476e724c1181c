#include "daemon/fleet/backlog.h"

#include "core/base/clock.h"

#include <stdlib.h>

enum { MOST_BYTES = 64 << 20 };

backlog_entry *backlog_entry_create(const journal_entry *entry, journal_mark mark)
{
    size_t size = entry_stored_size(entry);
    backlog_entry *made = malloc(sizeof *made + size);
    if (made) {
        *made = (backlog_entry){
            .references = 1, .sequence = mark.sequence + 1, .made_at = clock_micros(CLOCK_MONOTONIC), .size = size};
        entry_store(entry, &mark, made->bytes);
    }
    return made;
}

void backlog_entry_release(backlog_entry *held)
{
    if (atomic_fetch_sub(&held->references, 1) == 1)
        free(held);
}

static void drop_through(backlog *queue, uint64_t sequence)
{
    while (queue->first && queue->first->sequence <= sequence) {
        backlog_entry *dropped = queue->first;
        queue->first = dropped->next;
        if (queue->first_ungiven == dropped)
            queue->first_ungiven = dropped->next;
        queue->bytes -= sizeof *dropped + dropped->size;
        backlog_entry_release(dropped);
    }
    if (!queue->first)
        queue->last = NULL;
}

void backlog_open_gap(backlog *queue)
{
    queue->gap_since = backlog_since(queue);
    queue->gap_through = queue->appended;
    queue->has_gap = true;
}

void backlog_append(backlog *queue, uint64_t sequence, backlog_entry *added)
{
    if (!added)
        queue->appended = sequence;
    if (!added || queue->bytes > MOST_BYTES) {
        backlog_open_gap(queue);
        drop_through(queue, UINT64_MAX);
    }
    queue->appended = sequence;
    if (queue->has_gap && !queue->gap_since)
        queue->gap_since = clock_micros(CLOCK_MONOTONIC);
    if (!added)
        return;
    *(queue->last ? &queue->last->next : &queue->first) = added;
    queue->last = added;
    queue->bytes += sizeof *added + added->size;
    if (!queue->first_ungiven)
        queue->first_ungiven = added;
}

void backlog_note_sent(backlog *queue, uint64_t sequence)
{
    drop_through(queue, sequence);
    queue->sent = sequence > queue->sent ? sequence : queue->sent;
    if (!queue->has_gap)
        queue->durable_through = queue->sent;
}

void backlog_note_checkpoint(backlog *queue, uint64_t sequence, int64_t made_at)
{
    queue->has_gap &= sequence < queue->gap_through;
    backlog_note_sent(queue, sequence);
    /* On a link that stays too slow, a new gap may open before each checkpoint arrives. */
    if (queue->has_gap && sequence > queue->durable_through) {
        queue->durable_through = sequence;
        queue->gap_since = queue->gap_since && made_at > queue->gap_since ? made_at : queue->gap_since;
    }
}

int64_t backlog_since(const backlog *queue)
{
    return queue->has_gap ? queue->gap_since : queue->first ? queue->first->made_at : 0;
}

void backlog_free(backlog *queue)
{
    drop_through(queue, UINT64_MAX);
    *queue = (backlog){0};
}
