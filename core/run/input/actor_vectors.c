/* Setting actors' positions and forward vectors, one by one and in bulk. */
#include "core/run/bulk_input.h"
#include "core/run/state/sim_state.h"

#include <inttypes.h>
#include <stdatomic.h>

enum { VECTORS_PER_JOB = 16384 };

bool sim_set_vector(sim *world, actor_column column, actor_ref actor, vec3 value, error *err)
{
    actor_table *actors = &world->actors;
    bool positions = column == COLUMN_POSITION;
    if (!actors_check(actors, actor, err))
        return false;
    if (!vec3_is_finite(value))
        return FAIL(err, ERROR_INVALID, "the %s of actor %" PRIu64 " is not finite",
                    positions ? "position" : "forward vector", actors->bodies[actor.slot].id);
    actors_set_vector(actors, column, actor.slot, value);
    return true;
}

/* The first slot from `slot` on, or `end`, that is empty or not as asked. */
static uint32_t next_slot(const actor_table *actors, uint32_t slot, uint32_t end, bool empty)
{
    uint64_t flip = empty ? 0 : UINT64_MAX, wanted = UINT64_MAX << slot % 64;
    for (uint32_t word = slot / 64; word < bits_words(end); word++, wanted = UINT64_MAX) {
        uint64_t found = (actors->empty[word] ^ flip) & wanted;
        if (!found)
            continue;
        slot = word * 64 + (uint32_t)__builtin_ctzll(found);
        return slot < end ? slot : end;
    }
    return end;
}

typedef struct bulk_copy {
    const sim *world;
    const sim_vectors *given;
    bool shared; /* Among workers. */
    _Atomic uint32_t skipped;
} bulk_copy;

static void copy_job(void *data, uint32_t job, uint32_t worker)
{
    bulk_copy *copy = data;
    const sim_vectors *given = copy->given;
    if (!job) {
        if (given->meanwhile)
            given->meanwhile(given->data, job, worker);
        return;
    }
    const actor_table *actors = &copy->world->actors;
    const vector_column *to = actors_column(actors, given->column);
    uint32_t done = (job - 1) * VECTORS_PER_JOB, first = given->first_slot + done, skipped = 0;
    uint32_t end = first + (given->count - done < VECTORS_PER_JOB ? given->count - done : VECTORS_PER_JOB);
    for (uint32_t slot = next_slot(actors, first, end, false); slot < end;) {
        uint32_t gap = next_slot(actors, slot, end, true);
        skipped += copy->world->kernels->copy_finite(to, slot, given->values + (slot - given->first_slot), gap - slot,
                                                     copy->shared);
        slot = next_slot(actors, gap, end, false);
    }
    if (skipped)
        copy->skipped += skipped;
}

bool sim_set_vectors(sim *world, const sim_vectors *given, error *err)
{
    actor_table *actors = &world->actors;
    bool positions = given->column == COLUMN_POSITION;
    uint32_t first = given->first_slot, end = first + given->count;
    if (first > actors->slots || given->count > actors->slots - first)
        return FAIL(err, ERROR_INVALID, "%u slots from %u go past the last, %u", given->count, first, actors->slots);
    bulk_copy copy = {world, given, given->count > VECTORS_PER_JOB && world->def.executor.workers > 1, 0};
    uint32_t jobs = 1 + (given->count + VECTORS_PER_JOB - 1) / VECTORS_PER_JOB;
    if (copy.shared)
        sim_for_each(world, jobs, copy_job, &copy);
    else /* Job 0 goes last, so that the copy does not push its work out of the cache. */
        for (uint32_t job = 1; job <= jobs; job++)
            copy_job(&copy, job % jobs, 0);
    for (uint32_t slot = first; slot < end; slot += ACTORS_PER_PAGE - slot % ACTORS_PER_PAGE)
        actors_note_change(actors, slot, positions ? CHANGED_POSITIONS : CHANGED_FORWARDS);
    uint32_t skipped = copy.skipped;
    return !skipped || FAIL(err, ERROR_INVALID, "%u of the %s for slots %u to %u were not finite", skipped,
                            positions ? "positions" : "forward vectors", first, end - 1);
}
