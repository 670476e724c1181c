/* A thread that runs requests one after another, for operations that wait for the disk. */
#ifndef DAEMON_SERVER_REQUEST_THREAD_H
#define DAEMON_SERVER_REQUEST_THREAD_H

#include "daemon/base/request.h"

#include <pthread.h>

typedef struct request_thread {
    const operation *operations;
    void *context;
    pthread_t thread;
    bool running, stopping;
    pthread_mutex_t lock;
    pthread_cond_t queued;
    struct request *first, *last;
} request_thread;

bool request_thread_start(request_thread *queue, const operation *operations, void *context, error *err);
/* Takes a request for one of its operations. */
void request_thread_add(request_thread *queue, struct request *request);
/* Finishes what is queued. Accepts a zeroed one. */
void request_thread_stop(request_thread *queue);

#endif
