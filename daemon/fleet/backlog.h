/* A backlog holds the entries of a journal that the fleet's database does not have yet. When it is full it gives them
 * all up, and has a gap until a checkpoint covers them. Its owner's lock guards it. Zeroed, it is empty. */
#ifndef DAEMON_FLEET_BACKLOG_H
#define DAEMON_FLEET_BACKLOG_H

#include "daemon/journal/entry.h"

#include <stdatomic.h>

typedef struct backlog_entry {
    struct backlog_entry *next;
    _Atomic uint32_t references; /* So that it can be read without the lock. */
    uint64_t sequence;
    int64_t made_at;
    size_t size;
    char bytes[]; /* In the stored form. */
} backlog_entry;

typedef struct backlog {
    backlog_entry *first, *last;
    backlog_entry *first_ungiven; /* See claim_give_unsent. */
    size_t bytes;
    uint64_t appended;        /* The number of the last entry. */
    uint64_t sent;            /* Of the last that has reached the database. */
    uint64_t durable_through; /* Of the last that a load from the database would apply. */
    bool has_gap;
    uint64_t gap_through; /* A checkpoint with this entry closes the gap. */
    int64_t gap_since;    /* 0 while no entry is at stake. */
} backlog;

/* It needs no lock. NULL when memory runs out. */
backlog_entry *backlog_entry_create(const journal_entry *entry, journal_mark mark);
void backlog_entry_release(backlog_entry *held);

/* Takes the entry with this number. NULL stands for one that could not be copied. */
void backlog_append(backlog *queue, uint64_t sequence, backlog_entry *added);
/* Only a checkpoint can now save the entries so far. */
void backlog_open_gap(backlog *queue);
void backlog_note_sent(backlog *queue, uint64_t sequence);
/* The database has a checkpoint with the entries up to that one. No later entry is older than `made_at`. */
void backlog_note_checkpoint(backlog *queue, uint64_t sequence, int64_t made_at);
/* When the oldest entry that is not durable was made; 0 if there is none. */
int64_t backlog_since(const backlog *queue);
void backlog_free(backlog *queue);

#endif
