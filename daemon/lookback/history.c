/* agent.history: runs the past again with one agent traced. For the last few decisions it goes through the stretches
 * from the newest, and otherwise from the oldest. */
#include "daemon/inspect/decision.h"
#include "daemon/inspect/find_agent.h"
#include "daemon/lookback/jobs.h"
#include "daemon/lookback/moment.h"
#include "daemon/lookback/operations.h"
#include "daemon/past/old_decisions.h"
#include "daemon/world/entries.h"
#include "daemon/world/keeping.h"

enum { MOST_IN_A_PAGE = 10000 };

typedef struct history_job {
    job base;
    char actor[LIMIT_NAME_BYTES + 1];
    int64_t from, to;     /* Ticks. */
    int64_t since;        /* Real time, or 0. */
    int64_t limit, first; /* It wants only the last or the first so many. At most one is not 0. */
    bool without_keys;
    uint32_t length; /* The world's choice. */

    uint32_t first_stretch, last_stretch, stretches_done;
    bool has_opening; /* What comes before the first stretch has been added. */
    bool has_notes;   /* The replica has some that are not yet taken. */
    json_t *found;    /* Oldest first, and not yet sent. */
    json_t *later;    /* With a `limit`: those of the stretches that are done. */
    int64_t count;
    json_t *identity; /* The actor as it is now, or as it was last seen. */
    bool is_present;
} history_job;

static void identify(history_job *self, const sim *simulation, actor_ref actor)
{
    sim_actor body;
    if (self->identity || !sim_get_actor(simulation, actor, &body, NULL))
        return;
    self->identity = json_pack("{so ss%}", "actor_id", json_of_id(body.id), "actor", body.name.bytes, body.name.size);
    if (!self->identity)
        list_add(&self->found, NULL);
}

static bool read_arguments(history_job *self, error *err)
{
    const struct request *request = self->base.request;
    int64_t since = -1;
    self->to = INT64_MAX;
    if (!actor_argument(request, self->actor, err) || !request_duration(request, "since", &since, err) ||
        !request_integer(request, "from", OPTIONAL, 0, INT64_MAX, &self->from, err) ||
        !request_integer(request, "to", OPTIONAL, 0, INT64_MAX, &self->to, err) ||
        !request_integer(request, "limit", OPTIONAL, 1, MOST_HISTORY_LENGTH, &self->limit, err) ||
        !request_integer(request, "first", OPTIONAL, 1, MOST_HISTORY_LENGTH, &self->first, err) ||
        !request_flag(request, "without_keys", &self->without_keys, err))
        return false;
    if (self->limit && self->first)
        return FAIL(err, ERROR_INVALID, "give \"limit\" or \"first\", not both");
    if (self->from > self->to)
        return FAIL(err, ERROR_INVALID, "\"from\" must not be later than \"to\"");
    /* Only a client that takes pages can be sent any number. */
    if (!self->limit && !self->first && !self->base.reports_progress)
        self->limit = self->length ? self->length : MOST_HISTORY_LENGTH;
    self->since = since < 0 || since >= self->base.past.real_time ? 0 : self->base.past.real_time - since;
    return true;
}

static bool begin(job *base, live_world *world, error *err)
{
    history_job *self = (history_job *)base;
    const timeline *past = &base->past;
    if (!read_arguments(self, err) || (past->old_decisions.kind != PAST_DECISIONS && !timeline_exists(past, err)))
        return false;
    self->found = json_array();
    self->later = json_array();
    identify(self, world->sim, actor_by_text(world->sim, self->actor));
    self->is_present = self->identity;
    if (!past->keyframes.count)
        return true;
    /* A keyframe has the state after its tick, but not that tick's decisions. */
    uint64_t first_tick = stretch_start(past, 0)->tick;
    if (first_tick && (uint64_t)self->to <= first_tick && past->old_decisions.kind != PAST_DECISIONS)
        return timeline_refuse(past, err, "the decisions up to tick %llu are no longer kept",
                               (unsigned long long)first_tick);
    uint32_t by_tick = stretch_of_tick(past, (uint64_t)self->from), by_time = stretch_of_time(past, self->since - 1);
    self->first_stretch = by_tick > by_time ? by_tick : by_time;
    self->last_stretch = stretch_of_tick(past, (uint64_t)self->to);
    return true;
}

/* ---- Gathering ---- */

static bool has_enough(const history_job *self)
{
    return self->first ? self->count >= self->first
                       : self->limit && (int64_t)json_array_size(self->later) >= self->limit;
}

static void add(history_job *self, json_t *item)
{
    if (self->first && self->count++ >= self->first) {
        json_decref(item);
        return;
    }
    list_add(&self->found, item);
    if (self->limit && (int64_t)json_array_size(self->found) > self->limit)
        json_array_remove(self->found, 0);
}

static void add_gap(history_job *self, const char *text)
{
    add(self, json_pack("{ss ss}", "kind", "gap", "text", text));
}

/* With a `limit`, puts what was found before what is there already. */
static void close_part(history_job *self)
{
    if (!self->limit)
        return;
    if (json_array_extend(self->found, self->later) != 0)
        list_add(&self->found, NULL);
    while ((int64_t)json_array_size(self->found) > self->limit)
        json_array_remove(self->found, 0);
    json_decref(self->later);
    self->later = self->found;
    self->found = json_array();
}

static bool add_old_decisions(history_job *self, error *err)
{
    buffer lines = {0};
    bool is_read = past_read_file(timeline_source(&self->base.past), &self->base.past.old_decisions, &lines, err);
    json_t *row = old_decisions_find(buffer_span(&lines), self->actor), *each;
    size_t index;
    json_array_foreach (json_object_get(row, "decisions"), index, each) {
        json_int_t tick = json_integer_value(json_object_get(each, "tick"));
        if (json_number_value(json_object_get(each, "at")) * MICROS_PER_SECOND >= (double)self->since &&
            tick >= self->from && tick <= self->to)
            add(self, json_incref(each));
    }
    json_object_del(row, "decisions");
    if (!self->identity)
        self->identity = json_incref(row);
    json_decref(row);
    buffer_free(&lines);
    return is_read;
}

static bool asks_for_more(const history_job *self, const keyframe_head *start)
{
    bool has_beginning = self->since || self->from;
    return start->tick && has_beginning && self->since < start->real_time && (uint64_t)self->from <= start->tick;
}

/* What release 0.1.0 had kept, and word that more was asked for than there is. */
static bool add_opening(history_job *self, error *err)
{
    const timeline *past = &self->base.past;
    self->has_opening = true;
    if (past->old_decisions.kind == PAST_DECISIONS && !add_old_decisions(self, err))
        return false;
    const keyframe_head *start = past->keyframes.count ? stretch_start(past, 0) : NULL;
    error gap;
    if (start && asks_for_more(self, start)) {
        timeline_refuse(past, &gap, "what came earlier is no longer kept");
        add_gap(self, gap.text);
    }
    close_part(self);
    return true;
}

/* The actor is looked for anew in each tick, since it may have been added in that one. */
static void trace_actor(live_world *world)
{
    history_job *self = ((replica *)world)->context;
    actor_ref actor = actor_by_text(world->sim, self->actor);
    identify(self, world->sim, actor);
    if (actor.generation && !sim_trace(world->sim, actor, true, NULL))
        list_add(&self->found, NULL);
    self->has_notes = true;
}

static void take_note(void *context, const agent_note *note)
{
    history_job *self = context;
    if (!self->without_keys || note->kind != NOTE_KEY)
        add(self, json_of_decision(&self->base.copy->world, note));
}

static bool take_notes(void *context, const journal_entry *entry)
{
    history_job *self = context;
    const live_world *world = &self->base.copy->world;
    int64_t tick = (int64_t)replica_tick(self->base.copy);
    if (!self->has_notes || (entry->kind != ENTRY_TICK_END && entry->kind != ENTRY_DETACH))
        return true;
    self->has_notes = false;
    if (tick >= self->from && tick <= self->to && world->header.driver_left_at >= self->since)
        sim_each_note(world->sim, take_note, self);
    return self->limit || (!has_enough(self) && json_array_size(self->found) < MOST_IN_A_PAGE);
}

/* A part of the past that is lost becomes a gap. Sets `*is_over` if the stretch is. */
static bool run_stretch(history_job *self, uint32_t stretch, bool *is_over, error *err)
{
    job *base = &self->base;
    if (!base->copy && (base->copy = replica_restore(&base->past, stretch, err))) {
        base->copy->context = self;
        base->copy->hooks.after_inputs = trace_actor;
        trace_actor(&base->copy->world);
        self->has_notes = false;
    }
    replica_course course = {stretch, (uint64_t)self->to, base->deadline, take_notes, self};
    replica_stop stop = base->copy ? replica_advance(base->copy, &base->past, &course, err) : STOPPED_BY_FAILURE;
    if (stop == STOPPED_BY_FAILURE && err->code == ERROR_MEMORY)
        return false;
    if (stop == STOPPED_BY_FAILURE || stop == STOPPED_AT_HOLE)
        add_gap(self, err->text);
    *is_over = stop != STOPPED_FOR_TIME && (stop != STOPPED_AT_TICK || replica_tick(base->copy) >= (uint64_t)self->to);
    return true;
}

static bool work(job *base, error *err)
{
    history_job *self = (history_job *)base;
    bool has_stretches = base->past.keyframes.count && self->first_stretch <= self->last_stretch;
    uint32_t stretches = has_stretches ? self->last_stretch - self->first_stretch + 1 : 0;
    if (!self->limit && !self->has_opening && !add_opening(self, err))
        return false;
    bool is_over = true;
    while (is_over && self->stretches_done < stretches && !has_enough(self) &&
           clock_micros(CLOCK_MONOTONIC) < base->deadline) {
        uint32_t stretch =
            self->limit ? self->last_stretch - self->stretches_done : self->first_stretch + self->stretches_done;
        if (!run_stretch(self, stretch, &is_over, err))
            return false;
        base->progress = 0;
        double share = is_over ? 1
                               : job_share_of(base, stretch_start(&base->past, stretch)->tick,
                                              stretch_last_tick(&base->past, stretch));
        base->progress = (self->stretches_done + share) / stretches;
        if (is_over) {
            close_part(self);
            replica_free(base->copy);
            base->copy = NULL;
            self->stretches_done++;
        }
    }
    base->is_done = self->stretches_done == stretches || has_enough(self);
    if (base->is_done && !self->has_opening && !has_enough(self) && !add_opening(self, err))
        return false;
    if (!self->found || !self->later)
        return FAIL_MEMORY(err);
    return !base->is_done || self->identity ||
           FAIL(err, ERROR_NOT_FOUND, "world \"%s\" has no actor \"%s\", and no history of one", base->past.name,
                self->actor);
}

static json_t *describe(job *base, buffer *bytes)
{
    (void)bytes;
    history_job *self = (history_job *)base;
    json_t **taken = !self->limit ? &self->found : base->is_done ? &self->later : NULL;
    json_t *fields = json_pack("{sI so so}", "tick", (json_int_t)base->past.last_tick, "time",
                               json_of_seconds(base->past.world_time), "decisions", taken ? *taken : json_array());
    if (taken)
        *taken = json_array();
    if (!base->is_done)
        return fields;
    return json_joined(json_joined(fields, json_deep_copy(self->identity)),
                       json_pack("{sb sI}", "removed", !self->is_present, "length", (json_int_t)self->length));
}

static void destroy(job *base)
{
    history_job *self = (history_job *)base;
    json_decref(self->found);
    json_decref(self->later);
    json_decref(self->identity);
}

bool agent_history(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    static const job_kind kind = {sizeof(history_job), begin, work, describe, destroy};
    return job_submit(&kind, &(history_job){.length = world->history.length}, world, request, err);
}
