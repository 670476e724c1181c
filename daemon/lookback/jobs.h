/* The lookback does all the work on the past, as jobs, on one thread of low priority. So it never holds a world up, and
 * takes at most one core. Jobs take turns in slices of about a second.
 *
 * A request with "progress": true is answered after each slice. While there is more to do, the answer has "progress",
 * from 0 to 1, and a "cursor"; the job then waits for the same request with that cursor. So it ends when its client
 * does. */
#ifndef DAEMON_LOOKBACK_JOBS_H
#define DAEMON_LOOKBACK_JOBS_H

#include "daemon/lookback/replica.h"
#include "daemon/world/operation.h"

typedef struct job job;

typedef struct job_kind {
    size_t size; /* Of its struct, whose first member is the job. */
    /* On the world's thread. It reads the arguments, and copies those that it keeps. */
    bool (*begin)(job *self, live_world *world, error *err);
    /* Works until about the job's deadline, and sets `is_done` or `progress`. */
    bool (*work)(job *self, error *err);
    /* The members of an answer, and perhaps its bytes. If this is NULL, `work` takes the last request itself. */
    json_t *(*describe)(job *self, buffer *bytes);
    void (*destroy)(job *self); /* May be NULL. */
} job_kind;

struct job {
    const job_kind *kind;
    struct lookback *lookback;
    struct request *request; /* NULL while it waits for its client. */
    timeline past;
    replica *copy; /* The job's to use, and freed with it. */
    int64_t deadline;
    double progress;
    bool is_done, reports_progress;

    uint64_t cursor;
    job *next;
};

struct lookback *lookback_create(error *err);
/* Refuses the jobs that are left. Accepts NULL. */
void lookback_destroy(struct lookback *lookback);

/* For an operation, on the world's thread. Starts a job, or lets the one of the request's cursor go on. The job's
 * struct starts as a copy of `initial`, or with NULL zeroed. */
bool job_submit(const job_kind *kind, const void *initial, live_world *world, struct request *request, error *err);
/* The share of the way from one tick to another that the job's replica has come. */
double job_share_of(const job *self, uint64_t first_tick, uint64_t last_tick);

/* A few replicas are kept for a while, so that the next look nearby need not start at a keyframe. The first function
 * gives the job the one that is nearest before the tick, if there is any in that stretch. */
void job_reuse_replica(job *self, uint32_t stretch, uint64_t tick);
void job_leave_replica(job *self);

#endif
