/* A batch holds the inputs that a session has written for the next tick. */
#ifndef LIBCLIENT_WORLD_BATCH_H
#define LIBCLIENT_WORLD_BATCH_H

#include "libclient/world/session.h"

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
/* Lays the inputs that were written during a tick over the mirror. False when memory runs out. */
bool inputs_show_in_mirror(copse_world *world);
/* From the staging buffer, if the session has a link. */
bool inputs_move_to_link(copse_world *world, error *err);
/* From the link. False when memory runs out. */
bool inputs_move_to_staging(copse_world *world);
/* During an outage, once the batch has grown enough: drops the positions and forward vectors that later ones replace.
 */
void inputs_compact(copse_world *world);
/* After the daemon's updates: lays what was written meanwhile over them. The phase is idle again. */
bool inputs_catch_up(copse_world *world, error *err);
/* B81: moves what the open round has written for its immediate services out of the batch, and behind a copy of
 * `*answers`, which it then points to. False when memory runs out. */
bool inputs_take_service_writes(copse_world *world, span *answers);
/* Replaces `*value` if this key was written during the tick. False when memory runs out. */
bool inputs_find_early_write(copse_world *world, actor_ref actor, name_id key, key_value *value);

#endif
