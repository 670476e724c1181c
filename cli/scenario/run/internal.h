/* The state of a scenario runner, which its modules share. A module that fails records the cause in the runner, and
 * later calls do no harm, so only the functions of runner.h test for failure. */
#ifndef CLI_SCENARIO_RUN_INTERNAL_H
#define CLI_SCENARIO_RUN_INTERNAL_H

#include "cli/scenario/read/scenario.h"
#include "cli/scenario/run/runner_def.h"

#include <jansson.h>

/* An actor of one copy. */
typedef struct game_actor {
    copse_actor handle; /* Zero until it is created; kept after its removal (B9). */
    bool is_there;
    copse_vec3 position;
    float radius, half_height, speed;
    copse_vec3 velocity, facing; /* As Copse gave them last. */
    copse_motion_def motion;     /* Its size is 0 until the scenario gives any of it. */
} game_actor;

/* An action or a move_to that is under way. */
typedef struct task_run {
    uint64_t token;
    const action_answer *answer; /* NULL for a move_to, which the daemon ends. */
    int64_t due;                 /* The tick of its result or acknowledgement; 0 for never. */
    bool aborted;
    bool resumed, resumed_abort; /* Set while the events of a resumed world are checked. */
} task_run;

typedef struct pending_reaction {
    int64_t due;
    const agent_inputs *inputs;
    bool has_written; /* In a round. */
} pending_reaction;

/* The game's side of an agent of one copy. Its index in the runner's `agents` is the agent's word. */
typedef struct game_agent {
    const scenario_agent *def;
    game_actor *actors, *self;                    /* The actors of its copy, and its own. */
    uint32_t *starts;                             /* Of each listed action. */
    bool *conditions;                             /* The answers as this tick began. */
    int32_t first_serial;                         /* The value of the serial key then. */
    ARRAY(const condition_list *) new_conditions; /* This tick's. */
    ARRAY(task_run) runs;                         /* In order of their start or abort. */
    ARRAY(pending_reaction) reactions;
    ARRAY(copse_vec3) path;
    uint32_t next_waypoint;
    uint64_t path_run;
    buffer shown_values; /* Those of `show_keys` after the last tick, a line for each. Empty before the first. */
} game_agent;

/* What the stand-in needs of a node, looked up once in a session. */
typedef struct cached_node {
    const char *name; /* NULL until then. */
    bool is_action, is_move;
    name_id action, condition; /* In the scenario; 0 if it is not listed. */
} cached_node;

struct runner {
    const struct scenario *scenario;
    runner_def def;
    copse_world *world;
    error failure;
    int64_t service_crash_tick; /* The last in which the daemon was killed in a round of immediate services. */
    int64_t tick;
    uint32_t next_entry; /* Of the script. */
    bool has_serial_key, has_poses;
    copse_name serial_key;
    game_actor *actors;
    FIXED_LIST(game_agent) agents;
    ARRAY(cached_node) nodes; /* By copse_node. */
    buffer lines[2];          /* This tick's, of the first copy and of the one being compared with it. */
    buffer values;            /* Scratch for `show_keys`. */
    arena storage;
};

/* A condition's answer changes at a certain point among an agent's inputs, but the daemon asks a tick's checks only
 * after all its inputs were sent. So each change also increments this key, and a check reads the key to learn how many
 * changes the agent has seen. */
#define SERIAL_KEY "CopseRun.Serial"

/* These record only the first failure, and return false if there is one. */
#define RUNNER_FAIL(runner, ...) FAIL((runner)->failure.code ? NULL : &(runner)->failure, __VA_ARGS__)
#define RUNNER_FAIL_MEMORY(runner) RUNNER_FAIL(runner, ERROR_MEMORY, "out of memory")
bool runner_must(struct runner *runner, copse_status status);

/* These take over `arguments`. The caller releases the result, which is NULL after a failure. Only the second records
 * the daemon's refusal as the runner's failure. */
json_t *runner_request(struct runner *runner, const char *operation, json_t *arguments, span bytes,
                       copse_status *status);
json_t *runner_must_request(struct runner *runner, const char *operation, json_t *arguments, span bytes);

/* 0 for NULL. */
copse_name runner_name(struct runner *runner, const char *text);
cached_node runner_node(struct runner *runner, copse_node node, copse_name name);

#endif
