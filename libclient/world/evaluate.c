/* Testing one decorator for a batch of agents. Each request takes every agent as far as its next question. */
#include "libclient/world/session.h"

#include "core/base/text.h"
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"
#include "libclient/world/tick.h"

/* The agents that have no verdict yet. */
typedef struct evaluation {
    size_t count;
    evaluation_query *queries;
    size_t *positions; /* In the caller's arrays. */
    copse_question *questions;
} evaluation;

static copse_status take_replies(copse_world *world, evaluation *open, span replies, bool *verdicts)
{
    if (replies.size != open->count * sizeof(evaluation_reply))
        return client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon's reply lacks verdicts");
    size_t still_open = 0;
    for (size_t i = 0; i < open->count; i++) {
        evaluation_reply reply;
        memcpy(&reply, replies.bytes + i * sizeof reply, sizeof reply);
        verdicts[open->positions[i]] = reply.verdict == RESULT_SUCCESS;
        if (reply.verdict != RESULT_NONE)
            continue;
        if (open->queries[i].answer_count == EVALUATION_MOST_ANSWERS)
            return client_fail(world->client, COPSE_ERR_LIMIT, "the decorator asks more than %d questions",
                               EVALUATION_MOST_ANSWERS);
        open->queries[still_open] = open->queries[i];
        open->positions[still_open] = open->positions[i];
        memcpy(&open->questions[still_open++], &reply.question, sizeof reply.question);
    }
    open->count = still_open;
    return COPSE_OK;
}

static copse_status run_round(copse_world *world, const char *decorator, evaluation *open, bool *verdicts)
{
    client_reply reply;
    copse_status status = world_call(world, "session.evaluate", json_pack("{ss}", "decorator", decorator),
                                     (span){(const char *)open->queries, open->count * sizeof *open->queries}, &reply);
    if (status == COPSE_OK)
        status = take_replies(world, open, reply.bytes, verdicts);
    if (status == COPSE_OK)
        status = world_ask_game(world, (copse_question_list){open->questions, open->count});
    for (size_t i = 0; status == COPSE_OK && i < open->count; i++)
        open->queries[i].answers |= (uint64_t)(world->answers.bytes[i] != 0)
                                    << open->queries[i].answer_count++ % EVALUATION_MOST_ANSWERS;
    return status;
}

copse_status copse_evaluate(copse_world *world, const char *decorator, const copse_actor *actors, size_t count,
                            bool *verdicts)
{
    error err;
    if (!text_check_name(span_of(decorator ? decorator : ""), "the decorator's name", &err))
        return client_fail_with(world->client, &err);
    copse_status status = world_check_idle(world, "evaluate");
    if (status != COPSE_OK || !count)
        return status;
    evaluation open = {count, calloc(count, sizeof *open.queries), calloc(count, sizeof *open.positions),
                       calloc(count, sizeof *open.questions)};
    if (open.queries && open.positions && open.questions) {
        for (size_t i = 0; i < count; i++) {
            open.queries[i].actor = ref_of(actors[i]);
            open.positions[i] = i;
        }
        while (status == COPSE_OK && open.count)
            status = run_round(world, decorator, &open, verdicts);
    } else {
        status = world_fail_memory(world);
    }
    free(open.queries);
    free(open.positions);
    free(open.questions);
    return status;
}
