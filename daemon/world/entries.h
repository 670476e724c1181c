/* Whatever can affect a world's events is an entry, and world_apply is the one function that changes a loaded world: it
 * puts the entry in the journal, and then applies it. Recovery gives it the same entries again. So applying one may
 * depend on nothing but the entry and the world: no clock, no setting, no session.
 *
 * The one exception is the catalog. A request may add names and layouts to it directly, since that changes no
 * behaviour; world_journal_catalog records them before a client hears their numbers. */
#ifndef DAEMON_WORLD_ENTRIES_H
#define DAEMON_WORLD_ENTRIES_H

#include "daemon/world/entry_kinds.h"

/* The bytes are not trusted. A failure that leaves the entry half applied marks the world as broken. */
typedef bool entry_fn(live_world *world, const journal_entry *entry, error *err);
#define ENTRY_KIND_FUNCTION(kind, apply) entry_fn apply;
ENTRY_KINDS(ENTRY_KIND_FUNCTION)

bool world_apply(live_world *world, journal_entry entry, error *err);

/* For the functions that apply entries. */
bool entry_read_head(const journal_entry *entry, void *head, size_t size, error *err);
bool entry_fail_malformed(error *err);

#endif
