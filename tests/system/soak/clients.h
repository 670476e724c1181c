/* The processes that use the daemon during a soak. */
#ifndef TESTS_SYSTEM_SOAK_CLIENTS_H
#define TESTS_SYSTEM_SOAK_CLIENTS_H

/* The world whose driver stays from start to end. */
#define TOWN "town"
/* The one actor of each world that is never replaced. */
#define VETERAN "veteran"
#define MESH "maze"

/* Plays a part until SIGTERM, and then leaves in good order. The parts are "shm" and "socket", which drive the world,
 * "writer", "reader" and "watcher". Any failure ends the process with status 1, and so does a town whose packs never
 * hunted. */
int client_run(const char *part, const char *endpoint, const char *world_name);

#endif
