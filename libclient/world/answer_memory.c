#include "libclient/world/answer_memory.h"

#define END_OF_CHAIN (MAP_MISSING - 1)

enum { KEPT_ANSWERS = 4096 };

static uint64_t question_key(uint32_t slot, copse_node node)
{
    return (uint64_t)slot << 32 | node;
}

static void drop_index(answer_memory *memory)
{
    map_free(&memory->first_unused);
    ARRAY_FREE(memory->next);
    buffer_free(&memory->round);
    ARRAY_FREE(memory->open);
    ARRAY_FREE(memory->open_positions);
}

void answers_forget(answer_memory *memory)
{
    if (memory->next.items)
        drop_index(memory);
    if (memory->answers.capacity > 4 * (size_t)memory->answers.count + KEPT_ANSWERS)
        ARRAY_FREE(memory->answers);
    memory->answers.count = 0;
}

bool answers_rewind(answer_memory *memory)
{
    drop_index(memory);
    if (!ARRAY_RESERVE(memory->next, memory->answers.count) ||
        !map_reserve(&memory->first_unused, memory->answers.count))
        return false;
    for (uint32_t i = memory->answers.count; i--;) {
        uint64_t key = question_key(memory->answers.items[i].slot, memory->answers.items[i].node_and_answer >> 1);
        uint32_t later = map_get(&memory->first_unused, key);
        memory->next.items[i] = later == MAP_MISSING ? END_OF_CHAIN : later;
        map_put(&memory->first_unused, key, i);
    }
    return true;
}

bool answers_narrow_round(answer_memory *memory, copse_question_list *questions)
{
    if (!memory->first_unused.count)
        return true;
    buffer_clear(&memory->round);
    memory->open.count = memory->open_positions.count = 0;
    for (uint32_t i = 0; i < questions->count; i++) {
        uint64_t key = question_key(questions->items[i].actor.slot, questions->items[i].node);
        /* What an immediate service wrote is not kept, so that runs again. */
        uint32_t found =
            questions->items[i].flags & COPSE_FLAG_IMMEDIATE ? END_OF_CHAIN : map_get(&memory->first_unused, key);
        buffer_put_u8(&memory->round, found < END_OF_CHAIN && memory->answers.items[found].node_and_answer & 1);
        if (found < END_OF_CHAIN)
            map_put(&memory->first_unused, key, memory->next.items[found]);
        else if (!ARRAY_PUSH(memory->open, questions->items[i]) || !ARRAY_PUSH(memory->open_positions, i))
            return false;
    }
    *questions = (copse_question_list){memory->open.items, memory->open.count};
    return !memory->round.failed;
}

bool answers_complete_round(answer_memory *memory, copse_question_list questions, span *answers)
{
    if (!ARRAY_RESERVE(memory->answers, memory->answers.count + questions.count))
        return false;
    for (size_t i = 0; i < questions.count; i++)
        memory->answers.items[memory->answers.count + i] =
            (remembered_answer){questions.items[i].actor.slot, questions.items[i].node << 1 | (answers->bytes[i] != 0)};
    memory->answers.count += (uint32_t)questions.count;
    if (!memory->round.size)
        return true;
    for (size_t i = 0; i < questions.count; i++)
        memory->round.bytes[memory->open_positions.items[i]] = answers->bytes[i];
    *answers = buffer_span(&memory->round);
    return true;
}

void answers_free(answer_memory *memory)
{
    drop_index(memory);
    ARRAY_FREE(memory->answers);
}
