/* The operations that only copse_request and copse_stream reach. */
#include "tests/compat/game/game.h"

#include <stdio.h>

#define BOB "\"world\": \"castle\", \"actor\": \"bob\""
#define FOREST "\"world\": \"forest\""
#define ASH FOREST ", \"actor\": \"ash\""

static copse_reply request(const char *operation, const char *arguments)
{
    copse_reply reply;
    expect_status(copse_request(client, operation, arguments, NULL, &reply), COPSE_OK, operation);
    return reply;
}

static bool stop_at_once(void *context, const char *json)
{
    (void)context, (void)json;
    return false;
}

void look_at_agents(void)
{
    copse_world_def def = copse_default_world_def();
    def.name = "castle";
    copse_world *world;
    MUST(copse_attach(client, &def, &world));
    request("world.history", "{\"world\": \"castle\", \"length\": 8}");
    request("agent.set", "{" BOB ", \"key\": \"Ammo\", \"value\": 2}");
    MUST(copse_restart_agent(world, copse_find_actor(world, 1), 0));
    MUST(copse_set_position(world, copse_find_actor(world, 1), (copse_vec3){2, 3, 0}));
    MUST(copse_tick(world, 0.25));
    request("agent.why", "{" BOB ", \"node\": \"Fight\"}");
    request("agent.show", "{" BOB "}");
    request("agent.history", "{" BOB ", \"limit\": 2}");
    request("agent.list", "{\"world\": \"castle\", \"tree\": \"guard\"}");
    request("agent.census", "{\"world\": \"castle\"}");
    request("agent.map", "{\"world\": \"castle\"}");
    MUST(copse_stream(client, "agent.watch", "{" BOB "}", stop_at_once, NULL));
    request("agent.pause", "{" BOB "}");
    request("agent.resume", "{" BOB "}");
    request("agent.restart", "{" BOB ", \"tree\": \"nap\"}");
    MUST(copse_tick(world, 0.25));
    request("cooldown.set", "{" BOB ", \"tag\": \"Boast\", \"seconds\": 5}");
    request("cooldown.list", "{" BOB "}");
    request("cooldown.clear", "{" BOB ", \"tag\": \"Boast\"}");
    request("world.show", "{\"world\": \"castle\"}");
    request("status", NULL);
    MUST(copse_detach(world));
}

void look_at_a_pack(void)
{
    request("agent.show", "{" ASH "}");
    request("agent.senses", "{" ASH ", \"other\": \"deer\"}");
    request("agent.query", "{" ASH "}");
    request("agent.frame", "{" ASH "}");
    request("actor.search", "{" FOREST ", \"text\": \"e\"}");
    request("cooldown.set", "{" FOREST ", \"group\": \"north\", \"tag\": \"Boast\", \"seconds\": 5}");
    request("cooldown.list", "{" FOREST "}");
    request("cooldown.clear", "{" FOREST ", \"whole_world\": true}");
    request("world.hash", "{" FOREST "}");

    request("world.history", "{" FOREST ", \"seconds\": 3600}");
    request("agent.list", "{" FOREST ", \"at\": 1}");
    request("agent.history", "{" ASH ", \"from\": 1, \"to\": 2}");
    request("world.verify", "{" FOREST "}");
    request("world.past", "{" FOREST "}");
}

static void keep_worlds(void)
{
    request("world.pin", "{\"world\": \"castle\", \"revision\": \"current\"}");
    request("world.pin", "{\"world\": \"castle\", \"revision\": null}");
    copse_bytes exported = request("world.export", "{\"world\": \"castle\"}").bytes;
    MUST(copse_request(client, "world.import", "{\"world\": \"copy\"}", &exported, NULL));
    exported = request("world.export", "{\"world\": \"castle\"}").bytes;
    char size[32];
    snprintf(size, sizeof size, "{\"size\": %zu}", exported.size);
    MUST(copse_request(client, "upload", size, &exported, NULL));
    request("world.import", "{\"world\": \"copy\", \"replace\": true, \"uploaded\": true}");
    request("world.list", NULL);
    request("world.remove", "{\"world\": \"copy\"}");
    request("world.remove", "{\"world\": \"castle\"}");
    request("world.remove", "{\"world\": \"outpost\"}");
    EXPECT(copse_request(client, "world.show", "{\"world\": \"copy\"}", NULL, NULL), COPSE_ERR_NOT_FOUND);
    EXPECT(copse_request(client, "world.show", NULL, NULL, NULL), COPSE_ERR_INVALID);
}

static void keep_revisions(void)
{
    const char *longer = "{tree: nap, root: {type: sequence, children: [{type: wait, duration: 2}]}}";
    MUST(copse_push_tree_texts(client, &longer, 1));
    request("tree.diff", NULL);
    request("tree.list", NULL);
    request("tree.show", "{\"name\": \"nap\", \"revision\": 2}");
    request("nav.list", NULL);
    request("nav.get", "{\"name\": \"field\"}");
    request("tree.remove", "{\"names\": [\"scribe\"], \"dry_run\": true}");
    request("nav.remove", "{\"names\": [\"field\"]}");
    request("tree.rollback", "{\"revision\": 3}");
    request("revision.list", NULL);
}

void administer(void)
{
    keep_worlds();
    keep_revisions();
    request("log", "{\"limit\": 1}");
    request("metrics", NULL);
    request("backup", NULL);
}
