/* What the parts of the stand-in game share. A part that fails records why in the stage, and later calls do no harm,
 * so only the stage's entry points test for failure. */
#ifndef CLI_SCENARIO_RUN_INTERNAL_H
#define CLI_SCENARIO_RUN_INTERNAL_H

#include "cli/scenario/run/runner.h"

/* An actor of one copy. */
typedef struct body {
    copse_actor handle; /* Zero until it is created; kept after its removal (B9). */
    copse_vec3 position;
    float radius, half_height, speed;
} body;

/* An action or a move_to that is under way. */
typedef struct run {
    uint64_t token;
    const action_answer *answer; /* NULL for a move_to, which the daemon ends. */
    int64_t due;                 /* The tick of its result or acknowledgement; 0 for never. */
    bool aborted;
    bool resumed, resumed_abort; /* Marks, while resumed events are checked. */
} run;

typedef struct pending_reaction {
    int64_t due;
    const agent_inputs *inputs;
} pending_reaction;

/* The game's side of an agent of one copy. Its position among the players is the agent's word. */
typedef struct player {
    const scenario_agent *agent;
    body *cast, *self;                            /* The actors of its copy, and its own. */
    uint32_t *starts;                             /* Of each listed action. */
    bool *conditions;                             /* The answers as this tick began. */
    int32_t first_serial;                         /* The value of the serial key then. */
    ARRAY(const condition_list *) new_conditions; /* This tick's. */
    ARRAY(run) runs;                              /* In order of their start or abort. */
    ARRAY(pending_reaction) reactions;
    ARRAY(copse_vec3) path;
    uint32_t next_waypoint;
    uint64_t path_run;
} player;

/* What the stand-in needs of a node, looked up once in a session. */
typedef struct node_facts {
    const char *name; /* NULL until then. */
    bool is_action, is_move;
    name_id action, condition; /* In the scenario; 0 if it is not listed. */
} node_facts;

typedef struct trace_line {
    uint32_t agent;
    uint8_t kind, result;
    bool ai;
    const char *name;
} trace_line;

struct stage {
    const scenario *play;
    stage_def def;
    copse_world *world;
    error failure;
    int64_t tick;
    uint32_t next_entry; /* Of the script. */
    bool has_serial_key;
    copse_name serial_key;
    body *bodies;
    FIXED_LIST(player) players;
    ARRAY(node_facts) nodes;    /* By copse_node. */
    ARRAY(trace_line) lines[2]; /* This tick's, of the first copy and of the one being compared with it. */
    arena storage;
};

/* An answer changes at its place among an agent's inputs, but a tick's checks are all asked after its inputs were
 * sent. So each change also raises this key, and a check reads from it how far the agent has come. */
#define SERIAL_KEY "CopseRun.Serial"

/* These keep the first failure, and return false for one. */
#define STAGE_FAIL(game, ...) FAIL((game)->failure.code ? NULL : &(game)->failure, __VA_ARGS__)
#define STAGE_FAIL_MEMORY(game) STAGE_FAIL(game, ERROR_MEMORY, "out of memory")
bool stage_must(stage *game, copse_status status);

/* 0 for NULL. */
copse_name stage_name(stage *game, const char *text);
node_facts stage_node(stage *game, copse_node node, copse_name name);

bool stage_push(stage *game);

void cast_create(stage *game);
void cast_change(stage *game, change_list changes);
/* Moves each agent that has a path. */
void cast_walk(stage *game);
void cast_free(stage *game);

void player_write(stage *game, const player *agent, write_list writes);
void player_send(stage *game, player *agent, const agent_inputs *inputs);
/* Reactions, results and acknowledgements. */
void player_send_due(stage *game, player *agent);
bool player_answer(stage *game, const player *agent, name_id condition);
void player_settle_conditions(player *agent);
void player_notice(stage *game, player *agent, const copse_event *event, const node_facts *node);
run *player_find_run(const player *agent, uint64_t token);

/* Gives the tick's events to the players, and appends the trace. */
void events_read(stage *game, buffer *trace);
void events_check_resumed(stage *game);
uint32_t events_wanted(const stage *game);

#endif
