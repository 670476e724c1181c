/* A ticket is an agent's place in one line of the queue of budgeted work (work/work_queue.h). Tickets are not stored:
 * the agent's state says what it waits for and since when, and a ticket counts only while that state agrees. */
#ifndef CORE_RUN_STATE_WORK_TICKET_H
#define CORE_RUN_STATE_WORK_TICKET_H

#include "core/base/terms.h"

/* Each has a row in tick/budgeted_work.c. */
typedef enum work_line { LINE_QUERIES, LINE_NEAR_PATHS, LINE_FAR_PATHS, LINE_RESUMED_PATHS, LINE_COUNT } work_line;

typedef struct work_ticket {
    uint64_t tick, order; /* A line is sorted by these, and then by lane. */
    actor_ref actor;
    uint32_t lane;
    work_line line;
} work_ticket;

#endif
