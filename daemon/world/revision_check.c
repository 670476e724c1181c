#include "daemon/world/revision_check.h"

#include "core/base/text.h"
#include "core/run/reload_preview.h"
#include "daemon/fleet/lookups.h"
#include "daemon/store/stored_world.h"
#include "daemon/world/revisions.h"
#include "daemon/world/world_meta.h"
#include "daemon/world/world_set.h"

const tree_def *world_find_tree(live_world *world, const char *name, error *err)
{
    tree_set trees = revision_trees(world_coming_revision(world));
    const tree_def *found = tree_set_find(trees, name);
    if (found)
        return handlers_can_run(&world->declared, trees, name, world->name, err) ? found : NULL;
    spelling near = {.wrong = name};
    for (uint32_t i = 0; i < trees.count; i++)
        spelling_offer(&near, trees.trees[i]->name);
    error_set(err, ERROR_NOT_FOUND, "there is no tree \"%s\"%s", name,
              world->header.pin ? " in the revision that the world is pinned to" : "");
    spelling_suggest(&near, err);
    return NULL;
}

typedef struct revision_check {
    world_set *set;
    const revision *from, *to;
    revision_scope *scope; /* NULL for a check of one world. */
    /* Specs are compiled last: once for all worlds, and with no lock held. */
    name_table specs, worlds;
    ARRAY(const char *) first_users; /* For each spec, a text in `worlds`. */
    bool passed;
    error *err;
} revision_check;

static bool keeps_assets(const revision_check *check, const char *world, const asset_usage *used,
                         const declared_handlers *declared)
{
    ARRAY_EACH (mesh, used->meshes.texts)
        if (revision_find_nav(check->from, *mesh) && !revision_find_nav(check->to, *mesh))
            return FAIL(check->err, ERROR_CONFLICT, "navigation mesh \"%s\" is in use in world \"%s\"", *mesh, world);
    return handlers_can_move(declared, &used->trees, revision_trees(check->from), revision_trees(check->to), world,
                             check->err);
}

static bool gather_specs(revision_check *check, const char *world, const asset_usage *used)
{
    ARRAY_EACH (spec, used->specs.texts) {
        if (names_find(&check->specs, span_of(*spec)))
            continue;
        name_id user = names_intern(&check->worlds, span_of(world));
        if (!user || !ARRAY_PUSH(check->first_users, names_text(&check->worlds, user)) ||
            !names_intern(&check->specs, span_of(*spec)))
            return FAIL_MEMORY(check->err);
    }
    return true;
}

static bool is_affected(const revision_check *check, const asset_usage *used)
{
    tree_set from = revision_trees(check->from), to = revision_trees(check->to);
    /* Any tree may be called by one in use. */
    if (check->scope->counts_afresh)
        return used->trees.texts.count;
    ARRAY_EACH (name, used->trees.texts) {
        const tree_def *old = tree_set_find(from, *name), *edited = tree_set_find(to, *name);
        if (old && edited && tree_may_lose_values(old, edited))
            return true;
    }
    return false;
}

static bool note_if_affected(const revision_check *check, const char *world, const asset_usage *used)
{
    return !check->scope || !is_affected(check, used) || names_intern(&check->scope->affected, span_of(world)) ||
           FAIL_MEMORY(check->err);
}

static void check_world(revision_check *check, const char *world, const asset_usage *used,
                        const declared_handlers *declared, bool pinned)
{
    if (!check->passed || (pinned && !check->scope->counts_pinned))
        return;
    if (!pinned)
        check->passed = keeps_assets(check, world, used, declared) && gather_specs(check, world, used) &&
                        note_if_affected(check, world, used);
    else if (!keeps_assets(check, world, used, &(declared_handlers){0}))
        check->passed = FAIL(check->err, check->err->code,
                             "%s, which is pinned and could not follow the latest revision again; --ignore-pinned "
                             "accepts that",
                             check->err->text);
}

/* Frees what was gathered. What is broken already must not hold up every later change. */
static bool conclude(revision_check *check)
{
    for (uint32_t i = 0; check->passed && i < check->first_users.count; i++) {
        const char *spec = check->specs.texts.items[i];
        error why;
        if (program_spec_compiles(spec, revision_trees(check->to), &why))
            continue;
        if (why.code == ERROR_MEMORY)
            check->passed = FAIL_MEMORY(check->err);
        else if (program_spec_compiles(spec, revision_trees(check->from), &(error){0}))
            check->passed =
                FAIL(check->err, ERROR_CONFLICT, "that would break agents of tree \"%.*s\" in world \"%s\": %s",
                     (int)strcspn(spec, " "), spec, check->first_users.items[i], why.text);
    }
    names_free(&check->specs);
    names_free(&check->worlds);
    ARRAY_FREE(check->first_users);
    return check->passed;
}

bool world_check_revision(live_world *world, const revision *to, error *err)
{
    revision_check check = {.from = world_coming_revision(world), .to = to, .passed = true, .err = err};
    check_world(&check, world->name, &world->used, &world->declared, false);
    return conclude(&check);
}

static bool is_loaded(world_set *set, const char *name)
{
    bool loaded = false;
    pthread_mutex_lock(&set->lock);
    live_world *world = worlds_find(set, name);
    if (world) {
        pthread_mutex_lock(&world->lock);
        loaded = world->stats.loaded;
        pthread_mutex_unlock(&world->lock);
    }
    pthread_mutex_unlock(&set->lock);
    return loaded;
}

static void check_checkpoint(revision_check *check, const char *name, const world_header *header)
{
    world_meta meta;
    /* A damaged world runs nothing. */
    if (!check->passed || !meta_read(header->meta, &meta, NULL))
        return;
    asset_usage used = {0};
    check->passed = meta_read_names(meta.meshes, &used.meshes, check->err);
    for (reader in = reader_of(meta.specs); check->passed && in.rest.size;)
        check->passed = usage_add_spec(&used, reader_span(&in)) || FAIL_MEMORY(check->err);
    check_world(check, name, &used, &(declared_handlers){0}, header->pin);
    usage_free(&used);
}

static void check_stored_world(void *context, const char *name, const world_header *header)
{
    revision_check *check = context;
    if (!is_loaded(check->set, name))
        check_checkpoint(check, name, header);
}

void world_encode_usage(const live_world *world, buffer *out)
{
    buffer_put_varint(out, world->header.pin);
    names_encode(&world->used.specs, out);
    names_encode(&world->used.meshes, out);
    handlers_encode(&world->declared, out);
}

static void check_usage(revision_check *check, const char *name, span usage)
{
    reader in = reader_of(usage);
    uint64_t pin = reader_varint(&in);
    asset_usage used = {0};
    declared_handlers declared = {0};
    bool has_room = true;
    for (uint64_t left = reader_varint(&in); left && has_room && !in.failed; left--) {
        span spec = reader_span(&in);
        in.failed |= !program_spec_is_valid(spec);
        has_room = in.failed || usage_add_spec(&used, spec);
    }
    if (!has_room || !names_decode(&used.meshes, &in) || !handlers_decode(&declared, &in))
        check->passed = FAIL_MEMORY(check->err);
    if (!in.failed)
        check_world(check, name, &used, &declared, pin);
    declared_handlers_free(&declared);
    usage_free(&used);
}

static void check_remote_world(void *context, const remote_world *world)
{
    const revision_check *check = context;
    if (check->passed && world->usage.size)
        check_usage(context, world->name, world->usage);
    else if (world->header)
        check_checkpoint(context, world->name, world->header);
}

bool worlds_check_revision(world_set *worlds, const revision *latest, const revision *draft, revision_scope *scope,
                           error *err)
{
    revision_check check = {.set = worlds, .from = latest, .to = draft, .scope = scope, .passed = true, .err = err};
    pthread_mutex_lock(&worlds->lock);
    ARRAY_EACH (each, worlds->worlds) {
        live_world *world = *each;
        pthread_mutex_lock(&world->lock);
        check_world(&check, world->name, &world->used, &world->declared, world->stats.header.pin);
        pthread_mutex_unlock(&world->lock);
    }
    pthread_mutex_unlock(&worlds->lock);
    if (check.passed && !store_each_world(worlds->store, check_stored_world, &check, err))
        check.passed = false;
    if (check.passed && worlds->fleet && !fleet_each_remote_world(worlds->fleet, check_remote_world, &check, err))
        check.passed = false;
    return conclude(&check);
}
