/* Real assets, where they are at hand. */
#include "tests/cli/unreal/importing.h"

#include "schema/doc/tree_reader.h"

enum { ROLES = ROLE_SERVICE + 1, FIRST_COUNT_COLUMN = 7 };

static void count_node(const node_def *node, const node_def *parent, void *counts)
{
    (void)parent;
    ((long *)counts)[node->type->role]++;
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* No sample loses a task, and the warnings name each lost decorator and service by its class. */
static void check_sample(const char *file, const long *expected, int number)
{
    const char *folder = formatted("%s/%d", scratch_folder(), number), *name = strrchr(file, '/') + 1;
    shell_result done = shell("copse import " SAMPLES "/%s -o %s && copse check %s/*.yaml >&2", file, folder, folder);
    if (!expected[ROLE_COMPOSITE]) {
        CHECK_CONTAINS(done.err, "no root node");
        return;
    }
    CHECK_INT(done.status, 0);
    report found = {0};
    tree_def *tree = tree_read_file(formatted("%s/%.*s.yaml", folder, (int)strcspn(name, "."), name), &found);
    REQUIRE(tree);
    long counts[ROLES] = {[ROLE_COMPOSITE] = occurrences(done.err, "has no usable children: left out"),
                          [ROLE_DECORATOR] =
                              occurrences(done.err, ", with BTDecorator") + occurrences(done.err, ", BTDecorator")};
    node_def_walk(&tree->root, count_node, counts);
    tree_def_free(tree);
    CHECK_TEXT(formatted("%s %ld %ld %ld %ld", file, counts[0], counts[1], counts[2], counts[3]),
               formatted("%s %ld %ld %ld %ld", file, expected[0], expected[1], expected[2], expected[3]));
}

static void every_tree_has_its_nodes_less_those_warned_of(void)
{
    if (!has_samples())
        return;
    int trees = 0;
    for (const char *line = file_contents(SAMPLES "/counts.tsv").bytes; (line = strchr(line, '\n')) && *++line;) {
        char *field = (char *)line;
        for (int column = 0; column < FIRST_COUNT_COLUMN; column++)
            field = strchr(field, '\t') + 1;
        long expected[ROLES];
        for (int role = 0; role < ROLES; role++)
            expected[role] = strtol(field, &field, 10);
        check_sample(formatted("%.*s", (int)strcspn(line, "\t"), line), expected, trees++);
    }
    CHECK(trees >= 26);
}

static void all_projects_import_into_one_folder(void)
{
    if (!has_samples())
        return;
    CHECK_INT(import("\"$OLDPWD\"/" SAMPLES " --stubs ai.c").status, 0);
    CHECK_INT(shell("cc -Wall -Wextra -Werror -Ilibclient -fsyntax-only %s/ai.c", scratch_folder()).status, 0);
    CHECK_CONTAINS(imported("BT_ROS2Agent"), "Task:{type:enum,values:[None,Picking,Dropping]}");
    CHECK_CONTAINS(imported("BT_ROS2Agent"), "params:{TargetTask:Picking},aborts:lower_priority");
    CHECK_CONTAINS(imported("BT_RoboGun"),
                   "key:TargetActor,op:is_not_set,notify:on_value_change,aborts:lower_priority");
    CHECK_CONTAINS(imported("ShootSequence"), "decorators:[{type:tag_cooldown,tag:Character.AI.Shooting,duration:2}]");
}

static void the_newest_headers_are_read(void)
{
    if (!has_samples())
        return;
    const char *err = import("\"$OLDPWD\"/" SAMPLES "/other-*/*.uasset").err;
    CHECK_CONTAINS(err, "not a behaviour tree: its class is AlsMantlingSettings");
    CHECK_CONTAINS(err, "not a behaviour tree: its class is InputAction");
}

TEST_MAIN(TEST(every_tree_has_its_nodes_less_those_warned_of), TEST(all_projects_import_into_one_folder),
          TEST(the_newest_headers_are_read))
