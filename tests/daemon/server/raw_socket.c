#include "tests/daemon/server/raw_socket.h"

#include "tests/support/suite.h"

static void end_context(void *context)
{
    zmq_ctx_term(context);
}

static void close_socket(void *socket)
{
    zmq_close(socket);
}

void *raw_socket(int type)
{
    void *context = zmq_ctx_new();
    zmq_ctx_set(context, ZMQ_BLOCKY, false);
    suite_defer(end_context, context);
    void *socket = zmq_socket(context, type);
    suite_defer(close_socket, socket);
    zmq_setsockopt(socket, ZMQ_RCVTIMEO, &(int){10000}, sizeof(int));
    return socket;
}
