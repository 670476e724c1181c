/* Tick bytes. The input is cut into batches at each "tick", and each is applied to a small world, whose replies a
 * client's copy must be able to follow. The same bytes are also read as a page and as updates. */
#include "daemon/world/outbox.h"
#include "libclient/world/mirror.h"
#include "schema/doc/tree_reader.h"
#include "schema/wire/inputs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { ACTORS = 4, MOST_TICKS = 8 };

static const char TREE[] =
    "tree: t\n"
    "blackboard: {A: actor, I: int, S: string, V: vector, E: {type: enum, values: [x, y]}, F: float, C: class}\n"
    "root:\n"
    "  type: selector\n"
    "  children:\n"
    "    - type: action\n"
    "      action: Go\n"
    "      latent_abort: true\n"
    "      decorators:\n"
    "        - {type: cone_check, origin: SelfActor, observed: A, aborts: both}\n"
    "        - {type: tag_cooldown, tag: T, aborts: lower_priority}\n"
    "        - {type: is_of_class, key: A, class: K, invert: true}\n"
    "        - {type: check_tags, tags: [T], invert: true}\n"
    "    - {type: run_behavior_dynamic, tag: T}\n"
    "    - {type: wait_blackboard_time, key: F, decorators: [{type: custom, condition: Q, aborts: both}]}\n"
    "    - {type: set_key, key: S, value: text}\n";

static sim *make_world(const tree_def *const *tree)
{
    sim *world = sim_create(&(sim_def){.most_actors = 4 * ACTORS, .epoch = 1, .trees = {tree, 1}});
    sim_subscribe(world, UINT32_MAX);
    sim_begin_tick(world, 0, NULL);
    for (uint32_t slot = 0; slot < ACTORS; slot++) {
        sim_add_actor(world, (actor_ref){slot, 1}, &(sim_actor){.id = slot, .name = {"", 0}, .forward = {1, 0, 0}},
                      NULL);
        sim_add_agent(world, (actor_ref){slot, 1}, &(sim_agent){.tree = sim_name(world, span_of("t"), NULL)}, NULL);
    }
    for (size_t questions = sim_run(world); questions;)
        questions = sim_answer(world, NULL);
    return world;
}

/* Sends the reply in the smallest pages, and has the copy read it. */
static void deliver(outbox *out, mirror *copy)
{
    buffer updates = {0};
    while (out->open) {
        _Alignas(tick_event) char bytes[sizeof(page_head) + 2 * sizeof(tick_event)];
        tick_page page;
        if (!page_read((span){bytes, outbox_write_page(out, (page_head){0}, bytes, sizeof bytes)}, &page, NULL))
            abort();
        buffer_put(&updates, page.updates.bytes, page.updates.size);
    }
    if (!mirror_update(copy, buffer_span(&updates), NULL))
        abort();
    buffer_free(&updates);
}

static void run_tick(input_desk *desk, span batch, outbox *out, mirror *copy)
{
    refusals refused = {0};
    (void)inputs_check(batch, false, NULL);
    sim_begin_tick(desk->world, 100000, NULL);
    apply_batch(desk, batch, true, &refused);
    for (size_t questions = sim_run(desk->world); questions;)
        questions = sim_answer(desk->world, NULL);
    outbox_begin(out, PAGE_DONE, sim_unread_events(desk->world));
    updates_of_keys(&out->updates);
    updates_of_everything(&out->updates);
    updates_of_refusals(&out->updates, &refused);
    deliver(out, copy);
    if (copy->agents != sim_get_info(desk->world).agents || copy->actors != sim_get_info(desk->world).actors)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const tree_def *tree;
    if (!tree)
        tree = tree_parse(span_of(TREE), "fuzz", &(report){0});
    terrain land = {0};
    input_desk desk = {.world = make_world(&tree), .land = &land};
    outbox out = {.updates.world = desk.world};
    mirror copy = {0};
    reader in = reader_of((span){(const char *)data, size});
    for (int i = 0; i < MOST_TICKS && in.rest.size; i++) {
        const char *mark = memmem(in.rest.bytes, in.rest.size, "tick", 4);
        run_tick(&desk, reader_take(&in, mark ? (size_t)(mark - in.rest.bytes) : in.rest.size), &out, &copy);
        reader_take(&in, 4);
    }
    tick_page page;
    (void)page_read((span){(const char *)data, size}, &page, NULL);
    (void)mirror_update(&copy, (span){(const char *)data, size}, NULL);
    mirror_free(&copy);
    buffer_free(&out.updates.bytes);
    sim_destroy(desk.world);
    input_desk_free(&desk);
    terrain_free(&land);
    return 0;
}
