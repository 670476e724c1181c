#include "daemon/server/zmq_request.h"

#include "daemon/base/heap.h"
#include "daemon/base/log.h"
#include "schema/wire/envelope.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/eventfd.h>

static span frame_span(zmq_msg_t *frame)
{
    return (span){zmq_msg_data(frame), zmq_msg_size(frame)};
}

static void replace_reply(zmq_request *call, const error *failure)
{
    buffer_free(&call->reply_bytes);
    buffer_free(&call->reply_header);
    envelope_write_reply(&(reply_envelope){call->id, failure->code, failure->text, NULL}, &call->reply_header);
}

static void answer(struct request *request, error_code code, const char *text, json_t *fields, buffer *bytes)
{
    zmq_request *call = (zmq_request *)request;
    if (code)
        log_debug("%s by %s failed: %s", request->operation, request->client, text);
    if (bytes) {
        call->reply_bytes = *bytes;
        *bytes = (buffer){0};
    }
    if (!envelope_write_reply(&(reply_envelope){call->id, code, text, fields}, &call->reply_header))
        replace_reply(call, &(error){ERROR_MEMORY, "out of memory"});
    json_decref(fields);

    reply_queue *replies = call->replies;
    int bell = replies->bell;
    request->next = NULL;
    pthread_mutex_lock(&replies->lock);
    bool was_empty = !replies->first;
    *(was_empty ? &replies->first : &replies->last->next) = request;
    replies->last = request;
    pthread_mutex_unlock(&replies->lock);
    if (was_empty)
        eventfd_write(bell, 1);
}

static void zmq_request_free(zmq_request *call)
{
    zmq_msg_close(&call->route);
    zmq_msg_close(&call->header);
    zmq_msg_close(&call->bulk);
    json_decref(call->parsed);
    buffer_free(&call->request.upload);
    buffer_free(&call->reply_header);
    buffer_free(&call->reply_bytes);
    free(call);
}

zmq_request *zmq_request_receive(void *socket, reply_queue *replies)
{
    zmq_request *call = malloc(sizeof *call);
    if (!call) {
        errno = ENOMEM;
        return NULL;
    }
    *call = (zmq_request){.request = {.operation = "a request", .client = "a client", .answer = answer},
                          .replies = replies,
                          .socket = socket};
    zmq_msg_init(&call->route);
    zmq_msg_init(&call->header);
    zmq_msg_init(&call->bulk);
    if (zmq_msg_recv(&call->route, socket, ZMQ_DONTWAIT) < 0 || zmq_msg_recv(&call->header, socket, ZMQ_DONTWAIT) < 0) {
        int cause = errno;
        zmq_request_free(call);
        errno = cause;
        return NULL;
    }
    frame_count taken = {0};
    frame_count_add(&taken, zmq_msg_size(&call->header));
    for (bool more = zmq_msg_more(&call->header); more; call->extra_frames |= more) {
        more = zmq_msg_recv(&call->bulk, socket, ZMQ_DONTWAIT) >= 0 && zmq_msg_more(&call->bulk);
        frame_count_add(&taken, zmq_msg_size(&call->bulk));
    }
    call->flow = flow_take(zmq_msg_get(&call->header, ZMQ_SRCFD), taken);
    return call;
}

bool zmq_request_parse(zmq_request *call, uint64_t most_bytes)
{
    error err;
    request_envelope envelope;
    struct request *request = &call->request;
    call->parsed = envelope_read_request(frame_span(&call->header), &envelope, &err);
    call->id = envelope.id;
    request->bytes = frame_span(&call->bulk);
    if (call->extra_frames)
        error_set(&err, ERROR_PROTOCOL, "a request has a header and at most one more frame");
    else if (request->bytes.size > most_bytes)
        error_set(&err, ERROR_LIMIT, "the request is over the limit of %" PRIu64 " bytes (limits.request_mib)",
                  most_bytes);
    else if (call->parsed)
        request->arguments = envelope.arguments;
    if (!request->arguments) {
        request_fail(request, &err);
        return false;
    }
    request->operation = envelope.operation;
    request->client = envelope.client;
    return true;
}

/* Without a copy: the frame takes the buffer's memory. */
static bool refill_frame(zmq_msg_t *frame, buffer *from, flow *connection)
{
    zmq_msg_t made;
    if (from->failed || zmq_msg_init_data(&made, from->bytes, from->size, flow_free_frame, connection) != 0)
        return false;
    flow_add_frame(connection, from->bytes);
    *from = (buffer){0};
    return zmq_msg_move(frame, &made) == 0;
}

static void send_reply(zmq_request *call)
{
    error err;
    if (!flow_check_reply(call->flow, call->reply_header.size + call->reply_bytes.size, &err))
        replace_reply(call, &err);
    heap_note_exchange(zmq_msg_size(&call->bulk) + call->reply_bytes.size);
    bool has_bulk = call->reply_bytes.size;
    bool sent = refill_frame(&call->header, &call->reply_header, call->flow) &&
                (!has_bulk || refill_frame(&call->bulk, &call->reply_bytes, call->flow)) &&
                zmq_msg_send(&call->route, call->socket, ZMQ_DONTWAIT | ZMQ_SNDMORE) >= 0 &&
                zmq_msg_send(&call->header, call->socket, ZMQ_DONTWAIT | (has_bulk ? ZMQ_SNDMORE : 0)) >= 0 &&
                (!has_bulk || zmq_msg_send(&call->bulk, call->socket, ZMQ_DONTWAIT) >= 0);
    if (!sent)
        log_debug("%s did not take the reply to %s", call->request.client, call->request.operation);
}

void replies_send(reply_queue *replies, quota *unanswered)
{
    eventfd_read(replies->bell, &(eventfd_t){0});
    pthread_mutex_lock(&replies->lock);
    struct request *next = replies->first;
    replies->first = replies->last = NULL;
    pthread_mutex_unlock(&replies->lock);
    while (next) {
        zmq_request *call = (zmq_request *)next;
        next = next->next;
        if (call->counted)
            quota_give_back(unanswered, &call->request);
        send_reply(call);
        zmq_request_free(call);
    }
}
