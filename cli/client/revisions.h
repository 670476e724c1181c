/* A revision is one version of all the stored trees and meshes. These helpers serve the commands that make or read
 * one. */
#ifndef CLI_CLIENT_REVISIONS_H
#define CLI_CLIENT_REVISIONS_H

#include "cli/client/connect.h"

#define DRY_RUN_OPTION                                                                                                 \
    {                                                                                                                  \
        "--dry-run", NULL, "check it and show what would change, but store nothing"                                    \
    }
#define FORCE_OPTION                                                                                                   \
    {                                                                                                                  \
        "--force", NULL, "also if agents hold values that cannot convert, which are then lost"                         \
    }
#define IGNORE_PINNED_OPTION                                                                                           \
    {                                                                                                                  \
        "--ignore-pinned", NULL, "also if a pinned world uses it, which then cannot be unpinned"                       \
    }
#define REVISION_OPTION                                                                                                \
    {                                                                                                                  \
        "--revision", "N", "of this revision instead of the latest"                                                    \
    }

/* These return an exit_status, and take over `arguments`. The first adds --dry-run and --force to them, the second
 * --revision. Without `print` it shows the reply's bytes. */
int revise(const invocation *call, const char *operation, json_t *arguments, span bytes);
int show_revision(const invocation *call, const char *operation, json_t *arguments, void (*print)(const json_t *reply));
/* For `tree.remove` or `nav.remove`, with the operands as names. */
int remove_by_names(const invocation *call, const char *operation);

/* NULL for anything but digits. */
json_t *revision_from_text(const char *text);
/* A reply's "changes", each with its details. */
void print_changes(const json_t *reply);

#endif
