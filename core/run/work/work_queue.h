/* The queue of budgeted work: jobs, such as path searches, that agents ask for and that the workers do at the end of a
 * tick. It has a line for each kind of job. A budget counts work and never time, and what a job costs depends on its
 * request alone, so the tick in which it ends depends on neither the machine nor the workers. */
#ifndef CORE_RUN_WORK_WORK_QUEUE_H
#define CORE_RUN_WORK_WORK_QUEUE_H

#include "core/run/state/sim_state.h"

/* Jobs go to the workers in waves of at most so many. A kind keeps its data for each by its index in the wave. */
enum { WORK_LARGEST_WAVE = 256 };

typedef struct work_job {
    work_ticket ticket;
    uint32_t index;
    uint32_t paid;      /* Set by `prepare`: the work that earlier ticks have put into it. */
    uint32_t most_work; /* With `paid`. `run` must finish if the whole work is no more than this. */
    bool resumable;     /* It runs alone in its wave. If it does not finish, it goes on in the next tick. */
    uint32_t work;      /* Set by `run`, with `paid`; over `most_work` if it has not finished. */
    bool finished;      /* Set by `run`. */
} work_job;

typedef struct work_kind {
    /* The most that one job gets, however much is left of the budget. With 0 it is the other way round: the first job
     * of a tick may take the whole budget and is then split across ticks, and any other runs only if it fits. */
    uint32_t most_work;
    /* False if the ticket no longer counts. It changes no agent, since the job may go back in line. */
    bool (*prepare)(sim *world, work_job *job);
    /* On a worker. */
    void (*run)(const sim *world, work_job *job, uint32_t worker);
    /* In order, for the jobs that the budget covers. It must store `most_work` as paid for one that is resumable and
     * has not finished, which keeps its ticket. Every other ticket is used up. */
    void (*conclude)(sim *world, const work_job *job);
} work_kind;

typedef struct ticket_line {
    ARRAY(work_ticket) tickets;
    uint32_t served; /* The tickets before this place are used up. */
    bool disordered; /* The tickets from the tick `disordered_from` on may be out of order. */
    uint64_t disordered_from;
} ticket_line;

/* A zeroed queue is empty. */
typedef struct work_queue {
    ticket_line lines[LINE_COUNT];
} work_queue;

/* For a ticket that is not made by an agent's visit: those go in its chunk's output. */
void work_enqueue(sim *world, work_ticket ticket);
/* Takes the tickets of this tick's visits. Returns the work of asking for them, which in a rush is much of a budget. */
uint64_t work_collect(sim *world);
void work_clear_line(sim *world, work_line line);
/* Returns the work spent. The last job may pass the budget, and even a tiny budget makes headway. */
uint64_t work_serve_line(sim *world, work_line number, const work_kind *kind, uint64_t budget);
/* What the jobs of one tick may spend. */
uint64_t work_budget(const sim *world);
/* At least the number of jobs that wait. */
uint32_t work_waiting(const sim *world, work_line line);
/* Accepts NULL. */
void work_queue_destroy(work_queue *queue);

#endif
