/* The log of a tick's answers, as core/run/replay.h describes it. */
#include "core/run/replay.h"

#include "core/base/hash.h"
#include "core/run/state/sim_state.h"

/* Stands after the answers if the writes of immediate services follow. */
static const logged_answer end_of_answers = {UINT32_MAX, UINT32_MAX};

void sim_log_answers(const sim *world, buffer *log)
{
    ARRAY_EACH (each, world->busy)
        buffer_put(log, (*each)->output.answers.items, (*each)->output.answers.count * sizeof(logged_answer));
    if (world->service_writes.items.count)
        buffer_put(log, &end_of_answers, sizeof end_of_answers);
    service_writes_encode(&world->service_writes, log);
}

/* Takes up the writes, and returns the answers. */
static span take_service_writes(sim *world, span log)
{
    for (size_t at = 0; at + sizeof end_of_answers <= log.size; at += sizeof end_of_answers) {
        if (memcmp(log.bytes + at, &end_of_answers, sizeof end_of_answers) != 0)
            continue;
        size_t used = at + sizeof end_of_answers;
        world->broken |= !service_writes_decode(&world->service_writes, (span){log.bytes + used, log.size - used});
        return (span){log.bytes, at};
    }
    return log;
}

/* An agent can ask one check several times in a tick, so the answers to one question form a chain. */
typedef struct answer_index {
    span log;
    const catalog *by_content; /* Unless NULL, nodes count as the same if they have the same content there. */
    map first_unused;          /* By question. */
    ARRAY(uint32_t) next;
} answer_index;

#define END_OF_CHAIN (MAP_MISSING - 1)

static logged_answer answer_in(span log, uint32_t position)
{
    logged_answer answer;
    memcpy(&answer, log.bytes + position * sizeof answer, sizeof answer);
    return answer;
}

static uint64_t question_of(const answer_index *index, logged_answer answer)
{
    if (index->by_content)
        return hash_add((uint64_t)answer.slot << 32 | (answer.word & ANSWER_IN_UPDATE),
                        catalog_node_content(index->by_content, answer.word >> ANSWER_NODE_SHIFT));
    return (uint64_t)answer.slot << 32 | (answer.word & ~(uint32_t)ANSWER_IS_TRUE);
}

static bool build_index(answer_index *index)
{
    size_t count = index->log.size / sizeof(logged_answer);
    if (count >= END_OF_CHAIN || !ARRAY_RESERVE(index->next, count) || !map_reserve(&index->first_unused, count))
        return false;
    for (uint32_t position = (uint32_t)count; position--;) {
        uint64_t question = question_of(index, answer_in(index->log, position));
        uint32_t later = map_get(&index->first_unused, question);
        index->next.items[position] = later == MAP_MISSING ? END_OF_CHAIN : later;
        map_put(&index->first_unused, question, position);
    }
    return true;
}

/* A poll that is not in the log had the answer at which its observer does nothing. That follows from where the agent
 * is; the check's last answer would not do, since a checkpoint of release 0.1.0 lacks it. An operand is never polled,
 * so only a flush asks for one. */
static bool unlogged_answer(const sim *world, agent_address at, attachment_index index)
{
    const struct program *program = program_at(world, at);
    const struct attachment *check = &program->attachments[index];
    if (check->outermost != index)
        return *(const uint8_t *)state_at(state_of(at), check->asked_offset) == RESULT_SUCCESS;
    return program_contains(program, check->node, state_of(at)->current) != check->inverts;
}

static bool find_answer(const sim *world, answer_index *index, struct chunk *chunk, const parked_agent *asking)
{
    uint64_t question = question_of(index, logged_answer_to(&asking->question, asking->in_update, false));
    uint32_t position = map_get(&index->first_unused, question);
    if (position < END_OF_CHAIN) {
        map_put(&index->first_unused, question, index->next.items[position]);
        return answer_in(index->log, position).word & ANSWER_IS_TRUE;
    }
    return unlogged_answer(world, (agent_address){chunk, asking->row}, asking->check);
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

void sim_answer_from_log(sim *world, span log, bool is_edited)
{
    const catalog *by_content = is_edited ? &world->known : NULL;
    world->service_writes.by_content = by_content;
    answer_index index = {.log = take_service_writes(world, log), .by_content = by_content};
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
