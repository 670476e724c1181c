/* Whether worlds can move to another revision. */
#include "daemon/world/world.h"

static bool keeps_meshes(const name_table *meshes, const char *world, const revision *from, const revision *to,
                         error *err)
{
    ARRAY_EACH (mesh, meshes->texts)
        if (revision_find_nav(from, *mesh) && !revision_find_nav(to, *mesh))
            return FAIL(err, ERROR_CONFLICT, "navigation mesh \"%s\" is in use in world \"%s\"", *mesh, world);
    return true;
}

bool world_vet(const live_world *world, const revision *from, const revision *to, error *err)
{
    return handlers_can_move(&world->declared, &world->trees_in_use, revision_trees(from), revision_trees(to),
                             world->name, err) &&
           keeps_meshes(&world->meshes_in_use, world->name, from, to, err);
}

typedef struct vetting {
    world_set *set;
    const revision *latest, *draft;
    bool passed;
    error *err;
} vetting;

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
    if (!vet->passed || record->pin || is_loaded(vet->set, name) || !extra_read(record->extra, &extra, NULL))
        return;
    name_table trees = {0}, meshes = {0};
    vet->passed = extra_read_names(extra.trees_in_use, &trees, vet->err) &&
                  extra_read_names(extra.meshes, &meshes, vet->err) &&
                  handlers_can_move(&(handlers){0}, &trees, revision_trees(vet->latest), revision_trees(vet->draft),
                                    name, vet->err) &&
                  keeps_meshes(&meshes, name, vet->latest, vet->draft, vet->err);
    names_free(&trees);
    names_free(&meshes);
}

bool worlds_vet(world_set *worlds, const revision *latest, const revision *draft, error *err)
{
    vetting vet = {worlds, latest, draft, true, err};
    pthread_mutex_lock(&worlds->lock);
    ARRAY_EACH (each, worlds->worlds) {
        live_world *world = *each;
        pthread_mutex_lock(&world->lock);
        vet.passed = vet.passed && (world->figures.record.pin || world_vet(world, latest, draft, err));
        pthread_mutex_unlock(&world->lock);
    }
    pthread_mutex_unlock(&worlds->lock);
    return vet.passed && store_each_world(worlds->disk, vet_stored_world, &vet, err) && vet.passed;
}
