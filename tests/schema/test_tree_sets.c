/* What is said about whole trees and sets of them: errors, warnings and differences. */
#include "core/tree/diff.h"
#include "core/tree/lint.h"
#include "core/tree/tree_set_check.h"
#include "tests/schema/trees.h"

static const tree_def *tree_named(const char *name, const char *keys, const char *children)
{
    return must_load(
        formatted("{tree: %s, blackboard: {%s}, root: {type: selector, children: [%s]}}", name, keys, children));
}

static const char *calls(const char *tree)
{
    return formatted("{type: run_behavior, tree: %s},", tree);
}

static const char *findings_of(const tree_def *const *trees, uint32_t count)
{
    report found = {0};
    if (tree_set_check((tree_set){trees, count}, &found))
        tree_set_lint((tree_set){trees, count}, &found);
    return findings_text(&found);
}

#define FINDINGS(...) findings_of((const tree_def *[]){__VA_ARGS__}, COUNT_OF(((const tree_def *[]){__VA_ARGS__})))

static void calls_must_lead_to_one_tree_and_form_no_cycle(void)
{
    const tree_def *leaf = tree_named("patrol", "", "{type: wait}");
    CHECK_CONTAINS(FINDINGS(leaf, leaf), "tree 'patrol' is also defined in t");
    CHECK_CONTAINS(FINDINGS(leaf, tree_named("a", "", calls("patrl"))), "unknown tree 'patrl'; did you mean 'patrol'?");
    CHECK_CONTAINS(FINDINGS(tree_named("a", "", "{type: run_behavior_dynamic, tag: T, default: b}")),
                   "unknown tree 'b'");
    CHECK_CONTAINS(FINDINGS(tree_named("a", "", calls("b")), tree_named("b", "", calls("a"))), "cycle: a -> b -> a");
    CHECK_TEXT(FINDINGS(tree_named("a", "", "{type: run_behavior_dynamic, tag: T, default: a}")), "");
}

static void the_top_tree_declares_the_keys_of_all_below_it(void)
{
    const tree_def *leaf = tree_named("leaf", "K: {type: enum, values: [a, b]}", "{type: set_key, key: K, value: b}");
    const tree_def *middle = tree_named("middle", "", calls("leaf"));
    CHECK_TEXT(FINDINGS(leaf, middle, tree_named("top", "K: {type: enum, values: [a, b]}", calls("middle"))), "");
    CHECK_CONTAINS(FINDINGS(leaf, middle, tree_named("top", "", calls("middle"))), "'top' must declare key 'K'");
    CHECK_CONTAINS(FINDINGS(leaf, tree_named("top", "K: int", calls("leaf"))), "'K' is int in tree 'top' but enum");
    CHECK_CONTAINS(FINDINGS(leaf, tree_named("top", "K: {type: enum, values: [b, a]}", calls("leaf"))), "other values");
    const tree_def *ring = tree_named("ring", "",
                                      "{type: run_behavior_dynamic, tag: T, default: ring}, "
                                      "{type: run_behavior_dynamic, tag: U, default: leaf}");
    CHECK_CONTAINS(FINDINGS(leaf, ring), "'ring' must declare key 'K'");
}

static void root_decorators_obey_each_callers_parent(void)
{
    const tree_def *callee =
        must_load("{tree: sub, root: {type: sequence, children: [{type: wait}], decorators: [{type: "
                  "composite, op: not, of: [{type: cooldown, aborts: lower_priority}]}]}}");
    CHECK_TEXT(FINDINGS(callee, tree_named("a", "", calls("sub"))), "");
    CHECK_CONTAINS(FINDINGS(callee, tree_named("a", "", formatted("{type: sequence, children: [%s]}", calls("sub")))),
                   "'aborts: lower_priority', which a sequence does not permit");
}

/* Tree i calls tree i + 1 `width` times. */
static const char *findings_of_chain(uint32_t length, size_t width)
{
    const tree_def *trees[200];
    for (uint32_t i = 0; i < length; i++)
        trees[i] = tree_named(formatted("t%u", i), "",
                              i + 1 < length ? repeated(calls(formatted("t%u", i + 1)), width) : "{type: wait}");
    return findings_of(trees, length);
}

static void limits_count_subtrees_without_expanding_them(void)
{
    CHECK_TEXT(findings_of_chain(32, 1), "");
    CHECK_TEXT(findings_of_chain(33, 1), "t:1:1: with its subtrees, tree 't0' has 66 levels, over the limit of 64\n");
    CHECK_TEXT(findings_of_chain(200, 10),
               "t:1:1: with its subtrees, tree 't195' has 32221 nodes, over the limit of 10000\n");
    const char *decorated = formatted("{type: wait, decorators: [%s]}", repeated("{type: loop},", 501));
    CHECK_CONTAINS(FINDINGS(tree_named("a", "", repeated(calls("b"), 100)), tree_named("b", "", decorated)),
                   "50100 decorators and services");
}

#define GO "{type: action, action: Go}"
#define GO_IF(decorators) "{type: action, action: Go, decorators: [" decorators "]}"
#define OBSERVER "{type: cooldown, aborts: lower_priority}"

/* A case's keys, its root's children, and its warning; "" for a near miss that is sound. */
static void likely_mistakes_get_warnings_and_sound_trees_none(void)
{
    static const char *const cases[][3] = {
        {"", "{type: wait}," GO, "'Go' can never run: 'wait', before it in the selector, never fails"},
        {"", "{type: wait, decorators: [{type: cooldown}]}," GO, ""},
        {"", "{type: sequence, children: [{type: wait}, {type: wait}]}," GO, "never fails"},
        {"", "{type: sequence, children: [" GO ", {type: wait}]}," GO, ""},
        {"", GO_IF("{type: cooldown}, {type: force_success}") "," GO, "never fails"},
        {"", "{type: sequence, children: [{type: finish_with_result, result: failure}," GO "]}", "never succeeds"},
        {"", GO_IF("{type: loop, infinite: true}") "," GO, "never ends"},
        {"", GO_IF("{type: loop, infinite: true}, {type: time_limit}") "," GO, ""},
        {"", GO_IF("{type: loop, infinite: true, timeout: 3}") "," GO, ""},
        {"", "{type: simple_parallel, children: [{type: wait}," GO "]}," GO, "never fails"},
        {"", GO_IF("{type: custom, condition: C, events: [tick]}"), "its events lack 'check'"},
        {"", GO_IF("{type: custom, condition: C, events: [check_ai]}"), ""},
        {"A: bool", GO_IF("{type: blackboard, key: A}, {type: blackboard, key: A, invert: true}"), "both set and not"},
        {"", GO "," GO_IF(OBSERVER), "no branch follows it"},
        {"", "{type: selector, children: [" GO_IF(OBSERVER) "]}," GO, ""},
        {"", "{type: selector, scoped: true, children: [" GO_IF(OBSERVER) "]}," GO, "no branch follows it"},
        {"", GO_IF("{type: composite, op: not, aborts: self, of: [{type: cooldown}]}"), "none of its operands"},
        {"", GO_IF("{type: is_of_class, key: SelfActor, class: C, aborts: self}"), "SelfActor never changes"},
        {"A: int", GO, "no node uses key 'A'"},
        {"A: int", "{type: action, action: Go, params: {a: {key: A}}}", ""},
        {"A: int", "{type: wait, deviation: {key: A}}", ""},
        {"A: int", "{type: run_behavior_dynamic, tag: T}", ""},
        {"", GO_IF("{type: tag_cooldown, tag: T, activates: false}"), "tag 'T' is tested but no tree sets it"},
        {"", GO_IF("{type: tag_cooldown, tag: T, activates: false}") ", {type: set_tag_cooldown, tag: t}", ""},
        {"A: bool", GO_IF("{type: blackboard, key: A, value: false}"), "'value' has no effect"},
        {"", GO_IF("{type: loop, timeout: 1}"), "'timeout' has no effect"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const tree_def *tree = tree_named("t", cases[i][0], cases[i][1]);
        if (*cases[i][2])
            CHECK_CONTAINS(FINDINGS(tree), cases[i][2]);
        else
            CHECK_TEXT(FINDINGS(tree), "");
    }
}

static void a_key_is_used_if_a_caller_or_subtree_uses_it(void)
{
    const tree_def *idle = tree_named("idle", "A: int", GO);
    const char *use = "{type: set_key, key: A, value: 1}";
    CHECK_TEXT(FINDINGS(idle, tree_named("top", "A: int", formatted("%s%s", calls("idle"), use))), "");
    CHECK_CONTAINS(FINDINGS(idle, tree_named("other", "A: int", use)), "no node uses key 'A'");
}

static const char *difference(const tree_def *before, const tree_def *after)
{
    tree_changes changes = {0};
    buffer text = {0};
    CHECK(tree_diff(before, after, &changes));
    tree_changes_print(&changes, &text);
    tree_changes_free(&changes);
    return take_text(&text);
}

static void a_diff_shows_each_edit_once(void)
{
    const tree_def *before =
        tree_named("t", "A: int, B: bool",
                   GO_IF("{type: cooldown}") ", {type: wait, name: Idle, duration: 2}, "
                                             "{type: action, action: Old}, {type: action, action: Flee}");
    const tree_def *after = tree_named(
        "t", "C: actor, A: {type: int, default: 3}",
        "{type: action, action: Flee}," GO_IF(OBSERVER) ", {type: wait, name: Rest, "
                                                        "duration: 2}, {type: sequence, children: [" GO "]}");
    CHECK_TEXT(difference(before, before), "");
    CHECK_TEXT(difference(before, after), "- blackboard/B: bool\n"
                                          "+ blackboard/C: actor\n"
                                          "~ blackboard/A: default null -> 3\n"
                                          "- selector/Old: action, action Old\n"
                                          "> selector/Flee: moved from position 4 to 1\n"
                                          "~ selector/Go@cooldown: aborts none -> lower_priority\n"
                                          "~ selector/Rest: name Idle -> Rest\n"
                                          "+ selector/sequence: sequence (and 1 inside)\n");
}

static void a_diff_tells_namesakes_apart(void)
{
    CHECK_TEXT(difference(tree_named("t", "", "{type: wait, duration: 1}, {type: wait, duration: 2}"),
                          tree_named("t", "", "{type: wait}, {type: wait, duration: 1}, {type: wait, duration: 2}")),
               "+ selector/wait[1]: wait\n");
}

TEST_MAIN(TEST(calls_must_lead_to_one_tree_and_form_no_cycle), TEST(the_top_tree_declares_the_keys_of_all_below_it),
          TEST(root_decorators_obey_each_callers_parent), TEST(limits_count_subtrees_without_expanding_them),
          TEST(likely_mistakes_get_warnings_and_sound_trees_none), TEST(a_key_is_used_if_a_caller_or_subtree_uses_it),
          TEST(a_diff_shows_each_edit_once), TEST(a_diff_tells_namesakes_apart))
