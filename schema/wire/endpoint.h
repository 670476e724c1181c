/* Where a daemon is found: the files in its state folder. */
#ifndef SCHEMA_WIRE_ENDPOINT_H
#define SCHEMA_WIRE_ENDPOINT_H

#include "core/base/buffer.h"

#include <netdb.h>
#include <sys/un.h>

#define ENDPOINT_REQUESTS "requests.sock"
#define ENDPOINT_SESSIONS "sessions.sock"
#define ENDPOINT_DATABASE "copse.db"
#define ENDPOINT_LOCK "copsed.lock"
/* It is there from before the lock file is made until the folder has its first database. */
#define ENDPOINT_FIRST_START ENDPOINT_DATABASE ".to-be-made"
#define ENDPOINT_HISTORY_PREFIX "history-"
#define ENDPOINT_JOURNAL_PREFIX "journal-"
/* That of the system's service. */
#define ENDPOINT_SYSTEM_FOLDER "/var/lib/copse"

/* The parts of tcp://HOST:PORT. An IPv6 address has lost its brackets, and a port of "*" has become "0". */
typedef struct tcp_endpoint {
    char host[256], port[sizeof "65535"];
} tcp_endpoint;

enum { ENDPOINT_TCP_BYTES = 128 };

bool endpoint_is_tcp(const char *endpoint);
bool endpoint_split_tcp(const char *endpoint, tcp_endpoint *parts, error *err);
/* Writes a socket's address as a numeric tcp://HOST:PORT. */
void endpoint_of_address(const struct sockaddr *address, socklen_t size, char endpoint[ENDPOINT_TCP_BYTES]);
/* Appends $XDG_STATE_HOME/copse, or ~/.local/state/copse, or without a home the system's folder. */
void endpoint_default_folder(buffer *out);
/* The address of one of the two sockets. It fails if the path is too long for one. */
bool endpoint_address(const char *folder, const char *socket_name, struct sockaddr_un *address, error *err);
/* Removes a temporary daemon's files, and then the folder if nothing else is in it. */
void endpoint_remove_folder(const char *folder);

/* A private daemon gets one end of a SOCK_SEQPACKET pair as this descriptor, and stops when the other end closes. It
 * sends a message when it is ready, and one if it fails: an error_code as a byte, then the text. */
enum { ENDPOINT_PARENT_DESCRIPTOR = 3 };

#endif
