/* The operations on a whole world. */
#include "daemon/world/live_world.h"

typedef struct cooldown_tally {
    int64_t now;
    json_int_t running;
} cooldown_tally;

static void count_cooldown(void *context, const sim_cooldown *cooldown)
{
    cooldown_tally *tally = context;
    tally->running += cooldown->end > tally->now;
}

static bool show_world(live_world *world, session *own, request *asked, error *err)
{
    (void)own, (void)err;
    const terrain *land = &world->land;
    cooldown_tally tally = {.now = world->figures.record.now + world_offline_micros(world)};
    sim_each_cooldown(world->sim, NULL, count_cooldown, &tally);
    /* It may have been loaded only for this. */
    json_t *shown = figures_describe(world->name, &world->figures.record, world->sessions ? world : NULL);
    json_t *details = json_pack("{ss ss so so so sI so}", "up", up_axis_names[world->record.up], "unit",
                                length_unit_names[world->record.unit], "navs",
                                json_of_texts(land->meshes.texts.items, land->meshes.texts.count), "closed_areas",
                                json_of_texts((const char *const *)land->closed_areas.items, land->closed_areas.count),
                                "trees", json_of_texts(world->used.trees.texts.items, world->used.trees.texts.count),
                                "cooldowns", tally.running, "sessions", figures_of_sessions(world));
    request_reply(asked, json_joined(shown, details));
    return true;
}

/* ---- Pinning ---- */

static bool read_pin(const live_world *world, const request *asked, int64_t *pin, error *err)
{
    const char *word = json_string_value(json_object_get(asked->arguments, "revision"));
    if (!word || strcmp(word, "current") != 0)
        return request_integer(asked, "revision", OPTIONAL, 1, INT64_MAX, pin, err);
    *pin = (int64_t)(world->record.pin ? world->record.pin : revision_number(world->running));
    return *pin || FAIL(err, ERROR_NOT_FOUND, "world \"%s\" is on no revision yet", world->name);
}

static bool pin_world(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    int64_t pin = 0;
    if (!read_pin(world, asked, &pin, err))
        return false;
    store *disk = world->set->disk;
    revision *target = pin ? store_load_revision(disk, (uint64_t)pin, err) : store_latest_revision(disk);
    if (!target)
        return false;
    json_int_t number = (json_int_t)revision_number(target);
    bool able = world_vet(world, target, err);
    revision_release(target);
    if (!able)
        return FAIL(err, err->code, "revision %lld will not do: %s", number, err->text);
    change_pin(world, asked, (uint64_t)pin, json_pack("{sI sb}", "revision", number, "pinned", pin != 0));
    return true;
}

/* ---- Exporting ---- */

static void export_stored_world(world_set *set, request *asked)
{
    const char *name = json_string_value(json_object_get(asked->arguments, "world"));
    buffer stored_extra = {0}, exported = {0};
    name_table meshes = {0};
    world_record record;
    world_extra extra;
    error err;
    if (store_find_world(set->disk, name, &record, &stored_extra, &err) && extra_read(record.extra, &extra, &err) &&
        extra_read_names(extra.meshes, &meshes, &err) &&
        store_export_world(set->disk, name, meshes.texts.items, meshes.texts.count, &exported, &err))
        request_reply_bytes(asked, json_pack("{sI}", "tick", (json_int_t)record.tick), &exported);
    else
        request_fail(asked, &err);
    names_free(&meshes);
    buffer_free(&stored_extra);
    buffer_free(&exported);
}

static void export_saved_world(live_world *world, request *asked)
{
    worlds_run_aside(world->set, export_stored_world, asked);
}

static bool export_world(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    if (world->record.persist == PERSIST_NONE)
        return FAIL(err, ERROR_INVALID, "world \"%s\" has persist: none, so there is nothing to export", world->name);
    checkpoint_then(world, asked, export_saved_world);
    return true;
}

/* ---- Replacing and removing. Nobody is attached, so these may wait for the disk. ---- */

static bool check_unattached(live_world *world, error *err)
{
    tick_serve_link(world, true);
    return !world->sessions || FAIL(err, ERROR_CONFLICT, "world \"%s\" is in use: \"%s\" is attached as its %s",
                                    world->name, world->sessions->client, session_role_names[world->sessions->role]);
}

typedef struct import_trial {
    const world_set *set;
    sim *world;
    revision *trees;
    world_record record;
    json_t *reply;
} import_trial;

static bool try_import(void *context, const world_record *record, revision *trees, world_loader *loader, error *err)
{
    import_trial *trial = context;
    world_extra extra;
    if (!extra_read(record->extra, &extra, err))
        return FAIL(err, err->code, "the exported world cannot be read: %s", err->text);
    /* A pin that is only promised would name a revision of the other daemon. */
    if (extra.changes.size)
        return FAIL(err, ERROR_CONFLICT,
                    "the world was exported halfway through an administrative change: export it again");
    /* After the commit nothing may fail. */
    trial->reply = json_pack("{sI sI sI}", "tick", (json_int_t)record->tick, "actors", (json_int_t)record->actors,
                             "agents", (json_int_t)record->agents);
    if (!trial->reply)
        return FAIL_MEMORY(err);
    trial->record = *record;
    trial->trees = revision_retain(trees);
    trial->world = world_make_sim(trial->set, record, trees, err);
    if (trial->world)
        *loader = loader_of_sim(trial->world);
    return trial->world;
}

static bool import_world(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    bool replace = false;
    if (!request_flag(asked, "replace", &replace, err))
        return false;
    if (world->sim && !replace)
        return FAIL(err, ERROR_CONFLICT, "there is a world \"%s\" already", world->name);
    if (!check_unattached(world, err))
        return false;
    if (!checkpoint_is_quiet(world)) {
        world_put_off(world, asked);
        return true;
    }
    import_trial trial = {.set = world->set};
    bool imported = store_import_world(world->set->disk, world->name, asked->bytes, replace, try_import, &trial, err);
    if (trial.world)
        sim_destroy(trial.world);
    revision_release(trial.trees);
    if (!imported) {
        json_decref(trial.reply);
        return false;
    }
    world->set->inspector->choose_history(world, 0);
    world_unload(world);
    store_log(world->set->disk, asked->client, world->name, asked->operation, "%u agents at tick %llu",
              trial.record.agents, (unsigned long long)trial.record.tick);
    request_reply(asked, trial.reply);
    return true;
}

static bool remove_world(live_world *world, session *own, request *asked, error *err)
{
    (void)own;
    if (!check_unattached(world, err))
        return false;
    if (!checkpoint_is_quiet(world)) {
        world_put_off(world, asked);
        return true;
    }
    /* One that is loaded may never have been saved. */
    if (!store_remove_world(world->set->disk, world->name, err) && !(world->sim && err->code == ERROR_NOT_FOUND))
        return false;
    world->set->inspector->choose_history(world, 0);
    world_unload(world);
    store_log(world->set->disk, asked->client, world->name, asked->operation, "removed");
    request_reply(asked, json_object());
    return true;
}

const world_operation admin_operations[] = {
    {"world.show", 0, show_world},
    {"world.pin", CHANGES, pin_world},
    {"world.export", 0, export_world},
    {"world.import", CHANGES | MAY_BE_ABSENT, import_world},
    {"world.remove", CHANGES | MAY_BE_ABSENT, remove_world},
    {0},
};
