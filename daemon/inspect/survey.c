#include "daemon/inspect/survey.h"

#include "core/base/clock.h"
#include "daemon/inspect/find_agent.h"
#include "daemon/world/offline_time.h"
#include "daemon/world/world_set.h"

/* A world of up to STEPS_PER_CHECK actors is always seen at one tick. */
enum { SLICE_MICROS = 250, STEPS_PER_CHECK = 512, ROWS_WORTH_A_THREAD = 200 };

/* A long reply takes several times its rows' memory while it is written, so the daemon writes one at a time. */
enum { MOST_WAITING_ROWS = 4000000 };
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
static atomic_size_t waiting_rows;

void *survey_create(const survey_kind *kind, json_t *fields)
{
    survey *self = calloc(1, kind->size);
    if (self)
        *self = (survey){.kind = kind, .fields = fields};
    else
        json_decref(fields);
    return self;
}

static void destroy(survey *self)
{
    if (self->kind->destroy)
        self->kind->destroy(self);
    json_decref(self->fields);
    buffer_free(&self->bytes);
    arena_free(&self->memory);
    free(self);
}

void *survey_allocate(survey *self, size_t size)
{
    void *memory = arena_alloc(&self->memory, 1, size);
    self->failed |= !memory;
    return memory;
}

const char *survey_keep_text(survey *self, span text)
{
    const char *kept = text.size ? arena_text(&self->memory, text.bytes, text.size) : "";
    self->failed |= !kept;
    return kept;
}

/* ---- Gathering ---- */

static void pass_running(void *context, const sim_cooldown *cooldown)
{
    survey *self = context;
    sim_cooldown left = *cooldown;
    left.end -= self->now;
    if (left.end > 0)
        self->kind->take_cooldown(self, &left);
}

static bool take_slot(survey *self, const sim *simulation, uint32_t slot)
{
    actor_ref actor = sim_actor_in_slot(simulation, slot);
    sim_actor body;
    if (self->kind->take_cooldown && sim_get_actor(simulation, actor, &body, NULL))
        sim_each_cooldown(simulation, &body.id, pass_running, self);
    return !self->kind->take_actor || self->kind->take_actor(self, simulation, actor);
}

/* Returns false if there was nothing left. */
static bool take_step(survey *self, const sim *simulation, uint32_t slots)
{
    if (!self->has_all_slots && self->next_slot < slots)
        return take_slot(self, simulation, self->next_slot++);
    if (!self->has_all_slots && self->kind->take_cooldown)
        self->owners_left = sim_cooldown_owners(simulation);
    self->has_all_slots = true;
    if (!self->owners_left)
        return self->kind->takes_shared &&
               sim_each_cooldown_of_group(simulation, self->next_group++, pass_running, self);
    sim_each_absent_cooldown(simulation, --self->owners_left, pass_running, self);
    return true;
}

/* Returns whether it is complete. */
static bool gather(const live_world *world, survey *self, int64_t deadline)
{
    sim_info info = sim_get_info(world->sim);
    self->now = world_cooldown_clock(world);
    if (!self->next_slot && !self->has_all_slots)
        self->first_tick = info.tick;
    if (self->kind->begin_slice)
        self->kind->begin_slice(self);
    for (uint32_t steps = 0; !self->failed && take_step(self, world->sim, info.slots);)
        if (++steps % (STEPS_PER_CHECK + 1) == 0 && clock_micros(CLOCK_MONOTONIC) >= deadline)
            return false;
    return true;
}

/* ---- Answering ---- */

static void reply(survey *self)
{
    json_t *fields = self->failed ? NULL : json_joined(json_incref(self->fields), self->kind->describe(self));
    request_reply_bytes(self->request, fields, &self->bytes);
    destroy(self);
}

static void reply_aside(world_set *set, struct request *carrier)
{
    (void)set;
    size_t rows = ((survey *)carrier)->rows;
    pthread_mutex_lock(&writing);
    reply((survey *)carrier);
    pthread_mutex_unlock(&writing);
    waiting_rows -= rows;
}

static void refuse(survey *self, error_code code, const char *text)
{
    request_refuse(self->request, code, "%s", text);
    destroy(self);
}

static void refuse_carrier(struct request *carrier, error_code code, const char *text, json_t *fields, buffer *bytes)
{
    (void)fields, (void)bytes;
    waiting_rows -= ((survey *)carrier)->rows;
    refuse((survey *)carrier, code, text);
}

static void conclude(live_world *world, survey *self)
{
    if (self->kind->stamped && self->first_tick != sim_get_info(world->sim).tick)
        self->fields = json_joined(json_pack("{sI}", "first_tick", (json_int_t)self->first_tick), self->fields);
    if (self->kind->stamped)
        self->fields = json_stamped(world, self->fields);
    self->carrier = (struct request){.answer = refuse_carrier};
    if (self->rows < ROWS_WORTH_A_THREAD)
        reply(self);
    else if (atomic_fetch_add(&waiting_rows, self->rows) > MOST_WAITING_ROWS)
        request_refuse(&self->carrier, ERROR_LIMIT,
                       "the daemon is at its limit of %d rows of lists that wait to be sent", MOST_WAITING_ROWS);
    else
        worlds_run_aside(world->set, reply_aside, &self->carrier);
}

/* ---- Taking turns with ticks ---- */

void survey_start(live_world *world, survey *self, struct request *request)
{
    self->request = request;
    survey **end = &world->inspection.surveys;
    while (*end)
        end = &(*end)->next;
    *end = self;
    /* So that a small world answers its requests in their order. */
    if (world->inspection.surveys == self)
        surveys_attend(world);
}

void surveys_attend(live_world *world)
{
    if (!world->inspection.surveys || world->tick.under_way || world->broken)
        return;
    /* Without sessions there are no ticks to hold up, and nothing else would keep the world loaded. */
    int64_t deadline = world->sessions ? clock_micros(CLOCK_MONOTONIC) + SLICE_MICROS : INT64_MAX;
    for (survey *first; (first = world->inspection.surveys) && gather(world, first, deadline);) {
        world->inspection.surveys = first->next;
        conclude(world, first);
        if (clock_micros(CLOCK_MONOTONIC) >= deadline)
            return;
    }
}

void surveys_close(live_world *world)
{
    for (survey *first; (first = world->inspection.surveys);) {
        world->inspection.surveys = first->next;
        refuse(first, ERROR_CONFLICT, "the world was emptied or replaced during the look; ask again");
    }
}
