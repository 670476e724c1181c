#include "daemon/past/index.h"

#include "daemon/store/copies.h"

#include <unistd.h>

kept_world *index_find_world(const struct past_keeper *keeper, uint64_t hash)
{
    uint32_t at = map_get(&keeper->by_hash, hash);
    return at == MAP_MISSING ? NULL : keeper->worlds.items[at];
}

kept_world *index_claim_world(struct past_keeper *keeper, uint64_t hash)
{
    kept_world *world = index_find_world(keeper, hash);
    if (world || !(world = malloc(sizeof *world)))
        return world;
    pthread_mutex_lock(&keeper->lock);
    *world = (kept_world){.hash = hash, .edition = ++keeper->editions};
    bool is_listed =
        map_reserve(&keeper->by_hash, (size_t)keeper->worlds.count + 1) && ARRAY_PUSH(keeper->worlds, world);
    if (is_listed)
        map_put(&keeper->by_hash, hash, keeper->worlds.count - 1);
    pthread_mutex_unlock(&keeper->lock);
    if (is_listed)
        return world;
    free(world);
    return NULL;
}

const past_file *index_keyframe_at(const kept_world *world, uint32_t position)
{
    for (uint32_t i = 0; world && i < world->files.count; i++)
        if (world->files.items[i].kind == PAST_KEYFRAME && !position--)
            return &world->files.items[i];
    return NULL;
}

const past_file *index_last_of_kind(const kept_world *world, past_file_kind kind)
{
    for (uint32_t i = world ? world->files.count : 0; i--;)
        if (world->files.items[i].kind == kind)
            return &world->files.items[i];
    return NULL;
}

bool index_lacks_keyframe(const kept_world *world)
{
    const past_file *last = index_last_of_kind(world, PAST_KEYFRAME), *hole = index_last_of_kind(world, PAST_HOLE);
    return !last || (hole && hole->sequence > last->sequence);
}

bool index_follows_keyframe(const kept_world *world, uint64_t sequence)
{
    const past_file *first = index_keyframe_at(world, 0);
    return first && first->sequence < sequence;
}

void index_delete_file(const struct past_keeper *keeper, const past_file *file)
{
    char path[PATH_MAX];
    unlink(past_path(keeper->settings, file, path));
    revision_release(file->held);
}

bool index_list_file(struct past_keeper *keeper, past_file file, error *err)
{
    kept_world *world = index_claim_world(keeper, file.world);
    file.held = file.kind == PAST_REVISION ? store_hold_revision(keeper->store, file.number) : NULL;
    pthread_mutex_lock(&keeper->lock);
    bool is_listed = world && (file.held || file.kind != PAST_REVISION) && ARRAY_PUSH(world->files, file);
    if (is_listed) {
        past_file *place = &world->files.items[world->files.count - 1];
        for (; place > world->files.items && place[-1].sequence > file.sequence; place--)
            place[0] = place[-1];
        *place = file;
        world->last_number = file.number > world->last_number ? file.number : world->last_number;
        world->bytes += file.bytes;
        keeper->usage.bytes += file.bytes;
    }
    pthread_mutex_unlock(&keeper->lock);
    if (!is_listed)
        index_delete_file(keeper, &file);
    return is_listed || FAIL_MEMORY(err);
}

void index_drop_file(struct past_keeper *keeper, kept_world *world, uint32_t at)
{
    past_file file = world->files.items[at];
    pthread_mutex_lock(&keeper->lock);
    memmove(world->files.items + at, world->files.items + at + 1, (--world->files.count - at) * sizeof file);
    world->bytes -= file.bytes;
    keeper->usage.bytes -= file.bytes;
    pthread_mutex_unlock(&keeper->lock);
    index_delete_file(keeper, &file);
}

void index_drop_through(struct past_keeper *keeper, kept_world *world, uint64_t sequence)
{
    for (uint32_t at = 0; at < world->files.count && world->files.items[at].sequence <= sequence;) {
        const past_file *file = &world->files.items[at];
        if (file->kind == PAST_DECISIONS || (file->kind == PAST_KEYFRAME && file->sequence == sequence))
            at++;
        else
            index_drop_file(keeper, world, at);
    }
}

void index_begin_again(struct past_keeper *keeper, kept_world *world)
{
    index_drop_through(keeper, world, UINT64_MAX);
    pthread_mutex_lock(&keeper->lock);
    world->edition = ++keeper->editions;
    pthread_mutex_unlock(&keeper->lock);
}

past_files index_take_world(struct past_keeper *keeper, kept_world *world)
{
    past_files files = world->files;
    pthread_mutex_lock(&keeper->lock);
    keeper->usage.bytes -= world->bytes;
    uint32_t at = map_get(&keeper->by_hash, world->hash);
    keeper->worlds.items[at] = keeper->worlds.items[--keeper->worlds.count];
    map_put(&keeper->by_hash, keeper->worlds.items[at]->hash, at);
    map_remove(&keeper->by_hash, world->hash);
    pthread_mutex_unlock(&keeper->lock);
    free(world);
    return files;
}

bool index_move_in(struct past_keeper *keeper, const char *from, past_file file, error *err)
{
    const kept_world *world = index_find_world(keeper, file.world);
    if (file.kind != PAST_REVISION)
        file.number = world ? world->last_number + 1 : 1;
    return past_move_in(keeper->settings, from, &file, err) && index_list_file(keeper, file, err);
}

bool index_add_file(struct past_keeper *keeper, past_file file, span contents, error *err)
{
    past_draft draft;
    if (!past_draft_open(&draft, keeper->settings, err))
        return false;
    bool is_written =
        past_draft_append(&draft, contents, err) && (file.kind != PAST_DECISIONS || past_draft_sync(&draft, err));
    if (!past_draft_close(&draft, is_written))
        return false;
    bool added = index_move_in(keeper, draft.path, file, err);
    if (!added)
        unlink(draft.path);
    return added;
}
