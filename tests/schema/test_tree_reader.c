#include "core/base/limits.h"
#include "core/tree/node_params.h"
#include "core/tree/signature.h"
#include "tests/schema/trees.h"

static const node_def *first_child(const char *text)
{
    return must_load(tree_with(text))->root.children.items;
}

static const node_def *first_decorator(const char *text)
{
    return must_load(tree_decorated(text))->root.children.items->decorators.items;
}

static void defaults_are_filled_in(void)
{
    const node_def *move = first_child("{type: move_to, key: Home, services: [{type: custom, service: Scan}]}");
    CHECK_TEXT(move->name, "move_to");
    CHECK(node_param(move, "radius")->number.value == 5 && node_param(move, "radius")->number.key == KEY_NONE);
    CHECK(node_flag(move, "allow_partial_path") && !node_flag(move, "observe_key") &&
          !node_param(move, "filter")->name);
    const node_def *service = move->services.items;
    CHECK_TEXT(service->name, "Scan");
    CHECK_INT(node_param(service, "interval")->time.micros, 500000);
    CHECK_INT(node_events(service).generic, 1 << EVENT_ACTIVATED | 1 << EVENT_TICK | 1 << EVENT_DEACTIVATED);
    CHECK_INT(node_param(first_decorator("{type: blackboard, key: Enemy}"), "op")->choice, OP_IS_SET);
    const node_def *test = first_decorator("{type: blackboard, key: Note}");
    CHECK(node_param(test, "op")->choice == OP_EQUAL && node_param(test, "value")->value.cleared &&
          node_param(test, "value")->value.type == KEY_STRING);
    CHECK_INT(node_param(first_decorator("{type: loop, timeout: -0.0000001}"), "timeout")->time.micros,
              -MICROS_PER_SECOND);
    CHECK_INT(node_param(first_child("{type: set_key, key: Ammo, value: null}"), "from")->key, KEY_NONE);
}

static void metres_scale_lengths_but_not_defaults_or_vectors(void)
{
    const tree_def *tree = must_load("{root: {type: sequence, children: [{type: move_to, key: P, radius: 0.35}, "
                                     "{type: move_to, key: P}]}, blackboard: {P: {type: vector, default: [1, 2, 3]}}, "
                                     "unit: m, tree: t}");
    CHECK(node_param(&tree->root.children.items[0], "radius")->number.value == 35);
    CHECK(node_param(&tree->root.children.items[1], "radius")->number.value == 5);
    CHECK(tree->keys[1].initial.vector.z == 3);
}

static void operands_inherit_the_modes_that_they_permit(void)
{
    const node_def *operands = first_decorator("{type: composite, op: and, aborts: both, of: [{type: cooldown}, "
                                               "{type: time_limit}, {type: blackboard, key: Alarm, aborts: none}, "
                                               "{type: composite, op: not, of: [{type: blackboard, key: Alarm}]}]}")
                                   ->children.items;
    CHECK_INT(node_aborts(&operands[0]), ABORTS_NONE);
    CHECK_INT(node_aborts(&operands[1]), ABORTS_SELF);
    CHECK_INT(node_aborts(&operands[2]), ABORTS_NONE);
    CHECK_INT(node_aborts(operands[3].children.items), ABORTS_BOTH);
}

static void params_keep_their_types_and_references(void)
{
    const game_params *params =
        &node_param(
             first_child("{type: action, action: Go, params: {i: 1, r: 1.0, e: 1e3, b: True, t: '1', y: no, n: ~, "
                         "at: [{key: Enemy}, {key: Enemy}], m: {key: x, and: 0.1}}}"),
             "params")
             ->game;
    CHECK_TEXT(params->json, "{\"at\":[{\"key\":\"Enemy\"},{\"key\":\"Enemy\"}],\"b\":true,\"e\":1000.0,\"i\":1,"
                             "\"m\":{\"and\":0.1,\"key\":\"x\"},\"n\":null,\"r\":1.0,\"t\":\"1\",\"y\":\"no\"}");
    CHECK_INT(params->referred.count, 1);
    CHECK_INT(node_param(first_child("{type: action, action: Go, params: {key: Door}}"), "params")->game.referred.count,
              0);
}

static void other_spellings_give_the_same_tree(void)
{
    CHECK_TEXT(as_json(must_load(tree_decorated("{type: BlackBoard, name: 123, key: Mood, op: LESS, value: no, "
                                                "invert: Yes, aborts: Self, events: [Execution_Start_AI]}"))),
               as_json(must_load(tree_decorated("{type: blackboard, name: '123', key: Mood, op: less, value: 'no', "
                                                "invert: true, aborts: self, events: [execution_start_ai]}"))));
}

static void all_errors_come_in_one_go(void)
{
    CHECK_TEXT(errors_of("tree: t\n"
                         "blackboard: {Enemy: actor, Odd: flaot}\n"
                         "root:\n"
                         "  type: selecter\n"
                         "  children:\n"
                         "    - {type: wait, duraton: 1, deviation: -2}\n"
                         "    - {type: move_to, key: Enemey}\n"
                         "    - {type: wait_blackboard_time, key: Odd}\n"
                         "    - {type: action}\n"),
               "t:2:33: Odd: unknown value 'flaot'; did you mean 'float'?\n"
               "t:4:9: unknown node type 'selecter'; did you mean 'selector'?\n"
               "t:6:20: unknown field 'duraton'; did you mean 'duration'?\n"
               "t:6:43: deviation: -2 is negative\n"
               "t:7:28: unknown key 'Enemey'; did you mean 'Enemy'?\n"
               "t:9:7: action needs 'action'\n");
}

static void check_refusals(const char *(*wrap)(const char *), const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *errors = errors_of(wrap(cases[i][0]));
        CHECK_CONTAINS(errors, cases[i][1]);
        CHECK(strchr(errors, '\n') == strrchr(errors, '\n'));
    }
}

static void each_bad_node_gets_one_error(void)
{
    static const char *const cases[][2] = {
        {"", "selector needs at least one node"},
        {"wait", "expected a map with a 'type', found 'wait'"},
        {"{name: A}", "'type' is missing"},
        {"{type: cooldown}", "cooldown is a decorator, and belongs under 'decorators'"},
        {"{type: wait, name: Two words}", "holds a space"},
        {"{type: wait, duration: 1,5}", "write decimals with a point"},
        {"{type: action, action: Go, params: {speed: 1,5}}", "write decimals with a point"},
        {"{type: wait, duration: 2e9}", "over the limit of 1000000000 seconds"},
        {"{type: wait, duration: {key: Home}}", "'Home' is of type vector, but must be int or float"},
        {"{type: wait, time: 2}", "unknown field 'time'; the other fields here are: name, duration, deviation, "},
        {"{type: wait, children: [{type: wait}]}", "unknown field 'children'"},
        {"{type: action, action: Go, params: {at: {key: Nobody}}}", "unknown key 'Nobody'"},
        {"{type: finish_with_result, result: aborted}", "only success or failure"},
        {"{type: set_key, key: Ammo}", "either 'value' or 'from'"},
        {"{type: set_key, key: Ammo, value: 1, from: Ammo}", "either 'value' or 'from'"},
        {"{type: set_key, key: Ammo, from: Rest}", "'Rest' is of type float, but 'Ammo' is of type int"},
        {"{type: set_key, key: Mood, from: Side}", "have different values"},
        {"{type: set_key, key: Ammo, value: 2147483648}", "not between"},
        {"{type: set_key, key: Ammo, value: 1.5}", "a whole number"},
        {"{type: set_key, key: Rest, value: 1e39}", "not between"},
        {"{type: set_key, key: Home, value: [1, 2]}", "three numbers, found 2"},
        {"{type: set_key, key: Mood, value: Calm}", "did you mean 'calm'?"},
        {"{type: set_key, key: SelfActor, from: Enemy}", "cannot be set"},
        {"{type: simple_parallel, children: [{type: wait}]}", "needs two children"},
        {"{type: simple_parallel, children: [{type: run_behavior, tree: a}, {type: wait}]}",
         "cannot be a run_behavior"},
        {"{type: simple_parallel, children: [{type: wait, decorators: [{type: time_limit}]}, {type: wait}]}",
         "time_limit always aborts self, which a child of a simple_parallel cannot"},
        {"{type: sequence, children: [{type: wait, decorators: [{type: composite, op: not, aborts: both, "
         "of: [{type: blackboard, key: Alarm}]}]}]}",
         "a child of a sequence cannot have 'both', only none or self"},
    };
    check_refusals(tree_with, cases, COUNT_OF(cases));
}

static void each_bad_decorator_gets_one_error(void)
{
    static const char *const cases[][2] = {
        {"{type: blackboard, key: Alarm, op: equal}", "only is_set or is_not_set"},
        {"{type: cooldown, aborts: self}", "cooldown does not permit 'self', only none or lower_priority"},
        {"{type: time_limit, aborts: none}", "only self"},
        {"{type: cooldown, invert: true}", "unknown field 'invert'"},
        {"{type: cooldown, events: [tick]}", "expected execution_start, "},
        {"{type: loop, count: 0}", "not between 1 and 255"},
        {"{type: compare_keys, key_a: Role, key_b: Note}", "'Note' is of type string"},
        {"{type: cone_check, origin: Home, observed: Enemy}", "must be an actor key"},
        {"{type: keep_in_cone, origin: Home, observed: Enemy, axis: forward}", "must be an actor key"},
        {"{type: keep_in_cone, observed: Enemy, half_angle: 181}", "not between 0 and 180"},
        {"{type: check_tags, tags: State}", "expected a list"},
        {"{type: composite, op: and, of: []}", "at least one decorator"},
        {"{type: composite, op: not, of: [{type: cooldown}, {type: cooldown}]}", "exactly one"},
        {"{type: composite, op: or, of: [{type: loop}]}", "loop cannot be an operand"},
    };
    check_refusals(tree_decorated, cases, COUNT_OF(cases));
}

static const char *tree_declaring(const char *keys)
{
    return formatted("{tree: t, blackboard: {%s}, root: {type: selector, children: [{type: wait}]}}", keys);
}

static void each_bad_key_gets_one_error(void)
{
    static const char *const cases[][2] = {
        {"A: enum", "an enum needs its values"},
        {"A: {type: enum, values: [a, a]}", "'a' is listed twice"},
        {"A: {type: int, values: [a]}", "only an enum has values"},
        {"A: {type: bool, default: 1}", "expected true or false"},
        {"A: {default: 1}", "'type' is missing"},
        {"SelfActor: vector", "built in"},
    };
    check_refusals(tree_declaring, cases, COUNT_OF(cases));
    CHECK_INT(must_load(tree_declaring("A: int, SelfActor: actor"))->key_count, 2);
    CHECK_CONTAINS(errors_of("{tree: t, root: {type: wait}}"), "a root must be a selector");
}

static const char *nested(const char *open, const char *innermost, size_t levels)
{
    return formatted("%s%s%s", repeated(open, levels), innermost, repeated("]}", levels));
}

static const char *tree_of_size(size_t nodes)
{
    return tree_with(repeated("{type: wait},", nodes - 1));
}

static const char *tree_of_depth(size_t depth)
{
    return tree_with(nested("{type: sequence, children: [", "{type: wait}", depth - 2));
}

static const char *tree_of_operand_depth(size_t depth)
{
    return tree_decorated(nested("{type: composite, op: not, of: [", "{type: cooldown}", depth - 1));
}

static const char *tree_of_decorators(size_t count)
{
    return tree_decorated(repeated("{type: loop},", count));
}

static const char *tree_of_keys(size_t count)
{
    buffer keys = {0};
    while (count--)
        buffer_printf(&keys, "K%zu: int,", count);
    return tree_declaring(take_text(&keys));
}

static const char *tree_of_name(size_t bytes)
{
    return tree_with(formatted("{type: wait, name: %s}", repeated("n", bytes)));
}

static const char *tree_of_string(size_t bytes)
{
    return tree_with(formatted("{type: set_key, key: Note, value: %s}", repeated("n", bytes)));
}

static void limits_are_exact(void)
{
    static const struct {
        const char *(*make)(size_t);
        size_t limit;
    } limits[] = {
        {tree_of_size, LIMIT_TREE_NODES},          {tree_of_depth, LIMIT_TREE_DEPTH},
        {tree_of_operand_depth, LIMIT_TREE_DEPTH}, {tree_of_decorators, LIMIT_TREE_ATTACHMENTS},
        {tree_of_keys, LIMIT_TREE_KEYS},           {tree_of_name, LIMIT_NAME_BYTES},
        {tree_of_string, LIMIT_STRING_BYTES},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        CHECK_TEXT(errors_of(limits[i].make(limits[i].limit)), "");
        CHECK_CONTAINS(errors_of(limits[i].make(limits[i].limit + 1)), formatted("limit of %zu\n", limits[i].limit));
    }
}

static uint64_t signature_of(const char *text)
{
    const tree_def *tree = must_load(text);
    return node_def_signature(tree, tree->root.children.items);
}

static void signatures_follow_meaning_not_spelling(void)
{
    uint64_t plain = signature_of(tree_with("{type: set_key, key: Mood, value: calm}"));
    CHECK(plain == signature_of("{tree: u, blackboard: {Mood: {type: enum, values: [x, calm]}}, root: {type: sequence, "
                                "children: [{type: set_key, name: B, key: Mood, value: calm}]}}"));
    CHECK(plain == signature_of(tree_with("{type: set_key, key: Mood, value: null, ignore_restart_self: false}")));
    CHECK(plain != signature_of(tree_with("{type: set_key, key: Mood, value: no}")));
    CHECK(signature_of(tree_with("{type: wait, duration: 1, deviation: 2}")) !=
          signature_of(tree_with("{type: wait, duration: 2, deviation: 1}")));
    CHECK(signature_of(tree_with("{type: wait}")) != signature_of(tree_with("{type: wait, duration: {key: Rest}}")));
}

TEST_MAIN(TEST(defaults_are_filled_in), TEST(metres_scale_lengths_but_not_defaults_or_vectors),
          TEST(operands_inherit_the_modes_that_they_permit), TEST(params_keep_their_types_and_references),
          TEST(other_spellings_give_the_same_tree), TEST(all_errors_come_in_one_go), TEST(each_bad_node_gets_one_error),
          TEST(each_bad_decorator_gets_one_error), TEST(each_bad_key_gets_one_error), TEST(limits_are_exact),
          TEST(signatures_follow_meaning_not_spelling))
