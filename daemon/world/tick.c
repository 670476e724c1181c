#include "daemon/world/tick.h"

#include "core/run/explain.h"
#include "core/run/replay.h"
#include "daemon/world/journaling.h"
#include "daemon/world/mirror_updates.h"
#include "daemon/world/revisions.h"
#include "daemon/world/stats.h"
#include "schema/wire/inputs.h"

#include <stdio.h>
#include <xxhash.h>

/* Each tick's digest covers the state of a few slots, and the next tick's goes on from there. Both are part of the
 * journal's format. */
enum { LEAST_HASHED_SLOTS = 2, MOST_TICKS_TO_HASH_ALL = 8192 };

void world_give_terms_to_engine(live_world *world)
{
    const driver_terms *terms = &world->driver_state.terms;
    sim_set_epoch(world->sim, terms->epoch);
    sim_subscribe(world->sim, terms->events);
    sim_set_move_to_as_action(world->sim, terms->move_to_as_action);
}

/* ---- Beginning ---- */

/* Rounding each dt to microseconds would make the clock drift, so what was cut off is added up. */
static int64_t dt_with_carry(const live_world *world, const tick_head *head, int64_t *remainder)
{
    int64_t sum = world->dt_remainder + head->dt_fraction, half = DT_FRACTION_UNIT / 2;
    int64_t carry = sum >= half && head->dt < LIMIT_DURATION_MICROS ? 1 : sum < -half && head->dt > 0 ? -1 : 0;
    *remainder = (sum - carry * DT_FRACTION_UNIT) % DT_FRACTION_UNIT;
    return head->dt + carry;
}

/* An operator's batch has no writer. */
static void name_author(live_world *world, const char *writer)
{
    char author[LIMIT_NAME_BYTES + sizeof "writer "];
    snprintf(author, sizeof author, "%s%s", *writer ? "writer " : "an operator", writer);
    sim_name_author(world->sim, span_of(author));
}

static void apply_queue(live_world *world, uint64_t tick)
{
    ARRAY_EACH (batch, world->queue.batches) {
        if (batch->tick > tick)
            continue;
        known_writer *writer = input_queue_find_writer(&world->queue, batch->identity);
        refusals refused = {0};
        name_author(world, batch->writer);
        world->tick.refused_inputs += apply_batch(&world->inputs, buffer_span(&batch->records), false, &refused);
        bool is_unheard = refused.count && !(writer && writer_keep_refusals(writer, &refused));
        if (is_unheard && !world->journaling.is_replaying)
            log_warning("world \"%s\" refused %u queued inputs; the first: %s", world->name, refused.count,
                        refused.first.text);
    }
    sim_name_author(world->sim, span_of(""));
    input_queue_drop(&world->queue, tick);
}

void world_take_inputs(live_world *world, span from_driver, uint64_t tick)
{
    world->tick.refused_inputs = apply_batch(&world->inputs, from_driver, true, &world->tick.refused);
    apply_queue(world, tick);
    if (world->nav.areas_changed)
        world_update_nav(world);
    if (world->replica && world->replica->after_inputs)
        world->replica->after_inputs(world);
}

/* ---- Ending ---- */

void world_keep_events(live_world *world)
{
    buffer *events = &world->driver_state.events;
    size_t count = sim_unread_events(world->sim);
    buffer_recycle(events, count * sizeof(tick_event));
    if (count && buffer_reserve(events, count * sizeof(tick_event)))
        events->size = sizeof(tick_event) * sim_read_events(world->sim, (tick_event *)events->bytes, count);
    world->broken |= events->failed;
}

static void keep_updates(live_world *world)
{
    struct driver_state *driver = &world->driver_state;
    buffer_recycle(&driver->updates, driver->updates.size);
    /* The session sends the catalog ahead of these. */
    update_writer out = {.simulation = world->sim,
                         .known = CATALOG_ALL_KNOWN,
                         .bytes = driver->updates,
                         .with_links = driver->terms.with_links};
    ARRAY_EACH (actor, world->inputs.needs_resync)
        updates_of_correction(&out, *actor);
    ARRAY_FREE(world->inputs.needs_resync);
    updates_of_paths(&out);
    updates_of_refusals(&out, &world->tick.refused);
    driver->updates = out.bytes;
    world->broken |= out.bytes.failed;
}

static uint64_t digest_of_tick(const live_world *world)
{
    sim_info info = sim_get_info(world->sim);
    uint32_t count = LEAST_HASHED_SLOTS + info.slots / MOST_TICKS_TO_HASH_ALL;
    uint32_t first = (uint32_t)(info.tick % (info.slots / count + 1)) * count;
    span events = buffer_span(&world->driver_state.events);
    return XXH3_64bits_withSeed(events.bytes, events.size, sim_hash_slots(world->sim, first, count));
}

static void journal_end_of_tick(live_world *world)
{
    buffer *answers = &world->journaling.scratch;
    buffer_recycle(answers, answers->size);
    if (world->tick.all_questions)
        sim_log_answers(world->sim, answers);
    world->broken |= answers->failed;
    if (!world->broken)
        world_journal_entry(world,
                            (journal_entry){ENTRY_TICK_END, ENTRY_HEAD(world->tick.digest), buffer_span(answers)});
}

static void finish_tick(live_world *world)
{
    world->tick.under_way = false;
    world->broken |= sim_get_info(world->sim).broken;
    world_keep_events(world);
    keep_updates(world);
    if (world->inputs.trees_may_differ)
        world_note_assets_in_use(world);
    if (!world->broken && (world->journal || world->journaling.is_replaying))
        world->tick.digest = digest_of_tick(world);
    if (world->journal)
        journal_end_of_tick(world);
}

static void open_round(live_world *world, size_t questions)
{
    world->tick.questions = questions;
    world->tick.all_questions += questions;
    if (!questions)
        finish_tick(world);
}

void world_report_tick(live_world *world)
{
    world->set->inspector->after_tick(world);
    stats_count_tick(world, world->driver_state.events.size / sizeof(tick_event));
}

void world_abandon_tick(live_world *world)
{
    if (!world->tick.under_way)
        return;
    while (world->tick.under_way) {
        world_apply(world, (journal_entry){.kind = ENTRY_ANSWERS}, NULL);
        updates_discard(world->sim);
    }
    world_report_tick(world);
}

/* ---- The entries ---- */

bool apply_tick(live_world *world, const journal_entry *entry, error *err)
{
    tick_head head;
    int64_t remainder;
    if (!entry_read_head(entry, &head, sizeof head, err))
        return false;
    if (head.dt < 0 || head.dt > LIMIT_DURATION_MICROS || head.dt_fraction < -DT_FRACTION_UNIT ||
        head.dt_fraction > DT_FRACTION_UNIT)
        return FAIL(err, ERROR_PROTOCOL, "its dt is out of range");
    /* A batch counts only if it is whole. */
    revision *target =
        inputs_check(entry->body, SENDER_DRIVER, err) ? world_find_revision(world, head.revision, err) : NULL;
    if (!target || !sim_begin_tick(world->sim, dt_with_carry(world, &head, &remainder), err)) {
        revision_release(target);
        return false;
    }
    uint64_t tick = sim_get_info(world->sim).tick;
    world->tick = (open_tick){.under_way = true};
    world->dt_remainder = remainder;
    world->header.driver_left_at = head.real_time;
    if (world->driver_state.unsent_tick <= tick)
        buffer_recycle(&world->driver_state.unsent, 0);
    world_move_to_revision(world, target);
    world_take_inputs(world, entry->body, tick);
    open_round(world, sim_run(world->sim));
    return true;
}

/* B81. They follow the answers, which are then padded as a tail is. */
static bool take_service_writes(live_world *world, span body, error *err)
{
    size_t padded = input_padded(world->tick.questions);
    span records = body.size > padded ? (span){body.bytes + padded, body.size - padded} : span_of(""), tail;
    input_record record;
    while (input_next(&records, &record, &tail) && record.kind == INPUT_KEY) {
        world->tick.refused_inputs += apply_record(&world->inputs, &record, tail, &world->tick.refused);
        if (!records.size)
            return true;
    }
    return FAIL(err, ERROR_PROTOCOL, "its answers fit no round");
}

bool apply_answers(live_world *world, const journal_entry *entry, error *err)
{
    if (!world->tick.under_way || (entry->body.size && entry->body.size < world->tick.questions))
        return FAIL(err, ERROR_PROTOCOL, "its answers fit no round");
    if (entry->body.size > world->tick.questions && !take_service_writes(world, entry->body, err))
        return false;
    open_round(world, sim_answer(world->sim, entry->body.size ? (const uint8_t *)entry->body.bytes : NULL));
    return true;
}

bool apply_tick_end(live_world *world, const journal_entry *entry, error *err)
{
    uint64_t digest;
    if (!entry_read_head(entry, &digest, sizeof digest, err))
        return false;
    bool is_edited = world->replica && world->replica->edit_revision;
    if (world->tick.under_way) {
        sim_answer_from_log(world->sim, entry->body, is_edited);
        open_round(world, 0);
    }
    updates_discard(world->sim);
    return world->broken || is_edited || world->tick.digest == digest ||
           FAIL(err, ERROR_CONFLICT, "tick %llu does not come out as it did",
                (unsigned long long)sim_get_info(world->sim).tick);
}
