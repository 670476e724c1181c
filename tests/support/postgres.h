/* A real PostgreSQL server on a temporary folder of its own. It listens only on a Unix socket there, and does not
 * outlive the program. As root, it runs as the user nobody. */
#ifndef TESTS_SUPPORT_POSTGRES_H
#define TESTS_SUPPORT_POSTGRES_H

#include "core/base/buffer.h"

#include <sys/types.h>

typedef struct postgres {
    char folder[32];
    pid_t pid; /* 0 while it is stopped. */
} postgres;

bool postgres_is_installed(void);
/* Makes its folder, with no data yet. */
bool postgres_create(postgres *server);
/* Gives it an empty database, or with a `primary` makes it that one's standby. It is stopped. Earlier data go. */
bool postgres_fill(postgres *server, const postgres *primary);
/* Returns once it takes connections. Without `syncs`, it would not survive a power cut. */
bool postgres_start(postgres *server, bool syncs);
/* SIGINT stops it cleanly, and SIGQUIT as a crash would. */
void postgres_stop(postgres *server, int signal_number);
void postgres_destroy(postgres *server);

/* Appends the URI of one server, or of whichever of two is the primary. `other` may be NULL. */
void postgres_put_uri(const postgres *server, const postgres *other, buffer *out);
/* Appends the last statement's rows, with | between columns and ; between rows, or else the error. */
bool postgres_ask(const postgres *server, const char *statements, buffer *out);

#endif
