/* The inside of a copse_world: one session. */
#ifndef LIBCLIENT_WORLD_WORLD_H
#define LIBCLIENT_WORLD_WORLD_H

#include "core/base/limits.h"
#include "libclient/client.h"
#include "libclient/world/mirror.h"
#include "schema/wire/inputs.h"
#include "schema/wire/link.h"
#include "schema/wire/tick.h"

typedef enum tick_phase {
    PHASE_IDLE,
    PHASE_WAITING, /* For a part. */
    PHASE_ASKING   /* The game owes answers. */
} tick_phase;

/* The next batch, after room for an order's head. It lies in the link's segment while that is free, and otherwise in
 * the staging buffer. All NULL before its first record, and for a session that may not write. */
typedef struct input_area {
    char *start, *cursor, *limit;
} input_area;

/* Key writes made during a tick. They reach the mirror when it ends, and reads find them here until then. */
typedef struct early_writes {
    map offset_by_key;
    size_t indexed; /* Bytes of the batch. */
    arena texts;
} early_writes;

struct copse_world {
    client_part part;
    copse_client *client;
    input_area inputs;
    tick_phase phase;
    session_role role;
    struct mirror mirror;

    char name[LIMIT_NAME_BYTES + 1];
    json_int_t token;
    bool linked; /* Ticks go through `link`. */
    shm_link link;
    spin_habit spins;
    channel *channel; /* Otherwise the session lasts as long as this. */
    error ended;      /* Why the session is over; ERROR_NONE until then. */

    bool created;
    up_axis up;
    length_unit unit;
    uint32_t most_actors;
    size_t most_input_bytes;
    reply_head last_tick; /* The last finished tick. */
    map layout_by_tree;   /* Forgotten when the revision changes. */

    buffer staging;
    early_writes early;

    bool gathering; /* More parts of the reply are to come. */
    buffer gathered_items, gathered_updates;
    copse_event_list events;
    copse_question_list questions;
    buffer answers;
    copse_check_fn *check;
    void *check_context;
    bool in_check;

    ARRAY(copse_vec3) waypoints; /* Of the last navigation call. */
};

static inline actor_ref ref_of(copse_actor actor)
{
    return (actor_ref){actor.slot, actor.generation};
}

static inline vec3 vec3_of(copse_vec3 vector)
{
    return (vec3){vector.x, vector.y, vector.z};
}

static inline copse_vec3 public_vec3(vec3 vector)
{
    return (copse_vec3){vector.x, vector.y, vector.z};
}

static inline bool vec3_is_finite(copse_vec3 vector)
{
    return __builtin_isfinite(vector.x) && __builtin_isfinite(vector.y) && __builtin_isfinite(vector.z);
}

/* ---- Failures. Each is recorded in the client. ---- */

/* Ends the session for this cause. From then on, calls give it again. */
copse_status world_end(copse_world *world, const error *why);
/* The same, for the client's last failure. */
copse_status world_end_as_failed(copse_world *world);
copse_status world_fail_memory(const copse_world *world);
/* For a handle that mirror_slot_of does not know. */
copse_status world_fail_actor(const copse_world *world, copse_actor actor);
copse_status world_fail_no_agent(const copse_world *world, copse_actor actor);
/* Whether it is a handle of this world. `what` opens the message. */
copse_status world_check_name(const copse_world *world, copse_name name, const char *what);
/* Whether the session lasts and is the driver's. `what` is something to do, such as "tick". */
copse_status world_check_driver(const copse_world *world, const char *what);
copse_status world_check_idle(const copse_world *world, const char *what);

/* ---- Requests ---- */

/* Adds the world's name and the session's token to `arguments`, which it takes over. NULL stands for no memory. */
json_t *world_address(const copse_world *world, json_t *arguments);
/* A request of this session beside its ticks. Updates in the reply go to the mirror. `reply` may be NULL. */
copse_status world_call(copse_world *world, const char *operation, json_t *arguments, span bytes, client_reply *reply);
/* The layout that the tree will have in the next tick. */
copse_status world_tree_layout(copse_world *world, copse_name tree, uint32_t *layout);

/* ---- Replies ---- */

/* Takes one part of a reply. With `in_place`, its bytes stay until the next order. Any failure ends the session. */
copse_status world_take_part(copse_world *world, span bytes, bool in_place);
/* Takes this first part of a request's reply, and asks for the others. */
copse_status world_take_parts(copse_world *world, span first);
/* Gives the questions to the check callback, and leaves a byte for each in `world->answers`. */
copse_status world_ask_game(copse_world *world, copse_question_list questions);

/* ---- The next batch ---- */

copse_status inputs_grow(copse_world *world, size_t more);

/* Makes sure that a record with this much tail fits. */
static inline copse_status inputs_reserve(copse_world *world, size_t tail)
{
    size_t size = sizeof(input_record) + input_padded(tail);
    return (uintptr_t)world->inputs.limit - (uintptr_t)world->inputs.cursor >= size ? COPSE_OK
                                                                                    : inputs_grow(world, size);
}

/* After inputs_reserve: a record for the caller to fill in where it lies. The frequent inputs are written so, because
 * reading back one that was put together on the stack would wait for every earlier store that missed the cache. */
static inline input_record *inputs_open(copse_world *world, input_kind kind, copse_actor actor)
{
    input_record *record = (input_record *)world->inputs.cursor;
    world->inputs.cursor += sizeof *record;
    memset(record, 0, sizeof *record);
    record->kind = (uint8_t)kind;
    record->actor.slot = actor.slot;
    record->actor.generation = actor.generation;
    return record;
}

/* After inputs_reserve. Returns where the caller is to write the tail. */
char *inputs_append(copse_world *world, input_record record, size_t tail);
copse_status inputs_put(copse_world *world, input_record record, span tail);
/* The same for a record without a tail, if its actor is there. */
copse_status inputs_put_for(copse_world *world, copse_actor actor, input_record record);

/* The records so far. */
span inputs_written(const copse_world *world);
/* They have been sent. */
void inputs_forget(copse_world *world);
/* After the daemon's updates: lays what was written meanwhile over them. The phase is idle again. */
bool inputs_catch_up(copse_world *world, error *err);
/* Replaces `*value` if this key was written during the tick. False when memory runs out. */
bool inputs_find_early_write(copse_world *world, actor_ref actor, name_id key, key_value *value);

#endif
