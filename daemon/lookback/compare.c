/* world.compare: runs the past twice, with its own trees and with edited ones, on the same inputs. It finds the first
 * tick in which each agent starts or finishes something else. From there on that agent's recorded inputs no longer fit
 * it. */
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/run/replay.h"
#include "core/tree/tree_set_check.h"
#include "daemon/inspect/decision.h"
#include "daemon/inspect/find_agent.h"
#include "daemon/lookback/jobs.h"
#include "daemon/lookback/operations.h"
#include "daemon/store/draft.h"
#include "daemon/store/stored_revision.h"
#include "daemon/world/entries.h"

enum { DEFAULT_LISTED = 100, MOST_LISTED = 100000, MOST_DECISIONS_SHOWN = 32 };
enum side { RECORDED, EDITED, SIDES };

/* An agent that has decided something in this tick. */
typedef struct busy_agent {
    uint64_t actor_id;
    uint64_t digests[SIDES];
    json_t *row; /* If it is to be listed. Borrowed. */
} busy_agent;

typedef struct compare_job {
    job base;
    int64_t limit;
    revision *edits;   /* A draft of the edited trees alone. */
    revision *merged;  /* The last recorded revision that was asked for, with those in it. */
    bool replaces_any; /* Some recorded revision has a tree of the name of an edited one. */
    buffer catalog;    /* All that the recorded inputs name. */
    uint32_t stretch;
    replica *twin; /* The one with the edited trees. */

    enum side side; /* Whose notes are being taken. */
    ARRAY(busy_agent) busy;
    map busy_by_id, differing;
    json_t *rows, *gaps;
    json_int_t ticks;
    bool lacks_memory;
} compare_job;

/* ---- The edited trees ---- */

static bool fail_with_findings(report *found, error *err)
{
    buffer text = {0};
    report_print(found, &text);
    text.size -= text.size > 0; /* The last line break. */
    bool lacks_memory = found->lacked_memory || text.failed || !found->errors;
    error_set(err, lacks_memory ? ERROR_MEMORY : ERROR_DOCUMENT, "%s",
              lacks_memory ? "out of memory" : buffer_text(&text));
    buffer_free(&text);
    report_free(found);
    return false;
}

static bool parse_edits(compare_job *self, error *err)
{
    const struct request *request = self->base.request;
    json_t *files = json_object_get(request->arguments, "files"), *each;
    reader bytes = reader_of(request->bytes);
    size_t index;
    if (!(self->edits = draft_create(NULL)))
        return FAIL_MEMORY(err);
    json_array_foreach (files, index, each) {
        const char *file;
        span source;
        if (!request_take_file(each, &bytes, &file, &source, err))
            return false;
        report found = {0};
        asset *tree = asset_parse(self->base.past.set->store, ASSET_TREE, NULL, file, source, &found);
        const asset *earlier = tree ? revision_asset(self->edits, ASSET_TREE, tree->name) : NULL;
        if (earlier && earlier != tree)
            report_error(&found, tree->tree->place, "tree '%s' is also defined in %s", tree->name, earlier->file);
        if (!tree || !draft_put(self->edits, tree, (span){0}) || found.errors)
            return fail_with_findings(&found, err);
        report_free(&found);
    }
    return self->edits->trees.count ||
           FAIL(err, ERROR_INVALID, "a comparison needs at least one document in \"files\"");
}

static revision *merge(const revision *recorded, const revision *edits, error *err)
{
    revision *merged = draft_create(recorded);
    report found = {0};
    bool whole = merged;
    for (uint32_t i = 0; whole && i < edits->items.count; i++)
        whole = draft_put(merged, asset_retain(edits->items.items[i].held), (span){0});
    if (whole && tree_set_check(revision_trees(merged), &found)) {
        report_free(&found);
        merged->number = recorded->number;
        return merged;
    }
    fail_with_findings(&found, err);
    revision_release(merged);
    return NULL;
}

/* The first tick thus moves the twin to the edited trees, as a push would. */
static revision *edit_revision(live_world *world, uint64_t number, error *err)
{
    compare_job *self = ((replica *)world)->context;
    if (!self->merged || revision_number(self->merged) != number) {
        revision *recorded = store_load_revision(world->set->store, number, err);
        ARRAY_EACH (each, self->edits->items)
            self->replaces_any |= recorded && revision_asset(recorded, ASSET_TREE, each->held->name);
        revision_release(self->merged);
        self->merged = recorded ? merge(recorded, self->edits, err) : NULL;
        revision_release(recorded);
    }
    return self->merged ? revision_retain(self->merged) : NULL;
}

/* The edited trees add names and nodes of their own. So the twin gets all the recorded ones first, to keep their
 * numbers. */
static bool begin(job *base, live_world *world, error *err)
{
    compare_job *self = (compare_job *)base;
    self->limit = DEFAULT_LISTED;
    self->rows = json_array();
    self->gaps = json_array();
    catalog_encode(sim_catalog(world->sim), (catalog_size){0}, &self->catalog);
    return timeline_exists(&base->past, err) &&
           request_integer(base->request, "limit", OPTIONAL, 0, MOST_LISTED, &self->limit, err) &&
           (!self->catalog.failed || FAIL_MEMORY(err));
}

/* ---- One tick ---- */

static const live_world *world_of(const compare_job *self, enum side side)
{
    return side == RECORDED ? &self->base.copy->world : &self->twin->world;
}

/* The reasons are left out, since their words change with an edit even where the outcome does not. */
static void digest_note(void *context, const agent_note *note)
{
    compare_job *self = context;
    bool counts =
        note->kind == NOTE_START || note->kind == NOTE_FINISH || note->kind == NOTE_DONE || note->kind == NOTE_PATH;
    if (!counts || map_get(&self->differing, note->actor_id) != MAP_MISSING)
        return;
    uint32_t at = map_get(&self->busy_by_id, note->actor_id);
    if (at == MAP_MISSING) {
        at = self->busy.count;
        if (!ARRAY_PUSH(self->busy, (busy_agent){.actor_id = note->actor_id}) ||
            !map_put(&self->busy_by_id, note->actor_id, at)) {
            self->lacks_memory = true;
            return;
        }
    }
    const char *obstacle = memmem(note->text.bytes, note->text.size, "; ", 2);
    span deed = {note->text.bytes, obstacle ? (size_t)(obstacle - note->text.bytes) : note->text.size};
    /* Whatever the root is called, it is the same root. */
    if (note->kind == NOTE_DONE)
        text_take_until(&deed, ' ');
    uint64_t *digest = &self->busy.items[at].digests[self->side];
    *digest = hash_add_span(hash_add(*digest, note->kind), deed);
}

static const char *const side_names[] = {"recorded", "edited"};

static void list_note(void *context, const agent_note *note)
{
    compare_job *self = context;
    uint32_t at = map_get(&self->busy_by_id, note->actor_id);
    json_t *list = at == MAP_MISSING ? NULL : json_object_get(self->busy.items[at].row, side_names[self->side]);
    if (list && json_array_size(list) < MOST_DECISIONS_SHOWN)
        self->lacks_memory |= json_array_append_new(list, json_of_decision(world_of(self, self->side), note)) != 0;
}

static void visit_notes(compare_job *self, void (*visit)(void *context, const agent_note *note))
{
    for (self->side = RECORDED; self->side < SIDES; self->side++)
        sim_each_note(world_of(self, self->side)->sim, visit, self);
}

static json_t *add_row(compare_job *self, uint64_t actor_id)
{
    const live_world *world = world_of(self, RECORDED);
    sim_actor body = {.name = span_of("")};
    sim_get_actor(world->sim, sim_find_actor(world->sim, actor_id), &body, NULL);
    json_t *row =
        json_stamped(world, json_pack("{so ss% s[] s[]}", "actor_id", json_of_id(actor_id), "actor", body.name.bytes,
                                      body.name.size, side_names[RECORDED], side_names[EDITED]));
    bool is_added = json_array_append_new(self->rows, row) == 0;
    self->lacks_memory |= !is_added;
    return is_added ? row : NULL;
}

static void compare_tick(compare_job *self)
{
    self->ticks++;
    self->busy.count = 0;
    map_clear(&self->busy_by_id);
    visit_notes(self, digest_note);
    bool has_rows = false;
    ARRAY_EACH (each, self->busy) {
        if (each->digests[RECORDED] == each->digests[EDITED])
            continue;
        self->lacks_memory |= !map_put(&self->differing, each->actor_id, 0);
        each->row = (int64_t)json_array_size(self->rows) < self->limit ? add_row(self, each->actor_id) : NULL;
        has_rows |= each->row != NULL;
    }
    if (has_rows)
        visit_notes(self, list_note);
}

static bool follow_entry(void *context, const journal_entry *entry)
{
    compare_job *self = context;
    replay *run = &self->twin->run;
    if (run->failure.code || !replay_take_entry(run, entry, self->base.copy->run.mark.sequence))
        return false;
    if (entry->kind == ENTRY_TICK_END)
        compare_tick(self);
    return true;
}

/* ---- The job ---- */

static void drop_replicas(compare_job *self)
{
    replica_free(self->base.copy);
    replica_free(self->twin);
    self->base.copy = self->twin = NULL;
}

static bool restore_both(compare_job *self, error *err)
{
    static const declared_handlers undeclared;
    job *base = &self->base;
    if (!(base->copy = replica_restore(&base->past, self->stretch, err)) ||
        !(self->twin = replica_restore(&base->past, self->stretch, err)))
        return false;
    self->twin->context = self;
    self->twin->hooks.edit_revision = edit_revision;
    /* An edit may call for an action that the recorded game did not have yet. */
    self->twin->world.inputs.declared = &undeclared;
    sim_trace_all(base->copy->world.sim, true);
    sim_trace_all(self->twin->world.sim, true);
    return sim_extend_catalog(self->twin->world.sim, buffer_span(&self->catalog), err);
}

static bool work(job *base, error *err)
{
    compare_job *self = (compare_job *)base;
    const timeline *past = &base->past;
    if (!self->edits && !parse_edits(self, err))
        return false;
    while (self->stretch < past->keyframes.count && clock_micros(CLOCK_MONOTONIC) < base->deadline) {
        if (!base->copy && !restore_both(self, err))
            return false;
        replica_course course = {self->stretch, UINT64_MAX, base->deadline, follow_entry, self};
        replica_stop stop = replica_advance(base->copy, past, &course, err);
        base->progress = job_share_of(base, stretch_start(past, 0)->tick, past->last_tick);
        if (stop == STOPPED_AT_END)
            replay_finish(&self->twin->run);
        if (self->twin->run.failure.code)
            return FAIL(err, self->twin->run.failure.code, "%s", self->twin->run.failure.text);
        if (stop == STOPPED_BY_FAILURE)
            return false;
        if (stop == STOPPED_FOR_TIME)
            break;
        if (stop == STOPPED_AT_HOLE)
            list_add(&self->gaps, json_string(err->text));
        /* The twin goes on past a keyframe if it can, since that knows nothing of the edits. */
        if (++self->stretch < past->keyframes.count &&
            (stop == STOPPED_AT_HOLE || stretch_start(past, self->stretch)->starts_anew))
            drop_replicas(self);
    }
    base->is_done = self->stretch == past->keyframes.count;
    /* No agent could run them, so "no difference" would say nothing about the edit. */
    if (base->is_done && self->merged && !self->replaces_any)
        return FAIL(err, ERROR_DOCUMENT, "the edited trees replace nothing: the past has no tree \"%s\"%s",
                    self->edits->items.items[0].held->name,
                    self->edits->items.count > 1 ? ", nor any of the others" : "");
    return !self->lacks_memory || FAIL_MEMORY(err);
}

static json_t *describe(job *base, buffer *bytes)
{
    (void)bytes;
    compare_job *self = (compare_job *)base;
    if (!base->is_done)
        return json_object();
    json_t *fields = json_pack("{sI sI so so}", "ticks", self->ticks, "differing", (json_int_t)self->differing.count,
                               "agents", self->rows, "gaps", self->gaps);
    self->rows = self->gaps = NULL;
    return fields;
}

static void destroy(job *base)
{
    compare_job *self = (compare_job *)base;
    replica_free(self->twin);
    revision_release(self->edits);
    revision_release(self->merged);
    buffer_free(&self->catalog);
    ARRAY_FREE(self->busy);
    map_free(&self->busy_by_id);
    map_free(&self->differing);
    json_decref(self->rows);
    json_decref(self->gaps);
}

bool world_compare(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    static const job_kind kind = {sizeof(compare_job), begin, work, describe, destroy};
    return job_submit(&kind, NULL, world, request, err);
}
