/* The handlers that a game must implement to run some trees: actions, conditions, services, filters and classes. A
 * zeroed list is empty. */
#ifndef CLI_UNREAL_HANDLERS_REQUIRED_HANDLERS_H
#define CLI_UNREAL_HANDLERS_REQUIRED_HANDLERS_H

#include "core/base/names.h"
#include "core/tree/def.h"

#include <jansson.h>

typedef enum handler_kind {
    HANDLER_ACTION,
    HANDLER_CONDITION,
    HANDLER_SERVICE,
    HANDLER_FILTER,
    HANDLER_CLASS, /* One that the game must give to actors. */
    HANDLER_KIND_COUNT
} handler_kind;

/* The form of a param is named after the accessor that reads it. */
typedef enum param_form { FORM_BOOL, FORM_INT, FORM_NUMBER, FORM_TEXT, FORM_VECTOR, FORM_KEY, FORM_JSON } param_form;

typedef struct handler_param {
    const char *name; /* "a.b" inside a map. */
    param_form form;  /* A param that differs between nodes is listed once for each form. */
} handler_param;

typedef struct required_handler {
    handler_kind kind;
    const char *name;
    uint32_t events; /* A bit for each event_kind that it gets, in either form. */
    bool latent_abort;
    ARRAY(handler_param) params;
} required_handler;

typedef struct handler_list {
    ARRAY(required_handler) all; /* By kind, then by name. */
    bool moves, turns;           /* Some tree has a move_to, or a face. */
    name_table texts;
} handler_list;

/* False when memory runs out. */
bool handlers_add_tree(handler_list *handlers, const tree_def *tree);
void handlers_free(handler_list *handlers);

/* For a terminal. */
void handlers_print(const handler_list *handlers, buffer *out);
/* Adds "actions", "conditions", "services", "filters" and "classes" to an object. */
bool handlers_add_json(const handler_list *handlers, json_t *object);

#endif
