#include "tests/conformance/cases.h"
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

static void cases_pass_over_encrypted_tcp(void)
{
    const char *client_key = key_make("game", key_make("copsed", NULL));
    test_daemon *daemon = daemon_start(formatted("listen: tcp://127.0.0.1:*\n"
                                                 "key_file: %s/copsed.key\n"
                                                 "clients: [{name: game, key: '%s', access: full}]\n",
                                                 scratch_folder(), client_key));
    const char *address = daemon_tcp_endpoint(daemon);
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
