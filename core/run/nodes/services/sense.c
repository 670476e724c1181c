/* `sense` (B92 to B95) sees, hears and remembers actors, and keeps its choice among them in a key. */
#include "core/motion/crowd.h"
#include "core/run/nodes/service_timer.h"
#include "core/run/senses/look.h"

typedef struct sense_params {
    service_timer timer;
    const sense_def *sense;
} sense_params;

enum { COUNTDOWN, HAS_LOOKED, SENSE_WORDS };

/* In the unit of sense_look. The sensing agents of a world share the first two evenly. */
enum {
    WORK_OF_ALL_GLANCES = 1 << 20, /* In one tick. */
    WORK_OF_ALL_LOOKS = 1 << 23,   /* In one interval. */
    LEAST_GLANCE_WORK = 64,
    LEAST_USUAL_WORK = 2048,
    MOST_INTERVALS_PUT_OFF = 16,
};

static const sense_def *sense_of(const struct attachment *service)
{
    return ((const sense_params *)service->params)->sense;
}

static uint64_t share_of(const sim *world, uint64_t work, uint64_t least)
{
    uint64_t share = work / (world->sensing_agents + 1);
    return share > least ? share : least;
}

static void slow_to_pace(const agent_context *agent, int64_t *words)
{
    int64_t pace = crowd_pace(agent->world, agent->state->actor.slot);
    if (pace > 1)
        words[COUNTDOWN] =
            words[COUNTDOWN] < LIMIT_DURATION_MICROS / pace ? words[COUNTDOWN] * pace : LIMIT_DURATION_MICROS;
}

/* A whole crowd can start, or hear a noise, in one tick. So such a look is a glance, which has a bound on its work.
 * Looks on the countdown are whole, and a costly one puts off the next. */
static void update(agent_context *agent, const struct attachment *service, int64_t elapsed)
{
    const sense_def *sense = sense_of(service);
    int64_t *words = state_words(agent, service);
    bool is_first = !words[HAS_LOOKED], is_whole = words[COUNTDOWN] <= elapsed && !is_first;
    if (!service_timer_take_turn(agent, service, elapsed))
        return;
    if (is_whole || is_first) /* The countdown is new. */
        slow_to_pace(agent, words);
    words[HAS_LOOKED] = true;
    uint64_t work = sense_look(agent, sense,
                               is_whole ? UINT64_MAX : share_of(agent->world, WORK_OF_ALL_GLANCES, LEAST_GLANCE_WORK));
    if (work <= LEAST_USUAL_WORK || !(is_whole || is_first))
        return;
    double intervals = (double)work / (double)share_of(agent->world, WORK_OF_ALL_LOOKS, LEAST_USUAL_WORK);
    if (intervals <= 1)
        return;
    /* A whole crowd tends to be in the same plight, so the delay is drawn. After a glance it may be near 0. */
    intervals = fmin(intervals, MOST_INTERVALS_PUT_OFF) * ((is_whole ? 0.5 : 0) + agent_draw_fraction(agent));
    words[COUNTDOWN] =
        (int64_t)(intervals * (double)time_of(agent, ((const service_timer *)service->params)->interval));
    slow_to_pace(agent, words);
}

static void describe(agent_context *agent, const struct attachment *service, buffer *out)
{
    sense_describe(agent, sense_of(service), out);
    service_timer_describe(agent, service, out);
}

static bool explains_key(const struct attachment *service, key_index key)
{
    const sense_def *sense = sense_of(service);
    return key == sense->target || key == sense->visible || key == sense->last_known;
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    sense_def sense = {.filter = setup_index_actors(setup, def),
                       .range = node_param(def, "range")->number,
                       .lose_range = node_param(def, "lose_range")->number,
                       .half_angle = node_param(def, "half_angle")->number,
                       .hearing = node_param(def, "hearing")->number,
                       .forget_after = node_param(def, "forget_after")->time,
                       .target = node_param(def, "target")->key,
                       .visible = node_param(def, "visible")->key,
                       .last_known = node_param(def, "last_known")->key,
                       .walls = node_flag(def, "walls"),
                       .by_threat = node_chose(def, "choose", "threat")};
    sense.cone = cone_angle_within(sense.half_angle.value);
    sense.target_name = (uint32_t)hash_add_span(0, span_of(setup->program->keys[sense.target].name));
    SETUP_PARAMS(setup, (sense_params){service_timer_of(setup), setup_add_sense(setup, sense)});
    setup->program->needs_walls |= sense.walls;
    setup->program->services_write = true;
}

const service_behaviour sense_service = {.prepare = prepare,
                                         .enter = service_timer_enter_any,
                                         .activate = service_timer_mark_due,
                                         .update = update,
                                         .schedule = service_timer_schedule_marked,
                                         .state_words = SENSE_WORDS,
                                         .lifetime = STATE_SURVIVES,
                                         .start_with_tree = service_timer_start_staggered,
                                         .skip_time = service_timer_skip,
                                         .describe = describe,
                                         .explains_key = explains_key};
