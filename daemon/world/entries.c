#include "daemon/world/entries.h"

#include "core/base/invariant.h"
#include "core/base/text.h"
#include "core/run/replay.h"
#include "daemon/base/token.h"
#include "daemon/world/journaling.h"
#include "schema/wire/inputs.h"

_Static_assert(sizeof(limits_head) == 16 && sizeof(attach_head) == 4 && sizeof(detach_head) == 16 &&
                   sizeof(offline_head) == 16 && sizeof(tick_head) == 32 && sizeof(submit_head) == 24,
               "heads are stored");

bool entry_fail_malformed(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "an entry is malformed");
}

bool entry_read_head(const journal_entry *entry, void *head, size_t size, error *err)
{
    reader in = reader_of(entry->head);
    reader_copy(&in, head, size);
    return !in.failed || entry_fail_malformed(err);
}

static bool journal_and_apply(live_world *world, journal_entry entry, error *err)
{
#define ENTRY_KIND_CASE(kind, apply) [kind] = (apply),
    static entry_fn *const functions[ENTRY_KIND_END] = {ENTRY_KINDS(ENTRY_KIND_CASE)};
    if (entry.kind == ENTRY_NO_KIND || entry.kind >= ENTRY_KIND_END)
        return FAIL(err, ERROR_DAMAGED, "an entry is of a kind that this release does not know");
    /* The journal's copy is what is applied, since the game could change the original in its shared memory. */
    if (entry.kind != ENTRY_ANSWERS)
        entry = world_journal_entry(world, entry);
    world->checkpointer.dirty = true;
    /* A broken world is about to be loaded again, and gets the entry from its journal then. */
    if (world->broken && entry.kind != ENTRY_ANSWERS)
        return true;
    bool applied = functions[entry.kind](world, &entry, err);
    world->broken |= sim_get_info(world->sim).broken;
    return applied && (!world->broken || FAIL_MEMORY(err));
}

bool world_apply(live_world *world, journal_entry entry, error *err)
{
    ASSERT(world->sim);
    /* Not at the load, so that a world which is only looked at writes nothing. */
    if (!world->journaling.has_limits && !world->journaling.is_replaying) {
        const struct settings *settings = world->set->settings;
        limits_head head = {{settings->most_actors, settings->path_budget}, random_token()};
        world->journaling.has_limits = true;
        journal_and_apply(world, (journal_entry){.kind = ENTRY_LIMITS, .head = ENTRY_HEAD(head)}, NULL);
    }
    return journal_and_apply(world, entry, err);
}

/* ---- The kinds that belong to no other file ---- */

bool apply_limits(live_world *world, const journal_entry *entry, error *err)
{
    limits_head head;
    if (!entry_read_head(entry, &head, sizeof head, err))
        return false;
    world->limits = head.limits;
    sim_set_limits(world->sim, head.limits.most_actors, head.limits.path_budget);
    return true;
}

bool apply_catalog(live_world *world, const journal_entry *entry, error *err)
{
    return sim_extend_catalog(world->sim, entry->body, err);
}

bool apply_submit(live_world *world, const journal_entry *entry, error *err)
{
    submit_head head;
    char name[LIMIT_NAME_BYTES + 1];
    if (!entry_read_head(entry, &head, sizeof head, err))
        return false;
    span given = {entry->head.bytes + sizeof head, entry->head.size - sizeof head};
    if (!text_check_name(given, "", NULL) || !inputs_check(entry->body, SENDER_WRITER, NULL))
        return entry_fail_malformed(err);
    memcpy(name, given.bytes, given.size);
    name[given.size] = '\0';
    known_writer *writer = input_queue_add_writer(&world->queue, head.identity);
    if (!writer || !input_queue_add(&world->queue, (batch_origin){name, head.identity, head.tick}, entry->body, err)) {
        world->broken = true;
        return FAIL_MEMORY(err);
    }
    writer->received_bytes = head.received_bytes;
    writer->last_tick = head.tick;
    return true;
}

bool apply_writer_left(live_world *world, const journal_entry *entry, error *err)
{
    uint64_t identity;
    if (!entry_read_head(entry, &identity, sizeof identity, err))
        return false;
    input_queue_forget_writer(&world->queue, identity);
    return true;
}
