/* Input records: the one way to change a world. A batch is a run of records, each followed by its tail, which is
 * padded to a multiple of 8 bytes. Queued batches are stored, so only append kinds. */
#ifndef SCHEMA_WIRE_INPUTS_H
#define SCHEMA_WIRE_INPUTS_H

#include "core/base/terms.h"

/* With the fields that each uses beside `actor`. */
typedef enum input_kind {
    INPUT_KEY = 1,      /* name, type, option: cleared; the value, or a tail of text. An enum may have both. */
    INPUT_FINISH,       /* number: the run; option: the result. */
    INPUT_VECTOR,       /* vector; option: 0 for the position, 1 for the forward vector. */
    INPUT_VECTORS,      /* actor.slot: the first; option likewise; a tail of vectors. */
    INPUT_SIZE,         /* vector.x: the radius; vector.y: the half height. */
    INPUT_TAGS,         /* A tail of names. */
    INPUT_CLASS,        /* name */
    INPUT_DEFINE_CLASS, /* name; other: the parent. No actor. */
    INPUT_STOP,
    INPUT_COOLDOWN,     /* name: the tag; number: microseconds; option: add to the existing one. */
    INPUT_SUBTREE,      /* name: the tag; other: the tree. */
    INPUT_PUBLISH,      /* name: the condition; option: the result. */
    INPUT_AREA,         /* name; option: open. No actor. */
    INPUT_USER,         /* number */
    INPUT_ADD_ACTOR,    /* name: the class; number: the id; a tail of an input_body and the actor's name. */
    INPUT_REMOVE_ACTOR, /* option: clear keys. */
    INPUT_ADD_AGENT,    /* name: the tree; number: the user's word; option: agent_option; a tail of a seed, or none. */
    INPUT_REMOVE_AGENT,
    INPUT_RESTART_AGENT, /* name: the tree, or 0. */
    INPUT_PAUSE_AGENT,   /* option: paused. */
    INPUT_IMPORT_AGENT,  /* number: the user's word; a tail of the exported state. */
    INPUT_KIND_END
} input_kind;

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

static inline bool input_is_drivers(uint8_t kind)
{
    return kind >= INPUT_ADD_ACTOR && kind <= INPUT_IMPORT_AGENT;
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
    if (size > batch->size || record->kind < INPUT_KEY || record->kind >= INPUT_KIND_END)
        return false;
    *tail = (span){batch->bytes + sizeof *record, record->tail};
    *batch = (span){batch->bytes + size, batch->size - size};
    return true;
}

/* An operator may send what a writer may, and also restart and pause. */
typedef enum input_sender { SENDER_WRITER, SENDER_DRIVER, SENDER_OPERATOR } input_sender;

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
