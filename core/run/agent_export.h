/* A look into an exported agent before it is imported. */
#ifndef CORE_RUN_AGENT_EXPORT_H
#define CORE_RUN_AGENT_EXPORT_H

#include "core/run/sim.h"

/* Adds the names of its tree and of the subtrees that it was given. The bytes are not trusted. */
bool sim_exported_trees(const sim *world, span state, name_table *trees, error *err);

#endif
