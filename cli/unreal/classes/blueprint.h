/* What a Blueprint's asset says about its class: its ancestors, its defaults, the events that it implements and its
 * variables. Its graphs are not interpreted. */
#ifndef CLI_UNREAL_CLASSES_BLUEPRINT_H
#define CLI_UNREAL_CLASSES_BLUEPRINT_H

#include "cli/unreal/uasset/project.h"
#include "core/tree/params.h"

enum { MOST_ANCESTORS = 32 };

/* A class and its ancestors, as far as assets show them. */
typedef struct class_lineage {
    const ue_object *blueprints[MOST_ANCESTORS]; /* Exports, the class's own first. */
    uint32_t count;
    const ue_object *native;  /* The C++ class above them, or NULL. */
    const ue_object *missing; /* In its place, a Blueprint that could not be read. */
    error why;                /* It follows that Blueprint's name. */
} class_lineage;

/* `class_object` is an object of `from`. */
void lineage_find(class_lineage *lineage, ue_project *project, const ue_package *from, const ue_object *class_object);
bool class_is_of_ai_module(const ue_object *class_object);

/* These take one of a lineage's Blueprints, and ignore its parents. */

/* NULL if they are missing or damaged. */
const ue_value *blueprint_defaults(const ue_object *blueprint);
/* Adds the events of a task, decorator or service. A task's Receive Abort is EVENT_ABORT. */
void blueprint_add_events(const ue_object *blueprint, event_set *events);
/* The first of its variables, each a struct with a VarName; or NULL. */
const ue_value *blueprint_variables(const ue_object *blueprint);
/* Whether the variable is only the graph's working memory: no node's designer can edit it, and it is no constant.
 * `value` is its default. */
bool blueprint_is_scratch(const ue_object *blueprint, const ue_value *variable, const ue_value *value);
/* Whether a graph calls a function whose name contains this text. */
bool blueprint_calls(const ue_object *blueprint, const char *part);

#endif
