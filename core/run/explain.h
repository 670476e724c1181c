/* What agents are doing, and why. All of it is for between ticks, changes no agent and asks the game nothing: a custom
 * check shows its last answer. Texts last until the callback returns, or else until the next tick. */
#ifndef CORE_RUN_EXPLAIN_H
#define CORE_RUN_EXPLAIN_H

#include "core/run/sim.h"

typedef enum agent_status {
    AGENT_IS_RUNNING,
    AGENT_IS_BETWEEN_TASKS,
    AGENT_IS_ABORTING,
    AGENT_IS_PAUSED,
    AGENT_IS_OVER
} agent_status;

/* Ended by NULL. */
extern const char *const agent_status_names[];

typedef struct agent_summary {
    const char *tree;
    const char *task;   /* The current one (B10), or "". */
    uint32_t task_node; /* Its number in the catalog, or 0. */
    int64_t time_in_task;
    agent_status status;
} agent_summary;

bool sim_summarize(const sim *world, actor_ref actor, agent_summary *summary, error *err);
/* Whether the agent has entered a node of that name and not left it. */
bool sim_agent_is_in(const sim *world, actor_ref actor, span node);

/* A node, decorator or service. Those of a node follow it, before its children. */
typedef struct outline_line {
    const node_type *type;
    const char *name;
    uint32_t depth;   /* Of the node; an operand adds one for each composite decorator around it. */
    bool active;      /* A node: entered. An observer or service: active. */
    bool running;     /* A task that has started and not ended. */
    uint8_t aborts;   /* abort_mode */
    result verdict;   /* Of a decorator's condition now, with `invert`; RESULT_NONE if it has none or is not known. */
    const char *text; /* Such as "cone_check: 71 degrees off, limit 45", or a wait's "0.4 s left". */
} outline_line;

/* The agent's whole tree, with its subtrees, in document order. */
bool sim_outline(const sim *world, actor_ref actor, void (*visit)(void *context, const outline_line *line),
                 void *context, error *err);

/* Appends a value as the other texts spell it. False if it does not fit that key of the agent. */
bool sim_describe_value(const sim *world, actor_ref actor, name_id key, const key_value *value, buffer *out);

typedef enum reason_kind {
    REASON_BLOCKED,      /* A decorator is false. */
    REASON_NOT_OBSERVED, /* Its conditions hold now, but nothing makes it take over. */
    REASON_FAILED,       /* It was tried and ended, and nothing has changed since. */
    REASON_PENDING,      /* It is about to start. */
    REASON_RUNNING,      /* It runs, perhaps with a condition that has turned false. */
    REASON_ORDER,        /* It is a step that is done or still to come, or has a lower priority. */
    REASON_AGENT,        /* The agent is paused, over or not started. */
} reason_kind;

/* Ended by NULL. */
extern const char *const reason_kind_names[];

typedef struct reason {
    reason_kind kind;
    const char *node;      /* That which the text is about. */
    const char *path;      /* The names from below the root down to it, joined by "/". */
    const char *decorator; /* The type of the one that is the cause, or "". */
    const char *text;
} reason;

/* Why the agent is not in the nodes of that name or path; with an empty `node`, in each branch of a higher priority.
 * Unless `nth` is 0, `node` is a path, and stands only for that one of its nodes, counted from 1 in document order. */
bool sim_why(const sim *world, actor_ref actor, span node, uint32_t nth,
             void (*visit)(void *context, const reason *found), void *context, error *err);

/* Stored: only append. */
typedef enum note_kind {
    NOTE_KEY,     /* A key has changed. */
    NOTE_REQUEST, /* An observer asks for an abort, a restart or a takeover. */
    NOTE_REFUSE,
    NOTE_DROP, /* A request has come to nothing. */
    NOTE_START,
    NOTE_FINISH,
    NOTE_ABORT,
    NOTE_DONE,
    NOTE_REPEAT, /* Only in histories of release 0.1.0, for ticks that were all alike. */
    NOTE_PATH,   /* A move_to has got its waypoints. */
    NOTE_KIND_COUNT
} note_kind;

/* Ended by NULL. */
extern const char *const note_kind_names[];

/* A traced agent notes each decision in words, with the values of that moment. Others pay nothing for it. A note for
 * which there is no memory is left out. */
bool sim_trace(sim *world, actor_ref actor, bool traced, error *err);
/* This leaves out the changes of keys. */
void sim_trace_all(sim *world, bool traced);
/* Says in words who sends the writes that follow, unless the driver does. Empty: nobody in particular. A simulation
 * tells about 250 apart. */
void sim_name_author(sim *world, span author);

typedef struct agent_note {
    uint64_t actor_id; /* The actor may have been removed since. */
    note_kind kind;
    span text;
    span author; /* Of a key's change, such as "the game" or "node Look". */
} agent_note;

/* Those of the last tick; each agent's are in order. */
void sim_each_note(const sim *world, void (*visit)(void *context, const agent_note *note), void *context);

#endif
