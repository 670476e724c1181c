/* One world's simulation: its clock, actors and agents. It has no I/O, real time, thread or global of its own.
 * One thread calls it at a time; it spreads its work through its executor.
 *
 * A tick is: sim_begin_tick; any changes and inputs; sim_run; sim_answer for as long as there are questions; reading
 * the output. Changes check their arguments, and one that fails has no effect. */
#ifndef CORE_RUN_SIM_H
#define CORE_RUN_SIM_H

#include "core/base/names.h"
#include "core/tree/catalog.h"

typedef struct sim sim;
struct subtree_binding;

/* `worker` is below the executor's count, and no two jobs of one call run at once with the same. */
typedef void sim_job(void *data, uint32_t index, uint32_t worker);

typedef struct sim_executor {
    void *context;
    uint32_t workers;
    /* Runs the job for each index below `count`, in any order, and returns when all have. NULL: run them on the
     * caller's thread. */
    void (*for_each)(void *context, uint32_t count, sim_job *job, void *data);
} sim_executor;

typedef struct path_request {
    vec3 from, to;
    float radius, half_height; /* The agent's. */
    const char *filter;        /* NULL for none. */
} path_request;

/* Only `find` gives the last two. A lack of memory breaks the world. */
typedef enum path_outcome { PATH_NONE, PATH_PARTIAL, PATH_COMPLETE, PATH_UNFINISHED, PATH_NO_MEMORY } path_outcome;

typedef struct path_limits {
    uint32_t most_work; /* A search that needs more may give PATH_UNFINISHED, with its work over this. */
    /* The same request will come again with a higher limit, so an unfinished search is worth keeping. No other search
     * runs meanwhile. */
    bool resumable;
    uint64_t avoided_areas;
} path_limits;

/* An off-mesh link, which leads from this point to the next. The name lasts as long as the navigation data. */
typedef struct found_link {
    uint32_t point;
    const char *area;
} found_link;

typedef struct found_path {
    ARRAY(vec3) points;
    ARRAY(found_link) links;
    uint64_t areas; /* A bit for each that it enters. */
    float detour;   /* What it costs over the straight line, at most. */
    uint32_t work;  /* Since the search began. */
} found_path;

/* What senses and place queries ask of the navigation data. Of a request, they use the ends that they name. */
typedef struct sim_level {
    /* Whether the mesh has its level's triangles. Without them, sight goes as far as a straight walk would. */
    bool (*has_walls)(void *context, const path_request *request);
    /* From `from` to `to`: whether sight is clear, and the share of the way that is. */
    bool (*is_clear)(void *context, const path_request *request, bool scalar);
    float (*clear_share)(void *context, const path_request *request);
    /* Whether a wall crosses the level disc around `from`. */
    bool (*wall_within)(void *context, const path_request *request, float radius);
    /* The nearest floor that is straight over or under `from`, within `reach`. */
    bool (*project)(void *context, const path_request *request, float reach, vec3 *floor);
    /* Where a straight walk from `from` to `to` stops. It leaves `*end` alone if `from` is off the mesh. */
    void (*walk_straight)(void *context, const path_request *request, vec3 *end);
    /* A point that can be reached from `from`: PATH_COMPLETE, PATH_NONE or PATH_NO_MEMORY. */
    path_outcome (*random_point)(void *context, uint32_t worker, const path_request *request, float radius,
                                 uint64_t *random, vec3 *point);
    /* A hint that many points within `radius` of `from` will be asked about next. */
    void (*prefetch_around)(void *context, const path_request *request, float radius);
} sim_level;

/* Called on workers. The answers depend on nothing but the arguments and the navigation data. */
typedef struct sim_navigation {
    void *context;
    bool (*exists)(void *context, uint32_t worker, const path_request *request, path_query query);
    /* What `find` would return, at the cost of a lookup. */
    path_outcome (*foresee)(void *context, uint32_t worker, const path_request *request);
    /* Fills the empty `path`: its work always, and at least one point for a partial or complete one. */
    path_outcome (*find)(void *context, uint32_t worker, const path_request *request, path_limits limits,
                         found_path *path);
    /* Whether a way through one of the areas might beat a path with that detour. */
    bool (*may_shorten)(void *context, const path_request *request, uint64_t areas, float detour);
    const sim_level *level;

    /* For walkers. These three read `to` and not `from`. The first finds the footing for an actor at `to`. */
    void (*stand)(void *context, const path_request *request, footing *feet);
    /* Steps towards `to`, and slides along what is in the way. False when memory runs out. */
    bool (*stride)(void *context, uint32_t worker, const path_request *request, footing *feet);
    /* Whether a straight walk leads to `to`, which is on the mesh. */
    bool (*is_clear)(void *context, const path_request *request, const footing *feet);
    /* For a footing in a closed area: the open floor to head for. False anywhere else. It reads no point of the
     * request. */
    bool (*find_exit)(void *context, const path_request *request, const footing *feet, vec3 *open_floor);
} sim_navigation;

typedef struct sim_def {
    up_axis up;
    length_unit unit;
    uint32_t most_actors;
    uint32_t epoch;       /* Goes into run tokens (23 bits). Each driver gets another. */
    uint32_t path_budget; /* The work of one tick's searches. 0: it follows the number of agents. */
    bool scalar;          /* Use no vector kernel. */
    tree_set trees;       /* Borrowed until the next sim_reload. */
    sim_executor executor;
    int64_t (*clock_nanos)(void); /* Only to time the phases of a tick. May be NULL. */
} sim_def;

sim *sim_create(const sim_def *def);
void sim_destroy(sim *world);

typedef enum tick_phase {
    PHASE_INPUTS,  /* Applying them, and handing out shared keys. */
    PHASE_STIMULI, /* The index of actors, noise and damage. */
    PHASE_TREES,   /* Running the agents, with what their services see. */
    PHASE_QUERIES,
    PHASE_PATHS,
    PHASE_MOTION,
    PHASE_OUTPUT, /* Settling what agents share, and ordering the events. */
    PHASE_COUNT
} tick_phase;

typedef struct sim_info {
    uint64_t tick;
    int64_t now;
    uint32_t actors, agents, slots, waiting_paths;
    uint32_t visited; /* Agents that the last tick had to look at. */
    bool vectorised;
    bool broken; /* Memory ran out halfway through a change. Destroy it without saving. */
} sim_info;

sim_info sim_get_info(const sim *world);
/* Of the last tick, without the time that the game took to answer checks. */
int64_t sim_phase_nanos(const sim *world, tick_phase phase);

/* ---- Settings; between ticks, or before sim_run ---- */

/* `events` has a bit for each event_kind, and EVENTS_OF_BUILT_IN_TASKS. It starts empty. */
void sim_subscribe(sim *world, uint32_t events);
void sim_set_move_to_as_action(sim *world, bool as_action);
/* NULL for none. With `replan`, all agents on their way ask for new paths: the data has changed. */
void sim_set_navigation(sim *world, const sim_navigation *navigation, bool replan);

typedef struct area_change {
    uint64_t closed, opened; /* A bit for each area. */
} area_change;

/* Once the navigation data shows the change. The agents that it concerns ask for new paths. */
void sim_change_areas(sim *world, area_change change);

/* ---- Names, nodes and layouts ---- */

name_id sim_name(sim *world, span text, error *err);
/* Its tables only grow, so a session needs only a cursor into each. */
const catalog *sim_catalog(const sim *world);
/* The number in the catalog that the layout of a tree will have once the simulation runs it; 0 on failure. */
uint32_t sim_coming_layout(sim *world, const tree_def *tree, error *err);
/* The same for a tree that it has, which must compile. */
uint32_t sim_tree_layout(sim *world, name_id tree, error *err);

/* ---- A tick ---- */

bool sim_begin_tick(sim *world, int64_t dt, error *err);

/* Moves every agent to the new trees, before the tick's inputs. One whose tree is gone is stopped and removed. The old
 * trees must last until it returns. */
void sim_reload(sim *world, tree_set trees);

typedef struct sim_actor {
    uint64_t id;
    span name; /* May be empty. */
    vec3 position, forward;
    float radius, half_height;
    name_id class_name;
} sim_actor;

/* The caller chooses the handle: a free slot, at most one past the last so far, with a higher generation than it had.
 * A slot is free from the tick after its actor's removal.
 */
bool sim_add_actor(sim *world, actor_ref actor, const sim_actor *def, error *err);
bool sim_remove_actor(sim *world, actor_ref actor, bool clear_keys, error *err);

typedef enum actor_column { COLUMN_POSITION, COLUMN_FORWARD } actor_column;

bool sim_set_vector(sim *world, actor_column column, actor_ref actor, vec3 value, error *err);

bool sim_set_size(sim *world, actor_ref actor, float radius, float half_height, error *err);
bool sim_set_tags(sim *world, actor_ref actor, const name_id *tags, uint32_t count, error *err);
bool sim_set_class(sim *world, actor_ref actor, name_id class_name, error *err);
bool sim_define_class(sim *world, name_id class_name, name_id parent, error *err);

/* Rates are per second, and the turn rate in degrees. Where one is set to 0, it gets its default. */
typedef struct sim_motion {
    motion_kind motion;
    float speed, acceleration, turn_rate;
    uint32_t pace; /* It senses and avoids this many times less often. */
} sim_motion;

bool sim_set_motion(sim *world, actor_ref actor, const sim_motion *given, error *err);
/* After sim_set_size: the actor may need another mesh, and have arrived. */
void sim_refit_motion(sim *world, actor_ref actor);
sim_motion sim_get_motion(const sim *world, uint32_t slot);

/* B82. An empty name: no group. */
bool sim_set_group(sim *world, actor_ref actor, span group, error *err);
/* B84. An empty name: the world's. */
bool sim_set_shared_cooldown(sim *world, span group, name_id tag, int64_t duration, bool add_to_existing, error *err);

typedef struct sim_agent {
    name_id tree;
    uint64_t user, seed;
    bool has_seed, no_controller, once;
} sim_agent;

/* These act at once, and so before any agent's inputs in this tick. */
bool sim_add_agent(sim *world, actor_ref actor, const sim_agent *def, error *err);
bool sim_remove_agent(sim *world, actor_ref actor, error *err);
/* Tree 0: the same. */
bool sim_restart_agent(sim *world, actor_ref actor, name_id tree, error *err);
bool sim_pause_agent(sim *world, actor_ref actor, bool paused, error *err);
bool sim_set_user(sim *world, actor_ref actor, uint64_t user, error *err);
/* `state` is read more than once, so it must not lie in shared memory. */
bool sim_import_agent(sim *world, actor_ref actor, span state, uint64_t user, error *err);

/* An agent's inputs (B3), kept in order until it runs. A write that is not `by_driver` comes back as a key update.
 * While a round is open, a write is for the immediate service that the agent waits for (B81). */
bool sim_write_key(sim *world, actor_ref actor, name_id key, const key_value *value, bool by_driver, error *err);
bool sim_finish(sim *world, actor_ref actor, uint64_t run, result outcome, error *err);
bool sim_stop(sim *world, actor_ref actor, error *err);
bool sim_set_cooldown(sim *world, actor_ref actor, name_id tag, int64_t duration, bool add_to_existing, error *err);
bool sim_set_subtree(sim *world, actor_ref actor, name_id tag, name_id tree, error *err);
/* RESULT_SUCCESS for true, RESULT_FAILURE for false, RESULT_NONE to have it asked again. */
bool sim_publish(sim *world, actor_ref actor, name_id condition, result answer, error *err);

/* Each returns the number of questions in the next round; 0 when the tick is over. */
size_t sim_run(sim *world);
/* A byte for each question, each read once. NULL: all false. */
size_t sim_answer(sim *world, const uint8_t *answers);

/* A flush takes inputs without a tick, for a driver that leaves: sim_begin_flush; changes and inputs; sim_end_flush.
 * Agents take their inputs as paused ones do, and decide what follows from them in the next tick. No time passes, no
 * task starts, and a custom check keeps its last answer. */
void sim_begin_flush(sim *world);
void sim_end_flush(sim *world);

/* ---- Output. The two readers copy the next `most` or fewer, so that a flood can go in pages. ---- */

size_t sim_read_questions(sim *world, tick_question *questions, size_t most);
/* The open round is read from its first question again. */
void sim_rewind_questions(sim *world);
/* Once the tick is over. What is not read is dropped when the next begins. */
size_t sim_read_events(sim *world, tick_event *events, size_t most);
size_t sim_unread_events(const sim *world);

/* The poses that the last tick changed, or all that motion has, from `*next_slot` on, which it advances. */
size_t sim_read_poses(const sim *world, bool all_of_them, uint32_t *next_slot, actor_pose *poses, size_t most);

/* Path events are numbered from 0 in each tick. */
uint32_t sim_path_count(const sim *world);
const found_path *sim_path(const sim *world, uint32_t path);

/* Keeps a copy of the blackboards right. Texts last until the callback returns. */
typedef struct blackboard_listener {
    void *context;
    /* The agent now has this layout, and each of its keys follows. Layout 0: the actor has lost its agent. */
    void (*layout)(void *context, actor_ref actor, uint32_t layout);
    void (*key)(void *context, actor_ref actor, name_id key, const key_value *value);
} blackboard_listener;

/* Takes the updates for the driver's copy, which is assumed to hold its own writes. Call it before each round, when
 * they show the keys as the asking agents see them, and when the tick is over. A new agent always gets one. */
void sim_take_key_updates(sim *world, const blackboard_listener *listener);

/* ---- Between ticks ---- */

/* Replaces the output with what is under way (runs, awaited aborts, paths, observers, services), flagged as resumed. */
void sim_report_activities(sim *world);
/* Starts every agent's tree again in the next tick, without events. */
void sim_restart_all(sim *world);

actor_ref sim_actor_in_slot(const sim *world, uint32_t slot);
/* The slot's last generation, also while it is empty. */
uint32_t sim_slot_generation(const sim *world, uint32_t slot);
actor_ref sim_find_actor(const sim *world, uint64_t id);
actor_ref sim_find_named_actor(const sim *world, span name);
bool sim_get_actor(const sim *world, actor_ref actor, sim_actor *found, error *err);
/* "" for none. It lasts until the simulation changes. */
const char *sim_group_of(const sim *world, actor_ref actor);
/* Whether there is such a group. The name "" is the world. */
bool sim_check_group(const sim *world, span group, error *err);
typedef void actor_visitor(void *context, actor_ref actor);
/* These two go in no fixed order. An empty name stands for the world's claims, and a zero `target` for none. */
bool sim_each_member(const sim *world, span group, actor_visitor *visit, void *context, error *err);
bool sim_each_claim_holder(const sim *world, span token, span group, actor_ref target, actor_visitor *visit,
                           void *context, error *err);
share_scope sim_key_scope(const sim *world, actor_ref actor, name_id key);
/* The seed is the generator's present state. */
bool sim_get_agent(const sim *world, actor_ref actor, sim_agent *found, error *err);
/* The layout and all keys; nothing for an actor without an agent. */
void sim_read_blackboard(const sim *world, actor_ref actor, const blackboard_listener *listener);
/* Each combination of a top tree and dynamic subtrees that agents have. */
typedef void program_visitor(void *context, const char *tree, const struct subtree_binding *bindings, uint32_t count);
void sim_each_program_in_use(const sim *world, program_visitor *visit, void *context);

typedef struct sim_cooldown {
    uint64_t actor_id;
    const char *actor_name; /* "" for none. */
    const char *tag;
    int64_t end;       /* World time. */
    share_scope scope; /* Of a shared one, the id and the name are its group's, or 0 and "" for the world. */
} sim_cooldown;

static inline share_scope scope_of_group_name(const char *group)
{
    return *group ? SCOPE_GROUP : SCOPE_WORLD;
}

typedef void cooldown_visitor(void *context, const sim_cooldown *cooldown);

/* All of them, ended ones too, or those of one actor id. */
void sim_each_cooldown(const sim *world, const uint64_t *actor_id, cooldown_visitor *visit, void *context);
/* For a walk that lasts several ticks: the running cooldowns of ids without an actor, by a number below
 * sim_cooldown_owners. An id's number can only fall, so counting down misses none, but may meet one twice. */
uint32_t sim_cooldown_owners(const sim *world);
void sim_each_absent_cooldown(const sim *world, uint32_t owner, cooldown_visitor *visit, void *context);
/* The lowest of those ids whose actor had this name. */
bool sim_find_absent_owner(const sim *world, const char *name, uint64_t *actor_id);
/* Sets the end at once; there need be no such actor. Also for restoring, after the pages. */
bool sim_put_cooldown(sim *world, const sim_cooldown *cooldown, error *err);
/* Forgets one tag, or with NULL all of the id's. Returns how many there were. */
uint32_t sim_clear_cooldowns(sim *world, uint64_t actor_id, const char *tag);
/* The same for the cooldowns of a group, or with the name "" of the world (B84). NULL: all of both. */
bool sim_each_shared_cooldown(const sim *world, const char *group, cooldown_visitor *visit, void *context, error *err);
/* For a walk that lasts several ticks, by a number from 0. False past the last. */
bool sim_each_cooldown_of_group(const sim *world, uint32_t number, cooldown_visitor *visit, void *context);
bool sim_put_shared_cooldown(sim *world, const sim_cooldown *cooldown, error *err);
void sim_clear_shared_cooldowns(sim *world, const char *group, const char *tag);
/* Takes time spent offline off every tag cooldown. */
void sim_elapse_cooldowns(sim *world, int64_t micros);

/* One agent's part in sim_evaluate. Where `verdict` comes back RESULT_NONE, it needs the answer to `question`: put
 * that in bit `answer_count` of `answers`, count it, and call again. */
typedef struct sim_evaluation {
    actor_ref actor;
    uint64_t answers;
    uint8_t answer_count;
    uint8_t verdict; /* RESULT_SUCCESS for true, RESULT_FAILURE for false. */
    tick_question question;
} sim_evaluation;

/* Tests the first decorator of that name in each agent's tree. Paths are tested with `navigation`, which may be NULL.
 * It changes nothing. */
bool sim_evaluate(sim *world, span decorator, const sim_navigation *navigation, sim_evaluation *evaluations,
                  uint32_t count, error *err);

#endif
