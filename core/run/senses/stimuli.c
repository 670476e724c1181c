#include "core/run/senses/stimuli.h"

#include "core/run/agent/blackboard.h"
#include "core/run/senses.h"
#include "core/run/senses/memory.h"
#include "core/run/spatial/actor_index.h"

#include <float.h>

typedef enum stimulus_kind { STIMULUS_NOISE, STIMULUS_DAMAGE, STIMULUS_FORGET } stimulus_kind;

typedef struct stimulus {
    stimulus_kind kind;
    actor_ref source, receiver;
    vec3 place; /* NaN: the source's. */
    float amount;
} stimulus;

/* Seen from above, with numbers that wrap around. A cell is as wide as the loudest noise carries. */
enum { EARSHOT_SIDE = 64 };
enum { LISTENERS_AT_ONCE = 16, LISTENER_LINES = 6 };

struct stimuli {
    ARRAY(stimulus) all;
    point_tree noises; /* A point's id is its place in `all`. */
    float loudest;
    bool failed;
};

/* ---- Inputs ---- */

static bool add(sim *world, stimulus made, error *err)
{
    return ((world->stimuli || (world->stimuli = calloc(1, sizeof *world->stimuli))) &&
            ARRAY_PUSH(world->stimuli->all, made)) ||
           FAIL_MEMORY(err);
}

bool sim_make_noise(sim *world, actor_ref source, const vec3 *place, float loudness, error *err)
{
    if (!(loudness >= 0) || isinf(loudness) || (place && !vec3_is_finite(*place)))
        return FAIL(err, ERROR_INVALID, "a noise needs a finite place, and a finite loudness that is not negative");
    return actors_check(&world->actors, source, err) &&
           add(world,
               (stimulus){STIMULUS_NOISE, source, .place = place ? *place : (vec3){NAN, NAN, NAN}, .amount = loudness},
               err);
}

bool sim_report_damage(sim *world, actor_ref victim, actor_ref source, float amount, error *err)
{
    if (!isfinite(amount))
        return FAIL(err, ERROR_INVALID, "the amount of damage is not finite");
    return actors_check(&world->actors, victim, err) && actors_check(&world->actors, source, err) &&
           add(world, (stimulus){STIMULUS_DAMAGE, source, victim, {NAN, NAN, NAN}, amount}, err);
}

bool sim_forget(sim *world, actor_ref actor, actor_ref other, error *err)
{
    return actors_check(&world->actors, actor, err) &&
           add(world, (stimulus){.kind = STIMULUS_FORGET, .source = other, .receiver = actor}, err);
}

/* ---- One sense ---- */

/* A root's services count as active from the agent's first tick on. */
static bool is_listening(const agent_context *agent, const sense_def *sense)
{
    return bits_has(agent->active, sense->attachment) ||
           (agent->state->flags & AGENT_UNSTARTED && agent->attachments[sense->attachment].node == ROOT_NODE);
}

static void mark_due(agent_context *agent, const sense_def *sense)
{
    set_mark(agent, &agent->attachments[sense->attachment], true);
    agent->chunk->changed = true;
    chunk_wake_and_drop_polls(agent->chunk, agent->row);
}

static bool notices(const agent_context *agent, const sense_def *sense, uint32_t source)
{
    const sim *world = agent->world;
    uint32_t own = agent->state->actor.slot;
    return source != own && actor_layer(world, source) == actor_layer(world, own) &&
           actor_passes(world, source, sense->filter);
}

/* The memory has been expired. */
static void perceive(agent_context *agent, const sense_def *sense, const stimulus *felt)
{
    remembered_actor *known = memory_find(state_memory(agent->state, sense), felt->source);
    double threat = (known ? known->threat : 0.0) + (felt->kind == STIMULUS_DAMAGE ? felt->amount : 0);
    remembered_actor entry = {felt->source, agent->clock, felt->place, (float)fmax(-FLT_MAX, fmin(threat, FLT_MAX)),
                              known && known->is_seen};
    if (known)
        *known = entry;
    else
        memory_add(agent, sense, entry);
    mark_due(agent, sense);
}

static void forget(agent_context *agent, const sense_def *sense, actor_ref other)
{
    sense_memory *memory = state_memory(agent->state, sense);
    for (uint32_t i = memory->count; i--;)
        if (!other.generation || same_actor(memory->actors[i].actor, other))
            memory_drop(memory, &memory->actors[i]);
    mark_due(agent, sense);
}

static void deliver_to_receiver(const sim *world, const stimulus *felt)
{
    agent_address at;
    agent_context agent;
    if (!sim_find_address(world, felt->receiver, &at, NULL))
        return;
    agent_open(&agent, world, at, 0);
    for (const sense_def *sense = agent.program->senses; sense; sense = sense->next)
        if (felt->kind == STIMULUS_FORGET) {
            forget(&agent, sense, felt->source);
        } else if (is_listening(&agent, sense) && notices(&agent, sense, felt->source.slot)) {
            memory_expire(&agent, sense);
            perceive(&agent, sense, felt);
        }
}

/* ---- Noises ---- */

typedef struct listener {
    const agent_context *agent;
    const sense_def *sense;
    double hearing;
    nearest_few heard;
} listener;

static void hear(point_search *search, uint32_t number, double squared)
{
    listener *ears = search->context;
    const stimulus *noise = &ears->agent->world->stimuli->all.items[number];
    double reach = ears->hearing * noise->amount;
    if (squared <= reach * reach && notices(ears->agent, ears->sense, noise->source.slot))
        nearest_few_add(&ears->heard, search, (near_point){squared, number});
}

static int as_sent(const void *left, const void *right)
{
    const near_point *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static void listen_with(agent_context *agent, const sense_def *sense)
{
    const sim *world = agent->world;
    uint32_t slot = agent->state->actor.slot;
    near_point heard[LIMIT_HEARD_NOISES + 1];
    listener ears = {agent, sense, length_of(agent, sense->hearing), {heard, LIMIT_HEARD_NOISES, 0}};
    double reach = ears.hearing * world->stimuli->loudest;
    if (ears.hearing > 0)
        point_tree_search(&world->stimuli->noises,
                          &(point_search){column_get(&world->actors.positions, slot), actor_layer(world, slot),
                                          reach * reach, UINT32_MAX, hear, &ears});
    if (!ears.heard.count)
        return;
    qsort(heard, ears.heard.count, sizeof *heard, as_sent);
    memory_expire(agent, sense);
    for (uint32_t i = 0; i < ears.heard.count; i++)
        perceive(agent, sense, &world->stimuli->all.items[heard[i].id]);
}

static void listen_at(const sim *world, agent_address at)
{
    agent_context agent;
    agent_open(&agent, world, at, 0);
    for (const sense_def *sense = agent.program->senses; sense; sense = sense->next)
        if (is_listening(&agent, sense))
            listen_with(&agent, sense);
}

/* The agents lie far apart in memory, so all are asked for before the first is read. */
static void listen_in_slots(const sim *world, const uint32_t *slots, uint32_t count)
{
    agent_address agents[LISTENERS_AT_ONCE];
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += sim_address_of(world, slots[i], &agents[found]);
    for (uint32_t i = 0; i < found; i++)
        prefetch_bytes(state_of(agents[i]), (size_t)LISTENER_LINES * LINE_BYTES);
    for (uint32_t i = 0; i < found; i++)
        listen_at(world, agents[i]);
}

/* Of the senses of running trees that would notice this source. 0 if none would. */
static double keenest_hearing(const sim *world, uint32_t source)
{
    double keenest = 0;
    ARRAY_EACH (entry, world->programs.entries)
        for (const sense_def *sense = entry->agents ? entry->compiled->senses : NULL; sense; sense = sense->next)
            if (actor_passes(world, source, sense->filter))
                keenest = fmax(keenest, sense->hearing.key == KEY_NONE ? sense->hearing.value : INFINITY);
    return keenest;
}

static unsigned earshot_line(float coordinate, double cells_per_unit)
{
    const double far = 0x1p40;
    double cells = coordinate * cells_per_unit;
    return (unsigned)(int64_t)((cells > far ? far : cells > -far ? cells : -far) + far) % EARSHOT_SIDE;
}

/* Listeners are many and noises few. So the noises mark the cells around them, and each actor tests one bit. */
static void deliver_noises(sim *world, double keenest)
{
    struct stimuli *waiting = world->stimuli;
    double cells_per_unit = 1 / (1.01 * keenest * waiting->loudest);
    uint64_t earshot[EARSHOT_SIDE] = {0};
    ARRAY_EACH (noise, waiting->noises.points) {
        vec2 flat = horizontal_part(noise->place, world->def.up);
        unsigned x = earshot_line(flat.x, cells_per_unit), y = earshot_line(flat.y, cells_per_unit);
        for (unsigned i = 0; i < 9; i++)
            earshot[(y + i / 3 - 1) % EARSHOT_SIDE] |= UINT64_C(1) << (x + i % 3 - 1) % EARSHOT_SIDE;
    }
    waiting->failed |= !point_tree_build(&waiting->noises, world->def.up, world->def.unit);
    for (uint32_t slot = 0; slot < world->actors.slots;) {
        uint32_t near[LISTENERS_AT_ONCE] = {0}, count = 0;
        for (; slot < world->actors.slots && count < LISTENERS_AT_ONCE; slot++) {
            vec2 flat = world->actors.positions.horizontal[slot];
            near[count] = slot;
            count +=
                (uint32_t)(earshot[earshot_line(flat.y, cells_per_unit)] >> earshot_line(flat.x, cells_per_unit) & 1);
        }
        listen_in_slots(world, near, count);
    }
}

void stimuli_deliver(sim *world)
{
    struct stimuli *waiting = world->stimuli;
    if (!waiting || !waiting->all.count)
        return;
    waiting->noises.points.count = 0;
    waiting->loudest = 0;
    double keenest = 0;
    ARRAY_EACH (each, waiting->all) {
        if (each->kind != STIMULUS_FORGET && !actor_is_live(&world->actors, each->source))
            continue;
        if (isnan(each->place.x))
            each->place = column_get(&world->actors.positions, each->source.slot);
        if (each->kind != STIMULUS_NOISE) {
            deliver_to_receiver(world, each);
            continue;
        }
        double hearing = keenest_hearing(world, each->source.slot);
        if (each->amount > 0 && hearing > 0) {
            keenest = fmax(keenest, hearing);
            tree_point noise = {each->place, (uint32_t)(each - waiting->all.items),
                                actor_layer(world, each->source.slot), 0};
            waiting->failed |= !ARRAY_PUSH(waiting->noises.points, noise);
            waiting->loudest = fmaxf(waiting->loudest, each->amount);
        }
    }
    if (waiting->noises.points.count)
        deliver_noises(world, keenest);
    waiting->all.count = 0;
    world->broken |= waiting->failed;
}

void stimuli_destroy(struct stimuli *waiting)
{
    if (!waiting)
        return;
    ARRAY_FREE(waiting->all);
    point_tree_free(&waiting->noises);
    free(waiting);
}
