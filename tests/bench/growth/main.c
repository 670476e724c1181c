/* Whether cost grows faster than the job. Each job runs at a usual size and at ten times that, each time on a new
 * daemon. The figure is the larger one's CPU time, of game and daemon together, over ten times the smaller one's. */
#include "core/base/clock.h"
#include "libclient/copse.h"
#include "nav/nav.h"
#include "tests/support/levels.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

static copse_client *client;

static void must(copse_status status)
{
    if (!status)
        return;
    fprintf(stderr, "growth: %s\n", copse_error_text(client));
    exit(1);
}

static double cpu_seconds(void)
{
    copse_reply reply;
    must(copse_request(client, "status", NULL, NULL, &reply));
    json_t *status = json_loads(reply.json, 0, NULL);
    double daemons = json_number_value(json_object_get(status, "cpu_seconds"));
    json_decref(status);
    return daemons + (double)clock_micros(CLOCK_PROCESS_CPUTIME_ID) / 1e6;
}

/* Lasts until the next call. */
static const char *numbered(const char *stem, uint32_t number)
{
    static char text[32];
    snprintf(text, sizeof text, "%s%u", stem, number);
    return text;
}

static copse_status push(buffer *document)
{
    const char *text = buffer_text(document);
    copse_status status = copse_push_tree_texts(client, &text, 1);
    buffer_free(document);
    return status;
}

static copse_world *attach(const char *name, copse_role role)
{
    copse_world *world;
    must(copse_attach(client, &(copse_world_def){.size = sizeof(copse_world_def), .name = name, .role = role}, &world));
    return world;
}

static copse_actor spawn(copse_world *world, uint32_t id, const char *tree)
{
    copse_actor actor;
    copse_agent_def mind = {.size = sizeof mind, .tree = copse_name_of(world, tree)};
    copse_actor_def body = {.size = sizeof body, .id = id, .name = numbered("npc", id)};
    must(copse_add_actor(world, &body, &actor));
    must(copse_add_agent(world, actor, &mind));
    return actor;
}

/* Ticks, saves, and loads the world again. */
static copse_world *tick_and_reopen(copse_world *world)
{
    must(copse_tick(world, 0.1));
    must(copse_detach(world));
    return attach("w", COPSE_DRIVER);
}

/* The nodes' conditions go round the keys, which they spell with `stem`. */
static copse_status push_wide_tree(uint32_t nodes, uint32_t keys, const char *stem, uint32_t version)
{
    buffer text = {0};
    buffer_printf(&text, "tree: wide\nblackboard:\n  Enemy: actor\n");
    for (uint32_t i = 0; i < keys; i++)
        buffer_printf(&text, "  Counter%u: int\n", i);
    buffer_printf(&text, "root:\n  type: selector\n  children:\n");
    for (uint32_t i = 1; i < nodes; i++)
        buffer_printf(&text,
                      "  - {type: action, action: Act%u, decorators: [{type: blackboard, key: %s%u, op: equal, "
                      "value: %u, aborts: both}]}\n",
                      i, stem, i % keys, i + version);
    buffer_printf(&text, "  - {type: action, action: Idle}\n");
    return push(&text);
}

static void run_nodes(uint32_t count)
{
    must(push_wide_tree(count, 10, "Counter", 0));
    copse_world *world = attach("w", COPSE_DRIVER);
    for (uint32_t id = 0; id < 10; id++)
        spawn(world, id, "wide");
    world = tick_and_reopen(world);
    must(push_wide_tree(count, 10, "Counter", 1));
    must(copse_request(client, "agent.why", "{\"world\": \"w\", \"actor\": \"npc1\"}", NULL, NULL));
    tick_and_reopen(world);
}

static void run_mistakes(uint32_t count)
{
    if (push_wide_tree(count, count / 10, "Cuonter", 0) != COPSE_ERR_DOCUMENT)
        must(COPSE_ERR_INVALID);
}

static void run_keys(uint32_t count)
{
    must(push_wide_tree(10, count, "Counter", 0));
    copse_world *world = attach("w", COPSE_DRIVER);
    for (uint32_t id = 0; id < 500; id++) {
        copse_actor actor = spawn(world, id, "wide");
        for (uint32_t key = 0; key < count; key++)
            must(copse_set_int(world, actor, copse_name_of(world, numbered("Counter", key)), -1));
    }
    world = tick_and_reopen(world);
    must(push_wide_tree(10, count, "Counter", 1));
    tick_and_reopen(world);
}

static void run_trees(uint32_t count)
{
    enum { TEXT_BYTES = 160 };
    char(*texts)[TEXT_BYTES] = calloc(count, sizeof *texts);
    const char **documents = calloc(count, sizeof *documents);
    must(texts && documents ? COPSE_OK : COPSE_ERR_MEMORY);
    copse_world *world = attach("w", COPSE_DRIVER);
    for (uint32_t version = 1; version <= 2; version++) {
        for (uint32_t i = 0; i < count; i++) {
            snprintf(texts[i], TEXT_BYTES,
                     "{tree: t%u, root: {type: selector, children: [{type: wait, duration: %u}]}}", i, version);
            documents[i] = texts[i];
        }
        must(copse_push_tree_texts(client, documents, count));
        for (uint32_t i = 0; version == 1 && i < count; i++)
            spawn(world, i, numbered("t", i));
        world = tick_and_reopen(world);
    }
    free(texts);
    free(documents);
}

static void run_actors(uint32_t count)
{
    must(push_wide_tree(3, 2, "Counter", 0));
    copse_world *world = attach("w", COPSE_DRIVER);
    copse_actor last = {0};
    for (uint32_t id = 0; id < count; id++) {
        copse_actor actor = spawn(world, id, "wide");
        must(copse_set_actor(world, actor, copse_name_of(world, "Enemy"), last));
        must(copse_set_cooldown(world, last = actor, copse_name_of(world, "Attack"), 60, false));
    }
    world = tick_and_reopen(world);
    for (uint32_t id = 0; id < count; id += 2)
        must(copse_remove_actor(world, copse_find_actor(world, id), true));
    tick_and_reopen(world);
}

static void run_sessions(uint32_t count)
{
    must(push_wide_tree(3, 2, "Counter", 0));
    copse_world *world = attach("w", COPSE_DRIVER);
    copse_actor actor = spawn(world, 1, "wide");
    must(copse_tick(world, 0.1));
    for (uint32_t i = 0; i < count; i++) {
        copse_world *writer = attach("w", COPSE_WRITER);
        must(copse_set_int(writer, actor, copse_name_of(writer, "Counter0"), (int32_t)i));
        must(copse_submit(writer));
    }
    must(copse_tick(world, 0.1));
}

static void run_worlds(uint32_t count)
{
    must(push_wide_tree(3, 2, "Counter", 0));
    for (uint32_t i = 0; i < count; i++) {
        copse_world *world = attach(numbered("w", i), COPSE_DRIVER);
        spawn(world, 1, "wide");
        must(copse_tick(world, 0.1));
        must(copse_sync(world, true));
    }
    must(push_wide_tree(3, 2, "Counter", 1));
    must(copse_request(client, "world.list", NULL, NULL, NULL));
}

static void run_level(uint32_t rooms)
{
    buffer letters = {0}, baked = {0};
    if (!grid_bake(grid_maze((uint32_t)lround(sqrt(rooms)), 0, 1, &letters), 0.25F, &baked))
        must(COPSE_ERR_INVALID);
    must(copse_request(client, "nav.push", "{\"name\": \"maze\"}", &(copse_bytes){baked.bytes, baked.size}, NULL));
    buffer_free(&letters);
    buffer_free(&baked);
}

typedef struct job {
    const char *name;
    void (*run)(uint32_t size);
    uint32_t usual_size;
} job;

static double cost_of(const job *chosen, uint32_t size)
{
    copse_client_def def = {.size = sizeof def, .private_daemon = true, .workers = 1, .timeout_ms = 600000};
    must(copse_connect(&def, &client));
    double began = cpu_seconds();
    chosen->run(size);
    double cost = cpu_seconds() - began;
    copse_disconnect(client);
    return cost;
}

int main(int argc, char **argv)
{
    static const job jobs[] = {{"nodes", run_nodes, 999},      {"mistakes", run_mistakes, 999},
                               {"keys", run_keys, 100},        {"trees", run_trees, 1000},
                               {"actors", run_actors, 100000}, {"sessions", run_sessions, 100},
                               {"worlds", run_worlds, 100},    {"level", run_level, 1000}};
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){descriptors.rlim_max, descriptors.rlim_max});
    for (const job *each = jobs; each < jobs + COUNT_OF(jobs); each++) {
        if (argc > 1 && strcmp(argv[1], each->name) != 0)
            continue;
        double usual = cost_of(each, each->usual_size), tenfold = cost_of(each, 10 * each->usual_size);
        printf("tenfold_%s_ms %.0f\ntenfold_%s_ratio %.2f\n", each->name, 1000 * tenfold, each->name,
               tenfold / (10 * usual));
        fflush(stdout);
    }
    return 0;
}
