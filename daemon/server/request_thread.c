#include "daemon/server/request_thread.h"

static request *next_request(lane *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->first && !queue->stopping)
        pthread_cond_wait(&queue->queued, &queue->lock);
    request *asked = queue->first;
    if (asked)
        queue->first = asked->next;
    pthread_mutex_unlock(&queue->lock);
    return asked;
}

static void *run_lane(void *context)
{
    lane *queue = context;
    pthread_setname_np(pthread_self(), "admin");
    for (request *asked; (asked = next_request(queue));)
        operation_find(queue->operations, asked->operation)->run(queue->context, asked);
    return NULL;
}

bool lane_start(lane *queue, const operation *operations, void *context, error *err)
{
    *queue = (lane){.operations = operations,
                    .context = context,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .queued = PTHREAD_COND_INITIALIZER};
    queue->running = pthread_create(&queue->thread, NULL, run_lane, queue) == 0;
    return queue->running || FAIL(err, ERROR_SYSTEM, "cannot start a thread");
}

void lane_add(lane *queue, request *asked)
{
    asked->next = NULL;
    pthread_mutex_lock(&queue->lock);
    *(queue->first ? &queue->last->next : &queue->first) = asked;
    queue->last = asked;
    pthread_cond_signal(&queue->queued);
    pthread_mutex_unlock(&queue->lock);
}

void lane_stop(lane *queue)
{
    if (!queue->running)
        return;
    pthread_mutex_lock(&queue->lock);
    queue->stopping = true;
    pthread_cond_signal(&queue->queued);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->thread, NULL);
}
