/* Turns the `listen` setting into an endpoint that ZeroMQ can bind, which takes addresses and the names of interfaces
 * but no host names. */
#ifndef DAEMON_BASE_LISTEN_ADDRESS_H
#define DAEMON_BASE_LISTEN_ADDRESS_H

#include "schema/wire/endpoint.h"

typedef struct listen_address {
    char endpoint[ENDPOINT_TCP_BYTES];
    bool is_loopback;
} listen_address;

/* Of a name's addresses it takes one of this machine's, IPv4 first. A lookup that may work later fails with
 * ERROR_TIMEOUT. */
bool listen_address_find(const char *given, listen_address *found, error *err);

#endif
