/* An entry is one change to a world. The journal gives entries no meaning: it numbers them, and chains each to the one
 * before by its checksum. So entries that follow from another state of the world can never be taken for this one's. */
#ifndef DAEMON_JOURNAL_ENTRY_H
#define DAEMON_JOURNAL_ENTRY_H

#include "core/base/buffer.h"

typedef struct journal_entry {
    uint32_t kind;
    span head, body; /* Two parts, so that a large body need not be copied to put a head before it. */
} journal_entry;

/* A place between two entries. */
typedef struct journal_mark {
    uint64_t sequence; /* The number of the entry before it. */
    uint64_t chain;    /* That entry's checksum. */
} journal_mark;

/* The stored form of an entry. Its head and its body follow, each padded to a multiple of 8 bytes. */
typedef struct entry_frame {
    uint64_t checksum; /* Of all that follows it. */
    uint64_t previous, sequence, body_size;
    uint32_t head_size, kind;
} entry_frame;

size_t entry_stored_size(const journal_entry *entry);
/* Writes the entry that follows `*mark` to aligned memory, moves the mark past it, and returns the copy. */
journal_entry entry_store(const journal_entry *entry, journal_mark *mark, char *to);
/* Takes the next entry off `bytes` without testing its checksum. False if they are too short for one. */
bool entry_next(span *bytes, entry_frame *frame, journal_entry *entry);
bool entry_is_intact(const entry_frame *frame, const journal_entry *entry);

#endif
