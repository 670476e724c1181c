/* Release 0.1.0 kept each agent's last decisions as words, in a file `history-HASH`. They cannot be replayed, so they
 * are migrated once to a file of the past, and shown before the decisions that can. That file has a line for each
 * actor: a JSON object of its `actor_id`, `actor` and `decisions`. */
#ifndef DAEMON_PAST_OLD_DECISIONS_H
#define DAEMON_PAST_OLD_DECISIONS_H

#include "core/base/buffer.h"

#include <jansson.h>

/* Appends the lines for the bytes of an old file, which are not trusted. */
bool old_decisions_convert(span old, buffer *lines, error *err);
/* The object of the actor with that name, or else with that id in decimal. NULL if there is none. */
json_t *old_decisions_find(span lines, const char *actor);

#endif
