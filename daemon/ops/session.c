/* A session's requests beside its ticks. */
#include "daemon/world/live_world.h"

#include "schema/wire/inputs.h"

/* The client says what it has, since a reply to a request may be lost, or overtake one to a tick. */
static bool read_cursor(const request *asked, catalog_cursor *known, error *err)
{
    int64_t names = 0, nodes = 0, layouts = 0;
    bool read = request_integer(asked, "names", OPTIONAL, 0, UINT32_MAX, &names, err) &&
                request_integer(asked, "nodes", OPTIONAL, 0, UINT32_MAX, &nodes, err) &&
                request_integer(asked, "layouts", OPTIONAL, 0, UINT32_MAX, &layouts, err);
    *known = (catalog_cursor){(uint32_t)names, (uint32_t)nodes, (uint32_t)layouts};
    return read;
}

/* Answers with `bytes`, which it takes over like `answer`, and then what the client lacks of the catalog. */
static bool reply_with_updates(live_world *world, request *asked, json_t *answer, buffer bytes, refusals *refused)
{
    update_writer out = {.world = world->sim, .bytes = bytes};
    (void)read_cursor(asked, &out.known, NULL);
    updates_of_catalog(&out);
    if (refused)
        updates_of_refusals(&out, refused);
    out.bytes.failed |=
        json_object_set_new(answer, "updates", json_integer((json_int_t)(out.bytes.size - bytes.size))) != 0;
    request_reply_bytes(asked, answer, &out.bytes);
    return true;
}

static bool give_name(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    const char *text = NULL;
    if (!request_name(asked, "text", NEEDED, &text, err))
        return false;
    if (!names_find(&sim_catalog(world->sim)->names, span_of(text))) {
        if (asked->read_only)
            return FAIL(err, ERROR_NOT_FOUND, "the world has no name \"%s\", and a read-only client adds none", text);
        if (!sim_name(world->sim, span_of(text), err))
            return false;
        world->saving.dirty = true;
    }
    return reply_with_updates(world, asked, json_object(), (buffer){0}, NULL);
}

static bool give_layout(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    int64_t tree = 0;
    if (!request_integer(asked, "tree", NEEDED, 1, UINT32_MAX, &tree, err))
        return false;
    const char *name = names_text(&sim_catalog(world->sim)->names, (name_id)tree);
    const tree_def *def = world_find_tree(world, name, err);
    if (!def)
        return false;
    /* The simulation gets the tree only in its next tick, but the game needs its keys now. */
    uint32_t layout = sim_coming_layout(world->sim, def, err);
    world->saving.dirty = true;
    return layout &&
           reply_with_updates(world, asked, json_pack("{sI}", "layout", (json_int_t)layout), (buffer){0}, NULL);
}

static bool submit(live_world *world, session *own, request *asked, error *err)
{
    uint64_t most = world->set->chosen->most_request_bytes;
    if (own->role != SESSION_WRITER)
        return FAIL(err, ERROR_DENIED, "only a writer submits inputs");
    if (!inputs_check(asked->bytes, SENDER_WRITER, err))
        return false;
    if (world->queued_bytes + asked->bytes.size > most)
        return FAIL(err, ERROR_LIMIT,
                    "the inputs that wait for the next tick of world \"%s\" are at the limit of %llu bytes",
                    world->name, (unsigned long long)most);
    if (asked->bytes.size && !world_queue_batch(world, own->client, own->token, asked->bytes, err))
        return false;
    return reply_with_updates(world, asked, json_object(), (buffer){0}, &own->refused);
}

static bool refresh(live_world *world, session *own, request *asked, error *err)
{
    if (own->out.open && own->out_by_order)
        return FAIL(err, ERROR_INVALID, "the last tick's events have not all been read");
    if (own != world->driver && !read_cursor(asked, &own->out.updates.known, err))
        return false;
    own->out_by_order = false;
    outbox_begin(&own->out, PAGE_REFRESH, 0);
    if (own == world->driver) {
        updates_of_places(&own->out.updates);
    } else {
        updates_of_everything(&own->out.updates);
        updates_of_refusals(&own->out.updates, &own->refused);
    }
    session_reply_with_page(world, own, asked, json_object());
    return true;
}

static bool give_next_page(live_world *world, session *own, request *asked, error *err)
{
    if (!own->out.open || own->out_by_order)
        return FAIL(err, ERROR_INVALID, "there is no further page");
    session_reply_with_page(world, own, asked, json_object());
    return true;
}

static void reply_saved(live_world *world, request *asked)
{
    request_reply(asked, json_pack("{sI}", "saved_tick", (json_int_t)world->figures.saved_tick));
}

static bool sync_world(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    bool wait = false;
    if (!request_flag(asked, "wait", &wait, err))
        return false;
    if (wait && world->tick.under_way) {
        world_put_off(world, asked);
    } else if (wait) {
        checkpoint_then(world, asked, reply_saved);
    } else {
        world->saving.wanted = true;
        if (world->figures.storage_failure.code)
            request_fail(asked, &world->figures.storage_failure);
        else
            reply_saved(world, asked);
    }
    return true;
}

static bool detach(live_world *world, session *own, request *asked, error *err)
{
    (void)err;
    bool drove = own == world->driver;
    session_end(world, own, NULL);
    if (drove)
        checkpoint_then(world, asked, reply_saved);
    else
        reply_saved(world, asked);
    return true;
}

static bool export_agent(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    actor_ref actor;
    if (asked->bytes.size != sizeof actor)
        return FAIL(err, ERROR_PROTOCOL, "%zu bytes are not an actor's handle", asked->bytes.size);
    memcpy(&actor, asked->bytes.bytes, sizeof actor);
    buffer state = {0};
    if (!sim_export_agent(world->sim, actor, &state, err)) {
        buffer_free(&state);
        return false;
    }
    request_reply_bytes(asked, json_object(), &state);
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

static bool evaluate(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    const char *decorator = NULL;
    if (!request_name(asked, "decorator", NEEDED, &decorator, err) || !world_update_terrain(world, err))
        return false;
    uint32_t count = (uint32_t)(asked->bytes.size / sizeof(evaluation_query));
    sim_evaluation *evaluations = calloc((size_t)count + 1, sizeof *evaluations);
    if (!evaluations)
        return FAIL_MEMORY(err);
    bool evaluated = read_evaluations(asked->bytes, evaluations, err) &&
                     sim_evaluate(world->sim, span_of(decorator), evaluations, count, err);
    buffer replies = {0};
    for (uint32_t i = 0; evaluated && i < count; i++) {
        evaluation_reply reply = {.verdict = evaluations[i].verdict, .question = evaluations[i].question};
        buffer_put(&replies, &reply, sizeof reply);
    }
    free(evaluations);
    return evaluated && reply_with_updates(world, asked, json_object(), replies, NULL);
}

static bool navigate(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    int call = CALL_PATH;
    buffer answers = {0};
    if (request_choice(asked, "call", nav_call_names, &call, err) && world_update_terrain(world, err) &&
        terrain_answer(&world->land, pool_executor(world->set->pool), &sim_catalog(world->sim)->names,
                       world->record.unit, (nav_call)call, asked->bytes, &answers, err)) {
        request_reply_bytes(asked, json_object(), &answers);
        return true;
    }
    buffer_free(&answers);
    return false;
}

const world_operation session_operations[] = {
    {"session.tick", IN_SESSION | DURING_TICK | CHANGES, tick_take_request},
    {"session.attach", DURING_TICK | MAY_BE_ABSENT, session_attach},
    {"session.detach", IN_SESSION | DURING_TICK, detach},
    {"session.name", IN_SESSION | DURING_TICK, give_name},
    {"session.layout", IN_SESSION | DURING_TICK | CHANGES, give_layout},
    {"session.submit", IN_SESSION | DURING_TICK | CHANGES, submit},
    {"session.refresh", IN_SESSION, refresh},
    {"session.more", IN_SESSION | DURING_TICK, give_next_page},
    {"session.sync", IN_SESSION | DURING_TICK | CHANGES, sync_world},
    {"session.export", IN_SESSION, export_agent},
    {"session.evaluate", IN_SESSION, evaluate},
    {"session.navigate", IN_SESSION | DURING_TICK, navigate},
    {0},
};
