/* The `nav` commands that change nothing in a daemon. */
#ifndef CLI_NAV_COMMANDS_H
#define CLI_NAV_COMMANDS_H

#include "cli/command.h"
#include "nav/nav.h"

int nav_bake_command(const invocation *call);
int nav_add_level_command(const invocation *call);
int nav_query_command(const invocation *call);
int nav_info_command(const invocation *call);
int nav_draw_command(const invocation *call);

/* Loads the file or the stored mesh in the first operand, and runs `use` on a view in the mesh's own axes and unit. */
int with_nav_file(const invocation *call, int (*use)(const invocation *call, nav_view *view));

#endif
