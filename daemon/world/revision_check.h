/* A revision check tells whether worlds can move to another revision without breaking their agents. */
#ifndef DAEMON_WORLD_REVISION_CHECK_H
#define DAEMON_WORLD_REVISION_CHECK_H

#include "daemon/world/state/live_world.h"

/* Whether the world can move from its coming revision to that one. */
bool world_check_revision(live_world *world, const revision *to, error *err);
/* The tree in the coming revision, if the driver has declared all that it needs. */
const tree_def *world_find_tree(live_world *world, const char *name, error *err);

/* Appends what another host needs in order to check a revision against this world. */
void world_encode_usage(const live_world *world, buffer *out);

typedef struct revision_scope {
    bool counts_pinned;  /* The draft must also keep what pinned worlds use. */
    bool counts_afresh;  /* Every world with agents is affected. Otherwise only those that may lose values are. */
    name_table affected; /* The check adds the worlds whose agents need a closer look. The caller frees it. */
} revision_scope;

/* Any thread; it reads the disk. Whether the worlds that follow the latest revision can move from `latest` to `draft`:
 * it keeps the trees and meshes in use, agents' subtrees still fit, and all need only the handlers that the world's
 * driver has declared. */
bool worlds_check_revision(world_set *worlds, const struct revision *latest, const struct revision *draft,
                           revision_scope *scope, error *err);

#endif
