#include "daemon/session/attach.h"

#include "daemon/session/orders.h"
#include "daemon/session/session.h"
#include "daemon/session/session_socket.h"
#include "daemon/world/load.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/offline_time.h"
#include "daemon/world/revisions.h"

enum { KEEP = -1, DEFAULT_ANSWER_MILLIS = 10000 };

/* What a driver asks for. */
typedef struct attach_options {
    int start, up, unit, persist, offline; /* The last four may be KEEP. */
    bool take_over, move_to_as_action, links;
    int64_t events, answer_millis;
    uint64_t ticket;
    bool chooses_meshes;
    name_table meshes;
    declared_handlers declared;
} attach_options;

static bool read_options(const struct request *request, attach_options *options, error *err)
{
    const json_t *meshes = json_object_get(request->arguments, "navs");
    options->chooses_meshes = json_is_array(meshes);
    return request_choice(request, "start", session_start_names, &options->start, err) &&
           request_choice(request, "up", up_axis_names, &options->up, err) &&
           request_choice(request, "unit", length_unit_names, &options->unit, err) &&
           request_choice(request, "persist", persist_mode_names, &options->persist, err) &&
           request_choice(request, "offline", offline_mode_names, &options->offline, err) &&
           request_flag(request, "take_over", &options->take_over, err) &&
           request_flag(request, "move_to_as_action", &options->move_to_as_action, err) &&
           request_flag(request, "links", &options->links, err) &&
           request_integer(request, "events", OPTIONAL, 0, UINT32_MAX, &options->events, err) &&
           request_integer(request, "answer_timeout_ms", OPTIONAL, 0, UINT32_MAX, &options->answer_millis, err) &&
           request_id(request, "ticket", OPTIONAL, &options->ticket, err) &&
           names_from_json(&options->meshes, meshes, "navs", err) &&
           handlers_read(&options->declared, json_object_get(request->arguments, "declares"), err);
}

/* ---- Checks, which change nothing ---- */

static bool check_meshes(live_world *world, const attach_options *options, error *err)
{
    revision *source =
        world->sim ? revision_retain(world_coming_revision(world)) : store_latest_revision(world->set->store);
    bool found = true;
    ARRAY_EACH (name, options->meshes.texts)
        if (found && !revision_find_nav(source, *name))
            found = FAIL(err, ERROR_NOT_FOUND, "revision %llu has no navigation mesh \"%s\": push it first",
                         (unsigned long long)revision_number(source), *name);
    revision_release(source);
    return found;
}

static bool check_options(live_world *world, const attach_options *options, error *err)
{
    if (!check_meshes(world, options, err))
        return false;
    if (!world->sim || options->start == START_FRESH)
        return true;
    if ((options->up != KEEP && options->up != (int)world->header.up) ||
        (options->unit != KEEP && options->unit != (int)world->header.unit))
        return FAIL(err, ERROR_CONFLICT, "world \"%s\" has %s up and lengths in %s, which only a fresh start changes",
                    world->name, up_axis_names[world->header.up], length_unit_names[world->header.unit]);
    tree_set trees = revision_trees(world_coming_revision(world));
    return handlers_can_move(&options->declared, &world->used.trees, trees, trees, world->name, err);
}

/* ---- Changes ---- */

static bool replace_driver(live_world *world, const struct request *request, const attach_options *options, error *err)
{
    /* A driver that has died is no obstacle, even if this thread has not noticed yet. */
    tick_serve_link(world, true);
    if (!world->driver)
        return true;
    if (!options->take_over)
        return FAIL(err, ERROR_CONFLICT, "world \"%s\" has a driver already: \"%s\"", world->name,
                    world->driver->client);
    error why;
    error_set(&why, ERROR_SESSION_ENDED, "\"%s\" has taken over", request->client);
    session_end(world, world->driver, &why);
    return true;
}

/* The world keeps its settings and its meshes. */
static bool start_fresh(live_world *world, const struct request *request, attach_options *options, bool is_new,
                        const struct session *spared, error *err)
{
    error why;
    error_set(&why, ERROR_SESSION_ENDED, "\"%s\" has started the world afresh", request->client);
    sessions_end_others(world, spared, &why);
    world_header header = world->header;
    if (options->up != KEEP)
        header.up = (up_axis)options->up;
    if (options->unit != KEEP)
        header.unit = (length_unit)options->unit;
    if (!options->chooses_meshes)
        world_nav_choose_meshes(&world->nav, &options->meshes);
    options->chooses_meshes = true;
    world_unload(world);
    if (!world_create(world, header, err))
        return false;
    world->checkpointer.leaves_none = is_new;
    return true;
}

static void take_settings(live_world *world, attach_options *options)
{
    if (options->persist != KEEP && options->persist != (int)world->header.persist) {
        world->header.persist = (persist_mode)options->persist;
        world->checkpointer.has_base = false;
        world->checkpointer.wanted = true;
    }
    if (options->offline != KEEP)
        world->header.offline = (offline_mode)options->offline;
    if (options->chooses_meshes)
        world_nav_choose_meshes(&world->nav, &options->meshes);
    world_note_assets_in_use(world);
    world->checkpointer.dirty = true;
}

static void install_driver(live_world *world, struct session *driver, attach_options *options)
{
    take_settings(world, options);
    int64_t offline = world_offline_micros(world);
    if (offline)
        sim_elapse_cooldowns(world->sim, offline);
    world->driver = driver;
    driver->answer_micros = 1000 * (options->answer_millis ? options->answer_millis : DEFAULT_ANSWER_MILLIS);
    pthread_mutex_lock(&world->lock);
    world->declared = options->declared;
    pthread_mutex_unlock(&world->lock);
    options->declared = (declared_handlers){0};
    sim_subscribe(world->sim, (uint32_t)options->events);
    sim_set_move_to_as_action(world->sim, options->move_to_as_action);
    if (options->start == START_RESTART_AGENTS)
        sim_restart_all(world->sim);
    world->set->inspector->resume_history(world);
    stats_publish(world);
}

/* Sends the terms and the world as it is. */
static void send_world(live_world *world, struct session *made, struct request *request, const char *how, bool created)
{
    bool drives = made == world->driver;
    if (drives) {
        updates_discard(world->sim);
        sim_report_activities(world->sim);
    }
    reply_begin(&made->reply, REPLY_DONE, drives ? sim_unread_events(world->sim) : 0);
    updates_of_everything(&made->reply.updates);
    if (drives)
        updates_of_paths(&made->reply.updates);
    const struct settings *settings = world->set->settings;
    if (!made->read_only)
        store_log(world->set->store, made->client, world->name, "attach", "%s%s%s, at tick %llu",
                  session_role_names[made->role], *how ? ", " : "", how, (unsigned long long)world->stats.header.tick);
    session_reply_with_part(world, made, request,
                            json_pack("{sI sb ss ss sI sI}", "session", (json_int_t)made->token, "created", created,
                                      "up", up_axis_names[world->header.up], "unit",
                                      length_unit_names[world->header.unit], "most_actors",
                                      (json_int_t)settings->most_actors, "most_input_bytes",
                                      (json_int_t)session_most_input(settings, made->linked)));
}

static struct session *open_driver_session(live_world *world, const struct request *request, uint64_t ticket,
                                           error *err)
{
    int socket = ticket && request->local ? session_socket_claim(world->set->session_socket, ticket) : -1;
    if (ticket && socket < 0) {
        error_set(err, ERROR_INVALID, "the ticket is not one that the session socket has given out");
        return NULL;
    }
    return session_open(world, request, SESSION_DRIVER, socket, err);
}

static bool attach_driver(live_world *world, struct request *request, attach_options *options, error *err)
{
    if (!read_options(request, options, err))
        return false;
    bool loaded = world_load(world, err), is_new = !loaded && err->code == ERROR_NOT_FOUND;
    bool fresh = is_new || options->start == START_FRESH;
    if ((!loaded && !is_new && !(fresh && err->code == ERROR_DAMAGED)) || !check_options(world, options, err) ||
        !replace_driver(world, request, options, err))
        return false;
    if (world->broken || (fresh && !checkpoint_is_quiet(world))) {
        world_put_off(world, request);
        return true;
    }
    /* Before a fresh start, so that a refusal loses nothing. */
    struct session *driver = open_driver_session(world, request, options->ticket, err);
    if (!driver)
        return false;
    if (fresh && !start_fresh(world, request, options, is_new, driver, err)) {
        session_end(world, driver, err);
        return false;
    }
    driver->reply.updates.simulation = world->sim;
    driver->reply.updates.with_links = options->links;
    install_driver(world, driver, options);
    send_world(world, driver, request, is_new ? "new" : session_start_names[options->start], fresh);
    return true;
}

bool session_attach(live_world *world, struct session *session, struct request *request, error *err)
{
    int role = SESSION_READER;
    if (!request_choice(request, "role", session_role_names, &role, err) ||
        (role != SESSION_READER && !request_may_change(request, err)))
        return false;
    if (role == SESSION_DRIVER) {
        attach_options options = {.up = KEEP, .unit = KEEP, .persist = KEEP, .offline = KEEP};
        bool taken = attach_driver(world, request, &options, err);
        names_free(&options.meshes);
        handlers_free(&options.declared);
        return taken;
    }
    if (world->tick.under_way) {
        world_put_off(world, request);
        return true;
    }
    session = world_load(world, err) ? session_open(world, request, (session_role)role, -1, err) : NULL;
    if (session)
        send_world(world, session, request, "", false);
    return session;
}
