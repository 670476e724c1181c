/* Revisions: numbered states of all trees and navigation data. One in memory never changes, counts its references,
 * and shares with others what they have in common. Revision 0 is empty. */
#ifndef DAEMON_STORE_REVISION_H
#define DAEMON_STORE_REVISION_H

#include "core/tree/def.h"

typedef struct revision revision;
struct nav_mesh;

revision *revision_retain(revision *held);
/* Accepts NULL. Release every revision before the store closes. */
void revision_release(revision *held);

uint64_t revision_number(const revision *held);
/* These last as long as the revision. An unchanged tree or mesh has the same address in the next one. */
tree_set revision_trees(const revision *held);
/* NULL if there is none. */
const struct nav_mesh *revision_find_nav(const revision *held, const char *name);

#endif
