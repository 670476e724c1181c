/* Converts a query's generator to the fields of a `generate`. */
#ifndef CLI_UNREAL_QUERY_GENERATORS_H
#define CLI_UNREAL_QUERY_GENERATORS_H

#include "cli/unreal/query/query_reader.h"

typedef struct converted_option {
    doc_value generate, tests; /* A generator's own limits can need a test. */
    bool gives_actors, sorts_tests;
} converted_option;

converted_option query_convert_generator(query_reader *in, const ue_object *generator);

#endif
