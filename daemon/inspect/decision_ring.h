/* The last few decisions of one agent, packed. A zeroed journal is empty. */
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

typedef struct journal {
    buffer bytes;
    size_t start; /* What lies before it has been dropped. */
    uint32_t count;
    uint64_t dropped; /* So decisions have numbers: this is that of the oldest. */
} journal;

/* Drops the oldest beyond `most`. A long text is cut. When memory runs out, all count as dropped, this one too. */
void journal_add(journal *kept, const decision *made, uint32_t most);
/* Keeps the newest `most`. */
void journal_trim(journal *kept, uint32_t most);
/* The decisions, oldest first, for decision_read. Stored, so the form must not change. */
span journal_bytes(const journal *kept);
void journal_free(journal *kept);

/* False at the end, and at bytes that are no decision: `in` has then failed. */
bool decision_read(reader *in, decision *found);
json_t *json_of_decision(const decision *made);

#endif
