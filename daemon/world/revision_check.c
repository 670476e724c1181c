/* Whether worlds can move to another revision. */
#include "daemon/world/live_world.h"

#include "core/base/text.h"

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
              world->record.pin ? " in the revision that the world is pinned to" : "");
    spelling_suggest(&near, err);
    return NULL;
}

typedef struct vetting {
    world_set *set;
    const revision *from, *to;
    bool counts_pinned;
    /* Recipes are compiled last: once for all worlds, and with no lock held. */
    name_table recipes, worlds;
    ARRAY(const char *) first_users; /* For each recipe, a text in `worlds`. */
    bool passed;
    error *err;
} vetting;

static bool keeps_assets(const vetting *vet, const char *world, const asset_usage *used, const handlers *declared)
{
    ARRAY_EACH (mesh, used->meshes.texts)
        if (revision_find_nav(vet->from, *mesh) && !revision_find_nav(vet->to, *mesh))
            return FAIL(vet->err, ERROR_CONFLICT, "navigation mesh \"%s\" is in use in world \"%s\"", *mesh, world);
    return handlers_can_move(declared, &used->trees, revision_trees(vet->from), revision_trees(vet->to), world,
                             vet->err);
}

static bool gather_recipes(vetting *vet, const char *world, const asset_usage *used)
{
    ARRAY_EACH (recipe, used->recipes.texts) {
        if (names_find(&vet->recipes, span_of(*recipe)))
            continue;
        name_id user = names_intern(&vet->worlds, span_of(world));
        if (!user || !ARRAY_PUSH(vet->first_users, names_text(&vet->worlds, user)) ||
            !names_intern(&vet->recipes, span_of(*recipe)))
            return FAIL_MEMORY(vet->err);
    }
    return true;
}

static void vet_world(vetting *vet, const char *world, const asset_usage *used, const handlers *declared, bool pinned)
{
    if (!vet->passed || (pinned && !vet->counts_pinned))
        return;
    if (!pinned)
        vet->passed = keeps_assets(vet, world, used, declared) && gather_recipes(vet, world, used);
    else if (!keeps_assets(vet, world, used, &(handlers){0}))
        vet->passed = FAIL(vet->err, vet->err->code,
                           "%s, which is pinned and could not follow the latest revision again; --ignore-pinned "
                           "accepts that",
                           vet->err->text);
}

/* Frees what was gathered. What is broken already must not hold up every later change. */
static bool conclude(vetting *vet)
{
    for (uint32_t i = 0; vet->passed && i < vet->first_users.count; i++) {
        const char *recipe = vet->recipes.texts.items[i];
        error why;
        if (recipe_compiles(recipe, revision_trees(vet->to), &why))
            continue;
        if (why.code == ERROR_MEMORY)
            vet->passed = FAIL_MEMORY(vet->err);
        else if (recipe_compiles(recipe, revision_trees(vet->from), &(error){0}))
            vet->passed = FAIL(vet->err, ERROR_CONFLICT, "that would break agents of tree \"%.*s\" in world \"%s\": %s",
                               (int)strcspn(recipe, " "), recipe, vet->first_users.items[i], why.text);
    }
    names_free(&vet->recipes);
    names_free(&vet->worlds);
    ARRAY_FREE(vet->first_users);
    return vet->passed;
}

bool world_vet(live_world *world, const revision *to, error *err)
{
    vetting vet = {.from = world_coming_revision(world), .to = to, .passed = true, .err = err};
    vet_world(&vet, world->name, &world->used, &world->declared, false);
    return conclude(&vet);
}

static bool is_loaded(world_set *set, const char *name)
{
    bool loaded = false;
    pthread_mutex_lock(&set->lock);
    live_world *world = worlds_find(set, name);
    if (world) {
        pthread_mutex_lock(&world->lock);
        loaded = world->figures.loaded;
        pthread_mutex_unlock(&world->lock);
    }
    pthread_mutex_unlock(&set->lock);
    return loaded;
}

static void vet_stored_world(void *context, const char *name, const world_record *record)
{
    vetting *vet = context;
    world_extra extra;
    /* A damaged world runs nothing. */
    if (!vet->passed || is_loaded(vet->set, name) || !extra_read(record->extra, &extra, NULL))
        return;
    asset_usage used = {0};
    vet->passed = extra_read_names(extra.meshes, &used.meshes, vet->err);
    for (reader in = reader_of(extra.recipes); vet->passed && in.rest.size;)
        vet->passed = usage_add_recipe(&used, reader_span(&in)) || FAIL_MEMORY(vet->err);
    vet_world(vet, name, &used, &(handlers){0}, record->pin);
    usage_free(&used);
}

bool worlds_vet(world_set *worlds, const revision *latest, const revision *draft, bool counts_pinned, error *err)
{
    vetting vet = {
        .set = worlds, .from = latest, .to = draft, .counts_pinned = counts_pinned, .passed = true, .err = err};
    pthread_mutex_lock(&worlds->lock);
    ARRAY_EACH (each, worlds->worlds) {
        live_world *world = *each;
        pthread_mutex_lock(&world->lock);
        vet_world(&vet, world->name, &world->used, &world->declared, world->figures.record.pin);
        pthread_mutex_unlock(&world->lock);
    }
    pthread_mutex_unlock(&worlds->lock);
    if (vet.passed && !store_each_world(worlds->disk, vet_stored_world, &vet, err))
        vet.passed = false;
    return conclude(&vet);
}
