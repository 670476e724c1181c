/* `copse check` and `copse schema`, as a user runs them. */
#include "tests/schema/trees.h"

static void put_tree(const char *file, const char *name, const char *children)
{
    scratch_file(file, formatted("tree: %s\nroot:\n  type: selector\n  children: [%s]\n", name, children));
}

static shell_result check(const char *arguments)
{
    return shell("cd %s && copse check %s", scratch_folder(), arguments);
}

static void subtrees_are_found_beside_their_caller(void)
{
    put_tree("top.yaml", "top", "{type: run_behavior, tree: middle}");
    put_tree("middle.yml", "middle", "{type: run_behavior, tree: leaf}");
    put_tree("named otherwise.yaml", "leaf", "{type: wait}");
    scratch_file("unrelated.yaml", "[broken");
    shell_result run = check("top.yaml");
    CHECK_INT(run.status, 0);
    CHECK_TEXT(run.out, "3 trees, no errors, 0 warnings\n");
    CHECK_TEXT(run.err, "");
}

static void a_folder_gives_each_tree_once_and_nothing_else(void)
{
    shell("cd %s && mkdir -p ai/deep empty && ln -s .. ai/ring", scratch_folder());
    put_tree("ai/a.yaml", "a", "{type: run_behavior, tree: b}");
    put_tree("ai/deep/B.YAML", "b", "{type: wait}");
    scratch_file("ai/case.yaml", "scenario: s\ntrees: [a.yaml]\n");
    scratch_file("ai/notes.txt", "[");
    CHECK_TEXT(check("ai/ ./ai/a.yaml").out, "2 trees, no errors, 0 warnings\n");
    CHECK_TEXT(check("ai/case.yaml").err, "ai/case.yaml:1:1: this is a scenario, not a tree\n");
    CHECK_CONTAINS(check("empty").err, "empty: this folder holds no tree");
}

static void every_file_is_reported_and_a_broken_subtree_only_once(void)
{
    put_tree("top.yaml", "top", "{type: run_behavior, tree: sub}, {type: run_behavior, tree: gone}");
    put_tree("sub.yaml", "sub", "{type: \"wai\\e\"}");
    shell_result run = check("top.yaml absent.yaml");
    CHECK_INT(run.status, 2);
    CHECK_TEXT(run.out, "");
    CHECK_TEXT(run.err, "absent.yaml: No such file or directory\n"
                        "sub.yaml:4:21: unknown node type 'wai\\x1b'; did you mean 'wait'?\n"
                        "top.yaml:4:47: unknown tree 'gone'\n");
}

static void broken_json_gets_a_message_about_json(void)
{
    scratch_file("t.json", "\t{\"tree\": \"t\"\n \"root\": 1}");
    CHECK_TEXT(check("t.json").err, "t.json:2:7: '}' expected near '\"root\"'\n");
}

static void warnings_fail_only_a_strict_check(void)
{
    put_tree("t.yaml", "t", "{type: wait}, {type: wait}");
    shell_result run = check("t.yaml");
    CHECK_INT(run.status, 0);
    CHECK_CONTAINS(run.err, "t.yaml:4:28: warning: 'wait' can never run");
    run = check("--strict --json t.yaml");
    CHECK_INT(run.status, 1);
    CHECK_CONTAINS(run.out, "\"severity\": \"warning\"");
    CHECK_CONTAINS(run.out, "\"column\": 28");
    CHECK_TEXT(run.err, "");
}

static void the_schema_needs_no_daemon(void)
{
    shell_result run = shell("copse schema");
    CHECK_INT(run.status, 0);
    CHECK_CONTAINS(run.out, "\"const\": \"tag_cooldown\"");
}

TEST_MAIN(TEST(subtrees_are_found_beside_their_caller), TEST(a_folder_gives_each_tree_once_and_nothing_else),
          TEST(every_file_is_reported_and_a_broken_subtree_only_once), TEST(warnings_fail_only_a_strict_check),
          TEST(broken_json_gets_a_message_about_json), TEST(the_schema_needs_no_daemon))
