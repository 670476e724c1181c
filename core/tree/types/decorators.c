/* The rows of decorators, after the rules that they name. rows.h says how to read one. */
#include "core/base/limits.h"
#include "core/tree/types/rows.h"

/* ---- Errors ---- */

static void check_compare_keys(const node_check *check)
{
    check_same_key_type(check, "key_a", "key_b");
}

static const char *check_composite_operands(const node_def *node)
{
    return node_chose(node, "op", "not") && node->children.count > 1 ? "'not' takes exactly one decorator" : NULL;
}

static void check_origin_has_front(const node_check *check, const char *when)
{
    key_index origin = node_param(check->node, "origin")->key;
    if (origin != KEY_NONE && check->tree->keys[origin].type != KEY_ACTOR)
        check_fail(check, "origin", "%s, '%s' must be an actor key: a vector faces nowhere", when,
                   check->tree->keys[origin].name);
}

static void check_cone_check(const node_check *check)
{
    if (check_presence(check, "direction") != PARAM_GIVEN)
        check_origin_has_front(check, "without a direction");
}

static void check_keep_in_cone(const node_check *check)
{
    if (node_chose(check->node, "axis", "forward"))
        check_origin_has_front(check, "with 'axis: forward'");
}

static void check_distance(const node_check *check)
{
    number_param least = node_param(check->node, "min")->number, most = node_param(check->node, "max")->number;
    if (least.key == KEY_NONE && most.key == KEY_NONE && least.value > most.value)
        check_fail(check, "min", "it is above 'max', so no distance is within both");
}

/* ---- Facts for lint ---- */

static void chance_facts(const node_def *node, node_facts *facts)
{
    number_param probability = node_param(node, "probability")->number;
    if (probability.key == KEY_NONE && probability.value == 0)
        facts->always_false = "its probability is 0";
}

static void blackboard_facts(const node_def *node, node_facts *facts)
{
    key_op op = node_param(node, "op")->choice;
    if (op > OP_IS_NOT_SET)
        return;
    facts->tested_key = node_param(node, "key")->key;
    facts->wants_key_set = (op == OP_IS_SET) != node_flag(node, "invert");
}

static void check_tags_facts(const node_def *node, node_facts *facts)
{
    if (!node_param(node, "tags")->tags.count && node_chose(node, "match", "any") && !node_flag(node, "invert"))
        facts->always_false = "it lists no tags";
}

static void force_success_facts(const node_def *node, node_facts *facts)
{
    (void)node;
    facts->forces_success = true;
}

static void keep_in_cone_facts(const node_def *node, node_facts *facts)
{
    (void)node;
    facts->can_fail_its_node = true;
}

static bool has_timeout(const node_def *loop)
{
    time_param timeout = node_param(loop, "timeout")->time;
    return timeout.micros >= 0 || timeout.key != KEY_NONE;
}

static void loop_facts(const node_def *node, node_facts *facts)
{
    facts->repeats_for_ever = node_flag(node, "infinite") && !has_timeout(node);
}

static void set_tag_cooldown_facts(const node_def *node, node_facts *facts)
{
    (void)node;
    facts->sets_tag = true;
}

static void tag_cooldown_facts(const node_def *node, node_facts *facts)
{
    facts->tests_tag = true;
    facts->sets_tag = node_flag(node, "activates");
}

static void custom_facts(const node_def *node, node_facts *facts)
{
    event_set events = node_events(node);
    if (!has_bit(events.generic | events.ai, EVENT_CHECK) && !node_flag(node, "invert"))
        facts->always_false = "its events lack 'check'";
}

/* ---- Warnings ---- */

static void lint_key_test(const node_lint *lint)
{
    const node_def *node = lint->node;
    if (node_param(node, "op")->choice <= OP_IS_NOT_SET && !node_param(node, "value")->value.cleared)
        report_warning(lint->found, node->place, "'value' has no effect: '%s' is tested with is_set or is_not_set",
                       lint->tree->keys[node_param(node, "key")->key].name);
}

static void lint_observed_key(const node_lint *lint)
{
    if (lint->has_own_mode && node_param(lint->node, "key")->key == KEY_SELF)
        report_warning(lint->found, lint->node->place, "'%s' can abort nothing: SelfActor never changes",
                       lint->node->name);
}

static void lint_blackboard(const node_lint *lint)
{
    lint_key_test(lint);
    lint_observed_key(lint);
}

static bool has_observing_operand(const node_def *composite)
{
    for (uint32_t i = 0; i < composite->children.count; i++) {
        const node_def *operand = &composite->children.items[i];
        if (operand->children.count ? has_observing_operand(operand) : node_aborts(operand) != ABORTS_NONE)
            return true;
    }
    return false;
}

static void lint_composite(const node_lint *lint)
{
    const node_def *node = lint->node;
    if (lint->has_own_mode && !has_observing_operand(node))
        report_warning(lint->found, node->place, "'%s' can abort nothing: none of its operands has 'aborts: %s'",
                       node->name, abort_mode_names[node_aborts(node)]);
}

static void lint_loop(const node_lint *lint)
{
    if (!node_flag(lint->node, "infinite") && has_timeout(lint->node))
        report_warning(lint->found, lint->node->place, "'timeout' has no effect without 'infinite: true'");
}

/* ---- The rows ---- */

enum {
    DECORATOR_EVENTS = BIT(EVENT_EXECUTION_START) | BIT(EVENT_EXECUTION_FINISH) | BIT(EVENT_OBSERVER_ACTIVATED) |
                       BIT(EVENT_OBSERVER_DEACTIVATED)
};

/* clang-format off */
#define ROLE_PARAMS
#define MODIFIER(name, unreal, about) ROW(ROLE_DECORATOR, name, unreal, about)
#define CONDITION(name, unreal, about) MODIFIER(name, unreal, about), .is_condition = true

#define ABORTS(modes) \
    SOME_OF("aborts", abort_mode_names, modes, (modes) == ALWAYS_SELF ? "self" : "none", "FlowAbortMode", \
            "What a change of the condition interrupts: its own branch, later branches, or both.")
/* The abort modes that the type permits, and its own parameters. Those that every decorator has are added. */
#define MODES_AND_PARAMS(modes, ...) \
    .abort_modes = (modes), PARAMS(__VA_ARGS__, ABORTS(modes), EVENTS(DECORATOR_EVENTS, "[]"))

#define INVERT FLAG("invert", "false", "bInverseCondition", "Negate the condition.")
#define STARTS \
    CHOICE("starts", WORDS("on_exit", "on_enter"), "on_exit", NULL, "Whether leaving or entering the node starts it.")
#define CONE \
    KEY("observed", PLACE, "Observed", "What must be inside the cone."), \
    OPTIONAL(PARAM_ANGLE, "half_angle", "45", "ConeHalfAngle", "Degrees from the axis to the edge.", .essential = true)
#define KEY_TEST \
    KEY("key", ANY_KEY, "BlackboardKey", "The key to test."), \
    CHOICE("op", key_op_names, NULL, "OperationType", "The test: by default is_set or equal, as the key's type has.", \
           .essential = true), \
    OPTIONAL(PARAM_VALUE, "value", NULL, NULL, "What the key is compared with.")

const node_type decorator_types[] = {
    {CONDITION("blackboard", "BTDecorator_Blackboard", "Tests one key."),
     MODES_AND_PARAMS(ANY_MODE,
         KEY_TEST,
         CHOICE("notify", WORDS("on_result_change", "on_value_change"), "on_result_change", "NotifyObserver",
                "Whether any change restarts the branch."),
         INVERT),
     .tell_facts = blackboard_facts, .lint = lint_blackboard},

    {CONDITION("chance", NULL, "Lets its node run only in some of the tries."),
     MODES_AND_PARAMS(NEVER_ABORTS,
         NUMBER("probability", NULL, 0, 1, "From 0 for never to 1 for always.", .required = true)),
     .tell_facts = chance_facts},

    {CONDITION("check_tags", "BTDecorator_CheckGameplayTagsOnActor", "Tests the tags of an actor."),
     MODES_AND_PARAMS(NEVER_ABORTS,
         OPTIONAL_KEY("key", BIT(KEY_ACTOR), "SelfActor", "ActorToCheck", "The actor whose tags count."),
         REQUIRED(PARAM_TAGS, "tags", "GameplayTags", "The wanted tags. A tag below a wanted one matches it."),
         CHOICE("match", WORDS("any", "all"), "any", "TagsToMatch", "Whether one of the tags is enough."),
         INVERT),
     .tell_facts = check_tags_facts},

    {CONDITION("claim", NULL, "Lets only so many agents at a time into the nodes that claim the same token."),
     MODES_AND_PARAMS(NONE_OR_LOWER,
         NAME("token", NAMES_TOKEN, NULL, "What is claimed."),
         OPTIONAL_KEY("target", BIT(KEY_ACTOR), NULL, NULL, "The actor on which it is claimed."),
         NUMBER("limit", "1", 1, LIMIT_CLAIM_HOLDERS, "How many agents may hold it.", .is_whole = true,
                .essential = true),
         SOME_OF("scope", share_scope_names, BIT(SCOPE_GROUP) | BIT(SCOPE_WORLD), "world", NULL,
                 "Among whom the holders are counted."))},

    {CONDITION("compare_keys", "BTDecorator_CompareBBEntries", "Compares two keys."),
     MODES_AND_PARAMS(ANY_MODE,
         KEY("key_a", ANY_KEY, "BlackboardKeyA", "One key."),
         KEY("key_b", ANY_KEY, "BlackboardKeyB", "Another of the same type."),
         SOME_OF("op", key_op_names, BIT(OP_EQUAL) | BIT(OP_NOT_EQUAL), "equal", "Operator", "The test.",
                 .essential = true),
         INVERT),
     .check = check_compare_keys},

    {CONDITION("composite", NULL, "Combines conditions."),
     MODES_AND_PARAMS(ANY_MODE,
         CHOICE("op", WORDS("and", "or", "not"), NULL, NULL, "How the operands combine.", .required = true),
         INVERT),
     .takes_operands = true, .check_operands = check_composite_operands, .lint = lint_composite},

    {MODIFIER("conditional_loop", "BTDecorator_ConditionalLoop", "Repeats its node while a key passes a test."),
     MODES_AND_PARAMS(NEVER_ABORTS, KEY_TEST, INVERT),
     .lint = lint_key_test},

    {CONDITION("cone_check", "BTDecorator_ConeCheck", "Tests whether a place lies in a cone."),
     MODES_AND_PARAMS(ANY_MODE,
         KEY("origin", PLACE, "ConeOrigin", "The cone's tip."),
         OPTIONAL_KEY("direction", PLACE, NULL, "ConeDirection",
                      "Where the axis points to; without it, the origin's front."),
         CONE,
         INVERT),
     .check = check_cone_check},

    {CONDITION("cooldown", "BTDecorator_Cooldown", "Refuses its node for a time after it has run."),
     MODES_AND_PARAMS(NONE_OR_LOWER,
         TIME("duration", "5", "CoolDownTime", "Seconds until the node may run again.", .essential = true),
         STARTS)},

    {CONDITION("distance", NULL, "Tests the distance between two places."),
     MODES_AND_PARAMS(ANY_MODE,
         PLACE_PAIR,
         LENGTH("min", "0", NULL, "The least distance that passes."),
         LENGTH("max", NULL, NULL, "The greatest distance that passes; by default any."),
         INVERT),
     .check = check_distance},

    {CONDITION("does_path_exist", "BTDecorator_DoesPathExist", "Tests whether one can walk from one place to another."),
     MODES_AND_PARAMS(NEVER_ABORTS,
         OPTIONAL_KEY("key_a", PLACE, "SelfActor", "BlackboardKeyA", "The start."),
         KEY("key_b", PLACE, "BlackboardKeyB", "The goal."),
         CHOICE("query", path_query_names, "hierarchical", "PathQueryType", "How to look."),
         FILTER,
         INVERT)},

    {MODIFIER("force_success", "BTDecorator_ForceSuccess", "Turns its node's failure into success."),
     .abort_modes = NEVER_ABORTS, PARAMS(ABORTS(NEVER_ABORTS), EVENTS(DECORATOR_EVENTS, "[]")),
     .tell_facts = force_success_facts},

    {CONDITION("is_at_location", "BTDecorator_IsAtLocation", "Tests whether the agent is at a place."),
     MODES_AND_PARAMS(NEVER_ABORTS,
         KEY("key", PLACE, "BlackboardKey", "The place."),
         LENGTH("radius", "50", "AcceptableRadius", "How near counts as there."),
         FLAG("path_based", "true", "bPathFindingBasedTest", "Test as move_to does, with the sizes of the bodies."),
         CHOICE("distance", WORDS("3d", "2d", "vertical"), "3d", "GeometricDistanceType",
                "What is measured when not path_based."),
         INVERT)},

    {CONDITION("is_of_class", "BTDecorator_IsBBEntryOfClass", "Tests the class of an actor."),
     MODES_AND_PARAMS(ANY_MODE,
         KEY("key", BIT(KEY_ACTOR), "BlackboardKey", "The actor to test."),
         NAME("class", NAMES_CLASS, "TestClass", "Its class, or an ancestor of that."),
         INVERT),
     .lint = lint_observed_key},

    {MODIFIER("keep_in_cone", "BTDecorator_KeepInCone", "Fails its node when a place leaves a cone."),
     MODES_AND_PARAMS(ALWAYS_SELF,
         OPTIONAL_KEY("origin", PLACE, "SelfActor", "ConeOrigin", "The cone's tip."),
         CONE,
         CHOICE("axis", WORDS("initial", "forward"), "initial", NULL,
                "The line to the observed at the start, or the origin's front.")),
     .check = check_keep_in_cone, .tell_facts = keep_in_cone_facts},

    {MODIFIER("loop", "BTDecorator_Loop", "Repeats its node."),
     MODES_AND_PARAMS(NEVER_ABORTS,
         OPTIONAL(PARAM_COUNT, "count", "3", "NumLoops", "How many passes.", .essential = true,
                  .replaced_by = "infinite"),
         FLAG("infinite", "false", "bInfiniteLoop", "Go on regardless of the count."),
         TIME("timeout", "-1", "InfiniteLoopTimeoutTime", "Seconds after which an infinite loop ends; negative for never.",
              .may_be_negative = true)),
     .tell_facts = loop_facts, .lint = lint_loop},

    {MODIFIER("set_tag_cooldown", "BTDecorator_SetTagCooldown", "Starts a tag cooldown when its node has run."),
     MODES_AND_PARAMS(NEVER_ABORTS, TAG_TIMER, STARTS),
     .tell_facts = set_tag_cooldown_facts},

    {CONDITION("tag_cooldown", "BTDecorator_TagCooldown", "Refuses its node while a tag cooldown runs."),
     MODES_AND_PARAMS(NONE_OR_LOWER,
         TAG_TIMER,
         STARTS,
         FLAG("activates", "true", "bActivatesCooldown", "Set the tag as well as test it.")),
     .tell_facts = tag_cooldown_facts},

    {CONDITION("time_limit", "BTDecorator_TimeLimit", "Fails its node after a time."),
     MODES_AND_PARAMS(ALWAYS_SELF,
         TIME("limit", "5", "TimeLimit", "Seconds until the node fails.", .essential = true),
         CHOICE("restarts", WORDS("on_activation", "on_enter"), "on_activation", NULL,
                "Whether each pass of a loop gets the time anew."))},

    {CONDITION("custom", NULL, "Asks the game."),
     .abort_modes = ANY_MODE,
     PARAMS(NAME("condition", NAMES_HANDLER, NULL, "What the game is asked."),
            GAME_PARAMS,
            OPTIONAL(PARAM_KEYS, "keys", "[]", NULL, "Keys whose changes make an observer ask again.",
                     .permitted = ANY_KEY),
            FLAG("only_on_key_change", "false", "bCheckConditionOnlyBlackBoardChanges",
                 "Do not also ask in every tick."),
            INVERT,
            ABORTS(ANY_MODE),
            EVENTS(DECORATOR_EVENTS | BIT(EVENT_CHECK) | BIT(EVENT_TICK), "[check]")),
     .tell_facts = custom_facts},

    {0},
};
/* clang-format on */
