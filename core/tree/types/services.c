/* The rows of services. rows.h says how to read one. */
#include "core/tree/types/rows.h"

enum { SERVICE_EVENTS = BIT(EVENT_ACTIVATED) | BIT(EVENT_TICK) | BIT(EVENT_DEACTIVATED) | BIT(EVENT_SEARCH_START) };

/* clang-format off */
#define ROLE_PARAMS
#define SERVICE(name, unreal, about) ROW(ROLE_SERVICE, name, unreal, about)

const node_type service_types[] = {
    {SERVICE("custom", NULL, "Has the game do something at intervals while the agent is in its node."),
     PARAMS(NAME("service", NAMES_HANDLER, NULL, "What the game is to do."),
            GAME_PARAMS,
            TIME("interval", "0.5", "Interval", "Seconds between its ticks.", .essential = true),
            DEVIATION("0.1"),
            FLAG("tick_on_search_start", "false", "bCallTickOnSearchStart",
                 "Also tick whenever its composite is entered."),
            FLAG("restart_timer", "false", "bRestartTimerOnEachActivation", "Reload the countdown at each entry."),
            EVENTS(SERVICE_EVENTS, "[activated, tick, deactivated]"))},

    {SERVICE("measure", NULL, "Keeps the distance between two places in a key."),
     PARAMS(KEY("key", BIT(KEY_FLOAT), NULL, "The key that gets the distance, in the world's unit."),
            PLACE_PAIR,
            TIME("interval", "0.5", NULL, "Seconds between its ticks.", .essential = true),
            TIME("deviation", "0.1", NULL, "Random seconds more or less."),
            FLAG("restart_timer", "false", NULL, "Reload the countdown at each entry."))},
    {0},
};
/* clang-format on */
