/* A visit's custom checks: their answers, polls, and the keys that the game sees while it is asked. */
#include "core/run/input/iterate.h"
#include "core/run/state/blackboard.h"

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

static inline const given_answer *polled_answer(const agent *self, item_index check)
{
    const given_answer *given = answer_at(self, self->first_answer);
    while (given && given->item != check)
        given = answer_at(self, given->link);
    return given;
}

static NOINLINE void add_poll(agent *self, const flat_item *check, poll_watch watch)
{
    chunk *home = self->home;
    home->failed |= !ARRAY_RESERVE(home->polls, (size_t)home->polls.count + 1) ||
                    !ARRAY_PUSH(home->poll_questions, agent_question(self, check)) || !ARRAY_PUSH(home->polls, watch);
}

void agent_poll(agent *self, const flat_item *check, uint8_t quiet_answer)
{
    chunk *home = self->home;
    poll_watch watch = {check->index, (uint8_t)self->place, quiet_answer};
    const given_answer *answered = polled_answer(self, watch.item);
    home->shares_polls |= self->polls;
    self->polls = true;
    if (answered) /* Its question is still there. */
        home->polls.items[answered->poll] = watch;
    else
        add_poll(self, check, watch);
}

static inline bool take_answer(agent *self, const flat_item *check, bool answer)
{
    result outcome = answer ? RESULT_SUCCESS : RESULT_FAILURE;
    *last_answer(self, check) = (uint8_t)outcome;
    agent_tell(self, self->out, check, EVENT_CHECK, outcome);
    return answer;
}

static NOINLINE bool park(agent *self, const flat_item *check)
{
    self->parked = true;
    self->question = agent_question(self, check);
    if (!self->evaluation)
        agent_report_keys(self);
    return false;
}

bool agent_ask(agent *self, const flat_item *check)
{
    if (self->parked)
        return false;
    if (self->recalls) {
        self->guessed |= !*last_answer(self, check);
        return *last_answer(self, check) != RESULT_FAILURE;
    }
    const sim_evaluation *evaluation = self->evaluation;
    if (evaluation && self->answers_used != evaluation->answer_count)
        return take_answer(self, check, evaluation->answers >> self->answers_used++ & 1);
    for (const given_answer *given; (given = answer_at(self, self->answer_cursor));) {
        self->answer_cursor = given->link;
        if (given->item == NO_ITEM)
            return take_answer(self, check, given->answer);
    }
    return park(self, check);
}

bool agent_ask_in_update(agent *self, const flat_item *check)
{
    const given_answer *polled = self->parked ? NULL : polled_answer(self, check->index);
    return polled ? take_answer(self, check, polled->answer) : agent_ask(self, check);
}
