/* A thread that runs requests one after another, for operations that wait for the disk. */
#ifndef DAEMON_SERVER_REQUEST_THREAD_H
#define DAEMON_SERVER_REQUEST_THREAD_H

#include "daemon/base/request.h"

#include <pthread.h>

typedef struct lane {
    const operation *operations;
    void *context;
    pthread_t thread;
    bool running, stopping;
    pthread_mutex_t lock;
    pthread_cond_t queued;
    request *first, *last;
} lane;

bool lane_start(lane *queue, const operation *operations, void *context, error *err);
/* Takes a request for one of its operations. */
void lane_add(lane *queue, request *asked);
/* Finishes what is queued. Accepts a zeroed lane. */
void lane_stop(lane *queue);

#endif
