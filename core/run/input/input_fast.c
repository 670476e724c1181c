/* The usual inputs, taken in one loop. Whatever is rare or wrong is left to the call for its kind. */
#include "core/groups/shared_keys.h"
#include "core/run/bulk_input.h"
#include "core/run/state/input_queue.h"

enum { LOOK_AHEAD = 24, FETCH_LEAD = 64, GROUP_LEAD = 4, LAST_GROUP_LEAD = 3 * GROUP_LEAD }; /* Inputs. */

/* Another process may be changing the inputs, so each field is read once. */
typedef const volatile plain_input *shared_input;

static inline actor_ref actor_of(shared_input input)
{
    return (actor_ref){input->actor.slot, input->actor.generation};
}

/* Two words in one load. */
static inline uint64_t pair_at(const volatile uint32_t *first)
{
    typedef uint64_t __attribute__((aligned(sizeof(uint32_t)), may_alias)) word_pair;
    return *(const volatile word_pair *)first;
}

/* The memory after an input with a tail makes a wrong hint, which does no harm. */
static ALWAYS_INLINE void prefetch_for(const actor_table *actors, shared_input later)
{
    size_t slot = later->actor.slot;
    if (later->kind != PLAIN_VECTOR) {
        prefetch_at(actors->rows, slot * sizeof(actor_row));
        return;
    }
    const vector_column *column = later->option ? &actors->forwards : &actors->positions;
    prefetch_at(actors->short_generations, slot);
    prefetch_at(column->horizontal, slot * sizeof(vec2));
    prefetch_at(column->heights, slot * sizeof(float));
}

static ALWAYS_INLINE bool find_address(sim *world, actor_ref actor, agent_address *at)
{
    return queue_reserve(world) && actor_has_row(&world->actors, actor) && sim_address_of(world, actor.slot, at);
}

/* Puts `*bits` as an agent's state holds them. False for a value that takes more work, or is not valid. */
static ALWAYS_INLINE bool is_plain(key_type type, uint64_t *bits)
{
    if (type == KEY_ACTOR) {
        *bits &= -(uint64_t)(*bits > UINT32_MAX);
        return true;
    }
    *bits &= UINT32_MAX;
    key_value value = {.type = type, .integer = (int32_t)(uint32_t)*bits};
    return (type == KEY_INT || type == KEY_FLOAT || (type == KEY_BOOL && *bits < 2)) && key_value_is_finite(&value);
}

static ALWAYS_INLINE bool take_key(sim *world, shared_input input, bool by_driver)
{
    agent_address at;
    if (!find_address(world, actor_of(input), &at))
        return false;
    const struct program *program = program_at(world, at);
    name_id key = input->name;
    key_type type = input->type;
    uint64_t bits = pair_at(&input->words[0]) & -(uint64_t)!input->option;
    if (program_use(program, key)->private_type != type || !is_plain(type, &bits))
        return false;
    memcpy(&queue_write(world, at, key, type, by_driver, program)->value, &bits, sizeof bits);
    return true;
}

static ALWAYS_INLINE bool take_finish(sim *world, shared_input input)
{
    agent_address at;
    result outcome = input->option;
    if (outcome >= RESULT_COUNT || !find_address(world, actor_of(input), &at))
        return false;
    queue_finish(world, at, pair_at(&input->words[1]), outcome);
    return true;
}

static ALWAYS_INLINE bool take_vector(actor_table *actors, shared_input input, int busy_column)
{
    int column = input->option;
    actor_ref actor = actor_of(input);
    vec3 value = {input->vector.x, input->vector.y, input->vector.z};
    if (column > COLUMN_FORWARD || column == busy_column || !actor_is_live(actors, actor) || !vec3_is_finite(value))
        return false;
    actors_set_vector(actors, (actor_column)column, actor.slot, value);
    return true;
}

size_t sim_take_plain(sim *world, const plain_input *inputs, size_t count, bool by_driver, int busy_column)
{
    shared_input next = inputs, end = inputs + count;
    for (; next < end && !next->tail; next++) {
        prefetch_in_passing((const void *)next, FETCH_LEAD * sizeof *next);
        if (end - next > LOOK_AHEAD)
            prefetch_for(&world->actors, next + LOOK_AHEAD);
        uint8_t kind = next->kind;
        bool taken = kind == PLAIN_KEY      ? take_key(world, next, by_driver)
                     : kind == PLAIN_FINISH ? take_finish(world, next)
                                            : kind == PLAIN_VECTOR && take_vector(&world->actors, next, busy_column);
        if (!taken)
            break;
    }
    /* A shared key stops this loop, and more of its kind usually follow. */
    if (end - next > LAST_GROUP_LEAD && next->kind == PLAIN_KEY)
        shared_keys_prefetch(world, (const uint32_t[]){next[GROUP_LEAD].actor.slot,
                                                       next[LAST_GROUP_LEAD - GROUP_LEAD].actor.slot,
                                                       next[LAST_GROUP_LEAD].actor.slot});
    return (size_t)(next - (shared_input)inputs);
}
