/* The log of a tick's answers, as core/run/replay.h describes it. */
#include "core/run/replay.h"

#include "core/run/state/sim_state.h"

void sim_log_answers(const sim *world, buffer *log)
{
    ARRAY_EACH (each, world->busy)
        buffer_put(log, (*each)->output.answers.items, (*each)->output.answers.count * sizeof(logged_answer));
}

/* An agent can ask one check several times in a tick, so the answers to one question form a chain. */
typedef struct answer_index {
    span log;
    map first_unused; /* By question. */
    ARRAY(uint32_t) next;
} answer_index;

#define END_OF_CHAIN (MAP_MISSING - 1)

static logged_answer answer_in(span log, uint32_t position)
{
    logged_answer answer;
    memcpy(&answer, log.bytes + position * sizeof answer, sizeof answer);
    return answer;
}

static uint64_t question_of(logged_answer answer)
{
    return (uint64_t)answer.slot << 32 | (answer.word & ~(uint32_t)ANSWER_IS_TRUE);
}

static bool build_index(answer_index *index)
{
    size_t count = index->log.size / sizeof(logged_answer);
    if (count >= END_OF_CHAIN || !ARRAY_RESERVE(index->next, count) || !map_reserve(&index->first_unused, count))
        return false;
    for (uint32_t position = (uint32_t)count; position--;) {
        uint64_t question = question_of(answer_in(index->log, position));
        uint32_t later = map_get(&index->first_unused, question);
        index->next.items[position] = later == MAP_MISSING ? END_OF_CHAIN : later;
        map_put(&index->first_unused, question, position);
    }
    return true;
}

static bool find_answer(const sim *world, answer_index *index, struct chunk *chunk, const parked_agent *asking)
{
    uint64_t question = question_of(logged_answer_to(&asking->question, asking->in_update, false));
    uint32_t position = map_get(&index->first_unused, question);
    if (position < END_OF_CHAIN) {
        map_put(&index->first_unused, question, index->next.items[position]);
        return answer_in(index->log, position).word & ANSWER_IS_TRUE;
    }
    agent_address at = {chunk, asking->row};
    return *(const uint8_t *)state_at(state_of(at), program_at(world, at)->attachments[asking->check].asked_offset) ==
           RESULT_SUCCESS;
}

static void answer_round(const sim *world, answer_index *index, uint8_t *answers)
{
    ARRAY_EACH (each, world->busy) {
        const chunk_checks *checks = &(*each)->checks;
        for (uint32_t i = 0; i < checks->asked_polls; i++) {
            const poll_watch *poll = &checks->polls.items[i];
            *answers++ =
                find_answer(world, index, *each,
                            &(parked_agent){checks->poll_questions.items[i], poll->row, poll->attachment, true});
        }
        ARRAY_EACH (parked, checks->parked)
            *answers++ = find_answer(world, index, *each, parked);
    }
}

void sim_answer_from_log(sim *world, span log)
{
    answer_index index = {.log = log};
    buffer answers = {0};
    world->broken |= world->open_questions && !build_index(&index);
    while (world->open_questions) {
        world->broken |= !buffer_reserve(&answers, world->open_questions);
        if (!world->broken)
            answer_round(world, &index, (uint8_t *)answers.bytes);
        sim_answer(world, (const uint8_t *)answers.bytes);
    }
    map_free(&index.first_unused);
    ARRAY_FREE(index.next);
    buffer_free(&answers);
}
