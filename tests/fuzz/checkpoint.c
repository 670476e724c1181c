/* Restores a real checkpoint in which the input has changed some bytes, and ticks whatever is accepted. */
#include "core/run/snapshot.h"
#include "schema/doc/tree_reader.h"
#include "tests/support/busy_trees.h"

enum { AGENTS = 16, HUNTERS = 4, DT = 100000, MOST_PAGES = 12 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const documents[] = {BUSY_TREE, BUSY_SUBTREES, HUNT_TREE};
static const tree_def *trees[COUNT_OF(documents)];
static const sim_def def = {.unit = UNIT_M, .most_actors = 1000, .trees = {trees, COUNT_OF(trees)}};
static buffer pages[MOST_PAGES];
static int64_t keys[MOST_PAGES];
static uint32_t page_count;

static void run_tick(sim *world)
{
    for (size_t questions = sim_run(world); questions;)
        questions = sim_answer(world, NULL);
}

static void write(sim *world, uint32_t slot, const char *key, key_value value)
{
    sim_write_key(world, (actor_ref){slot, 1}, sim_name(world, span_of(key), NULL), &value, true, NULL);
}

static void add_hunter(sim *world, actor_ref actor)
{
    name_id tag = sim_name(world, span_of("Attack"), NULL);
    sim_set_tags(world, (actor_ref){0, 1}, &tag, 1, NULL);
    sim_add_agent(world, actor, &(sim_agent){.tree = sim_name(world, span_of("hunt"), NULL)}, NULL);
    sim_set_group(world, actor, span_of("pack"), NULL);
    sim_set_size(world, actor, 0.4F, 0.9F, NULL);
    sim_set_motion(world, actor, &(sim_motion){.motion = actor.slot % 2 ? MOTION_COPSE : MOTION_STEER}, NULL);
}

/* Agents join one a tick and get different inputs, so that they stop in different states. */
static void make_checkpoint(void)
{
    report found = {0};
    for (size_t i = 0; i < COUNT_OF(trees); i++)
        trees[i] = tree_parse(span_of(documents[i]), "tree", &found);
    sim *world = sim_create(&def);
    for (uint32_t slot = 0; slot < AGENTS; slot++) {
        actor_ref actor = {slot, 1};
        sim_begin_tick(world, DT, NULL);
        sim_add_actor(world, actor, &(sim_actor){.id = slot, .position = {(float)slot, 0, 0}, .forward = {-1, 0, 0}},
                      NULL);
        if (slot >= AGENTS - HUNTERS)
            add_hunter(world, actor);
        else
            sim_add_agent(world, actor, &(sim_agent){.tree = sim_name(world, span_of("busy"), NULL)}, NULL);
        write(world, slot, "Note", (key_value){.type = KEY_STRING, .text = span_of("note")});
        write(world, slot, "Enemy", (key_value){.type = KEY_ACTOR, .actor = {0, slot % 2}});
        write(world, slot / 2, "Health", (key_value){.type = KEY_INT, .integer = slot % 4 > 1 ? 50 : 1});
        if (slot % 3 == 0)
            sim_set_subtree(world, actor, sim_name(world, span_of("Job"), NULL), sim_name(world, span_of("sow"), NULL),
                            NULL);
        run_tick(world);
    }
    sim_snapshot *snapshot = snapshot_create();
    snapshot_take(snapshot, world, true);
    if (sim_get_info(world).agents != AGENTS || snapshot_page_count(snapshot) > MOST_PAGES)
        abort();
    for (; page_count < snapshot_page_count(snapshot); page_count++) {
        keys[page_count] = snapshot_page_at(snapshot, page_count).key;
        snapshot_encode(snapshot, page_count, &pages[page_count]);
    }
    snapshot_destroy(snapshot);
    sim_destroy(world);
}

/* Each four bytes of the input are a page, an offset in it and a new byte. */
static bool restore(sim *world, const uint8_t *data, size_t size)
{
    bool accepted = true;
    for (uint32_t i = 0; accepted && i < page_count; i++) {
        buffer page = {0};
        buffer_put(&page, pages[i].bytes, pages[i].size);
        for (size_t at = 0; at + 4 <= size && page.size; at += 4)
            if (data[at] % page_count == i)
                page.bytes[(size_t)(data[at + 1] << 8 | data[at + 2]) % page.size] = (char)data[at + 3];
        accepted = sim_restore_page(world, keys[i], buffer_span(&page), NULL);
        buffer_free(&page);
    }
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!page_count)
        make_checkpoint();
    sim *world = sim_create(&def);
    sim_subscribe(world, UINT32_MAX);
    bool accepted = restore(world, data, size);
    for (uint32_t tick = 0; accepted && tick < 8 && sim_begin_tick(world, 5 * (int64_t)DT, NULL); tick++) {
        for (uint32_t slot = 0; slot < AGENTS; slot++) {
            write(world, slot, "Health", (key_value){.type = KEY_INT, .integer = (slot + tick) % 5 ? 50 : 1});
            sim_finish(world, (actor_ref){slot, 1}, AGENTS + tick - slot % 4, RESULT_SUCCESS, NULL);
            if (tick == 6)
                sim_restart_agent(world, (actor_ref){slot, 1}, 0, NULL);
        }
        run_tick(world);
    }
    sim_destroy(world);
    return 0;
}
