/* The queue of path searches for move_to (B65), served after the agents have run, under a budget of work. */
#ifndef CORE_RUN_PATHS_PATH_QUEUE_H
#define CORE_RUN_PATHS_PATH_QUEUE_H

#include "core/run/state/sim_state.h"

typedef struct path_search {
    path_ticket ticket;
    uint32_t turn;    /* The ticket's place in its line. */
    bool skipped;     /* Its wave ran out of budget before it began. */
    move_state *move; /* Valid during its wave. */
    path_request request;
    point_array points;
    path_outcome outcome;
    uint32_t work;
} path_search;

typedef ARRAY(path_ticket) ticket_queue;

typedef struct path_queue {
    ticket_queue tickets;      /* Of moves that wait for a path. */
    ticket_queue unreported;   /* Of moves on a path that the present driver has not been told. */
    uint32_t served, reported; /* The tickets before these places in the two lines are dead. */
    bool disordered;
    ARRAY(path_search) searches; /* The first `found` are this tick's paths; the rest only keep their memory. */
    uint32_t found;
} path_queue;

/* Queues the agent's moves that are waiting. */
void paths_enqueue(sim *world, struct chunk *chunk, uint32_t row);
void paths_serve(sim *world);
/* Has every agent that is on its way ask again. */
void paths_replan(sim *world);
/* Sends the paths that agents are on again, from where they are, and changes nothing. If they are too many for
 * one report, the rest follow in the next ticks. */
void paths_report(sim *world);
/* Accepts NULL. */
void paths_destroy(path_queue *queue);

#endif
