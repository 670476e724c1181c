/* A small world that uses every kind of input, key and state, as the bytes that a driver would send. */
#ifndef TESTS_SUPPORT_SAMPLE_WORLD_H
#define TESTS_SUPPORT_SAMPLE_WORLD_H

#include "tests/support/inner_daemon.h"

enum { SAMPLE_ACTORS = 6, SAMPLE_TICKS = 3, SAMPLE_TREES = 5 };

extern const char *const sample_trees[SAMPLE_TREES];
/* In the order of their handles. It ends with NULL. */
extern const char *const sample_names[];

/* A baked yard with a door and a link. It is made once, and never freed. */
span sample_mesh(void);
/* Appends the input records of a tick below SAMPLE_TICKS. The first adds the actors; the second is also a writer's. */
void sample_inputs(uint32_t tick, buffer *batch);
/* The same as a whole order. */
void sample_order(uint32_t tick, buffer *order);

/* Stops the daemon if it runs, makes `folder` anew, and starts it there. It holds the trees, the mesh as "yard", and
 * world "w" as it was stored after its ticks. */
void sample_restart(inner_daemon *daemon, const char *folder);
/* Attaches to world "w". The session's token, or 0. */
uint64_t sample_attach(inner_daemon *daemon, const char *role);
/* Carries out a tick's order, with every check false. */
bool sample_tick(inner_daemon *daemon, uint64_t driver, span order);

#endif
