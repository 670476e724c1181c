/* The stored form of a catalog, by which the numbers that clients hold keep their meaning across a restart. Since a
 * catalog only grows, it can be written in instalments. */
#ifndef CORE_RUN_CATALOG_CODEC_H
#define CORE_RUN_CATALOG_CODEC_H

#include "core/tree/catalog.h"

typedef struct catalog_size {
    uint32_t names, nodes, layouts;
} catalog_size;

static inline catalog_size catalog_size_of(const catalog *known)
{
    return (catalog_size){known->names.texts.count, known->nodes.count, known->layouts.count};
}

static inline bool catalog_has_grown(const catalog *known, catalog_size before)
{
    return known->names.texts.count > before.names || known->nodes.count > before.nodes ||
           known->layouts.count > before.layouts;
}

/* Appends what the catalog has gained since it had that size. */
void catalog_encode(const catalog *known, catalog_size before, buffer *out);
/* Adds what is new. It fails with ERROR_DAMAGED if the catalog has something else under one of the numbers. The bytes
 * are not trusted. */
bool catalog_decode(catalog *known, reader *in, error *err);

#endif
