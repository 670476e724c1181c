/* The bytes of a tick, as in docs/ticks.md. The driver sends orders, and gets one part for each.
 * Shared memory and ZeroMQ frames carry the same bytes. These structs have no padding, and their layout is fixed. */
#ifndef SCHEMA_WIRE_TICK_H
#define SCHEMA_WIRE_TICK_H

#include "core/base/terms.h"

typedef enum session_role { SESSION_DRIVER, SESSION_WRITER, SESSION_READER } session_role;
typedef enum session_start { START_RESUME, START_RESTART_AGENTS, START_FRESH } session_start;

/* As requests spell them. Each list ends with NULL. */
extern const char *const session_role_names[], *const session_start_names[], *const nav_call_names[];

typedef enum order_kind {
    ORDER_TICK = 1, /* Input records follow. */
    ORDER_ANSWERS,  /* A byte follows for each question; then perhaps padding to 8, and the writes of B81. */
    ORDER_MORE,
    ORDER_REPEAT /* After a session is resumed: the last tick's reply once more. */
} order_kind;

typedef struct order_head {
    uint32_t kind;
    int32_t dt_fraction; /* What rounding dt has left, from minus to plus half of DT_FRACTION_UNIT. */
    int64_t dt;
} order_head;

#define DT_FRACTION_UNIT (INT64_C(1) << 30) /* One microsecond. */

typedef enum reply_kind {
    REPLY_ROUND = 1, /* The items are questions. */
    REPLY_DONE,      /* The items are events. */
    REPLY_REFRESH    /* There are no items. */
} reply_kind;

/* The items follow, then the updates. A long reply is cut between two items, or anywhere in its updates. */
typedef struct reply_head {
    uint32_t kind;
    uint32_t more; /* 1: the reply goes on in another part. */
    uint32_t items, update_bytes;
    uint64_t tick;
    int64_t now;
    uint64_t revision, saved_tick;
} reply_head;

static inline size_t reply_item_size(uint32_t kind)
{
    return kind == REPLY_ROUND ? sizeof(tick_question) : sizeof(tick_event);
}

typedef struct reply_part {
    reply_head head;
    span items, updates;
} reply_part;

bool reply_part_read(span bytes, reply_part *part, error *err);

/* ---- The bytes of session.evaluate and session.navigate: one record in, and one out, for each query. ---- */

typedef struct evaluation_query {
    actor_ref actor;
    uint64_t answers; /* A bit for each question so far. */
    uint32_t answer_count, reserved;
} evaluation_query;

typedef struct evaluation_reply {
    uint32_t verdict; /* A result. RESULT_NONE: it needs the answer to `question`. */
    uint32_t reserved;
    tick_question question;
} evaluation_reply;

enum { EVALUATION_MOST_ANSWERS = 64 };

typedef enum nav_call {
    CALL_PATH,
    CALL_PATH_EXISTS,
    CALL_RAYCAST,
    CALL_NEAREST_POINT,
    CALL_RANDOM_POINT,
    CALL_SURFACE_MOVE,
    CALL_SIGHT
} nav_call;
typedef enum nav_verdict { VERDICT_NO, VERDICT_YES, VERDICT_PARTIAL, VERDICT_OFF_MESH } nav_verdict;

typedef struct nav_call_query {
    vec3 from, to;
    float radius, half_height;
    uint32_t filter;
    float range;
    uint64_t seed;
} nav_call_query;

/* The waypoints of all follow the last of these. If the request asks for `details`, those of all come next: for a ray
 * its normal, and for a path a varint count of links, each a varint waypoint and the span of its area's name. */
typedef struct nav_call_reply {
    uint32_t verdict;
    vec3 point;
    uint32_t waypoints;
} nav_call_reply;

/* ---- The bytes of session.recall: handles in. For each, a count as 32 bits and so many of these come out. ---- */

typedef struct recalled_actor {
    actor_ref actor;
    vec3 place;
    float age, threat;
    uint32_t node;
    uint8_t is_seen, is_chosen, reserved[2];
} recalled_actor;

/* What a radius or a half height of zero stands for. */
static inline float actor_radius_or_default(float radius, length_unit unit)
{
    return radius != 0 ? radius : unit == UNIT_M ? 0.34F : 34;
}

static inline float actor_half_height_or_default(float half_height, length_unit unit)
{
    return half_height != 0 ? half_height : unit == UNIT_M ? 0.88F : 88;
}

#endif
