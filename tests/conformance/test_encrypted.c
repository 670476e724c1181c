#include "tests/conformance/cases.h"
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

/* Makes a key file in the scratch folder, and returns its public key. */
static const char *make_key(const char *arguments)
{
    shell_result made = shell("cd %s && copse keygen %s", scratch_folder(), arguments);
    REQUIRE(made.status == 0);
    return formatted("%.*s", (int)strcspn(made.out, "\n"), made.out);
}

static void cases_pass_over_encrypted_tcp(void)
{
    const char *client_key = make_key(formatted("game.key --daemon-key %s", make_key("copsed.key")));
    test_daemon *daemon = daemon_start(formatted("listen: tcp://127.0.0.1:*\n"
                                                 "key_file: %s/copsed.key\n"
                                                 "clients: [{name: game, key: '%s', access: full}]\n",
                                                 scratch_folder(), client_key));
    json_t *status = must_request(daemon_connect(daemon, NULL), "status", NULL);
    const char *address = json_string_value(json_object_get(status, "listen"));
    REQUIRE(address);
    check_cases(formatted("copse --endpoint %s --key %s/game.key run", address, scratch_folder()), ALL_CASES);
}

/* Each case meets the trees, the mesh and the pin that other cases have left. */
static void cases_pass_backwards_in_one_world_and_then_beside_it(void)
{
    const char *run = formatted("copse --endpoint %s run", daemon_start(NULL)->folder);
    check_cases(formatted("backwards() { %s --world one $(ls -r \"$@\"); }; backwards", run), ALL_CASES);
    check_cases(run, "tests/conformance/cases/subtree-*.yaml");
}

TEST_MAIN(TEST(cases_pass_backwards_in_one_world_and_then_beside_it), TEST(cases_pass_over_encrypted_tcp))
