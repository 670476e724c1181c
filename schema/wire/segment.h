/* A mapped memfd that one process writes and another reads. Pages that were never touched take no memory. */
#ifndef SCHEMA_WIRE_SEGMENT_H
#define SCHEMA_WIRE_SEGMENT_H

#include "core/base/error.h"

#include <stddef.h>

/* Zeroed: none. */
typedef struct segment {
    char *bytes;
    size_t size;
} segment;

/* The largest that this process can make. A memfd is a file, so `ulimit -f` applies to it. */
size_t segment_most_bytes(void);
/* Returns the sealed descriptor to hand over, or -1. */
int segment_create(segment *made, size_t size, error *err);
/* Maps another process's segment for reading, if no access to it can ever fault. The caller closes the descriptor. */
bool segment_accept(segment *mapped, int descriptor, size_t least_bytes, size_t most_bytes, error *err);
void segment_unmap(segment *mapped);

#endif
