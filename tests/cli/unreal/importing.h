/* Runs `copse import` in the scratch folder, and looks at what it wrote. */
#ifndef TESTS_CLI_UNREAL_IMPORTING_H
#define TESTS_CLI_UNREAL_IMPORTING_H

#include "core/base/array.h"
#include "tests/cli/unreal/asset_writer.h"
#include "tests/support/suite.h"

#define SAMPLES "../shared/samples/unreal"

/* The start of a tree T with the blackboard BB, whose root is the export Root. */
#define TREE "T BehaviorTree RootNode=@Root BlackboardAsset=@/Game/BB.BB\n"

/* Imports into trees/, and checks that whatever is there loads. */
shell_result import(const char *arguments);
/* Imports Content/ without starting the command, which would take most of a table's time. The status counts errors.
 * The file `overrides` applies, if there is one. */
shell_result import_in_process(void);
/* trees/NAME.yaml, as tree_write_json spells it but without quotes. */
const char *imported(const char *name);
/* Writes a blackboard BB with a key of each type, and the tree T. Imports them, expecting no error. */
shell_result import_tree(const char *description);
shell_result try_tree(const char *description); /* It may fail. */
/* The same for a selector with one task, Task, or for one whose wait has one decorator, Guard. These give that item. */
const char *import_task(const char *class_and_properties, const char **warnings);
const char *import_decorator(const char *class_and_properties, const char **warnings);
/* The same for the root's one service, Scan. */
const char *import_service(const char *class_and_properties, const char **warnings);

/* Writes the Blueprint /Game/NAME. A parent without a path is of /Script/AIModule. `others` are further exports. */
void blueprint(const char *name, const char *parent, const char *defaults, const char *others);
const char *scratch_text(const char *name);

/* Skips the test if there are none. */
bool has_samples(void);

#endif
