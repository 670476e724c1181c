/* Tick bytes. The input is cut into batches at each "tick", and each is applied to a small world, whose replies a
 * client's copy must be able to follow. The same bytes are also read as a page and as updates. */
#include "core/base/hash.h"
#include "core/run/agent_export.h"
#include "daemon/session/pending_reply.h"
#include "libclient/mirror/mirror.h"
#include "schema/doc/tree_reader.h"
#include "schema/wire/inputs.h"
#include "tests/fuzz/target.h"
#include "tests/support/sample_world.h"

enum { MOST_TICKS = 8, DT = 400000 };

static const tree_def *trees[SAMPLE_TREES];

typedef struct stage {
    world_nav nav;
    declared_handlers declared;
    input_context router;
    pending_reply out;
    struct mirror copy;
    buffer updates; /* Of the last tick. */
} stage;

/* Sends the reply in the smallest pages, and has the copy read it. */
static void deliver(stage *play)
{
    buffer_clear(&play->updates);
    while (play->out.open) {
        _Alignas(tick_event) char bytes[sizeof(reply_head) + 2 * sizeof(tick_event)];
        reply_part page;
        if (!reply_part_read((span){bytes, reply_write_part(&play->out, (reply_head){0}, bytes, sizeof bytes)}, &page,
                             NULL))
            abort();
        buffer_put(&play->updates, page.updates.bytes, page.updates.size);
    }
    if (!mirror_update(&play->copy, buffer_span(&play->updates), NULL))
        abort();
}

static void run_tick(stage *play, span batch)
{
    sim *world = play->router.simulation;
    refusals refused = {0};
    (void)inputs_check(batch, SENDER_WRITER, NULL);
    sim_begin_tick(world, DT, NULL);
    apply_batch(&play->router, batch, true, &refused);
    for (size_t questions = sim_run(world); questions;)
        questions = sim_answer(world, NULL);
    size_t count = sim_unread_events(world);
    tick_event *events = calloc(count + 1, sizeof *events);
    if (!events)
        abort();
    count = sim_read_events(world, events, count);
    reply_begin_with_events(&play->out, (span){(const char *)events, count * sizeof *events});
    updates_of_keys(&play->out.updates);
    updates_of_everything(&play->out.updates);
    updates_of_refusals(&play->out.updates, &refused);
    deliver(play);
    free(events);
    sim_info info = sim_get_info(world);
    if (info.broken || play->copy.agents != info.agents || play->copy.actors != info.actors)
        abort();
}

static void open_stage(stage *play)
{
    tree_set all = {trees, SAMPLE_TREES};
    sim *world = sim_create(&(sim_def){.most_actors = 4 * SAMPLE_ACTORS, .epoch = 1, .trees = all});
    *play = (stage){.router = {.simulation = world, .nav = &play->nav, .declared = &play->declared, .trees = all},
                    .out.updates.simulation = world};
    sim_subscribe(world, UINT32_MAX);
    for (const char *const *name = sample_names; *name; name++)
        sim_name(world, span_of(*name), NULL);
    buffer cast = {0};
    sample_inputs(0, &cast);
    run_tick(play, buffer_span(&cast));
    buffer_free(&cast);
}

static void close_stage(stage *play)
{
    mirror_free(&play->copy);
    buffer_free(&play->updates);
    buffer_free(&play->out.updates.bytes);
    sim_destroy(play->router.simulation);
    input_context_free(&play->router);
    world_nav_free(&play->nav);
}

static void seed_with_moved_agent(const stage *play, actor_ref actor)
{
    buffer seed = {0}, state = {0};
    sim_actor body;
    if (!sim_get_actor(play->router.simulation, actor, &body, NULL) ||
        !sim_export_id(play->router.simulation, body.id, &state, NULL))
        abort();
    input_put(&seed, (input_record){.kind = INPUT_REMOVE_AGENT, .actor = actor}, (span){0});
    input_put(&seed, (input_record){.kind = INPUT_IMPORT_AGENT, .actor = actor}, buffer_span(&state));
    buffer_printf(&seed, "tickticktick");
    fuzz_seed(buffer_span(&seed));
    buffer_free(&seed);
    buffer_free(&state);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    for (size_t i = 0; i < SAMPLE_TREES; i++)
        if (!(trees[i] = tree_parse(span_of(sample_trees[i]), "sample", &(report){0})))
            abort();
    stage play;
    buffer seed = {0};
    open_stage(&play);
    fuzz_seed(buffer_span(&play.updates));
    for (uint32_t tick = 1; tick < SAMPLE_TICKS; tick++) {
        size_t start = seed.size;
        sample_inputs(tick, &seed);
        run_tick(&play, (span){seed.bytes + start, seed.size - start});
        buffer_printf(&seed, "tick");
        fuzz_seed(buffer_span(&seed));
    }
    for (uint32_t slot = 0; slot < SAMPLE_ACTORS; slot++)
        seed_with_moved_agent(&play, (actor_ref){slot, 1});
    buffer_free(&seed);
    close_stage(&play);
    return 0;
}

/* Gives each exported agent the checksum of its bytes, so that changed ones reach the decoder. */
static void reseal_agents(buffer *batch)
{
    input_record record;
    span tail;
    for (span rest = buffer_span(batch); input_next(&rest, &record, &tail);) {
        if (record.kind != INPUT_IMPORT_AGENT || tail.size < sizeof(uint64_t))
            continue;
        tail.size -= sizeof(uint64_t);
        uint64_t checksum = hash_add_span(0, tail);
        memcpy(batch->bytes + (tail.bytes - batch->bytes) + tail.size, &checksum, sizeof checksum);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stage play;
    open_stage(&play);
    const span input = {(const char *)data, size};
    reader in = reader_of(input);
    for (int i = 0; i < MOST_TICKS && in.rest.size; i++) {
        const char *mark = memmem(in.rest.bytes, in.rest.size, "tick", 4);
        span taken = reader_take(&in, mark ? (size_t)(mark - in.rest.bytes) : in.rest.size);
        buffer batch = {0};
        buffer_put(&batch, taken.bytes, taken.size);
        reseal_agents(&batch);
        run_tick(&play, buffer_span(&batch));
        buffer_free(&batch);
        reader_take(&in, mark ? 4 : 0);
    }
    reply_part page;
    struct mirror fresh = {0};
    (void)reply_part_read(input, &page, NULL);
    (void)mirror_update(&play.copy, input, NULL);
    (void)mirror_update(&fresh, input, NULL);
    mirror_free(&fresh);
    close_stage(&play);
    return 0;
}
