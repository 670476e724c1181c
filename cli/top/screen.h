/* The live screen of `copse top`: its layout, its keys, and the loop that takes samples. */
#ifndef CLI_TOP_SCREEN_H
#define CLI_TOP_SCREEN_H

#include "libclient/copse.h"

/* Shows the screen until the user quits. False, with nothing shown, on a terminal that cannot move its cursor. */
bool top_run_screen(copse_client *client, const char *only_world, double interval_seconds);

#endif
