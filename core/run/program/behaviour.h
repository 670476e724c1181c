/* A behaviour is what a type of node does, as hooks that the engine calls. Each type has one file, in the folder of its
 * role under nodes/, which defines `NAME_composite`, `NAME_task`, `NAME_decorator` or `NAME_service`. The Makefile
 * lists those files. A type leaves out the hooks that it does not need.
 *
 * Every behaviour may have `prepare`, which is called once for each such node of a program: see node_setup.h.
 *
 * Words of state are stored as times, so they must stay within twice LIMIT_CLOCK_MICROS of 0. They may come back from
 * an older version of the tree or from damaged bytes, so a hook must be safe with any values. */
#ifndef CORE_RUN_PROGRAM_BEHAVIOUR_H
#define CORE_RUN_PROGRAM_BEHAVIOUR_H

#include "core/run/program/program.h"

struct agent_context;
struct lane;
struct node_setup;

typedef struct composite_behaviour {
    void (*prepare)(struct node_setup *setup);
    /* It has been entered (B13). Returns the child to try, or NO_NODE to fail at once. */
    node_index (*first_child)(struct agent_context *agent, const program_node *composite);
    /* A child has ended or was refused. Returns the next to try, or NO_NODE to end with that child's result.
     *
     * Searches are cached, so these two may use the agent, its state or its random numbers only if the type has words
     * of state or its row says `order_varies`. */
    node_index (*next_child)(struct agent_context *agent, const program_node *composite, node_index child,
                             result outcome);
    /* With these three it observes while it is entered. `update` follows the upkeep of a visit if `is_due` says so,
     * and may request a search. */
    void (*key_changed)(struct agent_context *agent, const program_node *composite, key_index key);
    bool (*is_due)(const struct agent_context *agent, const program_node *composite);
    void (*update)(struct agent_context *agent, const program_node *composite);
    /* Whether it would not try that child as things are. Then it says why, unless `out` is NULL. */
    bool (*excludes)(const struct agent_context *agent, const program_node *composite, node_index child, buffer *out);
    /* Why it chooses as it does, in a few words. */
    void (*describe)(struct agent_context *agent, const program_node *composite, buffer *out);
    uint8_t state_words;
    state_lifetime lifetime;
} composite_behaviour;

typedef struct task_behaviour {
    void (*prepare)(struct node_setup *setup);
    /* These two return the task's result, or RESULT_NONE while it runs. The second is phase 4 of B3. */
    result (*start)(struct agent_context *agent, const program_node *task, struct lane *running);
    result (*progress)(struct agent_context *agent, const program_node *task, struct lane *running);
    /* Says when `progress` is next needed, by wake_at or wake_next_tick. */
    void (*schedule)(struct agent_context *agent, const program_node *task, const struct lane *running);
    /* What the running task waits for. Without this hook, that is the game's result. */
    void (*describe)(const struct agent_context *agent, const program_node *task, buffer *out);
    /* What keeps it from doing its work, if anything. */
    void (*describe_obstacle)(const struct agent_context *agent, const program_node *task, buffer *out);
    bool by_game;        /* The game takes part, and the lane holds the run's token. Otherwise it may hold a time. */
    uint8_t state_words; /* They survive (B79). */
} task_behaviour;

typedef struct attachment_behaviour {
    /* The behaviour that takes this one's place for these parameters, or NULL. Unlike `prepare`, it can choose other
     * state. */
    const struct attachment_behaviour *(*variant)(const node_def *def);
    void (*prepare)(struct node_setup *setup);
    /* The condition, before `invert`. It must change nothing in the state's `search_bytes`, since a cached search that
     * only tests keeps no savepoint. The exception is a test during a trial, with `notices_trial`. */
    bool (*holds)(struct agent_context *agent, const struct attachment *attachment);
    /* Its node is entered (B13), or left (B14). `leave` returns whether it wants another pass. */
    void (*enter)(struct agent_context *agent, const struct attachment *attachment, bool repeat);
    bool (*leave)(struct agent_context *agent, const struct attachment *attachment);
    /* As an observer or service, it begins or ends (B23). */
    void (*activate)(struct agent_context *agent, const struct attachment *attachment);
    void (*deactivate)(struct agent_context *agent, const struct attachment *attachment);
    /* A key that it gave to setup_observe_key has changed while it is active. */
    void (*key_changed)(struct agent_context *agent, const struct attachment *attachment);
    /* With these two it is polled while it is active (B26, B63). `schedule` says when the next update is needed, and
     * `elapsed` spans the ticks that were skipped until then. */
    void (*update)(struct agent_context *agent, const struct attachment *attachment, int64_t elapsed);
    void (*schedule)(struct agent_context *agent, const struct attachment *attachment);
    /* The resource that the agent holds through it (core/groups/holdings.h), or 0. */
    uint64_t (*held)(const struct agent_context *agent, const struct attachment *attachment);
    /* The agent has come from another world, where what it held meant something else. */
    void (*imported)(struct agent_context *agent, const struct attachment *attachment);
    bool notices_trial;      /* `holds` reads the agent's `trial`. */
    bool activation_updates; /* An update right after `activate` would change nothing. */
    bool forces_success;     /* B45 */
    uint8_t state_words;     /* Beside its mark, which every attachment has. */
    state_lifetime lifetime;

    /* For a service. It has been activated as its tree starts, and counts time from `since` (B64). */
    void (*start_with_tree)(struct agent_context *agent, const struct attachment *service, int64_t since);
    /* It stops between two updates: takes the time since the last one off its words. */
    void (*skip_time)(int64_t *words, int64_t elapsed);

    /* For explanations, which ask the game nothing. Every type describes its operands as they are now. */
    void (*describe)(struct agent_context *agent, const struct attachment *attachment, buffer *out);
    /* For one that has operands: its text without them, and its verdict where some of theirs are unknown. */
    void (*describe_alone)(const struct attachment *attachment, buffer *out);
    result (*verdict)(struct agent_context *agent, const struct attachment *attachment);
    /* Whether the observer will react in its next update if its condition holds. */
    bool (*is_due)(const struct agent_context *agent, const struct attachment *attachment);
    /* Whether it is a service that writes that key, and so explains a decorator that tests the key. */
    bool (*explains_key)(const struct attachment *service, key_index key);
    bool never_blocks;       /* It is never the reason why a branch has not been entered. */
    bool false_once_entered; /* Its condition is meant to be false while its node runs. */
} attachment_behaviour;

typedef attachment_behaviour decorator_behaviour, service_behaviour;

/* The behaviour for a row, of the struct for its role. NULL if the type has no file. */
const void *behaviour_of(const node_type *type);

#endif
