/* Quicker ways to give a simulation many inputs. They are tuning: each has the same effect as the calls of sim.h for
 * the inputs one by one. docs/performance.md says what each buys. */
#ifndef CORE_RUN_BULK_INPUT_H
#define CORE_RUN_BULK_INPUT_H

#include "core/run/sim.h"

/* A run of slots' vectors. `values` may lie in shared memory: what is stored is what was checked. */
typedef struct sim_vectors {
    actor_column column;
    uint32_t first_slot, count;
    const vec3 *values;
    /* If set, and the slots exist, this is called once as job 0, perhaps while other workers copy. It may write keys,
     * finish runs, and set single vectors of the other column. */
    sim_job *meanwhile;
    void *data;
} sim_vectors;

/* Empty slots are skipped. A value that is not finite is skipped too and makes this fail, but the others are set. */
bool sim_set_vectors(sim *world, const sim_vectors *given, error *err);

enum { PLAIN_KEY = 1, PLAIN_FINISH, PLAIN_VECTOR, NO_COLUMN = -1 };

/* One of the usual inputs. It has the layout of the wire's input record, so it is taken where it lies. */
typedef struct plain_input {
    uint8_t kind;
    uint8_t option; /* Whether the key is cleared; the result; the vector's column. */
    uint8_t type, reserved;
    uint32_t tail;
    actor_ref actor;
    name_id name;
    union {
        uint32_t words[3]; /* A key's value; a run is in the last two. */
        vec3 vector;
    };
} plain_input;

/* A quick way for writes of a bool, int, float or actor, for results, and for vectors that are not of `busy_column`.
 * The inputs may lie in shared memory. Returns how many it took: the next is for the call of its kind to decide. */
size_t sim_take_plain(sim *world, const plain_input *inputs, size_t count, bool by_driver, int busy_column);

#endif
