/* The stages of program_compile. */
#ifndef CORE_TREE_COMPILE_H
#define CORE_TREE_COMPILE_H

#include "core/tree/program.h"

typedef struct compiler {
    const program_def *def;
    catalog *known;
    struct program *made;
    ARRAY(program_node) nodes;
    ARRAY(struct attachment) attachments;
    ARRAY(node_label) node_labels, attachment_labels;
    map namesakes; /* How many siblings so far had each name. */
    map copies;    /* From a node_def's address to its place in `params`. */
    ARRAY(const node_params *) params;
    error *err;
} compiler;

/* The parameters in the program's memory, with the top tree's keys and the world's unit. NULL if memory runs out. */
const node_params *compile_params(compiler *state, const tree_def *tree, const node_def *node);
/* What the game reads as the node's `params`. */
void compile_game_params(const compiler *state, const node_def *node, const node_params *params, buffer *json);
/* Lays out the state and moves the nodes and attachments into the program. False if memory runs out. */
bool compile_layout(compiler *state);

#endif
