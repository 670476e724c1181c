/* Converts the request of Run EQS Query or of its service, with the EnvQuery asset that it names, to the fields of a
 * `run_query`. */
#ifndef CLI_UNREAL_QUERY_QUERY_H
#define CLI_UNREAL_QUERY_QUERY_H

#include "cli/unreal/convert/node_fields.h"

typedef struct converted_query {
    const char *name;  /* The asset's. NULL if the node names none. */
    const char *lacks; /* Why Copse cannot run it, or empty. */
    doc_value fields;
} converted_query;

converted_query convert_query(struct conversion *conversion, source_node *node);

#endif
