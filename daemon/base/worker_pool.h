/* The helper threads that all worlds share. A world's own thread is worker 0, so no world waits for another. */
#ifndef DAEMON_BASE_WORKER_POOL_H
#define DAEMON_BASE_WORKER_POOL_H

#include "core/run/sim.h"

typedef struct worker_pool worker_pool;

/* Starts `workers` - 1 threads. */
worker_pool *pool_start(uint32_t workers, error *err);
/* No job may be running. Accepts NULL. */
void pool_stop(worker_pool *pool);
/* Several threads may use it at once. */
sim_executor pool_executor(worker_pool *pool);
/* If the last jobs were this thread's, idle helpers sleep at once. It is for when the game's turn begins: a game that
 * is woken while they spin finds no idle core, and is moved to the world's. */
void pool_rest(worker_pool *pool);
/* What the helpers have spent on jobs. */
int64_t pool_busy_micros(worker_pool *pool);

#endif
