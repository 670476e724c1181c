#include "core/base/hash.h"
#include "core/tree/diff.h"
#include "core/tree/format_value.h"
#include "core/tree/node_params.h"
#include "core/tree/tree_set_check.h"
#include "schema/doc/tree_writer.h"
#include "tests/schema/trees.h"
#include "tests/support/allocation.h"

#include <math.h>

static const char tidy[] = "tree: guard\n"
                           "unit: m\n"
                           "blackboard:\n"
                           "  Enemy: actor\n"
                           "  Mood: {type: enum, values: [calm, \"no\"], default: \"no\"}\n"
                           "root:\n"
                           "  type: selector\n"
                           "  services:\n"
                           "    - {type: custom, service: Scan, events: [tick_ai]}\n"
                           "  children:\n"
                           "    - type: action\n"
                           "      action: Chase\n"
                           "      params: {at: {key: Enemy}, count: 1, speed: 1.0, text: \"1\"}\n"
                           "      decorators:\n"
                           "        - type: composite\n"
                           "          op: or\n"
                           "          aborts: both\n"
                           "          of:\n"
                           "            - {type: blackboard, key: Enemy}\n"
                           "            - {type: blackboard, key: Mood, value: calm, aborts: none}\n"
                           "    - {type: move_to, name: 追, key: Enemy, radius: 0.35}\n"
                           "    - {type: set_key, key: Enemy, value: null}\n";

static void a_tidy_document_is_written_as_it_was(void)
{
    CHECK_TEXT(as_yaml(must_load(tidy)), tidy);
    CHECK_TEXT(as_yaml(must_load(as_json(must_load(tidy)))), tidy);
}

static void defaults_are_left_out(void)
{
    CHECK_TEXT(
        as_json(must_load("{tree: t, unit: cm, blackboard: {}, root: {type: selector, scoped: false, children: "
                          "[{type: wait, name: wait, duration: 5, decorators: [{type: time_limit, aborts: self}]}]}}")),
        "{\"tree\":\"t\",\"root\":{\"type\":\"selector\",\"children\":[{\"type\":\"wait\",\"decorators\":"
        "[{\"type\":\"time_limit\"}]}]}}");
}

static void any_text_comes_back_the_same(void)
{
    const char *const texts[] = {"",
                                 "null",
                                 "~",
                                 "True",
                                 "1e3",
                                 "a: b",
                                 "a, b",
                                 "#x",
                                 " x ",
                                 "\"\\\n\t",
                                 "\x01\x7F",
                                 "a\xC2\x85 b",
                                 "<<",
                                 "*a",
                                 "- a",
                                 ".5",
                                 "😀",
                                 "\xE2\x80\xA8",
                                 "\xEF\xBF\xBF",
                                 repeated("long ", 40)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        buffer spelled = {0};
        format_text(&spelled, span_of(texts[i]), NOTATION_JSON);
        const char *quoted = take_text(&spelled);
        const tree_def *tree = must_load(tree_with(
            formatted("{type: set_key, key: Note, value: %s}, {type: action, action: Go, params: {%s: [%s], more: {}}}",
                      quoted, quoted, quoted)));
        const tree_def *again = must_load(as_yaml(tree));
        CHECK_TEXT(node_param(again->root.children.items, "value")->value.text.bytes, texts[i]);
        CHECK_TEXT(as_json(again), as_json(tree));
    }
}

static void any_float_comes_back_the_same(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        uint32_t bits = round ? (uint32_t)random_next(&seed) : 0x7F7FFFFF;
        float value;
        memcpy(&value, &bits, sizeof value);
        if (!isfinite(value))
            continue;
        const tree_def *tree =
            must_load(formatted("{tree: t, unit: m, blackboard: {F: {type: float, default: %.8e}}, root: "
                                "{type: selector, children: [{type: move_to, key: SelfActor, radius: "
                                "%.8e}]}}",
                                value, fmin(fabsf(value), 1e20)));
        const tree_def *again = must_load(as_yaml(tree));
        CHECK(again->keys[1].initial.real == value);
        CHECK(node_param(again->root.children.items, "radius")->number.value ==
              node_param(tree->root.children.items, "radius")->number.value);
    }
}

static void a_failed_allocation_is_never_a_wrong_tree(void)
{
    const tree_def *expected = must_load(tidy);
    const char *const sources[] = {tidy, as_json(expected), tree_with("&a {type: wait}, {<<: *a, name: B}")};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *whole = as_json(must_load(sources[i]));
        bool failed = true;
        for (uint64_t nth = 1; failed; nth++) {
            report found = {0};
            buffer text = {0};
            tree_changes changes = {0};
            allocation_fail(nth);
            tree_def *tree = tree_parse(span_of(sources[i]), "t", &found);
            const tree_def *only = tree;
            bool done = tree && tree_set_check((tree_set){&only, 1}, &found) && tree_write_json(tree, &text) &&
                        tree_diff(expected, tree, &changes);
            failed = allocation_failed();
            CHECK_INT(done, !failed);
            if (tree)
                CHECK_TEXT(as_json(tree), whole);
            else
                CHECK_CONTAINS(findings_text(&found), "out of memory");
            tree_def_free(tree);
            tree_changes_free(&changes);
            buffer_free(&text);
            report_free(&found);
        }
    }
}

TEST_MAIN(TEST(a_tidy_document_is_written_as_it_was), TEST(defaults_are_left_out), TEST(any_text_comes_back_the_same),
          TEST(any_float_comes_back_the_same), TEST(a_failed_allocation_is_never_a_wrong_tree))
