/* Fails the first allocation of a request, on whichever of the daemon's threads, then the second, and so on. */
#include "core/base/text.h"
#include "schema/wire/inputs.h"
#include "schema/wire/tick.h"
#include "tests/support/allocation.h"
#include "tests/support/sample_world.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <stdio.h>

/* A trial of a change needs a fresh daemon. So all allocations are tried only where a leak would show too. */
#ifdef __SANITIZE_ADDRESS__
enum { ALLOCATIONS_PER_TRIAL = 1 };
#else
enum { ALLOCATIONS_PER_TRIAL = 5 };
#endif

static inner_daemon copsed;
static uint64_t driver;

static void stop_daemon(void *unused)
{
    (void)unused;
    CHECK(inner_stop(&copsed));
}

static void start_afresh(bool with_driver)
{
    static const char *folder; /* It must last until the daemon has stopped. */
    if (!copsed.store) {
        folder = formatted("%s/state", scratch_folder());
        json_set_alloc_funcs(malloc, free);
        suite_defer(stop_daemon, NULL);
    }
    sample_restart(&copsed, folder);
    driver = with_driver ? sample_attach(&copsed, "driver") : 0;
}

typedef struct trial {
    const char *operation, *arguments; /* Beside the world and the driver's session. */
    span bytes;
} trial;

typedef struct outcome {
    error failure;
    const char *fields;
    span bytes;
    bool lacked_memory;
} outcome;

/* With 0, nothing fails. */
static outcome attempt(trial asked, uint64_t nth)
{
    json_t *arguments = json_loads(formatted("{\"world\": \"w\", \"session\": %" PRIu64 "%s%s}", driver,
                                             asked.arguments ? "," : "", asked.arguments ? asked.arguments : ""),
                                   0, NULL);
    REQUIRE(arguments);
    inner_call call;
    allocation_fail_anywhere(nth);
    inner_send(&copsed, &call, asked.operation, arguments, asked.bytes);
    bool answered = inner_wait(&call, INNER_PATIENCE_MICROS);
    outcome seen = {.lacked_memory = allocation_failed_anywhere() && nth};
    REQUIRE(answered);
    char *fields = json_dumps(call.fields, JSON_COMPACT | JSON_SORT_KEYS);
    suite_defer(free, fields);
    suite_defer(free, call.bytes.bytes);
    seen.failure = call.outcome;
    seen.fields = fields ? fields : "";
    seen.bytes = buffer_span(&call.bytes);
    call.bytes = (buffer){0};
    inner_call_free(&call);
    return seen;
}

static outcome must_do(trial asked)
{
    outcome seen = attempt(asked, 0);
    CHECK_TEXT(seen.failure.text, "");
    return seen;
}

/* Nobody may be told that a good document or a good checkpoint is bad. */
static void check_cause(trial asked, uint64_t nth, const error *failure)
{
    bool named =
        (failure->code == ERROR_MEMORY || failure->code == ERROR_SESSION_ENDED) && strstr(failure->text, "memory");
    if (!named)
        printf("%s, allocation %" PRIu64 ": %d %s\n", asked.operation, nth, failure->code, failure->text);
    CHECK(named);
}

static void check_same(trial asked, uint64_t nth, const char *actual, const char *expected)
{
    size_t at = 0;
    while (actual[at] && actual[at] == expected[at])
        at++;
    bool same = actual[at] == expected[at];
    at = at > 60 ? at - 60 : 0;
    if (!same)
        printf("%s, allocation %" PRIu64 ": got %.130s, not %.130s\n", asked.operation, nth, actual + at,
               expected + at);
    CHECK(same);
}

#define BYTES_OF(object) ((span){(const char *)&(object), sizeof(object)})

static trial push_of_a_tree(bool dry_run)
{
    span tree = span_of("{tree: dig, blackboard: {Enemy: actor}, root: {type: sequence, children: [{type: wait}]}}");
    return (trial){"tree.push",
                   formatted("\"files\": [{\"file\": \"dig.yaml\", \"size\": %zu}], \"dry_run\": %s", tree.size,
                             dry_run ? "true" : "false"),
                   tree};
}

static void a_lookup_gives_its_whole_answer_or_none(void)
{
    const actor_ref actor = {1, 1};
    const evaluation_query evaluation = {.actor = actor};
    const nav_call_query query = {.from = {1, 0, 4}, .to = {12, 0, 4}};
    const trial trials[] = {
        {.operation = "revision.list"},
        {"tree.list", "\"revision\": 1", {0}},
        {"tree.show", "\"name\": \"busy\"", {0}},
        {"tree.diff", "\"from\": 0", {0}},
        push_of_a_tree(true),
        {.operation = "nav.list"},
        {.operation = "world.list"},
        {.operation = "cooldown.list"},
        {.operation = "agent.list"},
        {.operation = "agent.census"},
        {.operation = "agent.map"},
        {"agent.show", "\"actor\": \"npc1\"", {0}},
        {"agent.why", "\"actor\": \"npc0\", \"node\": \"Flee\"", {0}},
        {"session.export", NULL, BYTES_OF(actor)},
        {"session.evaluate", "\"decorator\": \"Way\"", BYTES_OF(evaluation)},
        {"session.navigate", formatted("\"call\": \"%s\"", nav_call_names[CALL_PATH]), BYTES_OF(query)}};
    for (const trial *asked = trials; asked < trials + COUNT_OF(trials); asked++) {
        start_afresh(true);
        outcome whole = must_do(*asked), seen = {.lacked_memory = true};
        for (uint64_t nth = 1; seen.lacked_memory; nth++) {
            seen = attempt(*asked, nth);
            if (seen.failure.code) {
                check_cause(*asked, nth, &seen.failure);
                continue;
            }
            check_same(*asked, nth, seen.fields, whole.fields);
            CHECK(text_equal(seen.bytes, whole.bytes));
        }
        CHECK_INT(seen.failure.code, ERROR_NONE);
    }
}

static void attach_driver(const char *arguments)
{
    json_t *fields = json_loads(must_do((trial){"session.attach", arguments, {0}}).fields, 0, NULL);
    driver = (uint64_t)json_integer_value(json_object_get(fields, "session"));
    json_decref(fields);
}

/* What a new driver and an operator find after one more tick. */
static const char *fingerprint(void)
{
    const order_head order = {.kind = ORDER_TICK, .dt = 100000};
    attach_driver("\"role\": \"driver\", \"take_over\": true");
    CHECK(sample_tick(&copsed, driver, BYTES_OF(order)));
    const char *found = "";
    static const char *const lookups[] = {"tree.list", "nav.list", "world.list", "cooldown.list", "agent.list"};
    for (size_t i = 0; i < COUNT_OF(lookups); i++)
        found = formatted("%s%s", found, must_do((trial){.operation = lookups[i]}).fields);
    return formatted("%s%s", found, must_do((trial){"agent.show", "\"actor\": \"npc1\"", {0}}).fields);
}

static void check_all_or_nothing(trial asked, bool with_driver)
{
    start_afresh(with_driver);
    const char *untouched = fingerprint();
    start_afresh(with_driver);
    must_do(asked);
    const char *changed = fingerprint();
    outcome seen = {.lacked_memory = true};
    for (uint64_t nth = 1; seen.lacked_memory; nth += ALLOCATIONS_PER_TRIAL) {
        start_afresh(with_driver);
        seen = attempt(asked, nth);
        if (seen.failure.code)
            check_cause(asked, nth, &seen.failure);
        check_same(asked, nth, fingerprint(), seen.failure.code ? untouched : changed);
    }
    CHECK_INT(seen.failure.code, ERROR_NONE);
}

static void a_change_is_made_whole_or_not_at_all(void)
{
    const trial trials[] = {push_of_a_tree(false),
                            {"nav.push", "\"name\": \"lawn\"", sample_mesh()},
                            {"world.pin", "\"revision\": \"current\"", {0}},
                            {"cooldown.set", "\"actor\": \"npc2\", \"tag\": \"Howl\", \"seconds\": 9", {0}},
                            {"agent.set", "\"actor\": \"npc1\", \"key\": \"Note\", \"value\": \"later\"", {0}}};
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        check_all_or_nothing(trials[i], true);
}

static void a_world_that_cannot_be_loaded_is_not_damaged(void)
{
    check_all_or_nothing((trial){"session.attach", "\"role\": \"driver\"", {0}}, false);
}

static void an_import_is_made_whole_or_not_at_all(void)
{
    start_afresh(false);
    span exported = must_do((trial){.operation = "world.export"}).bytes;
    check_all_or_nothing((trial){"world.import", "\"world\": \"x\"", exported}, false);
}

static outcome send_a_walker_home(uint64_t nth)
{
    enum { WALK = 1, HOME };
    const actor_ref walker = {0, 1};
    const input_body body = {{1, 0, 4}, {1, 0, 0}, 0.3F, 0.9F};
    start_afresh(false);
    attach_driver("\"role\": \"driver\", \"start\": \"fresh\", \"up\": \"y\", \"unit\": \"m\", \"navs\": [\"yard\"], "
                  "\"events\": 2147483647");
    must_do((trial){"session.name", "\"text\": \"walk\"", {0}});
    must_do((trial){"session.name", "\"text\": \"Home\"", {0}});
    buffer order = {0};
    buffer_put(&order, &(order_head){.kind = ORDER_TICK, .dt = 100000}, sizeof(order_head));
    input_put(&order, (input_record){.kind = INPUT_ADD_ACTOR, .actor = walker}, BYTES_OF(body));
    input_put(&order, (input_record){.kind = INPUT_ADD_AGENT, .actor = walker, .name = WALK}, (span){0});
    input_put(&order, input_of_key(walker, HOME, &(key_value){.type = KEY_VECTOR, .vector = {12, 0, 4}}), (span){0});
    suite_defer(free, order.bytes);
    outcome seen = attempt((trial){"session.tick", NULL, buffer_span(&order)}, nth);
    /* Each driver's tokens have an epoch of their own. */
    reply_part part;
    for (uint32_t i = 0; !seen.failure.code && reply_part_read(seen.bytes, &part, NULL) && i < part.head.items; i++)
        ((tick_event *)part.items.bytes)[i].run &= UINT32_MAX;
    return seen;
}

static bool tells_a_path(span reply)
{
    reply_part page;
    REQUIRE(reply_part_read(reply, &page, NULL));
    const tick_event *events = (const tick_event *)page.items.bytes;
    for (uint32_t i = 0; i < page.head.items; i++)
        if (events[i].kind == EVENT_PATH)
            return true;
    return false;
}

/* In particular, a search without memory is not a search without a path. */
static void a_tick_fails_or_refuses_an_input_but_never_decides_otherwise(void)
{
    outcome whole = send_a_walker_home(0), seen = {.lacked_memory = true};
    REQUIRE(!whole.failure.code && tells_a_path(whole.bytes));
    for (uint64_t nth = 1; seen.lacked_memory; nth += ALLOCATIONS_PER_TRIAL) {
        seen = send_a_walker_home(nth);
        if (seen.failure.code)
            check_cause((trial){.operation = "session.tick"}, nth, &seen.failure);
        else if (!text_equal(seen.bytes, whole.bytes) && !memmem(seen.bytes.bytes, seen.bytes.size, "memory", 6))
            CHECK_TEXT(formatted("another reply without allocation %" PRIu64, nth), "");
    }
}

TEST_MAIN(TEST(a_tick_fails_or_refuses_an_input_but_never_decides_otherwise),
          TEST(a_lookup_gives_its_whole_answer_or_none), TEST(a_change_is_made_whole_or_not_at_all),
          TEST(a_world_that_cannot_be_loaded_is_not_damaged), TEST(an_import_is_made_whole_or_not_at_all))
