/* The last few decisions of one agent, packed. A zeroed ring is empty. */
#ifndef DAEMON_INSPECT_DECISION_RING_H
#define DAEMON_INSPECT_DECISION_RING_H

#include "core/run/explain.h"

#include <jansson.h>

typedef struct decision {
    uint64_t tick;
    int64_t now, at; /* World time and real time. */
    note_kind kind;
    span text;
} decision;

typedef struct decision_ring {
    buffer bytes;
    size_t start; /* What lies before it has been dropped. */
    uint32_t count;
    uint64_t dropped; /* So decisions have numbers: this is that of the oldest. */
} decision_ring;

/* Drops the oldest beyond `most`. A long text is cut. When memory runs out, all count as dropped, this one too. */
void ring_add(decision_ring *kept, const decision *made, uint32_t most);
/* Keeps the newest `most`. */
void ring_trim(decision_ring *kept, uint32_t most);
/* The decisions, oldest first, for decision_read. Stored, so the form must not change. */
span ring_bytes(const decision_ring *kept);
void ring_free(decision_ring *kept);

/* False at the end, and at bytes that are no decision: `in` has then failed. */
bool decision_read(reader *in, decision *found);
json_t *json_of_decision(const decision *made);

#endif
