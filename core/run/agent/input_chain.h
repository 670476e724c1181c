/* The chains of inputs and of answers that a plan gives a visited agent. */
#ifndef CORE_RUN_AGENT_INPUT_CHAIN_H
#define CORE_RUN_AGENT_INPUT_CHAIN_H

#include "core/run/agent/agent_context.h"

static inline const agent_input *input_at(const agent_context *agent, uint32_t index)
{
    return index == NO_INPUT ? NULL : &agent->workspace->inputs.items[index];
}

#define INPUTS_EACH(input, agent)                                                                                      \
    for (const agent_input *input = input_at(agent, (agent)->first_input); input; input = input_at(agent, input->link))

static inline const given_answer *answer_at(const agent_context *agent, uint32_t number)
{
    return number == NO_ANSWER ? NULL : &agent->chunk->checks.answers.items[number - 1];
}

/* The input was checked against the program of that moment, but the agent may have got another tree since. */
static inline key_index key_of(const agent_context *agent, const agent_input *input)
{
    const name_use *use = program_use(agent->program, input->name);
    key_index key = use->key;
    if (use->written_type != input->detail)
        return KEY_NONE;
    return input->detail == KEY_ENUM && input->value.words[0] >= agent->program->tree.layout.keys[key].values.count
               ? KEY_NONE
               : key;
}

#endif
