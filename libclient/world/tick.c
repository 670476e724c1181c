#include "libclient/world/tick.h"

#include "libclient/wait.h"
#include "libclient/world/batch.h"
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"
#include "libclient/world/reply.h"

#define SAME_PLACE(public, inner, field) (offsetof(public, field) == offsetof(inner, field))
_Static_assert(sizeof(copse_event) == sizeof(tick_event) && SAME_PLACE(copse_event, tick_event, run) &&
                   SAME_PLACE(copse_event, tick_event, kind) && SAME_PLACE(copse_event, tick_event, path),
               "events reach the game as they are");
_Static_assert(sizeof(copse_question) == sizeof(tick_question) && SAME_PLACE(copse_question, tick_question, flags),
               "questions reach the game as they are");
_Static_assert((int)COPSE_EVENT_KEY_CHANGED == (int)EVENT_KEY_CHANGED && (int)COPSE_KEY_CLASS == (int)KEY_CLASS &&
                   (int)COPSE_ABORTED == (int)RESULT_ABORTED && sizeof(bool) == 1,
               "public constants are those of the wire");

enum { NO_WAIT = -1 };

/* ---- The two transports ---- */

/* Sends an order in the middle of a tick. */
static copse_status send_order(copse_world *world, order_kind kind, span body)
{
    order_head head = {.kind = kind};
    world->phase = PHASE_WAITING;
    if (world->linked) {
        error err;
        char *to = link_reserve(&world->link, sizeof head + body.size, 0, &err);
        if (!to)
            return world_end(world, &err);
        memcpy(to, &head, sizeof head);
        memcpy(to + sizeof head, body.bytes, body.size);
        return link_send(&world->link, sizeof head + body.size, &err) ? COPSE_OK : world_end(world, &err);
    }
    buffer order = {0};
    buffer_put(&order, &head, sizeof head);
    buffer_put(&order, body.bytes, body.size);
    copse_status status = order.failed ? world_fail_memory(world)
                                       : channel_send(world->channel, "session.tick",
                                                      world_address(world, json_object()), buffer_span(&order));
    buffer_free(&order);
    return status == COPSE_OK ? status : world_end_as_failed(world);
}

static copse_status receive_from_link(copse_world *world, int64_t deadline, span *part)
{
    shm_link *link = &world->link;
    error err;
    if (deadline != NO_WAIT)
        link_spin(link, &world->spins, 0, NULL);
    for (bool drained = false; link_receive(link, part, &err);) {
        if (part->bytes) {
            link_wake(link);
            return COPSE_OK;
        }
        /* A part that was written before the end still counts. */
        if (link->end.code)
            return world_end(world, &link->end);
        if (!link_doze(link))
            continue;
        if (deadline == NO_WAIT && drained)
            return COPSE_OK;
        if (deadline != NO_WAIT && !wait_readable(link->socket, deadline))
            return COPSE_ERR_TIMEOUT;
        link_drain(link, NULL);
        drained = true;
    }
    return world_end(world, &err);
}

static copse_status receive_from_channel(copse_world *world, int64_t deadline, span *part)
{
    client_reply reply = {0};
    copse_status status =
        deadline == NO_WAIT ? channel_poll(world->channel, &reply) : channel_wait(world->channel, deadline, &reply);
    if (status != COPSE_OK)
        return status == COPSE_ERR_TIMEOUT ? status : world_end_as_failed(world);
    *part = reply.result ? (span){reply.bytes.bytes ? reply.bytes.bytes : "", reply.bytes.size} : (span){0};
    return COPSE_OK;
}

/* Takes parts until a round or the end of the tick is complete, or with NO_WAIT until there is none. */
static copse_status receive_reply(copse_world *world, int64_t deadline)
{
    copse_status status = COPSE_OK;
    while (status == COPSE_OK && world->phase == PHASE_WAITING) {
        span part = {0};
        status =
            world->linked ? receive_from_link(world, deadline, &part) : receive_from_channel(world, deadline, &part);
        if (status == COPSE_ERR_TIMEOUT)
            return client_fail(world->client, status, "the tick of world \"%s\" is taking too long: %s", world->name,
                               "copse_tick_end can still collect it");
        if (status != COPSE_OK || !part.bytes)
            break;
        status = world_take_part(world, part, (uintptr_t)part.bytes % _Alignof(tick_event) == 0);
        if (status == COPSE_OK && world->gathering)
            status = send_order(world, ORDER_MORE, span_of(""));
    }
    return status;
}

/* ---- The steps ---- */

static copse_status check_step(const copse_world *world)
{
    copse_status status = world_check_driver(world, "tick");
    if (status == COPSE_OK && world->in_check)
        status = world_check_idle(world, "tick");
    return status == COPSE_OK ? client_check_process(world->client) : status;
}

static copse_status send_inputs(copse_world *world, int64_t dt)
{
    copse_status status = world->inputs.start ? COPSE_OK : inputs_grow(world, 0);
    if (status != COPSE_OK)
        return status;
    memcpy(world->inputs.start, &(order_head){.kind = ORDER_TICK, .dt = dt}, sizeof(order_head));
    span order = {world->inputs.start, sizeof(order_head) + inputs_written(world).size};
    error err;
    if (world->linked)
        return link_send(&world->link, order.size, &err) ? COPSE_OK : world_end(world, &err);
    status = channel_send(world->channel, "session.tick", world_address(world, json_object()), order);
    return status == COPSE_ERR_NO_DAEMON ? world_end_as_failed(world) : status;
}

copse_status copse_tick_begin(copse_world *world, double dt)
{
    int64_t micros = 0;
    copse_status status = check_step(world);
    if (status == COPSE_OK)
        status = world_check_idle(world, "begin a tick");
    if (status != COPSE_OK)
        return status;
    if (dt < 0 || !micros_from_seconds(dt, &micros))
        return client_fail(world->client, COPSE_ERR_INVALID, "dt: a tick lasts from 0 to 1000000000 seconds");
    if (micros > LIMIT_CLOCK_MICROS - world->last_tick.now)
        return client_fail(world->client, COPSE_ERR_LIMIT, "dt: the world's clock would pass its limit");
    world->events = (copse_event_list){0};
    status = send_inputs(world, micros);
    if (status != COPSE_OK)
        return status;
    inputs_forget(world);
    mirror_ripen_vacancies(&world->mirror);
    mirror_settle(&world->mirror);
    path_list_clear(&world->mirror.paths);
    world->mirror.refusals = 0;
    world->phase = PHASE_WAITING;
    return COPSE_OK;
}

copse_status copse_tick_poll(copse_world *world, copse_question_list *questions, bool *finished)
{
    copse_status status = check_step(world);
    if (status == COPSE_OK)
        status = receive_reply(world, NO_WAIT);
    if (questions)
        *questions = status == COPSE_OK && world->phase == PHASE_ASKING ? world->questions : (copse_question_list){0};
    if (finished)
        *finished = status == COPSE_OK && world->phase == PHASE_IDLE;
    return status;
}

copse_status copse_tick_answer(copse_world *world, const bool *answers, size_t count)
{
    copse_status status = check_step(world);
    if (status != COPSE_OK)
        return status;
    if (world->phase != PHASE_ASKING)
        return client_fail(world->client, COPSE_ERR_INVALID, "there is no round to answer");
    if (count != world->questions.count || !answers)
        return client_fail(world->client, COPSE_ERR_INVALID, "%zu answers were given to %zu questions",
                           answers ? count : 0, world->questions.count);
    return send_order(world, ORDER_ANSWERS, (span){(const char *)answers, count});
}

copse_status world_ask_game(copse_world *world, copse_question_list questions)
{
    buffer_recycle(&world->answers, questions.count);
    if (!buffer_reserve(&world->answers, questions.count + 1))
        return world_fail_memory(world);
    memset(world->answers.bytes, 0, questions.count);
    world->answers.size = questions.count;
    if (!world->check && questions.count)
        return client_fail(
            world->client, COPSE_ERR_INVALID,
            "condition \"%s\" was asked and counts as false: give the world a check callback, or publish "
            "the answer",
            copse_name_text(world, questions.items[0].condition));
    world->in_check = true;
    if (questions.count)
        world->check(world->check_context, world, questions.items, questions.count, (bool *)world->answers.bytes);
    world->in_check = false;
    return world->ended.code ? client_fail_with(world->client, &world->ended) : COPSE_OK;
}

static copse_status collect_tick(copse_world *world)
{
    copse_status unanswered = COPSE_OK;
    for (;;) {
        copse_status status = receive_reply(world, client_deadline(world->client));
        if (status != COPSE_OK || world->phase == PHASE_IDLE)
            return status != COPSE_OK ? status : unanswered;
        status = world_ask_game(world, world->questions);
        if (status == COPSE_ERR_INVALID && !world->check)
            unanswered = status;
        else if (status != COPSE_OK)
            return status;
        status = send_order(world, ORDER_ANSWERS, buffer_span(&world->answers));
        if (status != COPSE_OK)
            return status;
    }
}

copse_status copse_tick_end(copse_world *world)
{
    copse_status status = check_step(world);
    return status == COPSE_OK ? collect_tick(world) : status;
}

copse_status copse_tick(copse_world *world, double dt)
{
    copse_status status = copse_tick_begin(world, dt);
    return status == COPSE_OK ? collect_tick(world) : status;
}

int copse_tick_descriptor(copse_world *world)
{
    return world->linked ? world->link.socket : channel_descriptor(world->channel);
}
