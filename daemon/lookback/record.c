/* world.record: writes a recording, a few parts for each request. The entries are packed anew, so that the file holds
 * those of this past and nothing else that lay in the journal's files. */
#include "daemon/journal/log_file.h"
#include "daemon/lookback/jobs.h"
#include "daemon/lookback/operations.h"
#include "daemon/lookback/recording.h"
#include "daemon/store/copies.h"
#include "daemon/store/stored_revision.h"
#include "daemon/world/checkpointer.h"
#include "daemon/world/entries.h"
#include "daemon/world/world_meta.h"

#include <xxhash.h>

enum { BLOCK_BYTES = 1 << 20, PIECE_BYTES = 16 << 20 };

typedef struct record_job {
    job base;
    buffer out; /* Not yet sent. */
    uint64_t checksum;
    buffer present; /* The last keyframe. */
    keyframe_head end;
    ARRAY(uint64_t) revisions;
    name_table meshes;
    bool lacks_memory;

    uint32_t stretch;
    bool is_in_stretch, is_paused, has_keyframe;
    uint64_t first_tick;
    bool has_gaps;
    journal_mark mark, stored_mark; /* Past the entries that have been read, and past those in `block`. */
    log_writer packer;
    buffer block, log;

    uint32_t revisions_done;
    revision *last_revision;
} record_job;

static void put_part(record_job *self, part_kind kind, span bytes)
{
    self->checksum = XXH3_64bits_withSeed(bytes.bytes, bytes.size, self->checksum + kind);
    buffer_put(&self->out, &(part_head){kind, bytes.size, self->checksum}, sizeof(part_head));
    buffer_put(&self->out, bytes.bytes, bytes.size);
}

/* ---- What the entries and the keyframes need ---- */

static void need_revision(record_job *self, uint64_t number)
{
    ARRAY_EACH (each, self->revisions)
        if (*each == number)
            return;
    self->lacks_memory |= number && !ARRAY_PUSH(self->revisions, number);
}

static bool note_checkpoint(record_job *self, span copy, keyframe_head *head, error *err)
{
    world_header header;
    world_meta meta;
    span state;
    if (!checkpoint_copy_open(copy, &header, &state, err) || !meta_read(header.meta, &meta, err))
        return false;
    need_revision(self, header.revision);
    /* Whether it follows an attach, a checkpoint does not tell. */
    *head = (keyframe_head){
        meta.lineage, meta.mark, header.tick, header.now, header.driver_left_at, header.persist == PERSIST_COOLDOWNS};
    return meta_read_names(meta.meshes, &self->meshes, err);
}

static void note_entry(record_job *self, const journal_entry *entry)
{
    tick_head tick;
    detach_head detach;
    if (entry->kind == ENTRY_TICK && entry_read_head(entry, &tick, sizeof tick, NULL))
        need_revision(self, tick.revision);
    /* A detach uses its revision only for inputs that are left, so that may not have been kept. */
    if (entry->kind == ENTRY_DETACH && entry_read_head(entry, &detach, sizeof detach, NULL))
        need_revision(self, detach.revision);
    if (entry->kind != ENTRY_ATTACH)
        return;
    struct driver_state driver = {0};
    name_table meshes = {0};
    reader in = reader_of(entry->body);
    self->lacks_memory |= !driver_terms_decode(&driver.terms, &in) || !names_decode(&meshes, &in);
    ARRAY_EACH (name, meshes.texts)
        self->lacks_memory |= !names_intern(&self->meshes, span_of(*name));
    names_free(&meshes);
    driver_state_free(&driver);
}

/* ---- The parts ---- */

static bool put_opening(record_job *self, error *err)
{
    const timeline *past = &self->base.past;
    buffer copy = {0};
    bool is_copied = store_copy_checkpoint(past->set->store, past->name, &copy, err) &&
                     note_checkpoint(self, buffer_span(&copy), &self->end, err) &&
                     keyframe_pack(&self->end, buffer_span(&copy), &self->present, err);
    buffer_free(&copy);
    if (is_copied && self->end.lineage != stretch_start(past, 0)->lineage)
        return FAIL(err, ERROR_CONFLICT, "the world was replaced meanwhile; ask again");
    self->base.past.last_sequence = self->end.mark.sequence;
    self->first_tick = self->end.tick;
    buffer_put(&self->out, RECORDING_MAGIC, strlen(RECORDING_MAGIC));
    buffer_put_u32(&self->out, RECORDING_VERSION);
    put_part(self, PART_NAME, span_of(past->name));
    return is_copied;
}

/* One that the keeper has dropped meanwhile is left out, with its stretch. */
static bool put_keyframe(record_job *self, error *err)
{
    const timeline *past = &self->base.past;
    const past_file *file = &past->keyframes.items[self->stretch];
    buffer stored = {0}, copy = {0};
    keyframe_head head;
    self->is_in_stretch = past_read_file(timeline_source(past), file, &stored, err) &&
                          keyframe_unpack(buffer_span(&stored), &copy, err) &&
                          note_checkpoint(self, buffer_span(&copy), &head, err);
    if (self->is_in_stretch) {
        put_part(self, PART_KEYFRAME, buffer_span(&stored));
        self->first_tick = self->has_keyframe ? self->first_tick : head.tick;
        self->has_keyframe = true;
    }
    self->mark = self->stored_mark = file->head.mark;
    self->has_gaps |= !self->is_in_stretch && self->has_keyframe;
    self->stretch += !self->is_in_stretch;
    buffer_free(&stored);
    buffer_free(&copy);
    return self->is_in_stretch || err->code != ERROR_MEMORY;
}

static void pack_block(record_job *self)
{
    block_head head = {.last_sequence = self->stored_mark.sequence, .size = self->block.size};
    if (self->block.size && log_writer_pack(&self->packer, buffer_span(&self->block), head))
        buffer_put(&self->log, self->packer.packed.bytes, self->packer.packed.size);
    else
        self->lacks_memory |= self->block.size != 0;
    self->block.size = 0;
}

static bool has_full_piece(const record_job *self)
{
    return self->out.size + self->log.size >= PIECE_BYTES || clock_micros(CLOCK_MONOTONIC) >= self->base.deadline;
}

static bool take_entry(void *context, const journal_entry *entry)
{
    record_job *self = context;
    size_t size = entry_stored_size(entry);
    if (!buffer_reserve(&self->block, size))
        return false;
    note_entry(self, entry);
    entry_store(entry, &self->stored_mark, self->block.bytes + self->block.size);
    self->block.size += size;
    if (self->block.size < BLOCK_BYTES)
        return true;
    pack_block(self);
    self->is_paused = has_full_piece(self);
    return !self->is_paused;
}

/* The stretch ends at its last entry, or at a hole. */
static bool put_entries(record_job *self, error *err)
{
    const timeline *past = &self->base.past;
    self->is_paused = false;
    if (!past_read_entries(timeline_source(past), &self->mark, stretch_last_sequence(past, self->stretch), take_entry,
                           self, err))
        return false;
    pack_block(self);
    self->lacks_memory |= self->block.failed || self->log.failed;
    if (self->log.size)
        put_part(self, PART_ENTRIES, buffer_span(&self->log));
    buffer_clear(&self->log);
    log_writer_close(&self->packer);
    self->has_gaps |= !self->is_paused && self->mark.sequence < stretch_last_sequence(past, self->stretch);
    self->is_in_stretch = self->is_paused;
    self->stretch += !self->is_paused;
    return true;
}

/* One that is no longer stored is left out: only a replay can tell whether it is missed. */
static bool put_revision(record_job *self, error *err)
{
    revision *next =
        store_load_revision(self->base.past.set->store, self->revisions.items[self->revisions_done++], err);
    if (!next)
        return err->code == ERROR_NOT_FOUND;
    buffer copy = {0};
    bool is_copied = revision_copy(next, self->last_revision, &self->meshes, &copy, err);
    put_part(self, PART_REVISION, buffer_span(&copy));
    buffer_free(&copy);
    revision_release(self->last_revision);
    self->last_revision = next;
    return is_copied;
}

static bool put_next(record_job *self, error *err)
{
    const timeline *past = &self->base.past;
    if (!self->checksum)
        return put_opening(self, err);
    if (self->is_in_stretch)
        return put_entries(self, err);
    if (self->stretch < past->keyframes.count &&
        stretch_start(past, self->stretch)->mark.sequence < past->last_sequence)
        return put_keyframe(self, err);
    if (self->present.size) {
        put_part(self, PART_KEYFRAME, buffer_span(&self->present));
        buffer_free(&self->present);
        return true;
    }
    if (self->revisions_done < self->revisions.count)
        return put_revision(self, err);
    put_part(self, PART_END, span_of(""));
    self->base.is_done = true;
    return true;
}

/* ---- The job ---- */

static bool begin(job *base, live_world *world, error *err)
{
    (void)world;
    return (base->reports_progress ||
            FAIL(err, ERROR_INVALID, "a recording comes in pieces, so it needs \"progress\": true")) &&
           timeline_exists(&base->past, err);
}

static bool work(job *base, error *err)
{
    record_job *self = (record_job *)base;
    do {
        if (!put_next(self, err))
            return false;
    } while (!base->is_done && !has_full_piece(self));
    uint64_t first = stretch_start(&base->past, 0)->mark.sequence, last = base->past.last_sequence;
    if (self->mark.sequence > first && last > first)
        base->progress = (double)(self->mark.sequence - first) / (double)(last - first);
    return (!self->lacks_memory && !self->out.failed) || FAIL_MEMORY(err);
}

static json_t *describe(job *base, buffer *bytes)
{
    record_job *self = (record_job *)base;
    *bytes = self->out;
    self->out = (buffer){0};
    return json_pack("{sI sI sb}", "first_tick", (json_int_t)self->first_tick, "last_tick", (json_int_t)self->end.tick,
                     "has_gaps", self->has_gaps);
}

static void destroy(job *base)
{
    record_job *self = (record_job *)base;
    buffer_free(&self->out);
    buffer_free(&self->present);
    buffer_free(&self->block);
    buffer_free(&self->log);
    log_writer_close(&self->packer);
    ARRAY_FREE(self->revisions);
    names_free(&self->meshes);
    revision_release(self->last_revision);
}

static void record_saved_world(live_world *world, struct request *request)
{
    static const job_kind kind = {sizeof(record_job), begin, work, describe, destroy};
    error err;
    if (!job_submit(&kind, NULL, world, request, &err))
        request_fail(request, &err);
}

/* The recording ends at a checkpoint, whose state a verification can then be held to. */
bool world_record(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session, (void)err;
    if (json_object_get(request->arguments, "cursor") || world->header.persist == PERSIST_NONE)
        record_saved_world(world, request);
    else
        checkpoint_then(world, request, record_saved_world);
    return true;
}
