/* The rows of services. rows.h says how to read one. */
#include "core/tree/types/rows.h"

enum { SERVICE_EVENTS = BIT(EVENT_ACTIVATED) | BIT(EVENT_TICK) | BIT(EVENT_DEACTIVATED) | BIT(EVENT_SEARCH_START) };

/* clang-format off */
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

    {0},
};
/* clang-format on */
