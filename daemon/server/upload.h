/* An upload carries bytes that are too many for one request, such as a large world's export. They arrive in pieces on
 * one connection, and a later request on that connection takes them as its own bytes. Only the server's thread calls
 * these. */
#ifndef DAEMON_SERVER_UPLOAD_H
#define DAEMON_SERVER_UPLOAD_H

#include "core/base/array.h"
#include "daemon/base/request.h"

typedef struct upload {
    uint64_t connection;
    size_t size; /* When it is whole. */
    buffer bytes;
} upload;

/* A connection has one at most. It starts zeroed. */
typedef struct upload_table {
    ARRAY(upload) list;
} upload_table;

/* Answers the operation "upload". */
void upload_add_piece(upload_table *uploads, struct request *request);
/* If the request's argument "uploaded" is true, its bytes become those of its connection's upload. */
bool upload_claim(upload_table *uploads, struct request *request, error *err);
void upload_abandon(upload_table *uploads, uint64_t connection);
void upload_table_free(upload_table *uploads);

#endif
