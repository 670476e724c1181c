/* Turns the operands of `copse run` into the paths of scenarios. A folder stands for all the scenarios below it. */
#ifndef CLI_SCENARIO_READ_FILES_H
#define CLI_SCENARIO_READ_FILES_H

#include "core/base/arena.h"
#include "core/base/report.h"

/* It starts zeroed. */
typedef struct scenario_files {
    ARRAY(const char *) paths;
    arena storage;
} scenario_files;

/* In a folder, documents that are not scenarios are passed over, such as the trees that scenarios use. */
void scenario_files_add(scenario_files *files, const char *path, report *found);
void scenario_files_free(scenario_files *files);

#endif
