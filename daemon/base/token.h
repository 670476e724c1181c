/* A token names something that a client comes back for, such as a session or a watch. */
#ifndef DAEMON_BASE_TOKEN_H
#define DAEMON_BASE_TOKEN_H

#include <stdint.h>

/* Not 0, hard to guess, and fit for a JSON integer. */
uint64_t random_token(void);

#endif
