/* ZeroMQ sockets that speak to a daemon without libcopse. */
#ifndef TESTS_DAEMON_SERVER_RAW_SOCKET_H
#define TESTS_DAEMON_SERVER_RAW_SOCKET_H

#include <zmq.h>

#define HEADER(rest) "{\"protocol\": 1, \"id\": 7, \"client\": \"raw\", " rest "}"

/* It lasts until the test ends, and waits 10 s for a message. */
void *raw_socket(int type);

#endif
