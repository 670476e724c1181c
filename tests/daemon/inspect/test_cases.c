/* The conformance cases, with their past run again, and every node of what they leave behind explained. */
#include "tests/support/looking.h"

#include <glob.h>

static void check_node(copse_client *client, const char *actor, const json_t *line)
{
    json_t *reasons = json_object_get(
        must_request(client, "agent.why",
                     formatted("{\"world\":\"w\",\"actor\":%s,\"node\":\"%s\"}", actor, text_in(line, "name"))),
        "reasons");
    bool says_running = false;
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        says_running |= strcmp(text_in(json_array_get(reasons, i), "kind"), "running") == 0;
        CHECK(*text_in(json_array_get(reasons, i), "text"));
    }
    CHECK(json_array_size(reasons));
    CHECK(says_running || !json_is_true(json_object_get(line, "active")));
}

static void check_agent(copse_client *client, const char *actor)
{
    json_t *shown = must_request(client, "agent.show", formatted("{\"world\":\"w\",\"actor\":%s}", actor));
    json_t *outline = json_object_get(shown, "outline");
    for (size_t i = 0; i < json_array_size(outline); i++) {
        const json_t *line = json_array_get(outline, i);
        if (strcmp(text_in(line, "role"), "task") == 0 || strcmp(text_in(line, "role"), "composite") == 0)
            check_node(client, actor, line);
        else
            CHECK_CONTAINS(text_in(line, "text"), text_in(line, "type"));
    }
    CHECK_CONTAINS(ask(client, "agent.history", formatted("{\"world\":\"w\",\"actor\":%s}", actor)), "\"kind\"");
}

static void free_files(void *files)
{
    globfree(files);
}

static void traced_cases_pass_and_can_be_explained(void)
{
    static glob_t files;
    REQUIRE(glob("tests/conformance/cases/*.yaml", 0, NULL, &files) == 0);
    suite_defer(free_files, &files);
    /* A temporary daemon does not wait for the disk, which would take longer than all the rest. */
    copse_client *client;
    REQUIRE(!try_connect((copse_client_def){.private_daemon = true}, &client));
    const char *folder = text_in(must_request(client, "status", NULL), "state");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        shell_result ran = shell("copse --endpoint %s run --world w %s", folder, files.gl_pathv[i]);
        CHECK_TEXT(ran.status ? ran.err : "", "");
        CHECK_CONTAINS(ask(client, "world.verify", "{\"world\":\"w\"}"), "\"verified\":true");
        json_t *agents = json_object_get(must_request(client, "agent.list", "{\"world\":\"w\"}"), "agents");
        for (size_t k = 0; k < json_array_size(agents); k++)
            check_agent(client, text_in(json_array_get(agents, k), "actor_id"));
    }
}

TEST_MAIN(TEST(traced_cases_pass_and_can_be_explained))
