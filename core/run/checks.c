/* A visit's custom checks: their answers, polls, and the keys that the game sees while it is asked. */
#include "core/run/board.h"
#include "core/run/chain.h"

static bool has_writes_to_come(const agent *self)
{
    for (const agent_input *input = input_at(self, self->next_input); input; input = input_at(self, input->link))
        if (input->kind == INPUT_KEY)
            return true;
    return false;
}

/* The driver's copy holds all its writes of this tick. In a check it must show only those applied so far. Once it has
 * been rewound for that, or been sent a new board, it needs them all again. */
void agent_report_keys(agent *self)
{
    chunk *home = self->home;
    bool rewound = bits_has(home->rewound, self->place) ||
                   (self->parked &&
                    ((home->has_new_boards && bits_has(home->new_boards, self->place)) || has_writes_to_come(self)));
    bits_put(home->rewound, self->place, rewound && self->parked);
    if (rewound)
        INPUTS_EACH (input, self)
            if (input->kind == INPUT_KEY && key_of(self, input) != KEY_NONE)
                board_touch(self, key_of(self, input));
    ARRAY_EACH (key, self->space->touched)
        home->failed |= !ARRAY_PUSH(
            home->updates, (key_update){(uint8_t)self->place, *key, board_raw(self->state, &self->tree->keys[*key])});
}

static const agent_input *polled_answer(const agent *self, item_index check)
{
    INPUTS_EACH (input, self)
        if (input->kind == INPUT_POLLED_ANSWER && input->item == check)
            return input;
    return NULL;
}

void agent_poll(agent *self, const flat_item *check, uint8_t quiet_answer)
{
    chunk *home = self->home;
    poll_watch watch = {check->index, (uint8_t)self->place, quiet_answer};
    const agent_input *answered = polled_answer(self, watch.item);
    home->shares_polls |= self->polls;
    self->polls = true;
    if (answered) /* Its question is still there. */
        home->polls.items[answered->value.words[0]] = watch;
    else
        home->failed |= !ARRAY_RESERVE(home->polls, (size_t)home->polls.count + 1) ||
                        !ARRAY_PUSH(home->poll_questions, agent_question(self, check)) ||
                        !ARRAY_PUSH(home->polls, watch);
}

static result known_answer(agent *self, item_index check)
{
    if (self->evaluation) {
        if (self->answers_used == self->evaluation->answer_count)
            return RESULT_NONE;
        return self->evaluation->answers >> self->answers_used++ & 1 ? RESULT_SUCCESS : RESULT_FAILURE;
    }
    if (self->updating == check) {
        self->updating = NO_ITEM;
        const agent_input *polled = polled_answer(self, check);
        if (polled)
            return polled->detail;
    }
    while (self->answer_cursor != NO_INPUT) {
        const agent_input *input = input_at(self, self->answer_cursor);
        self->answer_cursor = input->link;
        if (input->kind == INPUT_ANSWER)
            return input->detail;
    }
    return RESULT_NONE;
}

bool agent_ask(agent *self, const flat_item *check)
{
    if (self->parked)
        return false;
    uint8_t *last_answer = record_at(self->state, check->asked_offset);
    if (self->recalls) {
        self->guessed |= !*last_answer;
        return *last_answer != RESULT_FAILURE;
    }
    result answer = known_answer(self, check->index);
    if (answer == RESULT_NONE) {
        self->parked = true;
        self->question = agent_question(self, check);
        if (!self->evaluation)
            agent_report_keys(self);
        return false;
    }
    *last_answer = (uint8_t)answer;
    agent_tell(self, self->out, check, EVENT_CHECK, answer);
    return answer == RESULT_SUCCESS;
}
