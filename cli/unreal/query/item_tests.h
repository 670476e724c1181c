/* Converts a query's tests to the fields of `tests`. */
#ifndef CLI_UNREAL_QUERY_ITEM_TESTS_H
#define CLI_UNREAL_QUERY_ITEM_TESTS_H

#include "cli/unreal/query/generators.h"

/* Appends to the option's. A test that can neither drop an item nor change the pick is left out. */
void query_convert_tests(query_reader *in, const ue_value *first, converted_option *option);

#endif
