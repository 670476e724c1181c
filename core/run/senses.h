/* A simulation's senses and places, from outside: the inputs that they take, and looks that change nothing. */
#ifndef CORE_RUN_SENSES_H
#define CORE_RUN_SENSES_H

#include "core/run/sim.h"

/* ---- Inputs ---- */

/* Whether the positions of actors are their centres, and not their feet. */
void sim_set_position_origin(sim *world, bool centres);
bool sim_set_layer(sim *world, actor_ref actor, uint32_t layer, error *err);
bool sim_set_patrol(sim *world, actor_ref actor, const vec3 *points, uint32_t count, error *err);
/* B93. Without a place, it is where the source is once the tick's inputs are in. */
bool sim_make_noise(sim *world, actor_ref source, const vec3 *place, float loudness, error *err);
bool sim_report_damage(sim *world, actor_ref victim, actor_ref source, float amount, error *err);
/* B94. A zero `other`: everyone. */
bool sim_forget(sim *world, actor_ref actor, actor_ref other, error *err);

/* ---- Looks ---- */

typedef struct sim_remembered {
    actor_ref actor;
    vec3 place;
    float threat;
    int64_t age;
    bool is_seen, is_chosen;
} sim_remembered;

/* One `sense` service of an agent. It lasts until the callback returns. */
typedef struct sim_sense {
    uint32_t node; /* Its number in the catalog. */
    const char *name;
    bool is_active;
    float range, lose_range, half_angle, hearing;
    const sim_remembered *memory;
    uint32_t remembered;
    const char *verdict; /* Whether it would see the other actor now, and why not. "" without one. */
} sim_sense;

/* `other` may be zero. Nothing is visited for an actor without an agent. False when memory runs out. */
bool sim_each_sense(const sim *world, actor_ref actor, actor_ref other,
                    void (*visit)(void *context, const sim_sense *sense), void *context);

typedef struct sim_near_query {
    vec3 place;
    float radius;
    uint32_t layer;
} sim_near_query;

typedef struct sim_near_batch {
    span queries;            /* Of sim_near_query, which need not be aligned. */
    name_id tag, class_name; /* 0: any. */
    uint32_t most;           /* Actors for each query. */
} sim_near_batch;

/* For each query, appends the number of actors within its radius as 32 bits, and the handles of the nearest. */
bool sim_find_actors_near(const sim *world, sim_near_batch batch, buffer *out, error *err);

#endif
