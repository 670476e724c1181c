#include "daemon/session/session.h"

#include "daemon/base/token.h"
#include "daemon/fleet/journal_blocks.h"
#include "daemon/session/session_socket.h"
#include "daemon/store/audit.h"
#include "daemon/world/entries.h"
#include "daemon/world/journaling.h"
#include "daemon/world/offline_time.h"
#include "daemon/world/revisions.h"
#include "daemon/world/stats.h"
#include "daemon/world/tick.h"

#include <stdio.h>
#include <unistd.h>

enum {
    MOST_PART_BYTES = 4 << 20,
    LEAST_PART_BYTES = 256,
    HEADER_ROOM = 4096, /* What a request needs beside its bytes. */
    TOKEN_OWN_BITS = 40,
    DEFAULT_ANSWER_MILLIS = 10000
};

static size_t all_bytes(const struct settings *settings, bool linked)
{
    return linked ? settings->most_shared_bytes : settings->most_request_bytes;
}

static size_t session_most_part(const struct settings *settings, bool linked)
{
    size_t share = all_bytes(settings, linked) / 4;
    return share > MOST_PART_BYTES ? MOST_PART_BYTES : share > LEAST_PART_BYTES ? share : LEAST_PART_BYTES;
}

/* The largest order. */
static size_t session_most_input(const struct settings *settings, bool linked)
{
    size_t taken = linked ? session_most_part(settings, true) + 2 * sizeof(link_head) : HEADER_ROOM;
    return all_bytes(settings, linked) > taken + LEAST_PART_BYTES ? all_bytes(settings, linked) - taken
                                                                  : LEAST_PART_BYTES;
}

static void uncount_session(world_set *set, bool read_only)
{
    set->sessions--;
    set->read_only_sessions -= read_only;
}

/* Counts it even if it fails. Those who only look get a quarter, so that they cannot keep games out. */
static bool count_session(world_set *set, bool read_only, error *err)
{
    uint32_t most = set->settings->most_sessions, most_read_only = most / 4 + (most % 4 != 0);
    bool has_room = set->sessions++ < most;
    if (read_only && set->read_only_sessions++ >= most_read_only)
        return FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %u sessions for read-only keys", most_read_only);
    return has_room || FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %u sessions", most);
}

static uint64_t new_token(const world_set *set)
{
    return set->instance >> TOKEN_OWN_BITS << TOKEN_OWN_BITS | random_token() % (UINT64_C(1) << TOKEN_OWN_BITS);
}

struct session *session_open(live_world *world, const struct request *request, session_role role, int socket,
                             error *err)
{
    world_set *set = world->set;
    bool has_room = count_session(set, request->read_only, err);
    struct session *made = has_room ? calloc(1, sizeof *made) : NULL;
    if (!made) {
        uncount_session(set, request->read_only);
        if (socket >= 0)
            close(socket);
        if (has_room)
            error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    made->read_only = request->read_only;
    made->token = new_token(set);
    made->identity = made->token;
    made->role = role;
    made->may_fail_over = json_is_true(json_object_get(request->arguments, "may_fail_over"));
    snprintf(made->client, sizeof made->client, "%s", *request->client ? request->client : "unnamed");
    made->since = clock_micros(CLOCK_MONOTONIC);
    made->connection = request->connection;
    made->is_remote = !request->local;
    made->linked = socket >= 0;
    if (made->linked)
        made->link = link_open(socket, session_most_input(set->settings, true), session_most_part(set->settings, true));
    made->reply.updates.simulation = world->sim;
    pthread_mutex_lock(&world->lock);
    struct session **end = &world->sessions;
    while (*end)
        end = &(*end)->next;
    *end = made;
    pthread_mutex_unlock(&world->lock);
    return made;
}

json_t *json_of_terms(const live_world *world, const struct session *session, bool created)
{
    const struct settings *settings = world->set->settings;
    return json_pack("{sI sI sb ss ss sI sI}", "session", (json_int_t)session->token, "lineage",
                     (json_int_t)world->lineage, "created", created, "up", up_axis_names[world->header.up], "unit",
                     length_unit_names[world->header.unit], "most_actors", (json_int_t)settings->most_actors,
                     "most_input_bytes", (json_int_t)session_most_input(settings, session->linked));
}

struct session *session_open_driver(live_world *world, const struct request *request, uint64_t ticket, error *err)
{
    int socket = ticket && request->local ? session_socket_claim(world->set->session_socket, ticket) : -1;
    if (ticket && socket < 0) {
        error_set(err, ERROR_INVALID, "the ticket is not one that the session socket has given out");
        return NULL;
    }
    return session_open(world, request, SESSION_DRIVER, socket, err);
}

bool request_cursor(const struct request *request, catalog_cursor *known, error *err)
{
    int64_t names = 0, nodes = 0, layouts = 0;
    bool read = request_integer(request, "names", OPTIONAL, 0, UINT32_MAX, &names, err) &&
                request_integer(request, "nodes", OPTIONAL, 0, UINT32_MAX, &nodes, err) &&
                request_integer(request, "layouts", OPTIONAL, 0, UINT32_MAX, &layouts, err);
    *known = (catalog_cursor){(uint32_t)names, (uint32_t)nodes, (uint32_t)layouts};
    return read;
}

struct session *session_find(const live_world *world, uint64_t token)
{
    struct session *each = world->sessions;
    while (each && each->token != token)
        each = each->next;
    return each;
}

static void publish_declared(live_world *world, declared_handlers declared)
{
    pthread_mutex_lock(&world->lock);
    world->declared = declared;
    pthread_mutex_unlock(&world->lock);
    world->usage_may_differ = true;
}

void session_become_driver(live_world *world, struct session *driver, int64_t answer_millis)
{
    world->driver = driver;
    driver->answer_micros = 1000 * (answer_millis ? answer_millis : DEFAULT_ANSWER_MILLIS);
    driver->reply.updates.simulation = world->sim;
    driver->reply.updates.with_links = world->driver_state.terms.with_links;
    publish_declared(world, world->driver_state.terms.declared);
    /* That checkpoint tells the other hosts that the world is driven, and by what terms. */
    if (world->claim) {
        claim_require_checkpoint(world->claim);
        world->checkpointer.dirty = world->checkpointer.wanted = true;
    }
    stats_publish(world);
}

void world_detach_driver(live_world *world, int64_t real_time)
{
    detach_head head = {revision_number(world_coming_revision(world)), real_time};
    world->broken |= !world_apply(world, (journal_entry){.kind = ENTRY_DETACH, .head = ENTRY_HEAD(head)}, NULL);
    world->checkpointer.wanted = true;
    stats_publish(world);
}

static void drop_held_reply(held_reply *held, const error *why)
{
    json_decref(held->answer);
    if (held->request)
        request_fail(held->request, why);
    *held = (held_reply){0};
}

static void release_driver(live_world *world, bool may_resume, const error *why)
{
    drop_held_reply(&world->driver->held, why);
    publish_declared(world, (declared_handlers){0});
    if (may_resume) {
        /* The journal has the world as it was before the tick. */
        world->broken |= world->tick.under_way;
        world->tick.under_way = false;
        world->header.driver_left_at = worlds_real_time(world->set);
    } else {
        world_abandon_tick(world);
        world_detach_driver(world, worlds_real_time(world->set));
    }
    world->driver = NULL;
}

static void remember_ending(world_set *set, uint64_t token, const error *why)
{
    pthread_mutex_lock(&set->lock);
    set->endings[set->ending_count++ % RECENT_ENDINGS] = (session_ending){token, *why};
    pthread_mutex_unlock(&set->lock);
}

static void close_session(live_world *world, struct session *ending, bool may_resume, const error *why)
{
    error told = {ERROR_SESSION_ENDED, "the session has ended"};
    if (!ending->read_only)
        store_log(world->set->store, ending->client, world->name, "detach", "%s%s%s", session_role_names[ending->role],
                  why ? ": " : "", why ? why->text : "");
    if (why) {
        error_set(&told, why->code == ERROR_NO_DAEMON ? why->code : ERROR_SESSION_ENDED,
                  "the session of world \"%s\" has ended: %s", world->name, why->text);
        remember_ending(world->set, ending->token, &told);
    }
    /* First, so that nothing in the segments is touched after the client has been told. */
    if (ending->linked)
        link_close(&ending->link, why ? &told : NULL);
    if (ending == world->driver)
        release_driver(world, may_resume, &told);
    pthread_mutex_lock(&world->lock);
    struct session **place = &world->sessions;
    while (*place && *place != ending)
        place = &(*place)->next;
    *place = ending->next;
    pthread_mutex_unlock(&world->lock);
    uncount_session(world->set, ending->read_only);
    buffer_free(&ending->reply.updates.bytes);
    free(ending);
}

void session_end(live_world *world, struct session *ending, const error *why)
{
    close_session(world, ending, false, why);
}

void session_end_for_link(live_world *world, error *why)
{
    if (why->code == ERROR_NO_DAEMON)
        error_set(why, ERROR_SESSION_ENDED, "its process has gone");
    session_end(world, world->driver, why);
}

void session_lose_connection(live_world *world, struct session *session)
{
    /* A writer or a reader can resume at any time, since the world keeps nothing waiting for it. */
    if (session->is_remote && session == world->driver)
        session->resume_by = clock_micros(CLOCK_MONOTONIC) + session->answer_micros;
    else
        session_end(world, session,
                    &(error){session->is_remote ? ERROR_NO_DAEMON : ERROR_SESSION_ENDED, "its connection closed"});
}

void session_end_lost_driver(live_world *world, int64_t now)
{
    if (world->driver && world->driver->resume_by && now >= world->driver->resume_by)
        session_end(world, world->driver, &(error){ERROR_SESSION_ENDED, "its connection closed"});
}

void session_reconnect_driver(live_world *world, const struct request *request)
{
    struct session *driver = world->driver;
    drop_held_reply(&driver->held, &(error){ERROR_NO_DAEMON, "the session goes on over another connection"});
    pthread_mutex_lock(&world->lock);
    driver->token = new_token(world->set);
    driver->connection = request->connection;
    pthread_mutex_unlock(&world->lock);
    driver->resume_by = 0;
    driver->reply.open = driver->has_entries = false;
    world->tick.deadline = clock_micros(CLOCK_MONOTONIC) + driver->answer_micros;
}

void session_suspend(live_world *world, struct session *ending, const error *why)
{
    close_session(world, ending, true, why);
}

void sessions_end_others(live_world *world, const struct session *spared, const error *why)
{
    for (struct session *each = world->sessions, *next; each; each = next) {
        next = each->next;
        if (each != spared)
            session_end(world, each, why);
    }
}

void session_explain_absence(world_set *set, const struct request *request, error *err)
{
    uint64_t token = 0;
    if (!request_id(request, "session", NEEDED, &token, err))
        return;
    if (token >> TOKEN_OWN_BITS == set->instance >> TOKEN_OWN_BITS)
        error_set(err, ERROR_SESSION_ENDED, "the session has ended");
    else
        error_set(err, ERROR_NO_DAEMON, "the daemon of this session has gone, and another has taken its place");
    pthread_mutex_lock(&set->lock);
    for (uint32_t i = 0; i < RECENT_ENDINGS; i++)
        if (token && set->endings[i].token == token)
            *err = set->endings[i].why;
    pthread_mutex_unlock(&set->lock);
}

/* ---- Replies ---- */

static size_t next_part_size(const live_world *world, const struct session *session, bool linked)
{
    size_t most = session_most_part(world->set->settings, linked), rest = reply_rest(&session->reply);
    return rest < most ? rest : most;
}

/* 0 if memory ran out for any part of the reply. */
static size_t write_part(live_world *world, struct session *session, char *part, size_t capacity)
{
    const world_stats *stats = &world->stats;
    reply_head head = {.tick = stats->header.tick,
                       .now = stats->header.now,
                       .revision = stats->header.revision,
                       .saved_tick = stats->saved_tick};
    world_journal_catalog(world);
    size_t size = reply_write_part(&session->reply, head, part, capacity);
    return session->reply.updates.bytes.failed ? 0 : size;
}

bool session_reply_with_part(live_world *world, struct session *session, struct request *request, json_t *answer)
{
    buffer part = {0};
    size_t capacity = next_part_size(world, session, false);
    if (answer && buffer_reserve(&part, capacity))
        part.size = write_part(world, session, part.bytes, capacity);
    bool written = part.size;
    part.failed = !written;
    request_reply_bytes(request, answer, &part);
    if (!written)
        session_end(world, session, &(error){ERROR_MEMORY, "the daemon ran out of memory"});
    return written;
}

bool session_send_part(live_world *world, struct session *session, error *err)
{
    size_t capacity = next_part_size(world, session, true);
    char *part = link_reserve(&session->link, capacity, 0, err);
    if (!part)
        return false;
    size_t size = write_part(world, session, part, capacity);
    world->expects_order = true;
    return size ? link_send(&session->link, size, err) : FAIL(err, ERROR_MEMORY, "the daemon ran out of memory");
}

static bool starts_durable_action(const pending_reply *reply)
{
    unsigned flags = 0;
    for (size_t i = 0; reply->kind == REPLY_DONE && i < reply->items_left; i++)
        flags |= reply->events[i].flags;
    return flags & EVENT_FLAG_DURABLE;
}

static void send_first_part(live_world *world, struct request *request, json_t *answer)
{
    error err;
    if (request)
        session_reply_with_part(world, world->driver, request, answer);
    else if (!session_send_part(world, world->driver, &err))
        session_end_for_link(world, &err);
}

void session_deliver(live_world *world, struct request *request, json_t *answer, bool is_durable)
{
    if (!is_durable && !starts_durable_action(&world->driver->reply)) {
        send_first_part(world, request, answer);
        return;
    }
    world->driver->held = (held_reply){true, world_make_durable(world), request, answer};
    session_attend_held_reply(world);
}

void session_attend_held_reply(live_world *world)
{
    if (!world->driver || !world->driver->held.is_held)
        return;
    held_reply held = world->driver->held;
    durability outcome = world_durability_of(world, held.sequence);
    if (outcome == DURABLE_LATER)
        return;
    /* A failed disk must not stop the world. The game can tell from the flag. */
    tick_event *events = (tick_event *)world->driver_state.events.bytes;
    for (size_t i = 0; outcome == DURABLE_NEVER && i < world->driver->reply.items_left; i++)
        events[i].flags &= (uint16_t)~EVENT_FLAG_DURABLE;
    world->driver->held = (held_reply){0};
    send_first_part(world, held.request, held.answer);
}
