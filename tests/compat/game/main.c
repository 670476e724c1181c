/* usage: game RECORDER TREE NAV
 * The recorder stands in for the private daemon. */
#include "tests/compat/game/game.h"

#include <stdio.h>
#include <stdlib.h>

copse_client *client;

void expect_status(copse_status actual, copse_status expected, const char *call)
{
    if (actual == expected)
        return;
    fprintf(stderr, "%s gave %s: %s\n", call, copse_status_name(actual), copse_error_text(client));
    exit(1);
}

void require(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "%s does not hold\n", condition);
    exit(1);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return fputs("usage: game RECORDER TREE NAV\n", stderr), 2;
    copse_client_def def = copse_default_client_def();
    def.name = "game";
    def.timeout_ms = 120000;
    def.private_daemon = true;
    def.workers = 2;
    def.daemon_path = argv[1];
    MUST(copse_connect(&def, &client));

    const char *tree = argv[2], *wrong = "{tree: t, root: {type: nonsense}}";
    const char *others[] = {"{tree: nap, root: {type: sequence, children: [{type: wait, duration: 0.25}]}}",
                            "{tree: scribe, blackboard: {A: string, B: string, C: string, D: string},"
                            " root: {type: sequence, children: [{type: action, action: Write}]}}"};
    MUST(copse_push_tree_files(client, &tree, 1));
    MUST(copse_push_tree_texts(client, others, 2));
    EXPECT(copse_push_tree_texts(client, &wrong, 1), COPSE_ERR_DOCUMENT);
    MUST(copse_push_nav_file(client, "field", argv[3]));

    play_with_a_pack();
    copse_world *castle = play("castle", COPSE_TRANSPORT_SHM), *outpost = play("outpost", COPSE_TRANSPORT_SOCKET);
    flood("library", COPSE_TRANSPORT_SHM);
    flood("archive", COPSE_TRANSPORT_SOCKET);
    look_at_agents();
    MUST(copse_detach(castle));
    MUST(copse_detach(outpost));
    administer();
    copse_disconnect(client);
    return 0;
}
