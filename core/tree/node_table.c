/* The rows of node_type.h. Parameters stand in the order in which documents are written and read. */
#include "core/base/array.h"
#include "core/tree/node_type.h"

#define BIT(position) (1U << (position))
#define FIELD(name_, kind_, field) .name = (name_), .kind = (kind_), .offset = offsetof(node_params, field)

/* clang-format off */
#define OPTIONAL(name, kind, field, fallback_, unreal_, about_) \
    {FIELD(name, kind, field), .fallback = (fallback_), .unreal = (unreal_), .about = (about_)}
#define REQUIRED(name, kind, field, unreal_, about_) \
    {FIELD(name, kind, field), .required = true, .unreal = (unreal_), .about = (about_)}
#define FLAG(field, fallback, unreal, about) OPTIONAL(#field, PARAM_BOOL, field, fallback, unreal, about)
#define SOME_OF(field, choices_, permitted_, fallback_, unreal_, about_) \
    {FIELD(#field, PARAM_CHOICE, field), .choices = (choices_), .permitted = (permitted_), .fallback = (fallback_), \
     .unreal = (unreal_), .about = (about_)}
#define CHOICE(field, choices, fallback, unreal, about) \
    SOME_OF(field, choices, BIT(COUNT_OF(choices) - 1) - 1, fallback, unreal, about)
#define KEY(field, types, unreal_, about_) \
    {FIELD(#field, PARAM_KEY, field), .required = true, .permitted = (types), .unreal = (unreal_), .about = (about_)}
#define OPTIONAL_KEY(field, types, fallback_, unreal_, about_) \
    {FIELD(#field, PARAM_KEY, field), .permitted = (types), .fallback = (fallback_), .unreal = (unreal_), \
     .about = (about_)}
#define EVENTS(permitted_, fallback_) \
    {FIELD("events", PARAM_EVENTS, events), .permitted = (permitted_), .fallback = (fallback_), \
     .about = "The events that the game implements, each in its generic form or with _ai."}

enum {
    ANY_KEY = BIT(KEY_TYPE_COUNT) - 1,
    PLACE = BIT(KEY_VECTOR) | BIT(KEY_ACTOR),

    NEVER_ABORTS = BIT(ABORTS_NONE),
    ALWAYS_SELF = BIT(ABORTS_SELF),
    NONE_OR_SELF = BIT(ABORTS_NONE) | BIT(ABORTS_SELF),
    NONE_OR_LOWER = BIT(ABORTS_NONE) | BIT(ABORTS_LOWER_PRIORITY),
    ANY_MODE = BIT(ABORTS_BOTH + 1) - 1,

    DECORATOR_EVENTS = BIT(EVENT_EXECUTION_START) | BIT(EVENT_EXECUTION_FINISH) | BIT(EVENT_OBSERVER_ACTIVATED) |
                       BIT(EVENT_OBSERVER_DEACTIVATED),
    SERVICE_EVENTS = BIT(EVENT_ACTIVATED) | BIT(EVENT_TICK) | BIT(EVENT_DEACTIVATED) | BIT(EVENT_SEARCH_START),
};

const char *const node_role_names[] = {"composite", "task", "decorator", "service", NULL};
const char *const abort_mode_names[] = {"none", "self", "lower_priority", "both", NULL};
const char *const key_op_names[] = {"is_set", "is_not_set", "equal", "not_equal", "less", "less_or_equal", "greater",
                                    "greater_or_equal", "contains", "not_contains", NULL};
static const char *const logic_names[] = {"and", "or", "not", NULL};
static const char *const finish_names[] = {"immediate", "delayed", NULL};
static const char *const notify_names[] = {"on_result_change", "on_value_change", NULL};
static const char *const match_names[] = {"any", "all", NULL};
static const char *const starts_names[] = {"on_exit", "on_enter", NULL};
static const char *const restarts_names[] = {"on_activation", "on_enter", NULL};
static const char *const distance_names[] = {"3d", "2d", "vertical", NULL};
static const char *const axis_names[] = {"initial", "forward", NULL};

#define EVERY_TASK \
    FLAG(ignore_restart_self, "false", "bIgnoreRestartSelf", "Keep running when a search chooses this task again.")
#define ABORTS(modes) \
    SOME_OF(aborts, abort_mode_names, modes, (modes) == ALWAYS_SELF ? "self" : "none", "FlowAbortMode", \
            "What a change of the condition interrupts: its own branch, later branches, or both.")
#define EVERY_DECORATOR(modes) ABORTS(modes), EVENTS(DECORATOR_EVENTS, "[]")
#define INVERT FLAG(invert, "false", "bInverseCondition", "Negate the condition.")
#define GAME_PARAMS \
    OPTIONAL("params", PARAM_GAME_MAP, game_params, "{}", NULL, "Passed to the game. {key: Name} refers to a key.")
#define DEVIATION(fallback) \
    OPTIONAL("deviation", PARAM_TIME, deviation, fallback, "RandomDeviation", "Random seconds more or less.")
#define FILTER OPTIONAL("filter", PARAM_NAME, filter, NULL, "FilterClass", "A filter of the navigation data.")
#define STARTS CHOICE(starts, starts_names, "on_exit", NULL, "Whether leaving or entering the node starts it.")
#define HALF_ANGLE \
    OPTIONAL("half_angle", PARAM_ANGLE, half_angle, "45", "ConeHalfAngle", "Degrees from the axis to the edge.")
#define OBSERVED KEY(observed, PLACE, "Observed", "What must be inside the cone.")
#define TAG_TIMER \
    REQUIRED("tag", PARAM_NAME, tag, "CooldownTag", "The cooldown's tag."), \
    OPTIONAL("duration", PARAM_TIME, duration, "5", "CooldownDuration", "Seconds until the cooldown ends."), \
    FLAG(add_to_existing, "false", "bAddToExistingDuration", "Add to the stored end instead of replacing it.")
#define KEY_TEST \
    KEY(key, ANY_KEY, "BlackboardKey", "The key to test."), \
    CHOICE(op, key_op_names, NULL, "OperationType", "The test: by default is_set or equal, as the key's type has."), \
    OPTIONAL("value", PARAM_VALUE, value, NULL, NULL, "What the key is compared with.")

static const param_info series[] = {
    FLAG(scoped, "false", "bApplyDecoratorScope", "End the observers below when this node is left."),
};
static const param_info simple_parallel[] = {
    CHOICE(finish_mode, finish_names, "immediate", "FinishMode", "Whether the background may end its pass."),
};

static const param_info action[] = {
    REQUIRED("action", PARAM_NAME, handler, NULL, "What the game is to do."),
    GAME_PARAMS,
    FLAG(latent_abort, "false", NULL, "After an abort, wait until the game acknowledges it."),
    EVERY_TASK,
};
static const param_info wait_task[] = {
    OPTIONAL("duration", PARAM_TIME, duration, "5", "WaitTime", "Seconds to wait."),
    DEVIATION("0"),
    EVERY_TASK,
};
static const param_info wait_blackboard_time[] = {
    KEY(key, BIT(KEY_FLOAT), "BlackboardKey", "Holds the seconds to wait."),
    DEVIATION("0"),
    EVERY_TASK,
};
static const param_info finish_with_result[] = {
    SOME_OF(result, result_names, BIT(RESULT_SUCCESS) | BIT(RESULT_FAILURE), "success", "Result", "How it ends."),
    EVERY_TASK,
};
static const param_info set_key[] = {
    KEY(key, ANY_KEY, "BlackboardKey", "The key to write."),
    OPTIONAL("value", PARAM_VALUE, value, NULL, "Value", "The value to write; null clears the key."),
    OPTIONAL_KEY(from, ANY_KEY, NULL, NULL, "A key of the same type to copy, in place of a value."),
    EVERY_TASK,
};
static const param_info set_tag_cooldown_task[] = {TAG_TIMER, EVERY_TASK};
static const param_info run_behavior[] = {
    REQUIRED("tree", PARAM_NAME, tree, "BehaviorAsset", "The tree to run."),
    EVERY_TASK,
};
static const param_info run_behavior_dynamic[] = {
    REQUIRED("tag", PARAM_NAME, tag, "InjectionTag", "The tag under which the game gives a tree."),
    OPTIONAL("default", PARAM_NAME, tree, NULL, "DefaultBehaviorAsset", "The tree to run until the game gives one."),
    EVERY_TASK,
};
static const param_info move_to[] = {
    KEY(key, PLACE, "BlackboardKey", "The goal."),
    OPTIONAL("radius", PARAM_LENGTH, radius, "5", "AcceptableRadius", "How near counts as arrived."),
    FILTER,
    FLAG(allow_partial_path, "true", "bAllowPartialPath", "Go as near as possible to a goal that is out of reach."),
    FLAG(track_moving_goal, "true", "bTrackMovingGoal", "Find a new path when a goal actor has moved."),
    FLAG(observe_key, "false", "bObserveBlackboardValue", "Find a new path when the key changes."),
    FLAG(include_agent_radius, "true", "bReachTestIncludesAgentRadius", "Add the agent's radius to the radius."),
    FLAG(include_goal_radius, "true", "bReachTestIncludesGoalRadius", "Add the goal's radius to the radius."),
    EVERY_TASK,
};

static const param_info blackboard[] = {
    KEY_TEST,
    CHOICE(notify, notify_names, "on_result_change", "NotifyObserver", "Whether any change restarts the branch."),
    INVERT,
    EVERY_DECORATOR(ANY_MODE),
};
static const param_info check_tags[] = {
    OPTIONAL_KEY(key, BIT(KEY_ACTOR), "SelfActor", "ActorToCheck", "The actor whose tags count."),
    REQUIRED("tags", PARAM_TAGS, tags, "GameplayTags", "The wanted tags. A tag below a wanted one matches it."),
    CHOICE(match, match_names, "any", "TagsToMatch", "Whether one of the tags is enough."),
    INVERT,
    EVERY_DECORATOR(NEVER_ABORTS),
};
static const param_info compare_keys[] = {
    KEY(key_a, ANY_KEY, "BlackboardKeyA", "One key."),
    KEY(key_b, ANY_KEY, "BlackboardKeyB", "Another of the same type."),
    SOME_OF(op, key_op_names, BIT(OP_EQUAL) | BIT(OP_NOT_EQUAL), "equal", "Operator", "The test."),
    INVERT,
    EVERY_DECORATOR(ANY_MODE),
};
static const param_info composite[] = {
    {FIELD("op", PARAM_CHOICE, logic), .required = true, .choices = logic_names, .permitted = BIT(LOGIC_NOT + 1) - 1,
     .about = "How the operands combine."},
    INVERT,
    EVERY_DECORATOR(ANY_MODE),
};
static const param_info conditional_loop[] = {KEY_TEST, INVERT, EVERY_DECORATOR(NEVER_ABORTS)};
static const param_info cone_check[] = {
    KEY(origin, PLACE, "ConeOrigin", "The cone's tip."),
    OPTIONAL_KEY(direction, PLACE, NULL, "ConeDirection", "Where the axis points to; without it, the origin's front."),
    OBSERVED,
    HALF_ANGLE,
    INVERT,
    EVERY_DECORATOR(ANY_MODE),
};
static const param_info cooldown[] = {
    OPTIONAL("duration", PARAM_TIME, duration, "5", "CoolDownTime", "Seconds until the node may run again."),
    STARTS,
    EVERY_DECORATOR(NONE_OR_LOWER),
};
static const param_info does_path_exist[] = {
    OPTIONAL_KEY(key_a, PLACE, "SelfActor", "BlackboardKeyA", "The start."),
    KEY(key_b, PLACE, "BlackboardKeyB", "The goal."),
    SOME_OF(query, path_query_names, BIT(PATH_REGULAR + 1) - 1, "hierarchical", "PathQueryType", "How to look."),
    FILTER,
    INVERT,
    EVERY_DECORATOR(NEVER_ABORTS),
};
static const param_info force_success[] = {EVERY_DECORATOR(NEVER_ABORTS)};
static const param_info is_at_location[] = {
    KEY(key, PLACE, "BlackboardKey", "The place."),
    OPTIONAL("radius", PARAM_LENGTH, radius, "50", "AcceptableRadius", "How near counts as there."),
    FLAG(path_based, "true", "bPathFindingBasedTest", "Test as move_to does, with the sizes of the bodies."),
    CHOICE(distance, distance_names, "3d", "GeometricDistanceType", "What is measured when not path_based."),
    INVERT,
    EVERY_DECORATOR(NEVER_ABORTS),
};
static const param_info is_of_class[] = {
    KEY(key, BIT(KEY_ACTOR), "BlackboardKey", "The actor to test."),
    REQUIRED("class", PARAM_NAME, class_name, "TestClass", "Its class, or an ancestor of that."),
    INVERT,
    EVERY_DECORATOR(ANY_MODE),
};
static const param_info keep_in_cone[] = {
    OPTIONAL_KEY(origin, PLACE, "SelfActor", "ConeOrigin", "The cone's tip."),
    OBSERVED,
    HALF_ANGLE,
    CHOICE(axis, axis_names, "initial", NULL, "The line to the observed at the start, or the origin's front."),
    EVERY_DECORATOR(ALWAYS_SELF),
};
static const param_info loop[] = {
    OPTIONAL("count", PARAM_COUNT, count, "3", "NumLoops", "How many passes."),
    FLAG(infinite, "false", "bInfiniteLoop", "Go on regardless of the count."),
    {FIELD("timeout", PARAM_TIME, duration), .fallback = "-1", .may_be_negative = true,
     .unreal = "InfiniteLoopTimeoutTime", .about = "Seconds after which an infinite loop ends; negative for never."},
    EVERY_DECORATOR(NEVER_ABORTS),
};
static const param_info set_tag_cooldown[] = {TAG_TIMER, STARTS, EVERY_DECORATOR(NEVER_ABORTS)};
static const param_info tag_cooldown[] = {
    TAG_TIMER,
    STARTS,
    FLAG(activates, "true", "bActivatesCooldown", "Set the tag as well as test it."),
    EVERY_DECORATOR(NONE_OR_LOWER),
};
static const param_info time_limit[] = {
    OPTIONAL("limit", PARAM_TIME, duration, "5", "TimeLimit", "Seconds until the node fails."),
    CHOICE(restarts, restarts_names, "on_activation", NULL, "Whether each pass of a loop gets the time anew."),
    EVERY_DECORATOR(ALWAYS_SELF),
};
static const param_info custom_decorator[] = {
    REQUIRED("condition", PARAM_NAME, handler, NULL, "What the game is asked."),
    GAME_PARAMS,
    {FIELD("keys", PARAM_KEYS, keys), .permitted = ANY_KEY, .fallback = "[]",
     .about = "Keys whose changes make an observer ask again."},
    FLAG(only_on_key_change, "false", "bCheckConditionOnlyBlackBoardChanges", "Do not also ask in every tick."),
    INVERT,
    ABORTS(ANY_MODE),
    EVENTS(DECORATOR_EVENTS | BIT(EVENT_CHECK) | BIT(EVENT_TICK), "[check]"),
};

static const param_info custom_service[] = {
    REQUIRED("service", PARAM_NAME, handler, NULL, "What the game is to do."),
    GAME_PARAMS,
    OPTIONAL("interval", PARAM_TIME, duration, "0.5", "Interval", "Seconds between its ticks."),
    DEVIATION("0.1"),
    FLAG(tick_on_search_start, "false", "bCallTickOnSearchStart", "Also tick whenever its composite is entered."),
    FLAG(restart_timer, "false", "bRestartTimerOnEachActivation", "Reload the countdown at each entry."),
    EVENTS(SERVICE_EVENTS, "[activated, tick, deactivated]"),
};

#define ROW(kind, role, name, unreal, modes, operand, params, about) \
    [kind] = {kind, role, name, unreal, about, params, COUNT_OF(params), modes, operand}
#define COMPOSITE(kind, name, unreal, modes, params, about) \
    ROW(kind, ROLE_COMPOSITE, name, unreal, modes, false, params, about)
#define TASK(kind, name, unreal, params, about) ROW(kind, ROLE_TASK, name, unreal, 0, false, params, about)
#define CONDITION(kind, name, unreal, modes, params, about) \
    ROW(kind, ROLE_DECORATOR, name, unreal, modes, true, params, about)
#define MODIFIER(kind, name, unreal, modes, params, about) \
    ROW(kind, ROLE_DECORATOR, name, unreal, modes, false, params, about)

const node_type node_types[NODE_KIND_COUNT] = {
    COMPOSITE(NODE_SELECTOR, "selector", "BTComposite_Selector", ANY_MODE, series,
              "Tries its children in order until one succeeds."),
    COMPOSITE(NODE_SEQUENCE, "sequence", "BTComposite_Sequence", NONE_OR_SELF, series,
              "Runs its children in order until one fails."),
    COMPOSITE(NODE_SIMPLE_PARALLEL, "simple_parallel", "BTComposite_SimpleParallel", NEVER_ABORTS, simple_parallel,
              "Runs a main task, and a background branch beside it."),

    TASK(TASK_ACTION, "action", NULL, action, "Has the game do something, and ends with the game's result."),
    TASK(TASK_WAIT, "wait", "BTTask_Wait", wait_task, "Succeeds after a time."),
    TASK(TASK_WAIT_BLACKBOARD_TIME, "wait_blackboard_time", "BTTask_WaitBlackboardTime", wait_blackboard_time,
         "Succeeds after the time that a key holds."),
    TASK(TASK_FINISH_WITH_RESULT, "finish_with_result", "BTTask_FinishWithResult", finish_with_result,
         "Ends at once with a fixed result."),
    TASK(TASK_SET_KEY, "set_key", "BTTask_SetKeyValue", set_key, "Writes a key and succeeds."),
    TASK(TASK_SET_TAG_COOLDOWN, "set_tag_cooldown", "BTTask_SetTagCooldown", set_tag_cooldown_task,
         "Starts a tag cooldown and succeeds."),
    TASK(TASK_RUN_BEHAVIOR, "run_behavior", "BTTask_RunBehavior", run_behavior, "Runs another tree."),
    TASK(TASK_RUN_BEHAVIOR_DYNAMIC, "run_behavior_dynamic", "BTTask_RunBehaviorDynamic", run_behavior_dynamic,
         "Runs the tree that the game gave this agent for a tag."),
    TASK(TASK_MOVE_TO, "move_to", "BTTask_MoveTo", move_to, "Gives the game a path, and succeeds on arrival."),

    CONDITION(DECORATOR_BLACKBOARD, "blackboard", "BTDecorator_Blackboard", ANY_MODE, blackboard, "Tests one key."),
    CONDITION(DECORATOR_CHECK_TAGS, "check_tags", "BTDecorator_CheckGameplayTagsOnActor", NEVER_ABORTS, check_tags,
              "Tests the tags of an actor."),
    CONDITION(DECORATOR_COMPARE_KEYS, "compare_keys", "BTDecorator_CompareBBEntries", ANY_MODE, compare_keys,
              "Compares two keys."),
    CONDITION(DECORATOR_COMPOSITE, "composite", NULL, ANY_MODE, composite, "Combines conditions."),
    MODIFIER(DECORATOR_CONDITIONAL_LOOP, "conditional_loop", "BTDecorator_ConditionalLoop", NEVER_ABORTS,
             conditional_loop, "Repeats its node while a key passes a test."),
    CONDITION(DECORATOR_CONE_CHECK, "cone_check", "BTDecorator_ConeCheck", ANY_MODE, cone_check,
              "Tests whether a place lies in a cone."),
    CONDITION(DECORATOR_COOLDOWN, "cooldown", "BTDecorator_Cooldown", NONE_OR_LOWER, cooldown,
              "Refuses its node for a time after it has run."),
    CONDITION(DECORATOR_DOES_PATH_EXIST, "does_path_exist", "BTDecorator_DoesPathExist", NEVER_ABORTS, does_path_exist,
              "Tests whether one can walk from one place to another."),
    MODIFIER(DECORATOR_FORCE_SUCCESS, "force_success", "BTDecorator_ForceSuccess", NEVER_ABORTS, force_success,
             "Turns its node's failure into success."),
    CONDITION(DECORATOR_IS_AT_LOCATION, "is_at_location", "BTDecorator_IsAtLocation", NEVER_ABORTS, is_at_location,
              "Tests whether the agent is at a place."),
    CONDITION(DECORATOR_IS_OF_CLASS, "is_of_class", "BTDecorator_IsBBEntryOfClass", ANY_MODE, is_of_class,
              "Tests the class of an actor."),
    MODIFIER(DECORATOR_KEEP_IN_CONE, "keep_in_cone", "BTDecorator_KeepInCone", ALWAYS_SELF, keep_in_cone,
             "Fails its node when a place leaves a cone."),
    MODIFIER(DECORATOR_LOOP, "loop", "BTDecorator_Loop", NEVER_ABORTS, loop, "Repeats its node."),
    MODIFIER(DECORATOR_SET_TAG_COOLDOWN, "set_tag_cooldown", "BTDecorator_SetTagCooldown", NEVER_ABORTS,
             set_tag_cooldown, "Starts a tag cooldown when its node has run."),
    CONDITION(DECORATOR_TAG_COOLDOWN, "tag_cooldown", "BTDecorator_TagCooldown", NONE_OR_LOWER, tag_cooldown,
              "Refuses its node while a tag cooldown runs."),
    CONDITION(DECORATOR_TIME_LIMIT, "time_limit", "BTDecorator_TimeLimit", ALWAYS_SELF, time_limit,
              "Fails its node after a time."),
    CONDITION(DECORATOR_CUSTOM, "custom", NULL, ANY_MODE, custom_decorator, "Asks the game."),

    ROW(SERVICE_CUSTOM, ROLE_SERVICE, "custom", NULL, 0, false, custom_service,
        "Has the game do something at intervals while the agent is in its node."),
};
/* clang-format on */
