/* A world's image is its checkpoint as the fleet's database has it: a header, compressed pages and cooldown rows. Each
 * page and row is known by its checksum, so sending a checkpoint is comparing two sets of those. */
#ifndef DAEMON_FLEET_WORLD_IMAGE_H
#define DAEMON_FLEET_WORLD_IMAGE_H

#include "daemon/fleet/pg.h"
#include "daemon/store/sim_pages.h"
#include "daemon/store/world_header.h"

typedef ARRAY(uint64_t) checksum_list;

/* What the database is known to hold. Zeroed, nothing is known. */
typedef struct image_memo {
    uint64_t checksum;   /* Of the whole image. */
    checksum_list parts; /* Sorted. */
    bool is_distrusted;  /* The image is damaged, so none of its parts may be kept. */
} image_memo;

/* A world of the local store, on its way to a row of copse.worlds. */
typedef struct image_transfer {
    struct store *store;
    const char *name;
    int64_t id;
    image_memo *memo;
    /* Gives the fleet's number for one of the store's revisions. NULL if they are the same. */
    uint64_t (*renumber)(void *context, uint64_t number);
    void *context;
} image_transfer;

/* As part of a transaction that has checked the fence. It sends what differs, and returns how many bytes that was. If
 * the store lacks the world, the image is removed. */
uint64_t image_send(pg *db, image_transfer transfer);
/* Likewise. */
void image_remove(pg *db, int64_t id);

typedef struct world_image {
    world_header header;
    uint64_t checksum;
    PGresult *row, *pages, *cooldowns; /* The first is NULL if the world has no checkpoint. */
} world_image;

/* The columns of copse.worlds that image_read_header reads, from the given one on. */
#define IMAGE_HEADER_COLUMNS "header, pin"

/* Its `meta` points into the rows. */
bool image_read_header(const PGresult *rows, int row, int column, world_header *header);
/* As part of a transaction in which the world does not change. Free the image even after a failure. */
void image_fetch(pg *db, const char *name, world_image *image);
/* Gives the image's pages and cooldowns. After ERROR_DAMAGED, discard what was given. */
bool image_load(const world_image *image, world_loader loader, error *err);
void image_free(world_image *image);

#endif
