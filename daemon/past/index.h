/* The keeper's index of the files of each world's past. These functions change the files and the index together, and
 * are called with `changing` held. Those that only read may be called with either lock, and accept a NULL world. */
#ifndef DAEMON_PAST_INDEX_H
#define DAEMON_PAST_INDEX_H

#include "core/base/map.h"
#include "daemon/past/past_files.h"

#include <pthread.h>

typedef struct kept_world {
    uint64_t hash, edition, bytes, last_number;
    past_files files; /* In order of sequence. */
    int64_t stopped_at;
    int64_t replay_nanos, may_copy_at; /* For the next keyframe. */
} kept_world;

struct past_keeper {
    const struct settings *settings;
    struct store *store;
    /* Whoever changes the past holds `changing`, also while the disk works, and then needs no other lock to read. Lists
     * and figures change under `lock` as well, which is all that looking takes. */
    pthread_mutex_t changing, lock;
    ARRAY(kept_world *) worlds;
    map by_hash;
    past_usage usage;
    uint64_t editions;
    int64_t may_warn_at;
};

kept_world *index_find_world(const struct past_keeper *keeper, uint64_t hash);
kept_world *index_claim_world(struct past_keeper *keeper, uint64_t hash);
/* The keyframe at that position, oldest first, or NULL. */
const past_file *index_keyframe_at(const kept_world *world, uint32_t position);
const past_file *index_last_of_kind(const kept_world *world, past_file_kind kind);
bool index_lacks_keyframe(const kept_world *world);
/* Whether a replay could come to that entry. */
bool index_follows_keyframe(const kept_world *world, uint64_t sequence);
void index_delete_file(const struct past_keeper *keeper, const past_file *file);
/* The file is on the disk, and is deleted after a failure. */
bool index_list_file(struct past_keeper *keeper, past_file file, error *err);
void index_drop_file(struct past_keeper *keeper, kept_world *world, uint32_t at);
/* Drops what no replay from the entry after that one needs. */
void index_drop_through(struct past_keeper *keeper, kept_world *world, uint64_t sequence);
void index_begin_again(struct past_keeper *keeper, kept_world *world);
/* Takes it out of the index. The caller deletes the files, which needs no lock, and frees the list. */
past_files index_take_world(struct past_keeper *keeper, kept_world *world);
bool index_move_in(struct past_keeper *keeper, const char *from, past_file file, error *err);
bool index_add_file(struct past_keeper *keeper, past_file file, span contents, error *err);

#endif
