#include "core/run/agent/custom_checks.h"

#include "core/run/agent/blackboard.h"
#include "core/run/agent/events.h"
#include "core/run/agent/input_chain.h"
#include "core/run/agent/node_writes.h"

static bool has_writes_to_come(const agent_context *agent)
{
    for (const agent_input *input = input_at(agent, agent->next_input); input; input = input_at(agent, input->link))
        if (input->kind == AGENT_INPUT_KEY)
            return true;
    return false;
}

/* The driver's copy holds all its writes of this tick. In a check it must show only those applied so far. Once it has
 * been rewound for that, or been sent a new board, it needs them all again. */
void agent_report_keys(agent_context *agent)
{
    struct chunk *chunk = agent->chunk;
    bool rewound = bits_has(chunk->checks.rewound, agent->row) ||
                   (agent->parked && ((chunk->output.resends_keys && bits_has(chunk->output.resend_keys, agent->row)) ||
                                      has_writes_to_come(agent)));
    bits_put(chunk->checks.rewound, agent->row, rewound && agent->parked);
    if (rewound)
        INPUTS_EACH (input, agent)
            if (input->kind == AGENT_INPUT_KEY && key_of(agent, input) != KEY_NONE)
                blackboard_touch(agent, key_of(agent, input));
    ARRAY_EACH (key, agent->workspace->touched)
        chunk->failed |=
            !ARRAY_PUSH(chunk->output.updates,
                        (key_update){(uint8_t)agent->row, *key, raw_of_key(agent->state, &agent->program->keys[*key])});
}

static inline const given_answer *polled_answer(const agent_context *agent, attachment_index check)
{
    const given_answer *given = answer_at(agent, agent->first_answer);
    while (given && given->attachment != check)
        given = answer_at(agent, given->link);
    return given;
}

static NOINLINE void add_poll(agent_context *agent, const struct attachment *check, poll_watch watch)
{
    struct chunk *chunk = agent->chunk;
    chunk->failed |= !ARRAY_RESERVE(chunk->checks.polls, (size_t)chunk->checks.polls.count + 1) ||
                     !ARRAY_PUSH(chunk->checks.poll_questions, agent_question(agent, check)) ||
                     !ARRAY_PUSH(chunk->checks.polls, watch);
}

void agent_poll(agent_context *agent, const struct attachment *check, uint8_t quiet_answer)
{
    /* A poll is asked before the visit, so the game would not see what a service writes in it. */
    if (agent->program->services_write) {
        wake_next_tick(agent);
        return;
    }
    struct chunk *chunk = agent->chunk;
    poll_watch watch = {check->index, (uint8_t)agent->row, quiet_answer};
    const given_answer *answered = polled_answer(agent, watch.attachment);
    chunk->checks.shares_polls |= agent->polls;
    agent->polls = true;
    if (answered) /* Its question is still there. */
        chunk->checks.polls.items[answered->poll] = watch;
    else
        add_poll(agent, check, watch);
}

static inline bool take_answer(agent_context *agent, const struct attachment *check, bool answer)
{
    result outcome = answer ? RESULT_SUCCESS : RESULT_FAILURE;
    *last_answer(agent, check) = (uint8_t)outcome;
    agent_send(agent, agent->out, check, EVENT_CHECK, outcome);
    return answer;
}

static NOINLINE bool park(agent_context *agent, const struct attachment *check)
{
    ASSERT(agent->program->has_checks); /* Otherwise the visit has kept no savepoint. */
    agent->parked = true;
    agent->parking = (parked_agent){agent_question(agent, check), agent->row, check->index, false};
    if (!agent->evaluation)
        agent_report_keys(agent);
    return false;
}

/* An agent that has lost a claim takes another way, and leaves the answers for the first way unused. */
static inline const given_answer *next_answer(agent_context *agent, const struct attachment *asking)
{
    for (const given_answer *given; (given = answer_at(agent, agent->answer_cursor));) {
        agent->answer_cursor = given->link;
        if (given->attachment == NO_ATTACHMENT && given->poll == asking->handle)
            return given;
    }
    return NULL;
}

bool agent_ask(agent_context *agent, const struct attachment *check)
{
    if (agent->parked)
        return false;
    if (agent->uses_last_answers) {
        agent->lacked_answer |= !*last_answer(agent, check);
        return *last_answer(agent, check) != RESULT_FAILURE;
    }
    const sim_evaluation *evaluation = agent->evaluation;
    if (evaluation && agent->answers_used != evaluation->answer_count)
        return take_answer(agent, check, evaluation->answers >> agent->answers_used++ & 1);
    const given_answer *given = next_answer(agent, check);
    return given ? take_answer(agent, check, given->answer) : park(agent, check);
}

bool agent_ask_in_update(agent_context *agent, const struct attachment *check)
{
    if (agent->parked)
        return false;
    for (const given_answer *given = answer_at(agent, agent->first_answer); given;
         given = answer_at(agent, given->link))
        if (given->attachment == check->index ||
            (given->attachment == NO_ATTACHMENT && given->poll == (check->handle | ASKED_IN_UPDATE)))
            return take_answer(agent, check, given->answer);
    park(agent, check);
    agent->parking.in_update = true;
    return false;
}

/* The writes may come from a log, so they are checked against the program once more. */
static void apply_service_writes(agent_context *agent, const struct attachment *service, service_call call)
{
    const service_writes *writes = &agent->world->service_writes;
    for (const service_write *write = service_writes_first(writes, call); write;
         write = service_writes_next(writes, write)) {
        key_index key =
            key_of(agent, &(agent_input){.detail = (uint8_t)write->type, .name = write->key, .value = write->value});
        key_value value = raw_to_value(write->type, write->value, &writes->texts);
        if (key != KEY_NONE)
            agent_write_key_in_search(agent, key, &value, service->handle);
    }
}

void agent_call_service(agent_context *agent, const struct attachment *service, uint32_t flags)
{
    if (agent->parked)
        return;
    const given_answer *answered = next_answer(agent, service);
    if (!answered) {
        park(agent, service);
        agent->parking.question.flags = EVENT_FLAG_IMMEDIATE | flags;
        return;
    }
    service_call call = {agent->state->actor.slot, service->handle, 0};
    for (const given_answer *given = answer_at(agent, agent->first_answer); given != answered;
         given = answer_at(agent, given->link))
        call.earlier_calls += given->attachment == NO_ATTACHMENT && given->poll == service->handle;
    apply_service_writes(agent, service, call);
}
