/* `copse tree draw`. */
#include "tests/cli/view/fixture.h"

static const char caller[] =
    "tree: caller\n"
    "blackboard: {Enemy: actor}\n"
    "root:\n"
    "  type: selector\n"
    "  services: [{type: custom, service: Listen, interval: 2}]\n"
    "  children:\n"
    "    - type: run_behavior\n"
    "      tree: called\n"
    "      decorators:\n"
    "        - {type: composite, op: not, of: [{type: blackboard, key: Enemy}], aborts: both}\n"
    "    - {type: run_behavior, tree: called}\n"
    "    - {type: wait, name: Idle}\n";
static const char called[] = "{tree: called, root: {type: sequence, children: [{type: action, action: Dance}]}}";

static shell_result draw(const char *arguments)
{
    return shell("cd %s && copse --endpoint nowhere tree draw %s", scratch_folder(), arguments);
}

static void a_file_is_drawn_without_a_daemon(void)
{
    scratch_file("caller.yaml", caller);
    shell_result drawn = draw("caller.yaml");
    CHECK_INT(drawn.status, 0);
    for (const char *const *part =
             (const char *const[]){"digraph", "Listen", "interval: 2", "op: not", "key: Enemy", "aborts: both",
                                   "tree: called", "duration: 5", "rankdir=TB", "n0 -> n3 [label=\" 3\"]", NULL};
         *part; part++)
        CHECK_CONTAINS(drawn.out, *part);
    CHECK_INT(draw("caller.yaml -o out.dot").status, 0);
    CHECK_TEXT(file_contents(formatted("%s/out.dot", scratch_folder())).bytes, drawn.out);
    CHECK_CONTAINS(draw("caller.yaml --sideways").out, "rankdir=LR");
}

static void a_stored_tree_is_drawn_as_its_file_is(void)
{
    scratch_file("caller.yaml", caller);
    scratch_file("called.yaml", called);
    test_daemon *daemon = daemon_start(NULL);
    copse_client *client = daemon_connect(daemon, NULL);
    must_push(client, called);
    must_push(client, caller);
    must_push(client, "{tree: called, root: {type: sequence, children: [{type: action, action: Sing}]}}");
    CHECK_TEXT(draw("caller.yaml --subtrees | grep -c Dance").out, "1\n");
    CHECK_TEXT(draw("caller.yaml --subtrees | grep -c dashed").out, "2\n");
    CHECK_TEXT(daemon_cli(daemon, "tree draw caller --subtrees --revision 2").out, draw("caller.yaml --subtrees").out);
    CHECK_CONTAINS(daemon_cli(daemon, "tree draw called").out, "Sing");
    shell_result missing = daemon_cli(daemon, "tree draw callr");
    CHECK_INT(missing.status, 1);
    CHECK_CONTAINS(missing.err, "callr");
}

static void names_stay_text_in_svg(void)
{
    if (!have_program("dot"))
        return;
    scratch_file("odd.yaml",
                 "tree: '<b>\\G'\n"
                 "root:\n"
                 "  type: sequence\n"
                 "  name: '</td><script>'\n"
                 "  children: [{type: action, action: \"&lt;\\\\N]]>\\uFFFF敵\", params: {a: \"\\e<i>\"}}]\n");
    shell_result drawn = draw("odd.yaml -o odd.SVG && cat odd.SVG");
    CHECK_TEXT(drawn.err, "");
    CHECK_CONTAINS(drawn.out, ">&lt;b&gt;\\G</text>");
    CHECK_CONTAINS(drawn.out, ">&lt;/td&gt;&lt;script&gt;</text>");
    CHECK_CONTAINS(drawn.out, ">&amp;lt;\\N]]&gt;\xEF\xBF\xBD敵</text>");
    CHECK(!strstr(drawn.out, "<i>") && !strchr(drawn.out, '\x1b'));
}

static void failures_name_their_cause_and_keep_the_old_file(void)
{
    const char *tree = scratch_file("called.yaml", called), *old = scratch_file("old.svg", "old");
    shell_result lacking = shell("PATH=$COPSE_BUILD/bin; copse tree draw %s -o %s", tree, old);
    CHECK_INT(lacking.status, 1);
    CHECK_CONTAINS(lacking.err, "install the package graphviz");
    CHECK_TEXT(file_contents(old).bytes, "old");

    scratch_file("broken.yaml", "tree: t\nroot: {type: selectr}\n");
    CHECK_CONTAINS(draw("broken.yaml").err, "broken.yaml:2:");
    CHECK_CONTAINS(draw("called.yaml -o called.yaml").err, "-o takes a .svg, .dot or .gv file");
    CHECK_INT(draw("called.yaml --revision 1").status, 2);
    CHECK_INT(draw("absent.yaml").status, 2);
    CHECK_INT(draw("absent").status, 3);
}

TEST_MAIN(TEST(a_file_is_drawn_without_a_daemon), TEST(a_stored_tree_is_drawn_as_its_file_is),
          TEST(names_stay_text_in_svg), TEST(failures_name_their_cause_and_keep_the_old_file))
