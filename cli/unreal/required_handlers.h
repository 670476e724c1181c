/* What a game must implement to run some trees. A zeroed list is empty. */
#ifndef CLI_UNREAL_REQUIRED_HANDLERS_H
#define CLI_UNREAL_REQUIRED_HANDLERS_H

#include "core/base/names.h"
#include "core/tree/def.h"

#include <jansson.h>

typedef enum need_kind { NEED_ACTION, NEED_CONDITION, NEED_SERVICE, NEED_FILTER, NEED_KIND_COUNT } need_kind;

/* By the accessor that reads it. */
typedef enum param_form { FORM_BOOL, FORM_INT, FORM_NUMBER, FORM_TEXT, FORM_VECTOR, FORM_KEY, FORM_JSON } param_form;

typedef struct need_param {
    const char *name; /* "a.b" inside a map. */
    param_form form;  /* A param that differs between nodes is listed once for each form. */
} need_param;

typedef struct need {
    need_kind kind;
    const char *name;
    uint32_t events; /* A bit for each event_kind that it gets, in either form. */
    bool latent_abort;
    ARRAY(need_param) params;
} need;

typedef struct need_list {
    ARRAY(need) all; /* By kind, then by name. */
    bool moves;      /* Some tree has a move_to. */
    name_table texts;
} need_list;

/* False when memory runs out. */
bool needs_add_tree(need_list *needs, const tree_def *tree);
void needs_free(need_list *needs);

/* For a terminal. */
void needs_print(const need_list *needs, buffer *out);
/* Adds "actions", "conditions", "services" and "filters" to an object. */
bool needs_add_json(const need_list *needs, json_t *object);
/* An overrides file with a commented entry for each class. */
void needs_put_overrides(const need_list *needs, buffer *out);

#endif
