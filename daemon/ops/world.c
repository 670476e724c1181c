/* The operations on a whole world. */
#include "core/run/replay.h"
#include "daemon/fleet/checkpoints.h"
#include "daemon/inspect/survey.h"
#include "daemon/journal/files.h"
#include "daemon/ops/operations.h"
#include "daemon/ops/reload_census.h"
#include "daemon/ops/world_json.h"
#include "daemon/session/orders.h"
#include "daemon/session/session.h"
#include "daemon/store/audit.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/stored_world.h"
#include "daemon/store/troubles.h"
#include "daemon/store/world_export.h"
#include "daemon/world/admin_changes.h"
#include "daemon/world/checkpointer.h"
#include "daemon/world/claiming.h"
#include "daemon/world/keeping.h"
#include "daemon/world/load.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/revision_check.h"
#include "daemon/world/revisions.h"
#include "daemon/world/trial.h"
#include "daemon/world/world_meta.h"
#include "daemon/world/world_set.h"

#include <inttypes.h>

typedef struct cooldown_tally {
    survey base;
    json_int_t running;
} cooldown_tally;

static void count_cooldown(void *tally, const sim_cooldown *cooldown)
{
    (void)cooldown;
    ((cooldown_tally *)tally)->running++;
}

static json_t *describe_tally(survey *tally)
{
    return json_pack("{sI}", "cooldowns", ((cooldown_tally *)tally)->running);
}

static bool show_world(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    static const survey_kind kind = {
        .size = sizeof(cooldown_tally), .take_cooldown = count_cooldown, .describe = describe_tally};
    const world_nav *nav = &world->nav;
    /* It may have been loaded only for this. */
    json_t *shown = json_of_world(world->name, &world->stats.header, world->sessions ? world : NULL);
    json_t *details = json_pack("{ss ss so so so so}", "up", up_axis_names[world->header.up], "unit",
                                length_unit_names[world->header.unit], "navs",
                                json_of_texts(nav->meshes.texts.items, nav->meshes.texts.count), "closed_areas",
                                json_of_texts((const char *const *)nav->closed_areas.items, nav->closed_areas.count),
                                "trees", json_of_texts(world->used.trees.texts.items, world->used.trees.texts.count),
                                "sessions", json_of_sessions(world));
    details = json_joined(details, json_pack("{so}", "history", json_of_past(world->set, world->name, &world->stats)));
    survey *tally = survey_create(&kind, json_joined(shown, details));
    if (!tally)
        return FAIL_MEMORY(err);
    survey_start(world, tally, request);
    return true;
}

static bool hash_world(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session, (void)err;
    request_reply(request, json_pack("{sI so}", "tick", (json_int_t)sim_get_info(world->sim).tick, "hash",
                                     json_sprintf("%016" PRIx64, sim_state_hash(world->sim))));
    return true;
}

/* ---- Pinning ---- */

static bool read_pin(const live_world *world, const struct request *request, int64_t *pin, error *err)
{
    const char *word = json_string_value(json_object_get(request->arguments, "revision"));
    if (!word || strcmp(word, "current") != 0)
        return request_integer(request, "revision", OPTIONAL, 1, INT64_MAX, pin, err);
    *pin = (int64_t)(world->header.pin ? world->header.pin : revision_number(world->running));
    return *pin || FAIL(err, ERROR_NOT_FOUND, "world \"%s\" is on no revision yet", world->name);
}

static bool pin_world(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    int64_t pin = 0;
    if (!read_pin(world, request, &pin, err))
        return false;
    struct store *store = world->set->store;
    revision *target = pin ? store_load_revision(store, (uint64_t)pin, err) : store_latest_revision(store);
    if (!target)
        return false;
    json_int_t number = (json_int_t)revision_number(target);
    bool forced = false;
    reload_preview reload;
    bool able = request_flag(request, "force", &forced, err) && world_check_revision(world, target, err) &&
                (forced || (sim_preview_reload(world->sim, revision_trees(world_coming_revision(world)),
                                               revision_trees(target), false, &reload, err) &&
                            census_check_losses(&reload, err)));
    revision_release(target);
    if (!able)
        return FAIL(err, err->code, "revision %lld will not do: %s", number, err->text);
    change_pin(world, request, (uint64_t)pin, json_pack("{sI sb}", "revision", number, "pinned", pin != 0));
    return true;
}

/* ---- Exporting ---- */

static void export_stored_world(world_set *set, struct request *request)
{
    pthread_mutex_lock(&set->lock);
    live_world *world = worlds_find(set, json_string_value(json_object_get(request->arguments, "world")));
    pthread_mutex_unlock(&set->lock);
    const char *name = world->name;
    buffer stored_meta = {0}, exported = {0};
    name_table meshes = {0};
    world_header header;
    world_meta meta;
    error err;
    if (store_find_world(set->store, name, &header, &stored_meta, &err) && meta_read(header.meta, &meta, &err) &&
        meta_read_names(meta.meshes, &meshes, &err) &&
        store_export_world(set->store, name, meshes.texts.items, meshes.texts.count, &exported, &err))
        request_reply_bytes(request, json_pack("{sI}", "tick", (json_int_t)header.tick), &exported);
    else
        request_fail(request, &err);
    names_free(&meshes);
    buffer_free(&stored_meta);
    buffer_free(&exported);
    /* A world leaves under this lock, so it cannot be freed before it has been rung. */
    pthread_mutex_lock(&world->lock);
    world->exports--;
    world_ring(world);
    pthread_mutex_unlock(&world->lock);
}

static void export_saved_world(live_world *world, struct request *request)
{
    world->exports++;
    if (!worlds_run_aside(world->set, export_stored_world, request))
        world->exports--;
}

static bool export_world(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    if (world->header.persist == PERSIST_NONE)
        return FAIL(err, ERROR_INVALID, "world \"%s\" has persist: none, so there is nothing to export", world->name);
    checkpoint_then(world, request, export_saved_world);
    return true;
}

/* ---- Replacing and removing. Nobody is attached, so these may wait for the disk. ---- */

static bool check_unattached(live_world *world, error *err)
{
    tick_serve_link(world, true);
    return !world->sessions || FAIL(err, ERROR_CONFLICT, "world \"%s\" is in use: \"%s\" is attached as its %s",
                                    world->name, world->sessions->client, session_role_names[world->sessions->role]);
}

/* Once its rows are gone or replaced. */
static void forget_world(live_world *world)
{
    world_unload(world);
    world->history = (history_choice){0};
    past_forget(world->set->past, world->name);
    journal_remove(world->set->settings->state, world->name);
}

typedef struct import_trial {
    world_trial base;
    world_header header;
    json_t *reply;
} import_trial;

static bool try_import(void *context, const world_header *header, revision *trees, world_loader *loader, error *err)
{
    import_trial *trial = context;
    world_meta meta;
    if (!meta_read(header->meta, &meta, err))
        return FAIL(err, err->code, "the exported world cannot be read: %s", err->text);
    /* A pin that is only promised would name a revision of the other daemon. */
    if (meta.changes.size)
        return FAIL(err, ERROR_CONFLICT,
                    "the world was exported halfway through an administrative change: export it again");
    /* After the commit nothing may fail. */
    trial->reply = json_pack("{sI sI sI}", "tick", (json_int_t)header->tick, "actors", (json_int_t)header->actors,
                             "agents", (json_int_t)header->agents);
    if (!trial->reply)
        return FAIL_MEMORY(err);
    trial->header = *header;
    return trial_begin(&trial->base, header, trees, loader, err);
}

static bool import_world(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    bool replace = false;
    if (!request_flag(request, "replace", &replace, err))
        return false;
    if (world->sim && !replace)
        return FAIL(err, ERROR_CONFLICT, "there is a world \"%s\" already", world->name);
    if (!check_unattached(world, err))
        return false;
    if (world->claim && world->stats.storage_failure.code)
        return FAIL(err, ERROR_STORAGE, "%s", world->stats.storage_failure.text);
    /* If the fleet refuses the import, its own copy stands, so that must be whole. */
    if (!checkpoint_is_quiet(world) || (world->claim && world->checkpointer.dirty)) {
        world_put_off(world, request);
        return true;
    }
    import_trial trial = {.base = {.set = world->set, .uses_workers = true}};
    bool imported =
        store_import_world(world->set->store, world->name, request->bytes, replace, try_import, &trial, err);
    trial_end(&trial.base);
    if (imported)
        forget_world(world);
    if (!imported || !world_send_import(world, err)) {
        json_decref(trial.reply);
        return false;
    }
    store_log(world->set->store, request->client, world->name, request->operation, "%u agents at tick %llu",
              trial.header.agents, (unsigned long long)trial.header.tick);
    request_reply(request, trial.reply);
    return true;
}

static bool remove_world(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    if (!check_unattached(world, err))
        return false;
    if (!checkpoint_is_quiet(world)) {
        world_put_off(world, request);
        return true;
    }
    bool was_in_fleet = world->claim && claim_empty_world(world->claim, err);
    if (world->claim && !was_in_fleet && err->code != ERROR_NOT_FOUND)
        return false;
    /* One that is loaded may never have been saved, and a damaged one was not fetched. */
    if (!store_remove_world(world->set->store, world->name, err) &&
        !((world->sim || was_in_fleet) && err->code == ERROR_NOT_FOUND))
        return false;
    forget_world(world);
    store_withdraw_trouble(world->set->store, world->name, NULL);
    store_log(world->set->store, request->client, world->name, request->operation, "removed");
    request_reply(request, json_object());
    return true;
}

const world_operation world_operations[] = {
    {"world.show", 0, show_world},
    {"world.hash", LOOKS_BACK, hash_world},
    {"world.pin", CHANGES, pin_world},
    {"world.export", 0, export_world},
    {"world.import", CHANGES | MAY_BE_ABSENT | TAKES_UPLOAD | CREATES, import_world},
    {"world.remove", CHANGES | MAY_BE_ABSENT | DESTROYS, remove_world},
    {0},
};
