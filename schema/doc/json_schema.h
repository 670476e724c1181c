/* The JSON Schema of tree documents (draft 7), made from the node table, for editors. */
#ifndef SCHEMA_DOC_JSON_SCHEMA_H
#define SCHEMA_DOC_JSON_SCHEMA_H

#include <jansson.h>

/* The caller owns it. NULL when memory runs out. */
json_t *tree_json_schema(void);

#endif
