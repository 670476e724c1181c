/* Looks at every actor of a world that is too large to see between two ticks. */
#include "cli/client/connect.h"
#include "tests/support/game.h"

#include <pthread.h>
#include <stdatomic.h>

enum { AGENTS = 12000, ABSENT = 600, ATTEMPTS = 50 };

typedef struct question {
    copse_client *client;
    const char *operation, *arguments;
    copse_reply reply;
    copse_status status;
    atomic_bool answered;
} question;

static void *ask_aside(void *context)
{
    question *asked = context;
    asked->status = copse_request(asked->client, asked->operation, asked->arguments, NULL, &asked->reply);
    asked->answered = true;
    return NULL;
}

/* The ids from 1 to AGENTS have agents. Every tenth of those has a cooldown, as do the ABSENT ids after them. */
static game start_crowd(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    for (uint64_t id = 1; id <= AGENTS + ABSENT; id++) {
        copse_actor actor = spawn(world, id, id <= AGENTS ? "guard" : NULL, NULL);
        if (id % 10 == 0 || id > AGENTS)
            MUST(world, copse_set_cooldown(world, actor, name(world, "Shout"), 1e6, false));
        if (id > AGENTS)
            MUST(world, copse_remove_actor(world, actor, false));
    }
    MUST(world, copse_tick(world, TICK));
    return playing;
}

/* The game ticks for as long as the look takes. */
static json_t *look_while_ticking(const game *playing, copse_client *client, const char *operation,
                                  const char *arguments)
{
    question asked = {.client = client, .operation = operation, .arguments = arguments};
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, ask_aside, &asked) == 0);
    while (!asked.answered)
        copse_tick(playing->world, TICK);
    pthread_join(thread, NULL);
    REQUIRE(asked.status == COPSE_OK);
    return must_parse(asked.reply.json);
}

static uint64_t id_at(const json_t *rows, size_t index)
{
    return strtoull(member_text(json_array_get(rows, index), "actor_id"), NULL, 10);
}

static void ticks_go_on_during_a_look_which_meets_each_agent_once(void)
{
    game playing = start_crowd();
    copse_client *client = daemon_connect(playing.daemon, NULL);
    json_t *list = NULL;
    for (int i = 0; i < ATTEMPTS && !json_object_get(list, "first_tick"); i++)
        list = look_while_ticking(&playing, client, "agent.list", "{\"world\": \"w\", \"limit\": 100000}");
    REQUIRE(json_object_get(list, "first_tick"));
    CHECK(member_integer(list, "first_tick") < member_integer(list, "tick"));
    CHECK_INT(member_integer(list, "matched"), AGENTS);
    size_t in_order = 0;
    while (id_at(json_object_get(list, "agents"), in_order) == in_order + 1)
        in_order++;
    CHECK_INT(in_order, AGENTS);

    json_t *nodes =
        json_object_get(look_while_ticking(&playing, client, "agent.census", "{\"world\": \"w\"}"), "nodes");
    CHECK(json_array_size(nodes) == 1 && member_integer(json_array_get(nodes, 0), "agents") == AGENTS);
    CHECK_INT(member_integer(look_while_ticking(&playing, client, "agent.map", "{\"world\": \"w\"}"), "count"), AGENTS);
}

static void cooldowns_are_listed_in_order_and_counted_with_or_without_a_driver(void)
{
    game playing = start_crowd();
    copse_client *client = daemon_connect(playing.daemon, NULL);
    must_request(client, "cooldown.set",
                 "{\"world\": \"w\", \"whole_world\": true, \"tag\": \"Alarm\", \"seconds\": 1e6}");
    json_t *all = look_while_ticking(&playing, client, "cooldown.list", "{\"world\": \"w\"}"),
           *rows = json_object_get(all, "cooldowns");
    CHECK_INT(json_array_size(json_object_get(all, "shared")), 1);
    CHECK_TEXT(member_text(json_array_get(json_object_get(all, "shared"), 0), "tag"), "Alarm");
    REQUIRE(json_array_size(rows) == AGENTS / 10 + ABSENT);
    for (size_t i = 0; i < json_array_size(rows); i++)
        CHECK_INT(id_at(rows, i), i < AGENTS / 10 ? 10 * (i + 1) : AGENTS + 1 + i - AGENTS / 10);
    CHECK_INT(member_integer(look_while_ticking(&playing, client, "world.show", "{\"world\": \"w\"}"), "cooldowns"),
              AGENTS / 10 + ABSENT);
    /* A driver that does not tick, and then none. */
    CHECK_INT(member_integer(must_request(client, "world.show", "{\"world\": \"w\"}"), "cooldowns"),
              AGENTS / 10 + ABSENT);
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    CHECK_INT(member_integer(must_request(client, "world.show", "{\"world\": \"w\"}"), "cooldowns"),
              AGENTS / 10 + ABSENT);
}

TEST_MAIN(TEST(ticks_go_on_during_a_look_which_meets_each_agent_once),
          TEST(cooldowns_are_listed_in_order_and_counted_with_or_without_a_driver))
