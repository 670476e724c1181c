/* copse.h as games compile it, and its calls that need no world. */
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

static const char *complaints(const char *compiler)
{
    const char *game = scratch_file("game", "#include <copse.h>\n#include <copse.h>\n"
                                            "int main(void) { return copse_default_world_def().declares; }\n");
    shell_result compiled =
        shell("%s -Ilibclient -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef %s", compiler, game);
    CHECK((compiled.status != 0) == (strstr(compiled.err, "error") != NULL));
    return compiled.err;
}

static void it_compiles_without_a_warning_from_c99_and_cpp11_on(void)
{
    CHECK_TEXT(complaints("cc -x c -std=c99"), "");
    CHECK_TEXT(complaints("cc -x c -std=c17 -Wc++-compat"), "");
    CHECK_TEXT(complaints("c++ -x c++ -std=c++11 -Wold-style-cast -Wzero-as-null-pointer-constant"), "");
    CHECK_TEXT(complaints("c++ -x c++ -std=c++20"), "");
}

static void short_enums_are_refused(void)
{
    CHECK_CONTAINS(complaints("cc -x c -fshort-enums"), "copse_needs_no_short_enums");
}

static void the_version_number_spells_the_version(void)
{
    uint32_t number = copse_version_number();
    CHECK_TEXT(formatted("%u.%u.%u", number / 1000000, number / 1000 % 1000, number % 1000), copse_version());
}

static void kinds_and_results_have_names(void)
{
    CHECK_TEXT(copse_event_kind_name(COPSE_EVENT_START), "start");
    CHECK_TEXT(copse_event_kind_name(COPSE_EVENT_KEY_CHANGED), "key_changed");
    CHECK_TEXT(copse_event_kind_name(200), "unknown");
    CHECK_TEXT(copse_result_name(COPSE_NO_RESULT), "none");
    CHECK_TEXT(copse_result_name(COPSE_ABORTED), "aborted");
    CHECK_TEXT(copse_result_name(200), "unknown");
}

static void actors_are_the_same_by_slot_and_generation(void)
{
    CHECK(copse_same_actor((copse_actor){3, 1}, (copse_actor){3, 1}));
    CHECK(!copse_same_actor((copse_actor){3, 1}, (copse_actor){3, 2}));
    CHECK(!copse_same_actor((copse_actor){3, 1}, (copse_actor){4, 1}));
}

static void a_failure_stays_until_it_is_cleared(void)
{
    copse_client *client = daemon_connect(daemon_start(NULL), NULL);
    copse_world_def def = copse_default_world_def();
    CHECK_INT(copse_attach(client, &def, NULL), COPSE_ERR_INVALID);
    CHECK_INT(copse_request(client, "hello", NULL, NULL, NULL), COPSE_OK);
    CHECK_TEXT(copse_error_text(client), "the place for the world is NULL");
    copse_clear_error(client);
    CHECK_INT(copse_error_status(client), COPSE_OK);
    CHECK_TEXT(copse_error_text(client), "");
}

TEST_MAIN(TEST(it_compiles_without_a_warning_from_c99_and_cpp11_on), TEST(short_enums_are_refused),
          TEST(the_version_number_spells_the_version), TEST(kinds_and_results_have_names),
          TEST(actors_are_the_same_by_slot_and_generation), TEST(a_failure_stays_until_it_is_cleared))
