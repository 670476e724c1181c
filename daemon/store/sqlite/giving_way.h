/* A large commit writes for tens of milliseconds inside one call of SQLite, and a tick that wants the same core would
 * wait for it. So SQLite's writes can offer their core, as the daemon's own long work does. */
#ifndef DAEMON_STORE_SQLITE_GIVING_WAY_H
#define DAEMON_STORE_SQLITE_GIVING_WAY_H

#include <stdint.h>

/* Call it before a connection is opened. */
void giving_way_install(void);
/* For the calling thread's writes, with a deadline as for thread_give_way_until. */
void giving_way_set(int64_t deadline);

#endif
