/* A request with the frames that it came in and the reply that it will leave with. */
#ifndef DAEMON_SERVER_ZMQ_REQUEST_H
#define DAEMON_SERVER_ZMQ_REQUEST_H

#include "daemon/server/flow_control.h"
#include "daemon/server/quota.h"

#include <pthread.h>
#include <zmq.h>

typedef struct zmq_request zmq_request;

/* Where other threads leave answered requests for the one that owns the sockets. */
typedef struct reply_queue {
    pthread_mutex_t lock;
    struct request *first, *last;
    int bell; /* An eventfd. */
} reply_queue;

struct zmq_request {
    struct request request; /* First, so that either pointer serves for both. */
    reply_queue *replies;
    void *socket;
    flow *flow;
    zmq_msg_t route, header, bulk;
    bool extra_frames;
    bool counted; /* It has a place in the quota. */
    int64_t id;
    json_t *parsed;
    buffer reply_header, reply_bytes;
};

/* The next message, or NULL; `errno` is then EAGAIN if there is none. */
zmq_request *zmq_request_receive(void *socket, reply_queue *replies);
/* Fills in the request from the frames. If they are no request, it is refused and this is false. */
bool zmq_request_parse(zmq_request *call, uint64_t most_bytes);

/* Sends and frees all that was answered. A client that is gone loses its own. */
void replies_send(reply_queue *replies, quota *unanswered);

#endif
