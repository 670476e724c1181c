/* The answers that the game has given in the tick that is under way. If the daemon dies and its successor runs the tick
 * again, these answer its questions, so that the game is asked each only once. Zeroed, it holds none. */
#ifndef LIBCLIENT_WORLD_ANSWER_MEMORY_H
#define LIBCLIENT_WORLD_ANSWER_MEMORY_H

#include "core/base/array.h"
#include "core/base/buffer.h"
#include "core/base/map.h"
#include "libclient/copse.h"

typedef struct remembered_answer {
    uint32_t slot;
    uint32_t node_and_answer; /* The answer is the lowest bit. */
} remembered_answer;

typedef struct answer_memory {
    ARRAY(remembered_answer) answers;

    /* While a tick is run again. An agent can ask one check several times, so the answers to a question form a chain.
     */
    map first_unused;
    ARRAY(uint32_t) next;
    buffer round; /* A byte for each question of the daemon's round. Empty if the game is asked all of them. */
    ARRAY(copse_question) open;
    ARRAY(uint32_t) open_positions;
} answer_memory;

/* These are false when memory runs out. */

/* For a new tick. */
void answers_forget(answer_memory *memory);
/* The tick is about to be run again. */
bool answers_rewind(answer_memory *memory);
/* Narrows a round's questions to those that the game has not answered. */
bool answers_narrow_round(answer_memory *memory, copse_question_list *questions);
/* Takes the game's answers to the narrowed questions, and replaces them by those to the whole round. */
bool answers_complete_round(answer_memory *memory, copse_question_list questions, span *answers);
void answers_free(answer_memory *memory);

#endif
