/* The types and constants that the engine, the wire protocol and the client share. Their numbers are stored and sent,
 * so only append to them. */
#ifndef CORE_BASE_TERMS_H
#define CORE_BASE_TERMS_H

#include "core/base/buffer.h"

typedef struct vec3 {
    float x, y, z;
} vec3;

/* All zero: no actor. Generations start at 1 and grow with each reuse of the slot. */
typedef struct actor_ref {
    uint32_t slot, generation;
} actor_ref;

typedef enum up_axis { UP_Z, UP_Y } up_axis;
typedef enum length_unit { UNIT_CM, UNIT_M } length_unit;
typedef enum path_query { PATH_RAYCAST_2D, PATH_HIERARCHICAL, PATH_REGULAR } path_query;
typedef enum result { RESULT_NONE, RESULT_SUCCESS, RESULT_FAILURE, RESULT_ABORTED, RESULT_COUNT } result;

typedef enum key_type {
    KEY_BOOL,
    KEY_INT,
    KEY_FLOAT,
    KEY_ENUM,
    KEY_NAME,
    KEY_STRING,
    KEY_VECTOR,
    KEY_ROTATOR,
    KEY_ACTOR,
    KEY_CLASS,
    KEY_TYPE_COUNT
} key_type;

typedef enum event_kind {
    EVENT_START,
    EVENT_ABORT,
    EVENT_FINISH,
    EVENT_DONE,
    EVENT_CHECK,
    EVENT_EXECUTION_START,
    EVENT_EXECUTION_FINISH,
    EVENT_OBSERVER_ACTIVATED,
    EVENT_OBSERVER_DEACTIVATED,
    EVENT_TICK,
    EVENT_ACTIVATED,
    EVENT_DEACTIVATED,
    EVENT_SEARCH_START,
    EVENT_PATH,
    EVENT_KEY_CHANGED,
    EVENT_LINK_ENTERED,
    EVENT_LINK_LEFT,
    EVENT_KIND_COUNT
} event_kind;

enum event_flag {
    EVENT_FLAG_AI = 1 << 0,       /* The AI form (B57). */
    EVENT_FLAG_RESUMED = 1 << 1,  /* It began before this driver attached, or in another world. */
    EVENT_FLAG_LATENT = 1 << 2,   /* An abort that awaits an acknowledgement (B33). */
    EVENT_FLAG_PARTIAL = 1 << 3,  /* A path that stops short of its goal. */
    EVENT_FLAG_BUILT_IN = 1 << 4, /* Of a task that the daemon performs itself, such as `wait`. */
    EVENT_FLAG_DURABLE = 1 << 5,  /* The start of a `durable` action. */
    /* Of an immediate service (B81). Its question has the first, and the others for what it stands for. */
    EVENT_FLAG_IMMEDIATE = 1 << 8,
    EVENT_FLAG_SEARCH_START = 1 << 9,
    EVENT_FLAG_TICK = 1 << 10,
};

/* In a subscription, beside the bits of event kinds: also send the events of built-in tasks. */
#define EVENTS_OF_BUILT_IN_TASKS (UINT32_C(1) << 30)

/* These two have the layout of copse_event and copse_question, so they reach the game without being converted. */
typedef struct tick_event {
    actor_ref actor;
    uint64_t user, run;
    uint32_t node, name;
    uint8_t kind, result;
    uint16_t flags;
    union {
        float elapsed;
        uint32_t cause, path;
    };
} tick_event;

typedef struct tick_question {
    actor_ref actor;
    uint64_t user;
    uint32_t node, condition, flags, reserved;
} tick_question;

/* Who moves an actor. */
typedef enum motion_kind { MOTION_GAME, MOTION_STEER, MOTION_COPSE, MOTION_KIND_COUNT } motion_kind;

/* Why a move_to failed: the `cause` of its finish event. */
typedef enum move_failure {
    MOVE_FAILURE_NONE, /* It did not, or the game ended it. */
    MOVE_FAILURE_NO_CONTROLLER,
    MOVE_FAILURE_NO_GOAL,
    MOVE_FAILURE_NO_NAVIGATION,
    MOVE_FAILURE_OFF_MESH,
    MOVE_FAILURE_NO_PATH,
    MOVE_FAILURE_STUCK,
} move_failure;

#define FOOTING_NONE UINT32_MAX

enum { CLEARING_SIDES = 6 };

/* A clearing is the inside of a level polygon, less a margin. A step that ends in it needs no look at the mesh. Its
 * sides are half planes over the world's two horizontal axes. A zeroed clearing is empty. */
typedef struct clearing {
    float x[CLEARING_SIDES], y[CLEARING_SIDES], depth[CLEARING_SIDES];
} clearing;

/* The offset is from the point of its footing. */
static inline bool clearing_holds(const clearing *area, float x, float y)
{
    bool inside = true;
#pragma GCC unroll 6
    for (int i = 0; i < CLEARING_SIDES; i++)
        inside &= area->x[i] * x + area->y[i] * y + area->depth[i] > 0;
    return inside;
}

/* Where a walker stands on a navigation mesh. It keeps this from step to step, which saves looking for its polygon and
 * holds it to its own floor where several lie above each other. */
typedef struct footing {
    vec3 point;       /* On the floor. */
    uint32_t polygon; /* Or FOOTING_NONE. Any number is safe to pass. */
    clearing around;
} footing;

/* What motion tells the game of an actor. The facing is zero if Copse has none for an actor that the game turns. */
typedef struct actor_pose {
    uint32_t slot, motion;
    vec3 position, velocity, facing;
} actor_pose;

/* Who shares a key, a cooldown or a claim (B82). Stored. */
typedef enum share_scope { SCOPE_ACTOR, SCOPE_GROUP, SCOPE_WORLD, SCOPE_COUNT } share_scope;

/* A key's value on its way into or out of a blackboard. */
typedef struct key_value {
    key_type type;
    bool cleared; /* If set, the fields below mean nothing (B7). */
    union {
        int32_t integer; /* Bool (0 or 1), int, and an enum's position. */
        float real;
        vec3 vector; /* Also a rotator: pitch, yaw, roll. */
        actor_ref actor;
    };
    span text; /* Name, string and class; in a document, also an actor's name. Borrowed. */
} key_value;

/* The first four bytes of what copse_export_agent gives for an actor without an agent: "CPSC". */
#define EXPORT_MARK_COOLDOWNS UINT32_C(0x43535043)

/* The names of these constants in documents and traces. Each list ends with NULL. */
extern const char *const up_axis_names[], *const length_unit_names[], *const path_query_names[];
extern const char *const share_scope_names[], *const motion_kind_names[], *const move_failure_names[];
extern const char *const result_names[], *const key_type_names[], *const event_kind_names[];

/* The position of `word` in such a list, ignoring ASCII case, or -1. */
int term_find(const char *const *names, span word);

/* Rounds to the nearest microsecond. False if `seconds` is NaN or beyond LIMIT_DURATION_MICROS either way. */
bool micros_from_seconds(double seconds, int64_t *micros);

#endif
