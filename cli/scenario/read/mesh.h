/* Loads a scenario's navigation mesh, from a baked file or by baking a level. */
#ifndef CLI_SCENARIO_READ_MESH_H
#define CLI_SCENARIO_READ_MESH_H

#include "cli/scenario/read/scenario.h"

/* Reads or bakes `nav`, if there is one, and checks the trees' filters against it. */
bool scenario_load_mesh(struct scenario *scenario, report *found);

#endif
