#include "daemon/server/request_thread.h"

static struct request *next_request(request_thread *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->first && !queue->stopping)
        pthread_cond_wait(&queue->queued, &queue->lock);
    struct request *request = queue->first;
    if (request)
        queue->first = request->next;
    pthread_mutex_unlock(&queue->lock);
    return request;
}

static void *run_requests(void *context)
{
    request_thread *queue = context;
    pthread_setname_np(pthread_self(), "admin");
    for (struct request *request; (request = next_request(queue));)
        operation_find(queue->operations, request->operation)->run(queue->context, request);
    return NULL;
}

bool request_thread_start(request_thread *queue, const operation *operations, void *context, error *err)
{
    *queue = (request_thread){.operations = operations,
                              .context = context,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .queued = PTHREAD_COND_INITIALIZER};
    queue->running = pthread_create(&queue->thread, NULL, run_requests, queue) == 0;
    return queue->running || FAIL(err, ERROR_SYSTEM, "cannot start a thread");
}

void request_thread_add(request_thread *queue, struct request *request)
{
    request->next = NULL;
    pthread_mutex_lock(&queue->lock);
    *(queue->first ? &queue->last->next : &queue->first) = request;
    queue->last = request;
    pthread_cond_signal(&queue->queued);
    pthread_mutex_unlock(&queue->lock);
}

void request_thread_stop(request_thread *queue)
{
    if (!queue->running)
        return;
    pthread_mutex_lock(&queue->lock);
    queue->stopping = true;
    pthread_cond_signal(&queue->queued);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->thread, NULL);
}
