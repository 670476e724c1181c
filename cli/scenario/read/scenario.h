/* A scenario document, checked and with its names resolved. docs/scenarios.md describes the format. */
#ifndef CLI_SCENARIO_READ_SCENARIO_H
#define CLI_SCENARIO_READ_SCENARIO_H

#include "core/base/limits.h"
#include "core/base/names.h"
#include "schema/doc/document.h"

#define FIXED_LIST(type)                                                                                               \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count;                                                                                                \
    }

#define EVERY_AGENT UINT32_MAX

/* Events as a trace spells them: a bit for each event_kind, in the generic form and in the AI form. */
typedef struct event_mask {
    uint32_t forms[2];
} event_mask;

typedef struct typed_value {
    bool declared;
    key_value value;
    uint32_t actor; /* The position of an actor value among the scenario's actors. */
} typed_value;

typedef struct key_write {
    const char *key;
    source_place place;
    typed_value *by_tree; /* Each agent's tree may give the key another type. */
} key_write;

typedef FIXED_LIST(key_write) write_list;

typedef struct condition_answer {
    name_id condition; /* In the scenario's `conditions`. */
    bool holds;
} condition_answer;

/* A tag and its tree, or a class and its parent. */
typedef struct name_pair {
    const char *name, *value;
} name_pair;

typedef FIXED_LIST(condition_answer) condition_list;
typedef FIXED_LIST(name_pair) pair_list;

/* Sources are positions among the scenario's actors. */
typedef struct scenario_noise {
    bool given, has_place;
    uint32_t source;
    vec3 place;
    float loudness;
} scenario_noise;

typedef struct scenario_damage {
    bool given;
    uint32_t source;
    float amount;
} scenario_damage;

/* In the order in which they are applied. */
typedef struct agent_inputs {
    condition_list conditions;
    write_list writes;
    const char *cooldown_tag; /* NULL for no cooldown. */
    int64_t cooldown_micros;
    bool cooldown_adds;
    pair_list subtrees;
    scenario_noise noise;
    scenario_damage damage;
    bool forgets;
    bool stop;
} agent_inputs;

typedef enum actor_field {
    ACTOR_POSITION,
    ACTOR_FORWARD,
    ACTOR_TAGS,
    ACTOR_CLASS,
    ACTOR_RADIUS,
    ACTOR_HALF_HEIGHT,
    ACTOR_SPEED,
    ACTOR_GROUP,
    ACTOR_PATROL,
    ACTOR_MOTION,
    ACTOR_ACCELERATION,
    ACTOR_TURN_RATE,
    ACTOR_PACE,
    ACTOR_FIELD_COUNT
} actor_field;

/* The first change of an actor creates it. */
typedef struct actor_change {
    uint32_t actor;
    bool removes;
    bool given[ACTOR_FIELD_COUNT];
    vec3 position, forward;
    FIXED_LIST(vec3) patrol;
    text_list tags;
    const char *class_name, *group; /* NULL for none. */
    float radius, half_height, speed, acceleration, turn_rate;
    int motion; /* motion_kind */
    int64_t pace;
} actor_change;

typedef FIXED_LIST(actor_change) change_list;

typedef struct scenario_agent {
    const char *name;
    uint32_t tree, actor;
    bool controller, once;
    uint64_t seed;
    write_list blackboard;
} scenario_agent;

typedef struct action_answer {
    int64_t ticks; /* 0: never. */
    int64_t abort_ticks;
    result outcome;
    write_list writes;
} action_answer;

typedef FIXED_LIST(action_answer) answer_list;

typedef struct script_entry {
    int64_t tick;
    uint32_t agent; /* Or EVERY_AGENT. */
    change_list changes;
    agent_inputs inputs;
    const doc_value *source;
} script_entry;

typedef struct reaction {
    event_mask event;
    const char *name;
    int64_t after;
    bool at_once; /* For an immediate service, its writes count in the search that calls that (B81). */
    agent_inputs inputs;
} reaction;

/* An entry of `require`: a line of the trace that must come within some ticks, or must never come. */
typedef struct requirement {
    const char *words; /* Those that the line begins with, after its tick. */
    bool forbids;
    int64_t after, by; /* The line counts in the ticks above the first and up to the second. */
    source_place place;
} requirement;

/* What a name_table numbers n is at n - 1 in the list that goes with it. A zeroed scenario is empty. */
struct scenario {
    const char *path, *name;
    up_axis up;
    length_unit unit;
    bool positions_are_centres;
    int64_t dt_micros, ticks;

    FIXED_LIST(tree_def *) trees;
    pair_list classes;
    name_table actors;
    change_list first_actors;
    FIXED_LIST(scenario_agent) agents;
    name_table actions;
    answer_list *answers;
    name_table conditions;
    condition_list first_conditions;
    FIXED_LIST(reaction) reactions;
    FIXED_LIST(script_entry) script; /* By tick, then as listed. */
    bool has_immediate_service;
    event_mask ignored;
    text_list shown_keys;
    FIXED_LIST(requirement) requirements;
    const doc_value *expect; /* A list of texts, or NULL. */

    const doc_value *nav, *nav_settings; /* Paths as written, or NULL. */
    buffer mesh;                         /* From scenario_load_mesh. */

    document source;
    arena storage;
};

void scenario_free(struct scenario *scenario);

/* A path that the document gives, as seen from the working folder. NULL if memory runs out. */
const char *scenario_path(struct scenario *scenario, const char *written);
/* Visits each node, decorator, operand and service of each tree. */
void scenario_each_node(const struct scenario *scenario, node_visitor *visit, void *context);

#endif
