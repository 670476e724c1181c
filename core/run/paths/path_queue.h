/* Path searches for move_to (B65), as jobs of the work queue. They wait in three lines:
 *
 *   near      searches for a goal close by. One that does not end soon moves to the back of the next line.
 *   far       all others. Only these are split across ticks.
 *   resumed   paths that agents are already on, and that a new driver must be told.
 *
 * A move's state says which line it is in and how far its search has come, so a restored world goes on as it would
 * have. */
#ifndef CORE_RUN_PATHS_PATH_QUEUE_H
#define CORE_RUN_PATHS_PATH_QUEUE_H

#include "core/run/work/work_queue.h"

typedef struct path_job {
    agent_address at;
    move_state *move;
    path_request request;
    path_outcome outcome;
    found_path path;
} path_job;

/* Both arrays only grow, so that their items keep their memory. */
typedef struct path_queue {
    ARRAY(path_job) jobs;    /* Of the wave under way. */
    ARRAY(found_path) paths; /* The first `found` are this tick's. */
    uint32_t found;
} path_queue;

extern const work_kind near_path_work, far_path_work, resumed_path_work;

/* Gives tickets to those of the agent's moves that wait in a line. */
void paths_enqueue(sim *world, struct chunk *chunk, uint32_t row);
/* Sends the paths that agents are on again, from where they are. If they are too many for one report, the rest follow
 * in the next ticks. */
void paths_report(sim *world);
/* Accepts NULL. */
void paths_destroy(path_queue *queue);

#endif
