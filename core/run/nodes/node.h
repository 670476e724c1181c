/* What the file of a node type can use: the hooks that it fills in, and the agent that they are called for. */
#ifndef CORE_RUN_NODES_NODE_H
#define CORE_RUN_NODES_NODE_H

#include "core/run/agent/attachments.h"
#include "core/run/agent/blackboard.h"
#include "core/run/agent/describe.h"
#include "core/run/agent/node_writes.h"
#include "core/run/agent/observers.h"
#include "core/run/program/node_setup.h"

#endif
