/* A session's requests beside its ticks. */
#include "daemon/ops/operations.h"

#include "daemon/nav/agent_queries.h"
#include "daemon/nav/queries.h"
#include "daemon/ops/agent_export.h"
#include "daemon/ops/session_senses.h"
#include "daemon/session/attach.h"
#include "daemon/session/failover.h"
#include "daemon/session/orders.h"
#include "daemon/session/session.h"
#include "daemon/world/checkpointer.h"
#include "daemon/world/entries.h"
#include "daemon/world/journaling.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/revision_check.h"
#include "daemon/world/revisions.h"
#include "schema/wire/inputs.h"

/* Answers with `bytes`, which it takes over like `answer`, and then what the client lacks of the catalog. */
static bool reply_with_updates(live_world *world, struct request *request, json_t *answer, buffer bytes,
                               refusals *refused)
{
    update_writer out = {.simulation = world->sim, .bytes = bytes};
    (void)request_cursor(request, &out.known, NULL);
    world_journal_catalog(world);
    updates_of_catalog(&out);
    uint64_t token = 0;
    if (world->driver && request_id(request, "session", NEEDED, &token, NULL) && token == world->driver->token)
        failover_give_entries(world, world->driver, &out.bytes);
    if (refused)
        updates_of_refusals(&out, refused);
    out.bytes.failed |=
        json_object_set_new(answer, "updates", json_integer((json_int_t)(out.bytes.size - bytes.size))) != 0;
    request_reply_bytes(request, answer, &out.bytes);
    return true;
}

static bool give_name(live_world *world, struct session *session, struct request *request, error *err)
{
    const char *text = NULL;
    if (!request_name(request, "text", NEEDED, &text, err))
        return false;
    bool is_new = !names_find(&sim_catalog(world->sim)->names, span_of(text));
    if (is_new) {
        if (request->read_only)
            return FAIL(err, ERROR_NOT_FOUND, "the world has no name \"%s\", and a read-only client adds none", text);
        if (!sim_name(world->sim, span_of(text), err))
            return false;
    }
    if (failover_must_wait(world, session, is_new)) {
        world_put_off(world, request);
        return true;
    }
    return reply_with_updates(world, request, json_object(), (buffer){0}, NULL);
}

static bool give_layout(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    int64_t tree = 0;
    if (!request_integer(request, "tree", NEEDED, 1, UINT32_MAX, &tree, err))
        return false;
    const char *name = names_text(&sim_catalog(world->sim)->names, (name_id)tree);
    const tree_def *def = world_find_tree(world, name, err);
    if (!def)
        return false;
    /* The simulation gets the tree only in its next tick, but the game needs its keys now. */
    uint32_t layout = sim_coming_layout(world->sim, def, err);
    return layout &&
           reply_with_updates(world, request, json_pack("{sI}", "layout", (json_int_t)layout), (buffer){0}, NULL);
}

/* NULL unless it is a writer that has submitted something. */
static known_writer *writer_of(const live_world *world, const struct session *session)
{
    return input_queue_find_writer(&world->queue, session->identity);
}

static bool queue_inputs(live_world *world, const struct session *session, span records, uint64_t received_bytes,
                         error *err)
{
    uint64_t most = world->set->settings->most_request_bytes;
    if (!inputs_check(records, SENDER_WRITER, err))
        return false;
    if (world->queue.bytes + records.size > most)
        return FAIL(err, ERROR_LIMIT,
                    "the inputs that wait for the next tick of world \"%s\" are at the limit of %llu bytes",
                    world->name, (unsigned long long)most);
    struct {
        submit_head numbers;
        char name[sizeof session->client];
    } head = {.numbers = {session->identity, received_bytes, sim_get_info(world->sim).tick + 1}};
    memcpy(head.name, session->client, sizeof head.name);
    return world_apply(
        world, (journal_entry){ENTRY_SUBMIT, {(const char *)&head, sizeof head.numbers + strlen(head.name)}, records},
        err);
}

static bool submit(live_world *world, struct session *session, struct request *request, error *err)
{
    if (session->role != SESSION_WRITER)
        return FAIL(err, ERROR_DENIED, "only a writer submits inputs");
    const known_writer *writer = writer_of(world, session);
    uint64_t received = writer ? writer->received_bytes : 0, offset = received;
    if (!request_id(request, "offset", OPTIONAL, &offset, err))
        return false;
    /* The writer sends again what it has had no reply to. */
    reader in = reader_of(request->bytes);
    reader_take(&in, received > offset ? received - offset : 0);
    bool has_news = !in.failed && in.rest.size;
    if (has_news && !queue_inputs(world, session, in.rest, offset + request->bytes.size, err))
        return false;
    /* Only by its offset is a request that comes round again known not to be new. */
    if (json_object_get(request->arguments, "offset") && failover_must_wait(world, session, has_news)) {
        world_put_off(world, request);
        return true;
    }
    refusals refused = writer_take_refusals(writer_of(world, session));
    return reply_with_updates(world, request, json_object(), (buffer){0}, &refused);
}

/* A driver's sync or detach brings the inputs that it has written for `tick`. */
static bool take_unsent_inputs(live_world *world, const struct session *session, const struct request *request,
                               error *err)
{
    uint64_t tick = 0;
    if (session != world->driver || !request->bytes.size)
        return true;
    if (!request_id(request, "tick", NEEDED, &tick, err) || !inputs_check(request->bytes, SENDER_DRIVER, err))
        return false;
    /* A request that timed out can arrive after its tick. */
    return tick <= sim_get_info(world->sim).tick ||
           world_apply(world, (journal_entry){ENTRY_UNSENT, ENTRY_HEAD(tick), request->bytes}, err);
}

static bool refresh(live_world *world, struct session *session, struct request *request, error *err)
{
    if (session->held.is_held || (session->reply.open && session->reply_is_to_order))
        return FAIL(err, ERROR_INVALID, "the last tick's events have not all been read");
    if (session != world->driver && !request_cursor(request, &session->reply.updates.known, err))
        return false;
    session->reply_is_to_order = false;
    reply_begin(&session->reply, REPLY_REFRESH, 0);
    if (session == world->driver) {
        updates_of_places(&session->reply.updates);
    } else {
        updates_of_everything(&session->reply.updates);
        refusals refused = writer_take_refusals(writer_of(world, session));
        updates_of_refusals(&session->reply.updates, &refused);
    }
    session_reply_with_part(world, session, request, json_object());
    return true;
}

static bool give_next_part(live_world *world, struct session *session, struct request *request, error *err)
{
    if (!session->reply.open || session->reply_is_to_order || session->held.is_held)
        return FAIL(err, ERROR_INVALID, "there is no further page");
    session_reply_with_part(world, session, request, json_object());
    return true;
}

static void reply_saved(live_world *world, struct request *request)
{
    request_reply(request, json_pack("{sI}", "saved_tick", (json_int_t)world->stats.saved_tick));
}

static bool sync_world(live_world *world, struct session *session, struct request *request, error *err)
{
    bool wait = false;
    if (!request_flag(request, "wait", &wait, err) || !take_unsent_inputs(world, session, request, err))
        return false;
    if (wait && world->tick.under_way) {
        world_put_off(world, request);
    } else if (wait) {
        checkpoint_then(world, request, reply_saved);
    } else {
        world->checkpointer.wanted = true;
        if (world->stats.storage_failure.code)
            request_fail(request, &world->stats.storage_failure);
        else
            reply_saved(world, request);
    }
    return true;
}

static bool detach(live_world *world, struct session *session, struct request *request, error *err)
{
    if (!take_unsent_inputs(world, session, request, err))
        return false;
    if (writer_of(world, session))
        world_apply(world, (journal_entry){.kind = ENTRY_WRITER_LEFT, .head = ENTRY_HEAD(session->identity)}, NULL);
    bool drove = session == world->driver;
    session_end(world, session, NULL);
    if (drove)
        checkpoint_then(world, request, reply_saved);
    else
        reply_saved(world, request);
    return true;
}

static bool read_evaluations(span queries, sim_evaluation *evaluations, error *err)
{
    for (reader in = reader_of(queries); in.rest.size; evaluations++) {
        evaluation_query query;
        reader_copy(&in, &query, sizeof query);
        if (in.failed || query.answer_count > EVALUATION_MOST_ANSWERS)
            return FAIL(err, ERROR_PROTOCOL, "the list of agents to evaluate is malformed");
        *evaluations = (sim_evaluation){
            .actor = query.actor, .answers = query.answers, .answer_count = (uint8_t)query.answer_count};
    }
    return true;
}

static bool evaluate(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    const char *decorator = NULL;
    world_nav *nav =
        request_name(request, "decorator", NEEDED, &decorator, err) ? world_nav_for_queries(world, err) : NULL;
    if (!nav)
        return false;
    uint32_t count = (uint32_t)(request->bytes.size / sizeof(evaluation_query));
    sim_evaluation *evaluations = calloc((size_t)count + 1, sizeof *evaluations);
    if (!evaluations)
        return FAIL_MEMORY(err);
    sim_navigation hooks = agent_queries_of(nav);
    bool evaluated =
        read_evaluations(request->bytes, evaluations, err) &&
        sim_evaluate(world->sim, span_of(decorator), nav->views.count ? &hooks : NULL, evaluations, count, err);
    buffer replies = {0};
    for (uint32_t i = 0; evaluated && i < count; i++) {
        evaluation_reply reply = {.verdict = evaluations[i].verdict, .question = evaluations[i].question};
        buffer_put(&replies, &reply, sizeof reply);
    }
    free(evaluations);
    return evaluated && reply_with_updates(world, request, json_object(), replies, NULL);
}

static bool navigate(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    int call = CALL_PATH;
    bool with_details = false;
    buffer answers = {0}, details = {0};
    world_nav *nav = world_nav_for_queries(world, err);
    bool answered = nav && request_choice(request, "call", nav_call_names, &call, err) &&
                    request_flag(request, "details", &with_details, err) &&
                    world_nav_answer(nav, pool_executor(world->set->pool), &sim_catalog(world->sim)->names,
                                     world->header.unit, (nav_call)call, request->bytes, &answers, &details, err);
    if (answered && with_details)
        buffer_put(&answers, details.bytes, details.size);
    buffer_free(&details);
    if (answered && (!answers.failed || FAIL_MEMORY(err))) {
        request_reply_bytes(request, json_object(), &answers);
        return true;
    }
    buffer_free(&answers);
    return false;
}

const world_operation session_operations[] = {
    {"session.tick", IN_SESSION | DURING_TICK | CHANGES, tick_take_request},
    {"session.attach", DURING_TICK | MAY_BE_ABSENT | BEGINS_SESSION, session_attach},
    {"session.detach", IN_SESSION | DURING_TICK, detach},
    {"session.name", IN_SESSION | DURING_TICK, give_name},
    {"session.layout", IN_SESSION | DURING_TICK | CHANGES, give_layout},
    {"session.submit", IN_SESSION | DURING_TICK | CHANGES, submit},
    {"session.refresh", IN_SESSION, refresh},
    {"session.more", IN_SESSION | DURING_TICK, give_next_part},
    {"session.sync", IN_SESSION | DURING_TICK | CHANGES, sync_world},
    {"session.export", IN_SESSION, session_export_agent},
    {"session.read_export", IN_SESSION | DURING_TICK, session_read_export},
    {"session.evaluate", IN_SESSION, evaluate},
    {"session.near", IN_SESSION | DURING_TICK, session_near},
    {"session.recall", IN_SESSION, session_recall},
    {"session.navigate", IN_SESSION | DURING_TICK, navigate},
    {0},
};
