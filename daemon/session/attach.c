/* session.attach */
#include "daemon/world/live_world.h"

enum { KEEP = -1, DEFAULT_ANSWER_MILLIS = 10000 };

/* What a driver asks for. */
typedef struct driver_wish {
    int start, up, unit, persist, offline; /* The last four may be KEEP. */
    bool take_over, move_to_as_action;
    int64_t events, answer_millis;
    uint64_t ticket;
    bool chooses_meshes;
    name_table meshes;
    handlers declared;
} driver_wish;

static bool read_wish(const request *asked, driver_wish *wish, error *err)
{
    const json_t *meshes = json_object_get(asked->arguments, "navs");
    wish->chooses_meshes = json_is_array(meshes);
    return request_choice(asked, "start", session_start_names, &wish->start, err) &&
           request_choice(asked, "up", up_axis_names, &wish->up, err) &&
           request_choice(asked, "unit", length_unit_names, &wish->unit, err) &&
           request_choice(asked, "persist", persist_mode_names, &wish->persist, err) &&
           request_choice(asked, "offline", offline_mode_names, &wish->offline, err) &&
           request_flag(asked, "take_over", &wish->take_over, err) &&
           request_flag(asked, "move_to_as_action", &wish->move_to_as_action, err) &&
           request_integer(asked, "events", OPTIONAL, 0, UINT32_MAX, &wish->events, err) &&
           request_integer(asked, "answer_timeout_ms", OPTIONAL, 0, UINT32_MAX, &wish->answer_millis, err) &&
           request_id(asked, "ticket", OPTIONAL, &wish->ticket, err) &&
           names_from_json(&wish->meshes, meshes, "navs", err) &&
           handlers_read(&wish->declared, json_object_get(asked->arguments, "declares"), err);
}

/* ---- Checks, which change nothing ---- */

static bool check_meshes(live_world *world, const driver_wish *wish, error *err)
{
    revision *source =
        world->sim ? revision_retain(world_coming_revision(world)) : store_latest_revision(world->set->disk);
    bool found = true;
    ARRAY_EACH (name, wish->meshes.texts)
        if (found && !revision_find_nav(source, *name))
            found = FAIL(err, ERROR_NOT_FOUND, "revision %llu has no navigation mesh \"%s\": push it first",
                         (unsigned long long)revision_number(source), *name);
    revision_release(source);
    return found;
}

static bool check_wish(live_world *world, const driver_wish *wish, error *err)
{
    if (!check_meshes(world, wish, err))
        return false;
    if (!world->sim || wish->start == START_FRESH)
        return true;
    if ((wish->up != KEEP && wish->up != (int)world->record.up) ||
        (wish->unit != KEEP && wish->unit != (int)world->record.unit))
        return FAIL(err, ERROR_CONFLICT, "world \"%s\" has %s up and lengths in %s, which only a fresh start changes",
                    world->name, up_axis_names[world->record.up], length_unit_names[world->record.unit]);
    tree_set trees = revision_trees(world_coming_revision(world));
    return handlers_can_move(&wish->declared, &world->used.trees, trees, trees, world->name, err);
}

/* ---- Changes ---- */

static bool make_way(live_world *world, const request *asked, const driver_wish *wish, error *err)
{
    /* A driver that has died is no obstacle, even if this thread has not noticed yet. */
    tick_serve_link(world, true);
    if (!world->driver)
        return true;
    if (!wish->take_over)
        return FAIL(err, ERROR_CONFLICT, "world \"%s\" has a driver already: \"%s\"", world->name,
                    world->driver->client);
    error why;
    error_set(&why, ERROR_SESSION_ENDED, "\"%s\" has taken over", asked->client);
    session_end(world, world->driver, &why);
    return true;
}

/* The world keeps its settings and its meshes. */
static bool start_fresh(live_world *world, const request *asked, driver_wish *wish, bool is_new, const session *spared,
                        error *err)
{
    error why;
    error_set(&why, ERROR_SESSION_ENDED, "\"%s\" has started the world afresh", asked->client);
    sessions_end_others(world, spared, &why);
    world_record record = world->record;
    if (wish->up != KEEP)
        record.up = (up_axis)wish->up;
    if (wish->unit != KEEP)
        record.unit = (length_unit)wish->unit;
    if (!wish->chooses_meshes)
        terrain_choose_meshes(&world->land, &wish->meshes);
    wish->chooses_meshes = true;
    world_unload(world);
    if (!world_create(world, record, err))
        return false;
    world->saving.leaves_none = is_new;
    return true;
}

static void take_settings(live_world *world, driver_wish *wish)
{
    if (wish->persist != KEEP && wish->persist != (int)world->record.persist) {
        world->record.persist = (persist_mode)wish->persist;
        world->saving.has_base = false;
        world->saving.wanted = true;
    }
    if (wish->offline != KEEP)
        world->record.offline = (offline_mode)wish->offline;
    if (wish->chooses_meshes)
        terrain_choose_meshes(&world->land, &wish->meshes);
    world_note_assets_in_use(world);
    world->saving.dirty = true;
}

static void seat_driver(live_world *world, session *driver, driver_wish *wish)
{
    take_settings(world, wish);
    int64_t offline = world_offline_micros(world);
    if (offline)
        sim_elapse_cooldowns(world->sim, offline);
    world->driver = driver;
    driver->answer_micros = 1000 * (wish->answer_millis ? wish->answer_millis : DEFAULT_ANSWER_MILLIS);
    pthread_mutex_lock(&world->lock);
    world->declared = wish->declared;
    pthread_mutex_unlock(&world->lock);
    wish->declared = (handlers){0};
    sim_subscribe(world->sim, (uint32_t)wish->events);
    sim_set_move_to_as_action(world->sim, wish->move_to_as_action);
    if (wish->start == START_RESTART_AGENTS)
        sim_restart_all(world->sim);
    world->set->inspector->resume_history(world);
    figures_publish(world);
}

/* Sends the terms and the world as it is. */
static void welcome(live_world *world, session *made, request *asked, const char *how, bool created)
{
    bool drives = made == world->driver;
    if (drives) {
        updates_discard(world->sim);
        sim_report_activities(world->sim);
    }
    outbox_begin(&made->out, PAGE_DONE, drives ? sim_unread_events(world->sim) : 0);
    updates_of_everything(&made->out.updates);
    if (drives)
        updates_of_paths(&made->out.updates);
    const settings *chosen = world->set->chosen;
    if (!made->read_only)
        store_log(world->set->disk, made->client, world->name, "attach", "%s%s%s, at tick %llu",
                  session_role_names[made->role], *how ? ", " : "", how,
                  (unsigned long long)world->figures.record.tick);
    session_reply_with_page(world, made, asked,
                            json_pack("{sI sb ss ss sI sI}", "session", (json_int_t)made->token, "created", created,
                                      "up", up_axis_names[world->record.up], "unit",
                                      length_unit_names[world->record.unit], "most_actors",
                                      (json_int_t)chosen->most_actors, "most_input_bytes",
                                      (json_int_t)session_most_input(chosen, made->linked)));
}

static session *open_driver_session(live_world *world, const request *asked, uint64_t ticket, error *err)
{
    int socket = ticket && asked->local ? lobby_claim(world->set->hall, ticket) : -1;
    if (ticket && socket < 0) {
        error_set(err, ERROR_INVALID, "the ticket is not one that the session socket has given out");
        return NULL;
    }
    return session_open(world, asked, SESSION_DRIVER, socket, err);
}

static bool attach_driver(live_world *world, request *asked, driver_wish *wish, error *err)
{
    if (!read_wish(asked, wish, err))
        return false;
    bool loaded = world_load(world, err), is_new = !loaded && err->code == ERROR_NOT_FOUND;
    bool fresh = is_new || wish->start == START_FRESH;
    if ((!loaded && !is_new && !(fresh && err->code == ERROR_DAMAGED)) || !check_wish(world, wish, err) ||
        !make_way(world, asked, wish, err))
        return false;
    if (world->broken || (fresh && !checkpoint_is_quiet(world))) {
        world_put_off(world, asked);
        return true;
    }
    /* Before a fresh start, so that a refusal loses nothing. */
    session *driver = open_driver_session(world, asked, wish->ticket, err);
    if (!driver)
        return false;
    if (fresh && !start_fresh(world, asked, wish, is_new, driver, err)) {
        session_end(world, driver, err);
        return false;
    }
    driver->out.updates.world = world->sim;
    seat_driver(world, driver, wish);
    welcome(world, driver, asked, is_new ? "new" : session_start_names[wish->start], fresh);
    return true;
}

bool session_attach(live_world *world, session *own, request *asked, error *err)
{
    int role = SESSION_READER;
    if (!request_choice(asked, "role", session_role_names, &role, err) ||
        (role != SESSION_READER && !request_may_change(asked, err)))
        return false;
    if (role == SESSION_DRIVER) {
        driver_wish wish = {.up = KEEP, .unit = KEEP, .persist = KEEP, .offline = KEEP};
        bool taken = attach_driver(world, asked, &wish, err);
        names_free(&wish.meshes);
        handlers_free(&wish.declared);
        return taken;
    }
    if (world->tick.under_way) {
        world_put_off(world, asked);
        return true;
    }
    own = world_load(world, err) ? session_open(world, asked, (session_role)role, -1, err) : NULL;
    if (own)
        welcome(world, own, asked, "", false);
    return own;
}
