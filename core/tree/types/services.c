/* The rows of services. rows.h says how to read one. */
#include "core/tree/node_params.h"
#include "core/tree/type_rules.h"
#include "core/tree/types/query_parts.h"
#include "core/tree/types/rows.h"

enum { SERVICE_EVENTS = BIT(EVENT_ACTIVATED) | BIT(EVENT_TICK) | BIT(EVENT_DEACTIVATED) | BIT(EVENT_SEARCH_START) };

static void check_sense(const node_check *check)
{
    check_writable(check, "target");
}

static void lint_custom(const node_lint *lint)
{
    event_set listed = node_events(lint->node);
    unsigned events = listed.generic | listed.ai;
    bool ticks = has_bit(events, EVENT_TICK) && node_flag(lint->node, "tick_on_search_start");
    if (!node_flag(lint->node, "immediate"))
        return;
    if (lint->parent->type->role == ROLE_TASK)
        report_warning(lint->found, lint->node->place, "'immediate' has no effect on a task, only on a composite");
    else if (!has_bit(events, EVENT_SEARCH_START) && !ticks)
        report_warning(lint->found, lint->node->place,
                       "'immediate' has no effect without 'tick_on_search_start: true' or the event 'search_start'");
}

static void lint_sense(const node_lint *lint)
{
    number_param range = node_param(lint->node, "range")->number, lose = node_param(lint->node, "lose_range")->number;
    if (range.key == KEY_NONE && lose.key == KEY_NONE && lose.value < range.value)
        report_warning(lint->found, lint->node->place,
                       "'lose_range' is below 'range', so an actor between the two is seen only in every other look");
}

/* clang-format off */
#define ROLE_PARAMS
#define SERVICE(name, unreal, about) ROW(ROLE_SERVICE, name, unreal, about)
#define RESTART_TIMER FLAG("restart_timer", "false", "bRestartTimerOnEachActivation", "Reload the countdown at each entry.")

const node_type service_types[] = {
    {SERVICE("custom", NULL, "Has the game do something at intervals while the agent is in its node."),
     PARAMS(NAME("service", NAMES_HANDLER, NULL, "What the game is to do."),
            GAME_PARAMS,
            TIME("interval", "0.5", "Interval", "Seconds between its ticks.", .essential = true),
            DEVIATION("0.1"),
            FLAG("tick_on_search_start", "false", "bCallTickOnSearchStart",
                 "Also tick whenever its composite is entered."),
            RESTART_TIMER,
            FLAG("immediate", "false", NULL, "Have the game run it inside the search that enters its composite."),
            EVENTS(SERVICE_EVENTS, "[activated, tick, deactivated]")),
     .lint = lint_custom},

    {SERVICE("measure", NULL, "Keeps the distance between two places in a key."),
     PARAMS(KEY("key", BIT(KEY_FLOAT), NULL, "The key that gets the distance, in the world's unit."),
            PLACE_PAIR,
            TIME("interval", "0.5", "Interval", "Seconds between its ticks.", .essential = true),
            DEVIATION("0.1"),
            RESTART_TIMER)},

    {SERVICE("sense", NULL, "Sees, hears and remembers actors, and keeps its choice among them in a key."),
     PARAMS(KEY("target", BIT(KEY_ACTOR), NULL, "The key that gets its choice."),
            ACTOR_FILTER,
            LENGTH("range", "3000", NULL, "How far it sees an actor that it did not see.", .essential = true),
            LENGTH("lose_range", NULL, NULL, "How far it sees one that it did. Default: range."),
            OPTIONAL(PARAM_ANGLE, "half_angle", "90", NULL, "Degrees from the forward vector; 180 is all round."),
            FLAG("walls", "true", NULL, "Whether the level blocks sight."),
            LENGTH("hearing", "3000", NULL, "How far it hears a noise of loudness 1."),
            TIME("forget_after", "5", NULL, "Seconds from the last sight, noise or damage."),
            CHOICE("choose", WORDS("nearest", "threat"), "nearest", NULL, "Whom it prefers."),
            OPTIONAL_KEY("visible", BIT(KEY_BOOL), NULL, NULL, "A key that says whether it sees its choice."),
            OPTIONAL_KEY("last_known", BIT(KEY_VECTOR), NULL, NULL, "A key for where it last sensed its choice."),
            TIME("interval", "0.2", "Interval", "Seconds between its looks."),
            DEVIATION("0.05")),
     .check = check_sense, .lint = lint_sense},

    {SERVICE("run_query", NULL, "Keeps the result of a query in a key."),
     PARAMS(QUERY,
            TIME("interval", "1", "Interval", "Seconds between its runs.", .essential = true),
            DEVIATION("0.1"),
            RESTART_TIMER),
     .check = check_query, .lint = lint_query},

    {SERVICE("face", "BTService_DefaultFocus", "Keeps the actor turned one way, also while it walks."),
     PARAMS(KEY("key", PLACE | BIT(KEY_ROTATOR), "BlackboardKey", "What to look at, or which way."))},
    {0},
};
/* clang-format on */
