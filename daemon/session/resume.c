#include "daemon/session/resume.h"

#include "daemon/fleet/journal_blocks.h"
#include "daemon/session/orders.h"
#include "daemon/store/audit.h"
#include "daemon/world/load.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/offline_time.h"
#include "daemon/world/revisions.h"

/* What the client remembers. */
typedef struct resumption {
    uint64_t identity, lineage, tick, names_digest, ticket;
    catalog_cursor known;
    int64_t answer_millis;
    bool in_tick; /* It has sent the next tick's order, and lacks the events. */
} resumption;

static bool read_resumption(const struct request *request, resumption *from, error *err)
{
    return request_id(request, "resumes", NEEDED, &from->identity, err) &&
           request_id(request, "lineage", NEEDED, &from->lineage, err) &&
           request_id(request, "tick", NEEDED, &from->tick, err) &&
           request_id(request, "names_digest", NEEDED, &from->names_digest, err) &&
           request_id(request, "ticket", OPTIONAL, &from->ticket, err) && request_cursor(request, &from->known, err) &&
           request_integer(request, "answer_timeout_ms", OPTIONAL, 0, UINT32_MAX, &from->answer_millis, err) &&
           request_flag(request, "in_tick", &from->in_tick, err);
}

static bool refuse(const live_world *world, const char *cause, error *err)
{
    return FAIL(err, ERROR_SESSION_ENDED, "the session of world \"%s\" cannot go on: %s", world->name, cause);
}

static bool check_world(const live_world *world, const resumption *from, error *err)
{
    const catalog *known = sim_catalog(world->sim);
    unsigned long long tick = sim_get_info(world->sim).tick;
    if (from->lineage != world->lineage)
        return refuse(world, "the world has been replaced", err);
    if (from->tick > tick)
        return FAIL(err, ERROR_SESSION_ENDED,
                    "the session of world \"%s\" cannot go on: the world has lost its ticks after %llu, up to %llu",
                    world->name, tick, (unsigned long long)from->tick);
    bool has_catalog = from->known.names <= known->names.texts.count && from->known.nodes <= known->nodes.count &&
                       from->known.layouts <= known->layouts.count &&
                       (uint64_t)names_digest(&known->names, from->known.names) == from->names_digest;
    return has_catalog || refuse(world, "the world has lost its latest names", err);
}

static bool check_driver(live_world *world, const resumption *from, error *err)
{
    const driver_terms *terms = &world->driver_state.terms;
    if (terms->identity != from->identity)
        return refuse(world,
                      terms->identity ? "another driver has attached since"
                                      : "it ended while the daemon could not be reached",
                      err);
    if (sim_get_info(world->sim).tick > from->tick + from->in_tick)
        return refuse(world, "the world has ticks that this driver did not send", err);
    tree_set trees = revision_trees(world_coming_revision(world));
    error why;
    return handlers_can_move(&terms->declared, &world->used.trees, trees, trees, world->name, &why) ||
           refuse(world, why.text, err);
}

/* Only the connection has broken: the world still has this driver's session. */
static bool is_reconnection(const live_world *world, const resumption *from)
{
    return world->driver && world->driver->identity == from->identity && !world->driver->linked && !from->ticket;
}

static struct session *resume_driver(live_world *world, const struct request *request, const resumption *from,
                                     error *err)
{
    /* The old connection may not have been missed yet. */
    tick_serve_link(world, true);
    if (!check_driver(world, from, err))
        return NULL;
    if (is_reconnection(world, from)) {
        session_reconnect_driver(world, request);
        world->driver->needs_blackboards |= from->in_tick;
        return world->driver;
    }
    if (world->driver)
        session_suspend(world, world->driver, &(error){ERROR_SESSION_ENDED, "it goes on over another connection"});
    struct session *driver =
        world_elapse_offline_time(world, err) ? session_open_driver(world, request, from->ticket, err) : NULL;
    if (!driver)
        return NULL;
    driver->needs_blackboards = from->in_tick;
    session_become_driver(world, driver, from->answer_millis);
    return driver;
}

bool session_resume(live_world *world, session_role role, struct request *request, error *err)
{
    resumption from = {0};
    if (!read_resumption(request, &from, err))
        return false;
    if (world->tick.under_way && !(role == SESSION_DRIVER && is_reconnection(world, &from))) {
        world_put_off(world, request);
        return true;
    }
    bool brings_entries = world->claim && !world->sim && role == SESSION_DRIVER && request->bytes.size;
    if (brings_entries && !claim_take_unsent(world->claim, request->bytes, err))
        return false;
    if (!world_load(world, err))
        return err->code == ERROR_NOT_FOUND && refuse(world, "the world is gone", err);
    if (!check_world(world, &from, err))
        return false;
    struct session *made = role == SESSION_DRIVER ? resume_driver(world, request, &from, err)
                                                  : session_open(world, request, role, -1, err);
    if (!made)
        return false;
    made->identity = from.identity;
    made->reply.updates.known = from.known;
    json_int_t tick = (json_int_t)sim_get_info(world->sim).tick;
    if (!made->read_only)
        store_log(world->set->store, made->client, world->name, "resume", "%s, at tick %lld", session_role_names[role],
                  tick);
    json_t *standing = json_pack("{sI sb}", "tick", tick, "in_round", world->tick.under_way);
    request_reply(request, json_joined(json_of_terms(world, made, false), standing));
    return true;
}
