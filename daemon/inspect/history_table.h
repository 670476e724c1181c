/* The recent decisions of all of a world's agents, by actor id, in bounded memory. Those of removed agents stay. */
#ifndef DAEMON_INSPECT_HISTORY_TABLE_H
#define DAEMON_INSPECT_HISTORY_TABLE_H

#include "daemon/inspect/decision_ring.h"

typedef struct agent_history_row {
    uint64_t actor_id;
    char *name; /* NULL for none. */
    decision_ring recent;
    decision latest;  /* When it last decided anything; no text. */
    uint64_t digest;  /* Of the decisions of that tick. */
    uint64_t repeats; /* Ticks up to that one which were left out, since each was like the one before. */
} agent_history_row;

/* Zero it, then set `length` and `budget`. */
typedef struct history_table {
    uint32_t length; /* Decisions kept for each agent. It is halved whenever the budget requires. */
    size_t budget, bytes;
    ARRAY(agent_history_row) agents;
    map by_id;
} history_table;

/* All that one agent has decided in one tick. `name` may be empty. */
void history_table_add(history_table *kept, uint64_t actor_id, span name, const decision *made, uint32_t count);
/* Makes room if the budget is spent: first by forgetting the removed agents that have been gone longest. */
void history_table_fit(history_table *kept, bool (*is_there)(void *context, uint64_t actor_id), void *context);
void history_table_set_length(history_table *kept, uint32_t length);
void history_table_free(history_table *kept);

const agent_history_row *history_table_by_id(const history_table *kept, uint64_t actor_id);
/* The one of that name that decided last. */
const agent_history_row *history_table_by_name(const history_table *kept, const char *name);
/* The newest `most`, oldest first. `row` may be NULL. */
json_t *json_of_history_row(const agent_history_row *row, uint32_t most);

void history_table_write(history_table *kept, buffer *out);
/* Into an empty table. The bytes are not trusted. After a failure there may be some of them. */
bool history_table_read(history_table *kept, span bytes);

#endif
