/* Each limit, at its default, is refused by name, by a program whose memory and CPU time are capped. */
#include "core/base/array.h"
#include "core/base/limits.h"
#include "tests/support/game.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* A sanitizer reserves terabytes, and is many times slower. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { CAPS_MEMORY = false, SLOWNESS = 20 };
#else
enum { CAPS_MEMORY = true, SLOWNESS = 1 };
#endif

enum { MIB = 1 << 20, CHECK_MIB = 128, CHECK_SECONDS = 5 };

static void cap(pid_t pid, int resource, rlim_t most)
{
    REQUIRE(prlimit(pid, (enum __rlimit_resource)resource, &(struct rlimit){most, most}, NULL) == 0);
}

/* The memory counts the stacks of its threads, touched or not. */
static game start_capped(rlim_t mib, rlim_t cpu_seconds)
{
    game playing = game_start("workers: 1", (copse_world_def){0});
    copse_set_timeout(playing.client, 300000);
    cap(playing.daemon->pid, RLIMIT_CPU, cpu_seconds * SLOWNESS);
    if (CAPS_MEMORY)
        cap(playing.daemon->pid, RLIMIT_DATA, mib * MIB);
    return playing;
}

static void check_still_serves(const game *playing)
{
    spawn(playing->world, UINT64_MAX, "guard", NULL);
    CHECK_CONTAINS(tick(playing->world), "start Idle");
}

/* ---- Documents ---- */

/* `format` may use the number of the repeat, from 1, and then the one before it. */
static const char *repeat(const char *format, uint32_t count)
{
    buffer text = {0};
    for (uint32_t i = 1; i <= count; i++)
        buffer_printf(&text, format, i, i - 1, i - 1);
    const char *kept = formatted("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static const char *tree_with(const char *keys, const char *children)
{
    return formatted("{tree: t, blackboard: {%s}, root: {type: sequence, children: [%s]}}", keys, children);
}

static const char *nested(const char *open, const char *inner, const char *close, uint32_t levels)
{
    return formatted("%s%s%s", repeat(open, levels), inner, repeat(close, levels));
}

static shell_result check_capped(const char *files)
{
    return shell("ulimit -t %d; %s; copse check %s", CHECK_SECONDS * SLOWNESS,
                 CAPS_MEMORY ? formatted("ulimit -d %d", CHECK_MIB * 1024) : ":", files);
}

static void documents_are_refused_by_the_checker_and_the_daemon(void)
{
    const char *wait = "{type: wait}", *loop = "{type: wait, decorators: [%s]},";
    const struct {
        const char *document, *cause;
    } cases[] = {
        {repeat(" ", LIMIT_DOCUMENT_BYTES + 1), "limit of 4194304 bytes"},
        {repeat("[", LIMIT_DOCUMENT_BYTES), "limit of 320"},
        {repeat("- ", LIMIT_DOCUMENT_BYTES / 2), "limit of 320"},
        {nested("{\"a\":", "1", "}", 500000), "limit of 320"},
        {formatted("[%s]", repeat("1,", 2000000)), "limit of 500000 values"},
        {formatted("[&a0 x, %s]", repeat("&a%u [*a%u, *a%u],", 200)), "limit of 500000 values"},
        {formatted("[&a %s, %s]", repeat("x", MIB), repeat("*a,", 400000)), "limit of 4194304 bytes"},
        {tree_with("", repeat("{type: wait},", 200000)), "limit of 10000"},
        {tree_with("", nested("{type: sequence, children: [", wait, "]}", 100)), "limit of 64"},
        {tree_with("", repeat(formatted(loop, repeat("{type: loop},", 10)), 9000)), "limit of 50000"},
        {tree_with(repeat("k%u: int,", 200000), wait), "limit of 1024"},
        {tree_with(formatted("k: {type: enum, values: [%s]}", repeat("v%u,", 400000)), wait), "1024"},
        {tree_with("", formatted("{type: action, action: A, params: %s}", nested("{a: ", "1", "}", 40))), "32"},
        {tree_with("", formatted("{type: action, action: %s}", repeat("n", 3 * MIB))), "limit of 255"},
        {tree_with(formatted("k: {type: string, default: %s}", repeat("s", 3 * MIB)), wait), "limit of 4096"}};
    game playing = start_capped(256, 30);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell_result checked = check_capped(scratch_file("t.yaml", cases[i].document));
        CHECK_INT(checked.status, 2);
        CHECK_CONTAINS(checked.err, cases[i].cause);
        CHECK_FAILS(playing.client, copse_push_tree_texts(playing.client, &cases[i].document, 1), COPSE_ERR_DOCUMENT,
                    cases[i].cause);
    }
    check_still_serves(&playing);
}

static void a_file_without_end_is_refused(void)
{
    CHECK_CONTAINS(check_capped("/dev/zero").err, "limit of 4194304 bytes");
}

static void subtrees_that_double_are_counted_and_not_expanded(void)
{
    scratch_file("t0.yaml", "{tree: t0, root: {type: sequence, children: [{type: wait}]}}");
    for (int i = 1; i <= 30; i++) {
        const char *call = formatted("{type: run_behavior, tree: t%d}", i - 1);
        scratch_file(formatted("t%d.yaml", i),
                     formatted("{tree: t%d, root: {type: sequence, children: [%s, %s]}}", i, call, call));
    }
    CHECK_CONTAINS(check_capped(formatted("%s/t*.yaml", scratch_folder())).err, "limit of 10000");
}

/* ---- Worlds ---- */

static void names_strings_and_tags_are_refused(void)
{
    game playing = start_capped(256, 5);
    copse_world *world = playing.world;
    copse_actor guard = spawn(world, 1, "guard", NULL);
    const char *longest_name = repeat("n", LIMIT_NAME_BYTES), *long_name = repeat("n", LIMIT_NAME_BYTES + 1);
    name(world, longest_name);
    CHECK_INT(copse_name_of(world, long_name), 0);
    CHECK_FAILS(playing.client, copse_error_status(playing.client), COPSE_ERR_LIMIT, "limit of 255");
    copse_actor_def body = {.size = sizeof body, .id = 2, .name = long_name};
    CHECK_FAILS(playing.client, copse_add_actor(world, &body, NULL), COPSE_ERR_LIMIT, "limit of 255");
    copse_world *other;
    CHECK_FAILS(playing.client, try_attach(playing.client, (copse_world_def){.name = long_name}, &other),
                COPSE_ERR_LIMIT, "limit of 255");

    MUST(world, copse_set_text(world, guard, name(world, "Note"), repeat("s", LIMIT_STRING_BYTES)));
    CHECK_FAILS(playing.client, copse_set_text(world, guard, name(world, "Note"), repeat("s", LIMIT_STRING_BYTES + 1)),
                COPSE_ERR_LIMIT, "limit of 4096");

    copse_name tags[LIMIT_ACTOR_TAGS + 1];
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        tags[i] = name(world, formatted("tag%zu", i));
    MUST(world, copse_set_tags(world, guard, tags, LIMIT_ACTOR_TAGS));
    CHECK_FAILS(playing.client, copse_set_tags(world, guard, tags, COUNT_OF(tags)), COPSE_ERR_LIMIT, "256");
    check_still_serves(&playing);
}

static void the_actor_after_two_million_is_refused(void)
{
    game playing = start_capped(1024, 30);
    copse_actor_def body = {.size = sizeof body};
    while (body.id <= 2000000 && copse_add_actor(playing.world, &body, NULL) == COPSE_OK)
        body.id++;
    CHECK_FAILS(playing.client, copse_error_status(playing.client), COPSE_ERR_LIMIT, "2000000 actors");
    tick(playing.world);
    CHECK_INT(info(playing.world).actors, 2000000);
}

static void allow_all_descriptors(void)
{
    struct rlimit descriptors;
    REQUIRE(getrlimit(RLIMIT_NOFILE, &descriptors) == 0);
    cap(0, RLIMIT_NOFILE, descriptors.rlim_max);
}

static void the_session_after_1024_is_refused(void)
{
    allow_all_descriptors();
    game playing = start_capped(512, 30);
    copse_world *world;
    uint32_t sessions = 1;
    while (sessions <= 1024 && try_attach(playing.client, (copse_world_def){.role = COPSE_READER}, &world) == COPSE_OK)
        sessions++;
    CHECK_FAILS(playing.client, copse_error_status(playing.client), COPSE_ERR_LIMIT, "1024 sessions");
    CHECK_INT(sessions, 1024);
    check_still_serves(&playing);
}

static void the_world_after_1024_is_refused(void)
{
    allow_all_descriptors();
    pthread_attr_t usual;
    size_t stack;
    REQUIRE(pthread_attr_init(&usual) == 0 && pthread_attr_getstacksize(&usual, &stack) == 0);
    game playing = start_capped(1024 + 1024 * stack / MIB, 60);
    copse_world *world;
    copse_world_def def = {.persist = COPSE_PERSIST_NONE};
    uint32_t worlds = 1;
    do
        def.name = formatted("w%u", worlds);
    while (try_attach(playing.client, def, &world) == COPSE_OK && ++worlds <= 1024);
    CHECK_FAILS(playing.client, copse_error_status(playing.client), COPSE_ERR_LIMIT, "1024 loaded worlds");
    CHECK_INT(worlds, 1024);
    check_still_serves(&playing);
    daemon_stop(playing.daemon, SIGKILL);
}

/* The bytes cannot be read, so whoever copies them before refusing them crashes. */
static void too_many_bytes_are_refused_unread(void)
{
    const size_t size = 256 * MIB + 1;
    void *bytes = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(bytes != MAP_FAILED);
    game playing = start_capped(256, 5);
    CHECK_FAILS(playing.client,
                copse_request(playing.client, "nav.push", "{\"name\": \"n\"}", &(copse_bytes){bytes, size}, NULL),
                COPSE_ERR_LIMIT, "limits.request_mib");
    munmap(bytes, size);
    check_still_serves(&playing);
}

static void inputs_stop_at_a_gibibyte_of_shared_memory(void)
{
    game playing = start_capped(256, 5);
    enum { SLOTS = 100000, BYTES_A_CALL = SLOTS * sizeof(copse_vec3) };
    static const copse_vec3 positions[SLOTS];
    for (uint64_t id = 0; id < SLOTS; id++)
        spawn(playing.world, id, NULL, NULL);
    tick(playing.world);
    size_t calls = 0;
    while (calls < 1000 && copse_set_positions(playing.world, 0, SLOTS, &positions->x, sizeof *positions) == COPSE_OK)
        calls++;
    CHECK_FAILS(playing.client, copse_error_status(playing.client), COPSE_ERR_LIMIT, "inputs of one tick");
    CHECK(calls * BYTES_A_CALL > (size_t)1000 * MIB && calls * BYTES_A_CALL <= (size_t)1024 * MIB);
    tick(playing.world);
    check_still_serves(&playing);
}

TEST_MAIN(TEST(documents_are_refused_by_the_checker_and_the_daemon), TEST(a_file_without_end_is_refused),
          TEST(subtrees_that_double_are_counted_and_not_expanded), TEST(names_strings_and_tags_are_refused),
          TEST(the_actor_after_two_million_is_refused), TEST(the_session_after_1024_is_refused),
          TEST(the_world_after_1024_is_refused), TEST(too_many_bytes_are_refused_unread),
          TEST(inputs_stop_at_a_gibibyte_of_shared_memory))
