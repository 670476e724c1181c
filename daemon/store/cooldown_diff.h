/* Which cooldown rows a page has on disk, in about ten bytes for each, so that only changed ones are written. */
#ifndef DAEMON_STORE_COOLDOWN_DIFF_H
#define DAEMON_STORE_COOLDOWN_DIFF_H

#include "core/base/names.h"
#include "daemon/store/world_rows.h"

/* A zeroed memo has no rows. Free `bytes`. */
typedef struct cooldown_memo {
    char *bytes;
    size_t size;
    uint64_t sum; /* Of the rows' checksums. */
} cooldown_memo;

typedef struct memo_row {
    uint64_t actor_id;
    name_id tag;
    bool is_shared; /* Then the id is a group's. All the rows of one page agree in this. */
    uint64_t checksum;
} memo_row;

typedef ARRAY(memo_row) memo_rows;

/* For one checkpoint. Set the first three and zero the rest. */
typedef struct cooldown_writer {
    sql *db;
    int64_t world;
    name_table *tags; /* The numbering that the world's memos use. */
    uint64_t bytes_written;
    memo_rows before, after;
    buffer packed;
} cooldown_writer;

/* A row may move between pages, so a checkpoint takes the first step for every page before the second for any.
 * The first deletes the rows that the page has lost, which with NULL `pages` is all, and returns the new memo. */
cooldown_memo cooldowns_delete_lost(cooldown_writer *writer, cooldown_memo before, const page_source *pages,
                                    uint32_t index);
void cooldowns_put_changed(cooldown_writer *writer, cooldown_memo before, const page_source *pages, uint32_t index);
void cooldown_writer_free(cooldown_writer *writer);

#endif
