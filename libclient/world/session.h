/* A copse_world is one session: this process's attachment to a world. */
#ifndef LIBCLIENT_WORLD_SESSION_H
#define LIBCLIENT_WORLD_SESSION_H

#include "core/base/limits.h"
#include "libclient/channel.h"
#include "libclient/mirror/mirror.h"
#include "libclient/world/answer_memory.h"
#include "schema/wire/inputs.h"
#include "schema/wire/link.h"
#include "schema/wire/tick.h"

typedef enum tick_phase {
    PHASE_IDLE,
    PHASE_WAITING,    /* For a part. */
    PHASE_ASKING,     /* The game owes answers. */
    PHASE_INTERRUPTED /* The daemon went during the tick. It is completed once the session has been resumed. */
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

/* The order of the tick that is under way, which a new daemon may need again. */
typedef struct sent_order {
    size_t size;
    bool is_in_link; /* It still lies in the segment, but for its first bytes, which later orders have overwritten. */
    buffer bytes;    /* Those first bytes, or else all. */
} sent_order;

/* From the daemon's going until the session is resumed and any interrupted tick is sent again. */
struct outage {
    error cause; /* ERROR_NONE once the session has been resumed. */

    /* An attempt to resume that has had no reply yet. */
    channel *channel;
    int socket; /* For its link, or -1. */
    int64_t patient_until;

    bool has_lost_round;    /* The game is answering questions of the daemon that has gone. */
    bool daemon_has_tick;   /* The interrupted tick was completed, and only its reply was lost. */
    bool daemon_has_round;  /* Or it is still open, since only the connection broke. */
    bool game_went_on;      /* It has written inputs since it was told of the interruption. */
    size_t written_before;  /* Bytes of the next batch at that time. */
    size_t compacted_bytes; /* Those that it had after it was last compacted. */

    /* The game may still be reading events or questions in one of these. */
    segment last_segment;
    channel *last_channel;
};

struct copse_world {
    client_part part;
    copse_client *client;
    input_area inputs;
    tick_phase phase;
    session_role role;
    struct mirror mirror;

    char name[LIMIT_NAME_BYTES + 1];
    uint32_t host; /* Of the client's, the one that has the session, or that is to be tried for it. */
    json_int_t token;
    json_int_t identity, lineage; /* By these a session is resumed. The first is 0 if the daemon cannot do that. */
    uint32_t answer_timeout_ms;
    bool uses_link; /* `linked` is false during an outage. */
    bool linked;    /* Ticks go through `link`. */
    shm_link link;
    spin_habit spins;
    channel *channel; /* Otherwise the session lasts as long as this. */
    error ended;      /* Why the session is over; ERROR_NONE until then. */

    struct outage outage;
    int descriptor; /* An epoll set that outlasts the transport; -1 until the game asks for it. */

    bool created;
    up_axis up;
    length_unit unit;
    uint32_t most_actors;
    size_t most_input_bytes;
    reply_head last_tick; /* The last finished tick. */
    map layout_by_tree;   /* Forgotten when the revision changes. */

    buffer last_export;
    buffer staging;
    sent_order sent;
    uint64_t submitted_bytes; /* A writer's, which the daemon has confirmed. */
    size_t offered_bytes;     /* Of a writer's batch, which the daemon may have. */
    early_writes early;

    bool gathering; /* More parts of the reply are to come. */
    buffer gathered_items, gathered_updates;
    copse_event_list events;
    copse_hold *hold; /* Of those events, or NULL. */
    copse_question_list questions;
    buffer answers;
    answer_memory given;
    copse_check_fn *check;
    void *check_context;
    size_t written_before_round; /* Bytes of the batch. */
    buffer answers_with_writes;
    bool in_check;
    char asked_group[LIMIT_NAME_BYTES + 1]; /* What copse_get_group gave last. */

    /* Of the last navigation call. */
    path_list answered_paths;
    ARRAY(copse_vec3) answered_normals;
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

#endif
