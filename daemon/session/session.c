/* A world's sessions: beginning, ending, and sending them pages. */
#include "daemon/world/live_world.h"

#include <stdio.h>
#include <unistd.h>

enum {
    MOST_PAGE_BYTES = 4 << 20,
    LEAST_PAGE_BYTES = 256,
    HEADER_ROOM = 4096, /* What a request needs beside its bytes. */
    TOKEN_OWN_BITS = 40
};

static size_t all_bytes(const settings *chosen, bool linked)
{
    return linked ? chosen->most_shared_bytes : chosen->most_request_bytes;
}

static size_t session_most_page(const settings *chosen, bool linked)
{
    size_t share = all_bytes(chosen, linked) / 4;
    return share > MOST_PAGE_BYTES ? MOST_PAGE_BYTES : share > LEAST_PAGE_BYTES ? share : LEAST_PAGE_BYTES;
}

size_t session_most_input(const settings *chosen, bool linked)
{
    size_t taken = linked ? session_most_page(chosen, true) + 2 * sizeof(link_head) : HEADER_ROOM;
    return all_bytes(chosen, linked) > taken + LEAST_PAGE_BYTES ? all_bytes(chosen, linked) - taken : LEAST_PAGE_BYTES;
}

static void uncount_session(world_set *set, bool read_only)
{
    set->sessions--;
    set->read_only_sessions -= read_only;
}

/* Counts it even if it fails. Those who only look get a quarter, so that they cannot keep games out. */
static bool count_session(world_set *set, bool read_only, error *err)
{
    uint32_t most = set->chosen->most_sessions, most_read_only = most / 4 + (most % 4 != 0);
    bool has_room = set->sessions++ < most;
    if (read_only && set->read_only_sessions++ >= most_read_only)
        return FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %u sessions for read-only keys", most_read_only);
    return has_room || FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %u sessions", most);
}

session *session_open(live_world *world, const request *asked, session_role role, int socket, error *err)
{
    world_set *set = world->set;
    bool has_room = count_session(set, asked->read_only, err);
    session *made = has_room ? calloc(1, sizeof *made) : NULL;
    if (!made) {
        uncount_session(set, asked->read_only);
        if (socket >= 0)
            close(socket);
        if (has_room)
            error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    made->read_only = asked->read_only;
    made->token = set->instance >> TOKEN_OWN_BITS << TOKEN_OWN_BITS | random_token() % (UINT64_C(1) << TOKEN_OWN_BITS);
    made->role = role;
    snprintf(made->client, sizeof made->client, "%s", *asked->client ? asked->client : "unnamed");
    made->since = clock_micros(CLOCK_MONOTONIC);
    made->connection = asked->connection;
    made->linked = socket >= 0;
    if (made->linked)
        made->link = link_open(socket, session_most_input(set->chosen, true), session_most_page(set->chosen, true));
    made->out.updates.world = world->sim;
    pthread_mutex_lock(&world->lock);
    session **end = &world->sessions;
    while (*end)
        end = &(*end)->next;
    *end = made;
    pthread_mutex_unlock(&world->lock);
    return made;
}

session *session_find(const live_world *world, uint64_t token)
{
    session *each = world->sessions;
    while (each && each->token != token)
        each = each->next;
    return each;
}

static void release_driver(live_world *world)
{
    tick_abandon(world);
    world->driver = NULL;
    world->record.driver_left_at = clock_micros(CLOCK_REALTIME);
    world->saving.dirty = world->saving.wanted = true;
    pthread_mutex_lock(&world->lock);
    handlers_free(&world->declared);
    pthread_mutex_unlock(&world->lock);
}

static void remember_ending(world_set *set, uint64_t token, const error *why)
{
    pthread_mutex_lock(&set->lock);
    set->endings[set->ending_count++ % RECENT_ENDINGS] = (session_ending){token, *why};
    pthread_mutex_unlock(&set->lock);
}

void session_end(live_world *world, session *ending, const error *why)
{
    error told;
    if (!ending->read_only)
        store_log(world->set->disk, ending->client, world->name, "detach", "%s%s%s", session_role_names[ending->role],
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
        release_driver(world);
    pthread_mutex_lock(&world->lock);
    session **place = &world->sessions;
    while (*place && *place != ending)
        place = &(*place)->next;
    *place = ending->next;
    pthread_mutex_unlock(&world->lock);
    uncount_session(world->set, ending->read_only);
    buffer_free(&ending->out.updates.bytes);
    free(ending);
}

void sessions_end_others(live_world *world, const session *spared, const error *why)
{
    for (session *each = world->sessions, *next; each; each = next) {
        next = each->next;
        if (each != spared)
            session_end(world, each, why);
    }
}

void session_explain_absence(world_set *set, const request *asked, error *err)
{
    uint64_t token = 0;
    if (!request_id(asked, "session", NEEDED, &token, err))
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

/* ---- Pages ---- */

static size_t next_page_size(const live_world *world, const session *own, bool linked)
{
    size_t most = session_most_page(world->set->chosen, linked), rest = outbox_rest(&own->out);
    return rest < most ? rest : most;
}

/* 0 if memory ran out for any part of the reply. */
static size_t write_page(const live_world *world, session *own, char *page, size_t capacity)
{
    const world_figures *figures = &world->figures;
    page_head head = {.tick = figures->record.tick,
                      .now = figures->record.now,
                      .revision = figures->record.revision,
                      .saved_tick = figures->saved_tick};
    size_t size = outbox_write_page(&own->out, head, page, capacity);
    return own->out.updates.bytes.failed ? 0 : size;
}

bool session_reply_with_page(live_world *world, session *own, request *asked, json_t *answer)
{
    buffer page = {0};
    size_t capacity = next_page_size(world, own, false);
    if (answer && buffer_reserve(&page, capacity))
        page.size = write_page(world, own, page.bytes, capacity);
    bool written = page.size;
    page.failed = !written;
    request_reply_bytes(asked, answer, &page);
    if (!written)
        session_end(world, own, &(error){ERROR_MEMORY, "the daemon ran out of memory"});
    return written;
}

bool session_send_page(live_world *world, session *own, error *err)
{
    size_t capacity = next_page_size(world, own, true);
    char *page = link_reserve(&own->link, capacity, 0, err);
    if (!page)
        return false;
    size_t size = write_page(world, own, page, capacity);
    world->expects_order = true;
    return size ? link_send(&own->link, size, err) : FAIL(err, ERROR_MEMORY, "the daemon ran out of memory");
}
