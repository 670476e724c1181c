/* Any bytes, under a right checksum, as an exported world. What is imported is then shown, ticked and exported. */
#include "schema/wire/tick.h"
#include "tests/fuzz/daemon_target.h"

#include <xxhash.h>

static const char THE_WORLD[] = "{\"world\": \"w\", \"replace\": true, \"actor\": \"npc2\"}";

static void seed_with_export(void)
{
    inner_call call;
    if (!inner_ask(&copsed, &call, "world.export", (span){0}, THE_WORLD))
        abort();
    fuzz_seed((span){call.bytes.bytes, call.bytes.size - sizeof(uint64_t)});
    inner_call_free(&call);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    start_pristine_daemon();
    seed_with_export();
    /* And one with inputs that wait for the next tick. */
    if (!inner_ask(&copsed, NULL, "agent.set", (span){0},
                   "{\"world\": \"w\", \"actor\": \"npc1\", \"key\": \"Note\", \"value\": \"later\"}"))
        abort();
    seed_with_export();
    return 0;
}

static void use_imported_world(void)
{
    uint64_t driver = sample_attach(&copsed, "driver");
    const order_head order = {.kind = ORDER_TICK, .dt = 700000};
    for (int tick = 0; driver && tick < 3; tick++) {
        inner_ask(&copsed, NULL, "agent.show", (span){0}, THE_WORLD);
        sample_tick(&copsed, driver, (span){(const char *)&order, sizeof order});
    }
    /* What the daemon has run and saved, it must accept again. */
    inner_call exported;
    if (driver && inner_ask(&copsed, &exported, "world.export", (span){0}, THE_WORLD)) {
        inner_call imported;
        if (!inner_ask(&copsed, &imported, "world.import", buffer_span(&exported.bytes), "{\"world\": \"again\"}")) {
            fprintf(stderr, "%s\n", imported.outcome.text);
            abort();
        }
        inner_call_free(&imported);
    }
    if (driver)
        inner_call_free(&exported);
    start_pristine_daemon();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer file = {0};
    buffer_put(&file, data, size);
    buffer_put_u64(&file, XXH3_64bits(data, size));
    if (inner_ask(&copsed, NULL, "world.import", buffer_span(&file), THE_WORLD))
        use_imported_world();
    buffer_free(&file);
    return 0;
}
