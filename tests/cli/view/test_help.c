/* Every command's --help, and the bash completion that is made from it. */
#include "tests/cli/view/fixture.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>

/* What bash would offer at the end of the line, with a space after each word. Like bash, it splits words at = too. */
static const char *offers(const char *line)
{
    const char *script =
        scratch_file("complete.bash", "source config/copse.bash\n"
                                      "COMP_LINE=$1 COMP_POINT=${#1}\n"
                                      "_copse copse \"${1##*[ =]}\"\n"
                                      "for each in \"${COMPREPLY[@]}\"; do printf '%s ' \"$each\"; done\n");
    shell_result run = shell("COPSE_ENDPOINT=%s/nowhere bash %s '%s'", scratch_folder(), script, line);
    CHECK_TEXT(run.err, "");
    return run.out;
}

static void every_command_has_an_example_of_itself_and_is_completed(void)
{
    const char *families = formatted(" %s", offers("copse "));
    char *rest = (char *)shell("copse --help | sed -n 's/^  //p' | awk -F '  +' '{ print $1 }'").out;
    const char *last_family = "", *members = "";
    int commands = 0;
    for (const char *name; *(name = strsep(&rest, "\n")); commands++) {
        shell_result help = shell("copse %s --help", name);
        CHECK_INT(help.status, 0);
        CHECK(islower(strstr(help.out, "\n\n  ")[4]));
        CHECK_CONTAINS(help.out, formatted("\nexample:\n  copse %s", name));
        const char *space = strchrnul(name, ' '), *family = formatted("%.*s", (int)(space - name), name);
        CHECK_CONTAINS(families, formatted(" %s ", family));
        if (*space && strcmp(family, last_family) != 0) {
            members = formatted(" %s", offers(formatted("copse %s ", family)));
            last_family = family;
        }
        CHECK(!*space || strstr(members, formatted("%s ", space)));
    }
    CHECK(commands >= 20);
}

static void the_help_begins_with_first_steps_and_lists_each_command_once(void)
{
    CHECK_CONTAINS(shell("copse --help").out, "\n\nTo begin with:\n  check ");
    CHECK_TEXT(shell("copse --help | grep '^  ' | sort | uniq -d").out, "");
    CHECK_CONTAINS(shell("copse help tree").out, "COMMAND ...\n\n  tree push ");
    CHECK_CONTAINS(shell("copse help agent why").out, "usage: copse agent why ");
    CHECK_CONTAINS(shell("copse help status").out, "usage: copse status ");
    CHECK_INT(shell("copse help nonsense").status, 2);
    CHECK_CONTAINS(shell("copse status --kye a").err, "did you mean \"--key\"");
}

static void options_and_their_choices_are_completed(void)
{
    CHECK_TEXT(offers("copse vi"), "view ");
    CHECK_TEXT(offers("copse --endpoint tcp://127.0.0.1:1 tree dr"), "draw ");
    CHECK_TEXT(offers("copse tree draw --s"), "--subtrees --sideways ");
    CHECK_TEXT(offers("copse --"), "--endpoint --key --help --version ");
    CHECK_TEXT(offers("copse nav bake a.obj --up "), "y z ");
    CHECK_TEXT(offers("copse nav bake --up=z --unit=c"), "cm ");
    CHECK_TEXT(offers("copse nav bake -o "), "");
    CHECK_TEXT(offers("copse nonsense "), "");
}

static void names_come_from_a_daemon_that_answers(void)
{
    view_fixture fixture = fixture_open("keep");
    fixture_attach(&fixture, HOSTILE_WORLD);
    setenv("COPSE_COMPLETION_SECONDS", "60", true); /* On a busy machine, nothing answers at once. */
    const char *copse = formatted("copse --endpoint %s", fixture.daemon->folder);
    CHECK_TEXT(offers(formatted("%s world show ", copse)), "\\<i\\>w\\&\\$\\(id\\)\\`id\\` keep ");
    CHECK_TEXT(offers(formatted("%s top --interval 2 --once k", copse)), "keep ");
    CHECK_TEXT(offers(formatted("%s run --world k", copse)), "keep ");
    CHECK_TEXT(offers(formatted("%s world pin keep l", copse)), "latest ");
    CHECK_TEXT(offers(formatted("%s world show keep ", copse)), "");
    CHECK_TEXT(offers(formatted("%s tree show ", copse)), "sentry ");
    CHECK_TEXT(offers(formatted("%s tree draw s", copse)), "sentry schema scripts ");
    CHECK_TEXT(offers(formatted("%s agent restart keep 1 --tree ", copse)), "sentry ");
    CHECK_TEXT(offers(formatted("%s nav remove ", copse)), "floor ");
    CHECK_TEXT(offers(formatted("%s nav info f", copse)), "floor ");
    CHECK_TEXT(offers(formatted("%s nav info na", copse)), ""); /* Bash then offers files. */
    CHECK_TEXT(offers(formatted("%s check s", copse)), "");
    CHECK_TEXT(offers("copse world show "), "");

    unsetenv("COPSE_COMPLETION_SECONDS");
    kill(fixture.daemon->pid, SIGSTOP);
    CHECK_TEXT(offers(formatted("%s world show ", copse)), "");
    kill(fixture.daemon->pid, SIGCONT);
}

TEST_MAIN(TEST(the_help_begins_with_first_steps_and_lists_each_command_once),
          TEST(every_command_has_an_example_of_itself_and_is_completed), TEST(options_and_their_choices_are_completed),
          TEST(names_come_from_a_daemon_that_answers))
