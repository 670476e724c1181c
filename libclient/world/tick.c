#include "libclient/world/tick.h"

#include "libclient/hold.h"
#include "libclient/world/batch.h"
#include "libclient/world/failures.h"
#include "libclient/world/outage.h"
#include "libclient/world/reply.h"
#include "libclient/world/transport.h"

#include <math.h>

#define SAME_PLACE(public, inner, field) (offsetof(public, field) == offsetof(inner, field))
_Static_assert(sizeof(copse_event) == sizeof(tick_event) && SAME_PLACE(copse_event, tick_event, run) &&
                   SAME_PLACE(copse_event, tick_event, kind) && SAME_PLACE(copse_event, tick_event, path),
               "events reach the game as they are");
_Static_assert(sizeof(copse_question) == sizeof(tick_question) && SAME_PLACE(copse_question, tick_question, flags),
               "questions reach the game as they are");
_Static_assert((int)COPSE_EVENT_KEY_CHANGED == (int)EVENT_KEY_CHANGED && (int)COPSE_KEY_CLASS == (int)KEY_CLASS &&
                   (int)COPSE_ABORTED == (int)RESULT_ABORTED && sizeof(bool) == 1,
               "public constants are those of the wire");

static copse_status send_answers(copse_world *world, span answers)
{
    if (!answers_complete_round(&world->given, world->questions, &answers) ||
        !inputs_take_service_writes(world, &answers))
        return world_end(world, &(error){ERROR_MEMORY, "out of memory"});
    if (!world->outage.has_lost_round)
        return transport_send(world, ORDER_ANSWERS, answers);
    world_interrupt_tick(world);
    return client_fail(world->client, COPSE_ERR_NO_DAEMON, "the daemon went away during this round");
}

/* In a tick that is run again, the game is asked only what it has not answered before. */
static copse_status open_round(copse_world *world)
{
    world->written_before_round = inputs_written(world).size;
    if (!answers_narrow_round(&world->given, &world->questions))
        return world_end(world, &(error){ERROR_MEMORY, "out of memory"});
    return world->questions.count ? COPSE_OK : send_answers(world, span_of(""));
}

/* Takes parts until a round or the end of the tick is complete, or with NO_WAIT until there is none. */
static copse_status receive_reply(copse_world *world, int64_t deadline)
{
    copse_status status = COPSE_OK;
    while (status == COPSE_OK && world->phase == PHASE_WAITING) {
        span part = {0};
        status = transport_receive(world, deadline, &part);
        if (status == COPSE_ERR_TIMEOUT)
            return client_fail(world->client, status, "the tick of world \"%s\" is taking too long: %s", world->name,
                               "copse_tick_end can still collect it");
        if (status != COPSE_OK || !part.bytes)
            break;
        status = world_take_part(world, part, (uintptr_t)part.bytes % _Alignof(tick_event) == 0);
        if (status == COPSE_OK && world->gathering)
            status = transport_send(world, ORDER_MORE, span_of(""));
        else if (status == COPSE_OK && world->phase == PHASE_ASKING)
            status = open_round(world);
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

/* For a game that has gone on to later frames: their inputs join the tick, as if that had never been begun. */
static bool join_later_inputs(copse_world *world)
{
    span later = inputs_written(world);
    if (!world->outage.game_went_on || later.size > world->most_input_bytes - world->sent.size)
        return true;
    buffer_put(&world->sent.bytes, later.bytes, later.size);
    world->sent.size = world->sent.bytes.size;
    if (world->sent.bytes.failed || !inputs_show_in_mirror(world))
        return false;
    inputs_forget(world);
    mirror_send_vacancies(&world->mirror);
    answers_forget(&world->given); /* They were given before those inputs. */
    return true;
}

/* The session has been resumed. `head` is NULL to keep the order's own. */
static copse_status redo_tick(copse_world *world, const order_head *head)
{
    outage_release_last_reply(&world->outage);
    if (world->outage.daemon_has_tick)
        return transport_send(world, ORDER_REPEAT, span_of(""));
    if (!join_later_inputs(world) || !answers_rewind(&world->given))
        return world_end(world, &(error){ERROR_MEMORY, "out of memory"});
    if (head)
        memcpy(world->sent.bytes.bytes, head, sizeof *head);
    return transport_resend_tick(world);
}

static copse_status resume_for_tick(copse_world *world)
{
    struct outage *outage = &world->outage;
    outage->game_went_on |= world->phase == PHASE_INTERRUPTED && inputs_written(world).size > outage->written_before;
    copse_status status = world_resume(world, PATIENCE_OF_A_FRAME);
    if (status == COPSE_ERR_NO_DAEMON)
        inputs_compact(world);
    return status;
}

/* For the steps after the first. */
static copse_status continue_tick(copse_world *world)
{
    copse_status status = check_step(world);
    if (status != COPSE_OK || (world->phase == PHASE_IDLE && !world->outage.cause.code))
        return status;
    if (world->phase == PHASE_IDLE) /* The tick could not begin. */
        return client_fail_with(world->client, &world->outage.cause);
    if (world->phase != PHASE_INTERRUPTED)
        return COPSE_OK;
    status = resume_for_tick(world);
    return status == COPSE_OK ? redo_tick(world, NULL) : status;
}

static copse_status read_dt(const copse_world *world, double dt, order_head *head)
{
    *head = (order_head){.kind = ORDER_TICK};
    if (dt < 0 || !micros_from_seconds(dt, &head->dt))
        return client_fail(world->client, COPSE_ERR_INVALID, "dt: a tick lasts from 0 to 1000000000 seconds");
    if (head->dt > LIMIT_CLOCK_MICROS - world->last_tick.now)
        return client_fail(world->client, COPSE_ERR_LIMIT, "dt: the world's clock would pass its limit");
    head->dt_fraction = (int32_t)lround((dt * MICROS_PER_SECOND - (double)head->dt) * DT_FRACTION_UNIT);
    return COPSE_OK;
}

copse_status copse_tick_begin(copse_world *world, double dt)
{
    order_head head;
    copse_status status = check_step(world);
    if (status == COPSE_OK && world->outage.has_lost_round)
        world_interrupt_tick(world);
    if (status == COPSE_OK && world->phase != PHASE_INTERRUPTED)
        status = world_check_idle(world, "begin a tick");
    if (status == COPSE_OK)
        status = read_dt(world, dt, &head);
    if (status != COPSE_OK)
        return status;
    if (world->hold && !hold_settle(&world->hold))
        return world_fail_memory(world);
    world->events = (copse_event_list){0};
    status = resume_for_tick(world);
    if (status != COPSE_OK)
        return status;
    if (world->phase == PHASE_INTERRUPTED)
        return redo_tick(world, &head);

    outage_release_last_reply(&world->outage);
    status = transport_send_tick(world, head);
    if (world->phase == PHASE_IDLE)
        return status;
    /* This is done after the sending, while the daemon works. */
    mirror_send_vacancies(&world->mirror);
    mirror_settle(&world->mirror);
    path_list_clear(&world->mirror.paths);
    world->mirror.refusals = 0;
    answers_forget(&world->given);
    return status;
}

static copse_status advance_tick(copse_world *world, bool waits, copse_question_list *questions, bool *finished)
{
    copse_status status = continue_tick(world);
    if (status == COPSE_OK)
        status = receive_reply(world, waits ? client_deadline(world->client) : NO_WAIT);
    if (questions)
        *questions = status == COPSE_OK && world->phase == PHASE_ASKING ? world->questions : (copse_question_list){0};
    if (finished)
        *finished = status == COPSE_OK && world->phase == PHASE_IDLE;
    return status;
}

copse_status copse_tick_poll(copse_world *world, copse_question_list *questions, bool *finished)
{
    return advance_tick(world, false, questions, finished);
}

copse_status copse_tick_wait(copse_world *world, copse_question_list *questions, bool *finished)
{
    return advance_tick(world, true, questions, finished);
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
    return send_answers(world, (span){(const char *)answers, count});
}

copse_status world_ask_game(copse_world *world, copse_question_list questions)
{
    buffer_recycle(&world->answers, questions.count);
    if (!buffer_reserve(&world->answers, questions.count + 1))
        return world_fail_memory(world);
    memset(world->answers.bytes, 0, questions.count);
    world->answers.size = questions.count;
    if (!world->check && questions.count && questions.items[0].flags & COPSE_FLAG_IMMEDIATE)
        return client_fail(world->client, COPSE_ERR_INVALID,
                           "the immediate service \"%s\" was not run: give the world a check callback",
                           copse_name_text(world, questions.items[0].condition));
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
        status = send_answers(world, buffer_span(&world->answers));
        if (status != COPSE_OK)
            return status;
    }
}

copse_status copse_tick_end(copse_world *world)
{
    copse_status status = continue_tick(world);
    return status == COPSE_OK ? collect_tick(world) : status;
}

copse_status copse_tick(copse_world *world, double dt)
{
    copse_status status = copse_tick_begin(world, dt);
    return status == COPSE_OK ? collect_tick(world) : status;
}
