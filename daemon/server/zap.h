/* The daemon's handler for ZAP, the protocol by which ZeroMQ asks whether a TCP handshake may succeed. With keys, the
 * port is encrypted with CURVE and the client's key decides. Without them, tcp_peers.h does. */
#ifndef DAEMON_SERVER_ZAP_H
#define DAEMON_SERVER_ZAP_H

#include "daemon/base/settings.h"

#include <zmq.h>

/* The frames of a ZAP request. */
enum { ZAP_VERSION, ZAP_ID, ZAP_DOMAIN, ZAP_ADDRESS, ZAP_ROUTE, ZAP_MECHANISM, ZAP_KEY, ZAP_FRAMES };

/* The last place takes any further frames. */
typedef struct zap_request {
    char frames[ZAP_FRAMES + 1][256];
    int sizes[ZAP_FRAMES + 1];
} zap_request;

/* Guards a socket that is not yet bound. Returns the handler's socket, which the caller polls and closes. */
void *zap_open(void *context, void *guarded, const struct settings *settings, error *err);
/* False if no handshake is waiting. Otherwise answer it in one of the two ways. */
bool zap_receive(void *zap, zap_request *request);
void zap_answer_by_key(void *zap, const zap_request *request, const struct settings *settings);
/* A stamp of 0 refuses. */
void zap_answer_with_stamp(void *zap, const zap_request *request, uint64_t stamp);

/* These read the answer back from a frame that came through the guarded socket. */
bool zap_gave_full_access(const zmq_msg_t *frame);
uint64_t zap_stamp_of(const zmq_msg_t *frame);

#endif
