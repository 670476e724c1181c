#include "daemon/server/world_thread.h"

#include "daemon/inspect/hooks.h"
#include "daemon/lookback/moment.h"
#include "daemon/lookback/operations.h"
#include "daemon/ops/operations.h"
#include "daemon/session/orders.h"
#include "daemon/session/session.h"
#include "daemon/session/session_socket.h"
#include "daemon/world/checkpointer.h"
#include "daemon/world/claiming.h"
#include "daemon/world/journaling.h"
#include "daemon/world/load.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/world_set.h"

#include <poll.h>
#include <sys/eventfd.h>

#define AWAIT_DRIVER_MICROS (3 * MICROS_PER_SECOND)

const world_operation *world_operation_find(const char *name)
{
    static const world_operation *const tables[] = {session_operations,       world_operations,   cooldown_operations,
                                                    agent_control_operations, inspect_operations, census_operations,
                                                    group_operations,         lookback_operations};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const world_operation *row = tables[i]; row->name; row++)
            if (strcmp(row->name, name) == 0)
                return row;
    return NULL;
}

/* ---- Mail ---- */

static void end_connection(live_world *world, uint64_t connection)
{
    error why;
    error_set(&why, ERROR_SESSION_ENDED, "its connection closed");
    for (struct session *each = world->sessions, *next; each; each = next) {
        next = each->next;
        if (!each->linked && each->connection == connection)
            session_lose_connection(world, each);
    }
    /* Nobody would ever end a session that began now. */
    for (struct request **place = &world->waiting; *place;) {
        struct request *request = *place;
        if (request->connection == connection && world_operation_find(request->operation)->traits & BEGINS_SESSION) {
            *place = request->next;
            request_fail(request, &why);
        } else {
            place = &request->next;
        }
    }
}

static void take_mail(live_world *world)
{
    for (uint64_t closed; (closed = mailbox_take(world));)
        end_connection(world, closed);
}

/* ---- Requests ---- */

static bool has_word(const struct request *request, const char *argument, const char *word)
{
    const char *given = json_string_value(json_object_get(request->arguments, argument));
    return given && strcmp(given, word) == 0;
}

/* A host whose lease has run out may only be cut off from the database, with its game ticking on. So its world is taken
 * only to be driven, replaced or removed, and never for a look. */
static claim_reach reach_of(const world_operation *row, const struct request *request)
{
    if (row->traits & CLAIMS_NOTHING)
        return REACH_OWN;
    if (row->traits & BEGINS_SESSION) {
        if (request->read_only || !has_word(request, "role", session_role_names[SESSION_DRIVER]))
            return REACH_FREE;
        return has_word(request, "start", session_start_names[START_FRESH]) ? REACH_DAMAGED : REACH_LAPSED;
    }
    if (row->traits & CREATES)
        return json_is_true(json_object_get(request->arguments, "replace")) ? REACH_DAMAGED : REACH_LAPSED;
    return row->traits & DESTROYS ? REACH_DAMAGED : REACH_FREE;
}

typedef struct asking {
    live_world *world;
    const struct request *request;
} asking;

/* No world is taken for a game that has given up. One with shared memory shows that by closing its socket. */
static bool is_waiting(void *context, error *err)
{
    const asking *asked = context;
    world_set *set = asked->world->set;
    uint64_t ticket = 0;
    if (set->stopping)
        return FAIL(err, ERROR_NO_DAEMON, "the daemon is stopping");
    if (mailbox_has_seen_close(asked->world, asked->request->connection))
        return FAIL(err, ERROR_SESSION_ENDED, "its connection closed");
    return !request_id(asked->request, "ticket", OPTIONAL, &ticket, NULL) || !ticket ||
           session_socket_has_ticket(set->session_socket, ticket) ||
           FAIL(err, ERROR_INVALID, "the ticket is not one that the session socket has given out");
}

static bool serve_request(live_world *world, struct request *request, error *err)
{
    const world_operation *row = world_operation_find(request->operation);
    struct session *session = NULL;
    uint64_t token = 0;
    if (world->set->stopping)
        return FAIL(err, ERROR_NO_DAEMON, "the daemon is stopping");
    if (row->traits & IN_SESSION) {
        if (!request_id(request, "session", NEEDED, &token, err))
            return false;
        session = session_find(world, token);
        if (!session) {
            session_explain_absence(world->set, request, err);
            return false;
        }
    }
    if (world->broken || (world->tick.under_way && !(row->traits & DURING_TICK))) {
        world_put_off(world, request);
        return true;
    }
    if (world->set->fleet && !world->claim &&
        !world_make_claim(world, reach_of(row, request), (claimant){is_waiting, &(asking){world, request}}, err))
        return false;
    if (!(row->traits & MAY_BE_ABSENT) && !world_load(world, err))
        return false;
    if (row->traits & LOOKS_BACK && request_names_moment(request))
        return moment_ask(world, row->run, request, err);
    return row->run(world, session, request, err);
}

static void serve_waiting(live_world *world)
{
    struct request *list = world->waiting;
    world->waiting = NULL;
    while (list) {
        struct request *request = list;
        list = request->next;
        error err;
        if (!serve_request(world, request, &err))
            request_fail(request, &err);
    }
}

/* ---- Upkeep ---- */

static void end_slow_driver(live_world *world)
{
    error why;
    error_set(&why, ERROR_SESSION_ENDED, "it left a round of checks unanswered for %lld ms",
              (long long)(world->driver->answer_micros / 1000));
    session_end(world, world->driver, &why);
}

/* The checkpoint and the journal have the world as it was before it broke. */
static void reload_broken_world(live_world *world)
{
    error why = {ERROR_SESSION_ENDED, OUT_OF_MEMORY_IN_A_TICK};
    sessions_end_others(world, NULL, &why);
    if (world->checkpointer.in_flight)
        return;
    why.code = ERROR_MEMORY;
    if (world->set->stopping)
        error_set(&why, ERROR_NO_DAEMON, "the daemon is stopping");
    else
        log_error("world \"%s\": %s", world->name, why.text);
    checkpoint_refuse_waiters(world, &why);
    world_unload(world);
    world_load(world, &why);
}

static void suspend_sessions(live_world *world)
{
    while (world->sessions)
        session_suspend(world, world->sessions, &(error){ERROR_NO_DAEMON, "the daemon has stopped"});
}

static void leave_lost_world(live_world *world)
{
    error why = {ERROR_SESSION_ENDED, "another host has taken the world, since this one's lease had run out"};
    sessions_end_others(world, NULL, &why);
    if (world->checkpointer.in_flight)
        return;
    why.code = ERROR_STORAGE;
    checkpoint_refuse_waiters(world, &why);
    world_give_up_claim(world);
}

/* Those who only look or write must not keep a game from its world. */
static void give_way_to_driver(live_world *world)
{
    while (world->sessions) {
        error why = {world->sessions->may_fail_over ? ERROR_NO_DAEMON : ERROR_SESSION_ENDED,
                     "a driver has attached on another host"};
        session_end(world, world->sessions, &why);
    }
    world->inspection.stays_until = 0;
}

/* What is put off for a tick or a checkpoint gets its turn before the next one can begin. */
static void attend(live_world *world, int64_t now)
{
    session_end_lost_driver(world, now);
    if (world->tick.under_way && now >= world->tick.deadline)
        end_slow_driver(world);
    if (world->set->stopping)
        suspend_sessions(world);
    for (bool again = true; again;) {
        bool was_ticking = world->tick.under_way;
        if (!was_ticking)
            checkpoint_settle(world);
        if (world->claim && claim_is_lost(world->claim))
            leave_lost_world(world);
        if (world->broken)
            reload_broken_world(world);
        bool was_broken = world->broken;
        if (world->waiting) {
            serve_waiting(world);
            world->broken |= world->sim && sim_get_info(world->sim).broken;
        }
        again = (was_ticking && !world->tick.under_way) || was_broken != world->broken;
    }
    world->set->inspector->attend(world, now);
    if (world->claim && claim_is_wanted(world->claim) && !world->driver)
        give_way_to_driver(world);
    world_describe_usage(world);
    session_attend_held_reply(world);
    bool journal_needs_checkpoint = world_attend_journal(world, now);
    if (world->sim && !world->tick.under_way)
        checkpoint_consider(world, journal_needs_checkpoint, now);
}

static bool may_leave(const live_world *world)
{
    return !world->sessions && !world->waiting && !world->exports && checkpoint_is_quiet(world) &&
           !world->checkpointer.dirty && !world->set->inspector->holds_world(world);
}

/* ---- Waiting ---- */

/* Each awake world has a game that wants a core too, and during a checkpoint so does the store. */
static bool spin_for_order(live_world *world)
{
    struct session *driver = world->driver;
    bool in_tick = world->tick.under_way;
    int64_t worked = world->checkpointer.in_flight ? 0 : in_tick ? driver->order_nanos : world->tick.busy_nanos;
    return 2 * atomic_load_explicit(&world->set->awake_worlds, memory_order_relaxed) <= world->set->cores &&
           link_spin(&driver->link, in_tick ? &driver->spins_in_ticks : &driver->spins_between_ticks, worked / 1000,
                     &world->has_mail);
}

static int64_t next_deadline(const live_world *world)
{
    if (world->tick.under_way)
        return world->tick.deadline;
    return earlier_deadline(world->checkpointer.in_flight ? 0 : world->checkpointer.due_at,
                            world->driver ? world->driver->resume_by : 0);
}

/* Returns whether the driver's socket has something. */
static bool wait_for_work(live_world *world)
{
    shm_link *link = world->driver && world->driver->linked ? &world->driver->link : NULL;
    bool expects_order = world->expects_order;
    world->expects_order = false;
    if (link && ((expects_order && spin_for_order(world)) || !link_doze(link))) {
        link_wake(link);
        return false;
    }
    int64_t deadline = world->set->inspector->deadline(world, next_deadline(world)),
            left = deadline - clock_micros(CLOCK_MONOTONIC);
    struct timespec patience = timespec_of(left > 0 ? left : 0);
    struct pollfd watched[] = {{.fd = world->bell, .events = POLLIN},
                               {.fd = link ? link->socket : -1, .events = POLLIN}};
    world->set->awake_worlds--;
    ppoll(watched, COUNT_OF(watched), deadline ? &patience : NULL, NULL);
    world->set->awake_worlds++;
    if (link)
        link_wake(link);
    if (watched[0].revents)
        eventfd_read(world->bell, &(eventfd_t){0});
    return watched[1].revents;
}

void *world_run(void *argument)
{
    live_world *world = argument;
    world_set *set = world->set;
    pthread_setname_np(pthread_self(), "copse-world");
    set->awake_worlds++;
    for (bool rung = false;;) {
        if (world->has_mail)
            take_mail(world);
        /* After the mail: an order that a driver sent before a request is then carried out before it. */
        tick_serve_link(world, rung);
        attend(world, clock_micros(CLOCK_MONOTONIC));
        rung = false;
        if (!may_leave(world)) {
            rung = wait_for_work(world);
            continue;
        }
        if (!world_hand_back(world))
            continue;
        /* Once it has left the set, another thread may load it, and must not find its journal's files being removed. */
        world_unload(world);
        set->awake_worlds--;
        if (worlds_let_go(world)) {
            worlds_free_world(world);
            return NULL;
        }
        set->awake_worlds++;
    }
}

void *world_recover_and_run(void *argument)
{
    live_world *world = argument;
    world_set *set = world->set;
    /* It stays loaded for a while, since its driver is probably waiting. One that had to be fetched is not loaded: its
     * driver may bring entries, which must be there first. */
    if (world_make_claim(world, REACH_OWN, (claimant){0}, &(error){0}) &&
        (!world->claim || claim_is_ahead(world->claim)) && world_load(world, &(error){0}) &&
        world->driver_state.terms.identity)
        world->inspection.stays_until = clock_micros(CLOCK_MONOTONIC) + AWAIT_DRIVER_MICROS;
    pthread_mutex_lock(&set->lock);
    set->recovering--;
    pthread_cond_signal(&set->count_fell);
    pthread_mutex_unlock(&set->lock);
    return world_run(world);
}
