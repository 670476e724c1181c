/* Reads `params`, the map that a node hands to the game, which Copse keeps as compact JSON. */
#ifndef SCHEMA_DOC_READ_GAME_PARAMS_H
#define SCHEMA_DOC_READ_GAME_PARAMS_H

#include "schema/doc/reader_common.h"

void read_game_params(tree_reader *in, const doc_value *value, game_params *params);

#endif
