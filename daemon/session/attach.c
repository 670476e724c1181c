#include "daemon/session/attach.h"

#include "daemon/base/token.h"
#include "daemon/session/orders.h"
#include "daemon/session/resume.h"
#include "daemon/session/session.h"
#include "daemon/store/audit.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/troubles.h"
#include "daemon/world/checkpointer.h"
#include "daemon/world/entries.h"
#include "daemon/world/journaling.h"
#include "daemon/world/keeping.h"
#include "daemon/world/load.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/offline_time.h"
#include "daemon/world/revisions.h"

enum { KEEP = -1 };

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
    return world->header.persist == PERSIST_COOLDOWNS ||
           handlers_can_move(&options->declared, &world->used.trees, trees, trees, world->name, err);
}

/* ---- Changes ---- */

static bool replace_driver(live_world *world, const struct request *request, const attach_options *options, error *err)
{
    /* A driver that has died is no obstacle, even if this thread has not noticed yet. */
    tick_serve_link(world, true);
    session_end_lost_driver(world, INT64_MAX);
    if (world->driver && !options->take_over)
        return FAIL(err, ERROR_CONFLICT, "world \"%s\" has a driver already: \"%s\"", world->name,
                    world->driver->client);
    error why;
    error_set(&why, ERROR_SESSION_ENDED, "\"%s\" has taken over", request->client);
    if (world->driver)
        session_end(world, world->driver, &why);
    else if (world->driver_state.terms.identity) /* Nor is one that could still resume. */
        world_detach_driver(world, world->header.driver_left_at);
    return true;
}

/* With persist: cooldowns, a driver finds no slots from the last one either, unless other sessions know of them. Those
 * go when the world is loaded from its checkpoint. */
static bool has_slots_to_forget(const live_world *world)
{
    return world->sim && world->header.persist == PERSIST_COOLDOWNS && !world->sessions &&
           sim_get_info(world->sim).slots && !world->stats.storage_failure.code;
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
    store_withdraw_trouble(world->set->store, world->name, TROUBLE_JOURNAL);
    return true;
}

static bool apply_options(live_world *world, const struct session *driver, const attach_options *options, error *err)
{
    persist_mode before = world->header.persist;
    attach_head head = {.persist = (uint8_t)(options->persist == KEEP ? (int)before : options->persist),
                        .offline = (uint8_t)(options->offline == KEEP ? (int)world->header.offline : options->offline),
                        .restarts_agents = options->start == START_RESTART_AGENTS,
                        .chooses_meshes = options->chooses_meshes};
    /* The epoch is random, so that no other driver's runs, in whatever copy of the world, have this one's tokens. */
    driver_terms terms = {driver->identity,
                          (uint32_t)(random_token() >> 1),
                          (uint32_t)options->events,
                          options->move_to_as_action,
                          options->links,
                          options->declared};
    buffer body = {0};
    driver_terms_encode(&terms, &body);
    names_encode(&options->meshes, &body);
    bool applied = (!body.failed || FAIL_MEMORY(err)) &&
                   world_apply(world, (journal_entry){ENTRY_ATTACH, ENTRY_HEAD(head), buffer_span(&body)}, err);
    buffer_free(&body);
    world->checkpointer.wanted |= before != world->header.persist;
    if (!applied || !world_match_journal_to_persist(world, err))
        return false;
    if (world->journal && before == PERSIST_COOLDOWNS)
        journal_require_checkpoint(world->journal);
    world_require_keyframe(world, before == PERSIST_COOLDOWNS);
    return world_elapse_offline_time(world, err);
}

/* Sends the terms and the world as it is. */
static void send_world(live_world *world, struct session *made, struct request *request, const char *how, bool created)
{
    bool drives = made == world->driver;
    reply_begin_with_events(&made->reply, drives ? buffer_span(&world->driver_state.events) : span_of(""));
    updates_of_everything(&made->reply.updates);
    updates_of_poses(&made->reply.updates, true);
    if (drives)
        updates_of_paths(&made->reply.updates);
    if (!made->read_only)
        store_log(world->set->store, made->client, world->name, "attach", "%s%s%s, at tick %llu",
                  session_role_names[made->role], *how ? ", " : "", how, (unsigned long long)world->stats.header.tick);
    /* A journal is of no use until the checkpoint that it follows is on the disk. */
    if (drives)
        session_deliver(world, request, json_of_terms(world, made, created), world_journal_lacks_checkpoint(world));
    else
        session_reply_with_part(world, made, request, json_of_terms(world, made, created));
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
    bool reloads = !fresh && has_slots_to_forget(world);
    if (world->broken || ((fresh || reloads) && !checkpoint_is_quiet(world)) ||
        (reloads && world->checkpointer.dirty)) {
        world_put_off(world, request);
        return true;
    }
    if (reloads)
        world_unload(world);
    if (reloads && !world_load(world, err))
        return false;
    /* Before a fresh start, so that a refusal loses nothing. */
    struct session *driver = session_open_driver(world, request, options->ticket, err);
    if (!driver)
        return false;
    if ((fresh && !start_fresh(world, request, options, is_new, driver, err)) ||
        !apply_options(world, driver, options, err)) {
        session_end(world, driver, err);
        return false;
    }
    session_become_driver(world, driver, options->answer_millis);
    send_world(world, driver, request, is_new ? "new" : session_start_names[options->start], fresh);
    return true;
}

bool session_attach(live_world *world, struct session *session, struct request *request, error *err)
{
    int role = SESSION_READER;
    if (!request_choice(request, "role", session_role_names, &role, err) ||
        (role != SESSION_READER && !request_may_change(request, err)))
        return false;
    if (json_object_get(request->arguments, "resumes"))
        return session_resume(world, (session_role)role, request, err);
    if (role == SESSION_DRIVER) {
        attach_options options = {.up = KEEP, .unit = KEEP, .persist = KEEP, .offline = KEEP};
        bool taken = attach_driver(world, request, &options, err);
        names_free(&options.meshes);
        declared_handlers_free(&options.declared);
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
