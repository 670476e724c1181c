/* The recent decisions of all of a world's agents, by actor id, in bounded memory. Those of removed agents stay. */
#ifndef DAEMON_INSPECT_HISTORY_TABLE_H
#define DAEMON_INSPECT_HISTORY_TABLE_H

#include "daemon/inspect/decision_ring.h"

typedef struct agent_annal {
    uint64_t actor_id;
    char *name; /* NULL for none. */
    journal recent;
    decision latest;  /* When it last decided anything; no text. */
    uint64_t digest;  /* Of the decisions of that tick. */
    uint64_t repeats; /* Ticks up to that one which were left out, since each was like the one before. */
} agent_annal;

/* Zero it, then set `length` and `budget`. */
typedef struct annals {
    uint32_t length; /* Decisions kept for each agent. It is halved whenever the budget requires. */
    size_t budget, bytes;
    ARRAY(agent_annal) agents;
    map by_id;
} annals;

/* All that one agent has decided in one tick. `name` may be empty. */
void annals_add(annals *kept, uint64_t actor_id, span name, const decision *made, uint32_t count);
/* Makes room if the budget is spent: first by forgetting the removed agents that have been gone longest. */
void annals_fit(annals *kept, bool (*is_there)(void *context, uint64_t actor_id), void *context);
void annals_set_length(annals *kept, uint32_t length);
void annals_free(annals *kept);

const agent_annal *annals_by_id(const annals *kept, uint64_t actor_id);
/* The one of that name that decided last. */
const agent_annal *annals_by_name(const annals *kept, const char *name);
/* The newest `most`, oldest first. `annal` may be NULL. */
json_t *json_of_annal(const agent_annal *annal, uint32_t most);

void annals_write(annals *kept, buffer *out);
/* Into empty annals. The bytes are not trusted. After a failure there may be some of them. */
bool annals_read(annals *kept, span bytes);

#endif
