/* The rows of tasks, after the rules that they name. rows.h says how to read one. */
#include "core/tree/types/query_parts.h"
#include "core/tree/types/rows.h"

static void never_fails(const node_def *node, node_facts *facts)
{
    (void)node;
    facts->never_fails = true;
}

static void finish_with_result_facts(const node_def *node, node_facts *facts)
{
    facts->never_fails = node_param(node, "result")->choice == RESULT_SUCCESS;
    facts->never_succeeds = !facts->never_fails;
}

static void check_set_key(const node_check *check)
{
    if ((check_presence(check, "from") == PARAM_GIVEN) == (check_presence(check, "value") != PARAM_ABSENT))
        report_error(check->found, check->node->place, "set_key needs either 'value' or 'from'");
    check_writable(check, "key");
    check_same_key_type(check, "key", "from");
}

static void set_tag_cooldown_facts(const node_def *node, node_facts *facts)
{
    never_fails(node, facts);
    facts->sets_tag = true;
}

/* clang-format off */
#define ROLE_PARAMS WEIGHT
#define TASK(name, unreal, about) ROW(ROLE_TASK, name, unreal, about)
#define EVERY_TASK \
    FLAG("ignore_restart_self", "false", "bIgnoreRestartSelf", "Keep running when a search chooses this task again.")

const node_type task_types[] = {
    {TASK("action", NULL, "Has the game do something, and ends with the game's result."),
     PARAMS(NAME("action", NAMES_HANDLER, NULL, "What the game is to do."),
            GAME_PARAMS,
            FLAG("latent_abort", "false", NULL, "After an abort, wait until the game acknowledges it."),
            FLAG("durable", "false", NULL, "Put the tick in which it starts on the disk before the game hears of it."),
            EVERY_TASK)},

    {TASK("wait", "BTTask_Wait", "Succeeds after a time."),
     PARAMS(TIME("duration", "5", "WaitTime", "Seconds to wait.", .essential = true), DEVIATION("0"), EVERY_TASK),
     .tell_facts = never_fails},

    {TASK("wait_blackboard_time", "BTTask_WaitBlackboardTime", "Succeeds after the time that a key holds."),
     PARAMS(KEY("key", BIT(KEY_FLOAT), "BlackboardKey", "Holds the seconds to wait."), DEVIATION("0"), EVERY_TASK),
     .tell_facts = never_fails},

    {TASK("finish_with_result", "BTTask_FinishWithResult", "Ends at once with a fixed result."),
     PARAMS(SOME_OF("result", result_names, BIT(RESULT_SUCCESS) | BIT(RESULT_FAILURE), "success", "Result",
                    "How it ends.", .essential = true),
            EVERY_TASK),
     .tell_facts = finish_with_result_facts},

    {TASK("set_key", "BTTask_SetKeyValue", "Writes a key and succeeds."),
     PARAMS(KEY("key", ANY_KEY, "BlackboardKey", "The key to write."),
            OPTIONAL(PARAM_VALUE, "value", NULL, "Value", "The value to write; null clears the key.",
                     .replaced_by = "from"),
            OPTIONAL_KEY("from", ANY_KEY, NULL, NULL, "A key of the same type to copy, in place of a value."),
            EVERY_TASK),
     .check = check_set_key, .tell_facts = never_fails},

    {TASK("set_tag_cooldown", "BTTask_SetTagCooldown", "Starts a tag cooldown and succeeds."),
     PARAMS(TAG_TIMER, EVERY_TASK),
     .tell_facts = set_tag_cooldown_facts},

    {TASK("run_behavior", "BTTask_RunBehavior", "Runs another tree."),
     PARAMS(NAME("tree", NAMES_TREE, "BehaviorAsset", "The tree to run."), EVERY_TASK),
     .subtree = SUBTREE_STATIC},

    {TASK("run_behavior_dynamic", "BTTask_RunBehaviorDynamic", "Runs the tree that the game gave this agent for a tag."),
     PARAMS(NAME("tag", NAMES_SUBTREE_TAG, "InjectionTag", "The tag under which the game gives a tree."),
            OPTIONAL_NAME("default", NAMES_TREE, "DefaultBehaviorAsset", "The tree to run until the game gives one."),
            EVERY_TASK),
     .subtree = SUBTREE_DYNAMIC},

    {TASK("move_to", "BTTask_MoveTo", "Gives the game a path, and succeeds on arrival."),
     PARAMS(KEY("key", PLACE, "BlackboardKey", "The goal."),
            LENGTH("radius", "5", "AcceptableRadius", "How near counts as arrived."),
            FILTER,
            FLAG("allow_partial_path", "true", "bAllowPartialPath",
                 "Go as near as possible to a goal that is out of reach."),
            FLAG("track_moving_goal", "true", "bTrackMovingGoal", "Find a new path when a goal actor has moved."),
            FLAG("observe_key", "false", "bObserveBlackboardValue", "Find a new path when the key changes."),
            LENGTH("key_tolerance", "0", "ObservedBlackboardValueTolerance",
                   "How far from the goal an observed vector key must be for a new path."),
            FLAG("include_agent_radius", "true", "bReachTestIncludesAgentRadius",
                 "Add the agent's radius to the radius."),
            FLAG("include_goal_radius", "true", "bReachTestIncludesGoalRadius", "Add the goal's radius to the radius."),
            LENGTH("repath_distance", "100", NULL, "How far a goal actor must have moved for a new path."),
            FLAG("direct", "false", NULL, "Walk in a straight line, without a search."),
            LENGTH("speed", "0", NULL, "Per second, if Copse moves or steers the actor. 0: the actor's own."),
            TIME("stuck_after", "10", NULL, "Seconds without headway after which such an actor fails. 0: never."),
            EVERY_TASK),
     .moves = true},

    {TASK("make_noise", "BTTask_MakeNoise", "Makes a noise where the agent is, and succeeds."),
     PARAMS(OPTIONAL(PARAM_NUMBER, "loudness", "1", "Loudnes", "Multiplies how far others hear it.", .most = MOST_WEIGHT),
            EVERY_TASK),
     .tell_facts = never_fails},

    {TASK("random_point", NULL, "Writes a random point that can be reached from a place."),
     PARAMS(KEY("key", BIT(KEY_VECTOR), NULL, "The key that gets the point."),
            AROUND,
            LENGTH("radius", "1000", NULL, "How far it may be, seen from above.", .essential = true),
            FILTER,
            EVERY_TASK)},

    {TASK("next_patrol_point", NULL, "Writes the next of the points that the game gave the actor."),
     PARAMS(KEY("key", BIT(KEY_VECTOR), NULL, "The key that gets the point."),
            CHOICE("order", WORDS("loop", "back_and_forth", "random"), "loop", NULL, "Which one is next."),
            EVERY_TASK)},

    {TASK("run_query", NULL, "Generates points or actors, filters and scores them, and writes one to a key."),
     PARAMS(QUERY, EVERY_TASK),
     .check = check_query, .lint = lint_query},

    {TASK("face", "BTTask_RotateToFaceBBEntry", "Turns the actor, and succeeds when it looks the right way."),
     PARAMS(KEY("key", PLACE | BIT(KEY_ROTATOR), "BlackboardKey", "What to look at, or which way."),
            OPTIONAL(PARAM_ANGLE, "precision", "10", "Precision", "Degrees by which it may be off, seen from above."),
            EVERY_TASK)},

    {0},
};
/* clang-format on */
