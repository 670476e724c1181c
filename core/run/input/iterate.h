/* The chains of inputs and of answers that a plan gives a visited agent. */
#ifndef CORE_RUN_INPUT_ITERATE_H
#define CORE_RUN_INPUT_ITERATE_H

#include "core/run/agent/agent_run.h"

static inline const agent_input *input_at(const agent *self, uint32_t index)
{
    return index == NO_INPUT ? NULL : &self->space->inputs.items[index];
}

#define INPUTS_EACH(input, self)                                                                                       \
    for (const agent_input *input = input_at(self, (self)->first_input); input; input = input_at(self, input->link))

static inline const given_answer *answer_at(const agent *self, uint32_t number)
{
    return number == NO_ANSWER ? NULL : &self->home->answers.items[number - 1];
}

/* The input was checked against the program of that moment, but the agent may have got another tree since. */
static inline key_index key_of(const agent *self, const agent_input *input)
{
    const name_use *use = program_use(self->tree, input->name);
    key_index key = use->key;
    if (use->written_type != input->detail)
        return KEY_NONE;
    return input->detail == KEY_ENUM && input->value.words[0] >= self->tree->layout.keys[key].values.count ? KEY_NONE
                                                                                                           : key;
}

#endif
