/* A relay between two ports on loopback, as `ssh -L` is: it accepts a connection, and closes it if nothing listens at
 * the far end. It runs until the test ends. */
#ifndef TESTS_LIBCLIENT_TUNNEL_H
#define TESTS_LIBCLIENT_TUNNEL_H

#include <stdint.h>

typedef struct tunnel_def {
    const char *far_end;       /* tcp://127.0.0.1:PORT */
    uint32_t bytes_per_second; /* In each direction. 0: no limit. */
    uint32_t cut_after_bytes;  /* A connection is closed once this many have come from the far end. 0: never. */
    uint32_t cut_after_sent;   /* Likewise for the bytes that have gone to it. */
} tunnel_def;

/* Returns the endpoint for clients. */
const char *tunnel_open(tunnel_def def);
/* Breaks the connections through the tunnel that was opened last. It goes on accepting new ones. */
void tunnel_cut(void);

#endif
