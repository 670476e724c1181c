/* A world's rows, for checkpoints, loads and transfers. Failures go to the connection. */
#ifndef DAEMON_STORE_WORLD_ROWS_H
#define DAEMON_STORE_WORLD_ROWS_H

#include "daemon/store/sim_pages.h"
#include "daemon/store/sqlite/sql.h"
#include "daemon/store/world_header.h"

typedef struct world_row {
    int64_t id;
    uint64_t page_sum, cooldown_sum; /* Of their checksums. */
    world_header header;             /* Its `meta` lasts until the connection next reads a world. */
} world_row;

uint64_t page_checksum(int64_t key, span bytes);
uint64_t cooldown_checksum(const sim_cooldown *cooldown);

/* 0 if there is none. */
int64_t world_id(sql *db, const char *name);
/* Adds a row if there is none. The caller then fills it in. */
int64_t world_ensure_row(sql *db, const char *name);
void world_put_row(sql *db, const world_row *row);
void world_put_page(sql *db, int64_t id, int64_t key, uint64_t checksum, span bytes);
void world_put_cooldown(sql *db, int64_t id, const sim_cooldown *cooldown);
/* From the rows that are stored. */
uint64_t world_sum_cooldowns(sql *db, int64_t id);
void world_delete_cooldowns(sql *db, int64_t id);
void world_delete(sql *db, int64_t id);

/* These check what they read, and name the world in a failure. */
bool world_read_row(sql *db, const char *name, world_row *row);
bool world_read_state(sql *db, const char *name, const world_row *row, world_loader loader);
/* In order of name, and unchecked. */
void world_each_header(sql *db, world_visitor *visit, void *context);

#endif
