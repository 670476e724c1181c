/* Input records: what a game sends to change its world. A batch is a run of records, each followed by its tail, which
 * is padded to a multiple of 8 bytes. Queued batches are stored, so only append kinds. */
#ifndef SCHEMA_WIRE_INPUTS_H
#define SCHEMA_WIRE_INPUTS_H

#include "core/base/terms.h"

typedef enum input_sender {
    SENDER_WRITER = 1,
    SENDER_DRIVER = 2,
    SENDER_OPERATOR = 4,
    SENDER_ANY = SENDER_WRITER | SENDER_DRIVER | SENDER_OPERATOR
} input_sender;

/* A row for each kind: its name, who may send it, and the function of daemon/input/kinds.c that applies it. The comment
 * above a row lists the fields that the kind uses beside `actor`. */
#define INPUT_KINDS(ROW)                                                                                               \
    /* name, type, option: cleared; the value, or a tail of text. An enum may have both. */                            \
    ROW(INPUT_KEY, SENDER_ANY, apply_key)                                                                              \
    /* number: the run; option: the result. */                                                                         \
    ROW(INPUT_FINISH, SENDER_ANY, apply_finish)                                                                        \
    /* vector; option: 0 for the position, 1 for the forward vector. */                                                \
    ROW(INPUT_VECTOR, SENDER_ANY, apply_vector)                                                                        \
    /* actor.slot: the first; option likewise; a tail of vectors. */                                                   \
    ROW(INPUT_VECTORS, SENDER_ANY, apply_vectors)                                                                      \
    /* vector.x: the radius; vector.y: the half height. */                                                             \
    ROW(INPUT_SIZE, SENDER_ANY, apply_size)                                                                            \
    /* A tail of names. */                                                                                             \
    ROW(INPUT_TAGS, SENDER_ANY, apply_tags)                                                                            \
    /* name */                                                                                                         \
    ROW(INPUT_CLASS, SENDER_ANY, apply_class)                                                                          \
    /* name; other: the parent. No actor. */                                                                           \
    ROW(INPUT_DEFINE_CLASS, SENDER_ANY, apply_define_class)                                                            \
    ROW(INPUT_STOP, SENDER_ANY, apply_stop)                                                                            \
    /* name: the tag; number: microseconds; option: add to the existing one. */                                        \
    ROW(INPUT_COOLDOWN, SENDER_ANY, apply_cooldown)                                                                    \
    /* name: the tag; other: the tree. */                                                                              \
    ROW(INPUT_SUBTREE, SENDER_ANY, apply_subtree)                                                                      \
    /* name: the condition; option: the result. */                                                                     \
    ROW(INPUT_PUBLISH, SENDER_ANY, apply_publish)                                                                      \
    /* name; option: open. No actor. */                                                                                \
    ROW(INPUT_AREA, SENDER_ANY, apply_area)                                                                            \
    /* number */                                                                                                       \
    ROW(INPUT_USER, SENDER_ANY, apply_user)                                                                            \
    /* name: the class; number: the id; a tail of an input_body and the actor's name. */                               \
    ROW(INPUT_ADD_ACTOR, SENDER_DRIVER, apply_add_actor)                                                               \
    /* option: clear keys. */                                                                                          \
    ROW(INPUT_REMOVE_ACTOR, SENDER_DRIVER, apply_remove_actor)                                                         \
    /* name: the tree; number: the user's word; option: agent_option; a tail of a seed, or none. */                    \
    ROW(INPUT_ADD_AGENT, SENDER_DRIVER, apply_add_agent)                                                               \
    ROW(INPUT_REMOVE_AGENT, SENDER_DRIVER, apply_remove_agent)                                                         \
    /* name: the tree, or 0. */                                                                                        \
    ROW(INPUT_RESTART_AGENT, SENDER_DRIVER | SENDER_OPERATOR, apply_restart_agent)                                     \
    /* option: paused. */                                                                                              \
    ROW(INPUT_PAUSE_AGENT, SENDER_DRIVER | SENDER_OPERATOR, apply_pause_agent)                                         \
    /* number: the user's word; a tail of the exported state. */                                                       \
    ROW(INPUT_IMPORT_AGENT, SENDER_DRIVER, apply_import_agent)                                                         \
    /* A tail of the group's name, or none. */                                                                         \
    ROW(INPUT_GROUP, SENDER_ANY, apply_group)                                                                          \
    /* As INPUT_COOLDOWN; a tail of the group's name, or none for the world. No actor. */                              \
    ROW(INPUT_SHARED_COOLDOWN, SENDER_ANY, apply_shared_cooldown)                                                      \
    /* option: positions are centres. No actor. */                                                                     \
    ROW(INPUT_POSITION_ORIGIN, SENDER_ANY, apply_position_origin)                                                      \
    /* other: the layer. */                                                                                            \
    ROW(INPUT_LAYER, SENDER_ANY, apply_layer)                                                                          \
    /* A tail of points. */                                                                                            \
    ROW(INPUT_PATROL, SENDER_ANY, apply_patrol)                                                                        \
    /* real: the loudness; a tail of the place, or none. */                                                            \
    ROW(INPUT_NOISE, SENDER_ANY, apply_noise)                                                                          \
    /* target: the source; a tail of the amount. */                                                                    \
    ROW(INPUT_DAMAGE, SENDER_ANY, apply_damage)                                                                        \
    /* target: whom it forgets, or none for everyone. */                                                               \
    ROW(INPUT_FORGET, SENDER_ANY, apply_forget)                                                                        \
    /* option: the motion_kind; vector: speed, acceleration and turn rate; name: the pace. */                          \
    ROW(INPUT_MOTION, SENDER_ANY, apply_motion)

#define INPUT_KIND_NAME(kind, senders, apply) kind,
typedef enum input_kind { INPUT_NO_KIND, INPUT_KINDS(INPUT_KIND_NAME) INPUT_KIND_END } input_kind;

enum agent_option { AGENT_OPTION_NO_CONTROLLER = 1, AGENT_OPTION_ONCE = 2 };

typedef struct input_record {
    uint8_t kind, option, type, reserved;
    uint32_t tail; /* Its size without the padding. */
    actor_ref actor;
    union {
        struct {
            uint32_t name;
            union {
                int32_t integer;
                float real;
                vec3 vector;
                actor_ref target;
                uint32_t other;
            };
        };
        struct {
            uint32_t before_number[2];
            uint64_t number;
        };
    };
} input_record;

typedef struct input_body {
    vec3 position, forward;
    float radius, half_height;
} input_body;

static inline size_t input_padded(size_t tail)
{
    return (tail + 7) & ~(size_t)7;
}

/* False for a number that is no kind. */
static inline bool input_may_be_sent(uint8_t kind, input_sender sender)
{
#define INPUT_KIND_SENDERS(kind, senders, apply) [kind] = (senders),
    static const uint8_t senders[UINT8_MAX + 1] = {INPUT_KINDS(INPUT_KIND_SENDERS)};
    return senders[kind] & sender;
}

/* Whether it adds, removes or controls an actor or an agent. The driver's mirror shows such an input at once. */
static inline bool input_is_structural(uint8_t kind)
{
    return !input_may_be_sent(kind, SENDER_WRITER);
}

/* Whether an export of its actor covers it. What concerns the actor's body or its place in the world is the game's to
 * give it in the new world. */
static inline bool input_travels_with_agent(uint8_t kind)
{
    return kind == INPUT_KEY || kind == INPUT_FINISH || kind == INPUT_STOP || kind == INPUT_COOLDOWN ||
           kind == INPUT_SUBTREE || kind == INPUT_PUBLISH || kind == INPUT_ADD_AGENT || kind == INPUT_REMOVE_AGENT ||
           kind == INPUT_RESTART_AGENT || kind == INPUT_PAUSE_AGENT || kind == INPUT_IMPORT_AGENT ||
           kind == INPUT_GROUP;
}

/* Whether it may reach all members of a group, or decide which group an actor's later writes reach. */
static inline bool input_concerns_group(uint8_t kind)
{
    return kind == INPUT_KEY || kind == INPUT_SHARED_COOLDOWN || kind == INPUT_GROUP || kind == INPUT_ADD_AGENT ||
           kind == INPUT_RESTART_AGENT;
}

/* Another process may be changing the original, so only the copy may be read. */
static inline void input_copy(input_record *record, const char *original)
{
    memcpy(record, original, sizeof *record);
    __asm__("" : "+m"(*record)); /* Keeps the compiler from reading the original again. */
}

/* Copies the next record, and checks that the copy's tail lies in the batch.
 * False at the end, and at a record that is cut short or of no known kind: `*batch` is then not empty. */
static inline bool input_next(span *batch, input_record *record, span *tail)
{
    if (batch->size < sizeof *record)
        return false;
    input_copy(record, batch->bytes);
    size_t size = sizeof *record + input_padded(record->tail);
    if (size > batch->size || record->kind == INPUT_NO_KIND || record->kind >= INPUT_KIND_END)
        return false;
    *tail = (span){batch->bytes + sizeof *record, record->tail};
    *batch = (span){batch->bytes + size, batch->size - size};
    return true;
}

/* Whether the batch is made of whole records that its sender may send. */
bool inputs_check(span batch, input_sender sender, error *err);
/* Appends a record and its tail. */
void input_put(buffer *batch, input_record record, span tail);

/* The value's text is the record's tail. */
static inline input_record input_of_key(actor_ref actor, uint32_t key, const key_value *value)
{
    input_record record = {.kind = INPUT_KEY, .option = value->cleared, .type = (uint8_t)value->type, .actor = actor};
    record.name = key;
    record.vector = value->vector;
    return record;
}

static inline key_value input_key_value(const input_record *record, span tail)
{
    return (key_value){
        .type = (key_type)record->type, .cleared = record->option, .vector = record->vector, .text = tail};
}

#endif
