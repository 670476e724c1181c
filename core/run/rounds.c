#include "core/run/rounds.h"

static inline uint32_t next_stirred(const poll_watch *polls, uint32_t from, uint32_t count, const bool *is_woken)
{
    const poll_watch *poll = polls + from, *end = polls + count;
    while (poll < end && poll->item != NO_ITEM && !is_woken[poll->agent])
        poll++;
    return (uint32_t)(poll - polls);
}

/* The polls of disturbed agents go: their visits ask for themselves. Any other agent with polls that has been woken
 * waits for the answers, rather than run up to its first check and be parked there. */
void rounds_choose_polls(chunk *home)
{
    poll_watch *polls = home->polls.items;
    uint64_t waiting[CHUNK_WORDS] = {0};
    bool is_woken[CHUNK_AGENTS] = {0}; /* Quicker to test than a bit. */
    BITS_EACH (place, word, CHUNK_WORDS, home->woken[word])
        is_woken[place] = true;
    for (uint32_t i = 0; (i = next_stirred(polls, i, home->polls.count, is_woken)) < home->polls.count;) {
        if (polls[i].item != NO_ITEM && !bits_has(home->disturbed, polls[i].agent)) {
            bits_add(waiting, polls[i].agent);
            polls[i++].quiet_answer = POLL_ALWAYS_WAKES;
        } else {
            polls[i] = polls[--home->polls.count];
            home->poll_questions.items[i] = home->poll_questions.items[--home->poll_questions.count];
        }
    }
    for (uint32_t word = 0; word < CHUNK_WORDS; word++) {
        home->woken[word] &= ~waiting[word];
        home->disturbed[word] = 0;
    }
    home->asked_polls = home->polls.count;
}

static inline void add_answer(chunk *home, input_kind kind, uint32_t place, item_index item, uint32_t poll, bool answer)
{
    home->failed |= !ARRAY_PUSH(home->answers, (given_answer){(uint8_t)kind, (uint8_t)place, answer, item, poll});
    bits_add(home->woken, place);
}

static bool read_answer(const uint8_t *answers, size_t index)
{
    return answers && ((const volatile uint8_t *)answers)[index];
}

static void take_poll(chunk *home, poll_watch *poll, bool answer)
{
    add_answer(home, INPUT_POLLED_ANSWER, poll->agent, poll->item, (uint32_t)(poll - home->polls.items), answer);
    poll->item = NO_ITEM;
}

/* Skips polls whose answers are plainly the quiet ones. */
static inline uint32_t next_unusual(const poll_watch *polls, uint32_t from, uint32_t count, const uint8_t *answers)
{
    size_t at = from;
    while (answers && at < count && answers[at] == polls[at].quiet_answer && answers[at] != POLL_ALWAYS_WAKES)
        at++;
    return (uint32_t)at;
}

void rounds_take_answers(chunk *home, const uint8_t *answers)
{
    poll_watch *polls = home->polls.items;
    const uint8_t *own = answers ? answers + home->first_answer : NULL;
    for (uint32_t i = 0, count = home->asked_polls; (i = next_unusual(polls, i, count, own)) < count; i++) {
        bool answer = read_answer(own, i);
        if (answer != polls[i].quiet_answer)
            take_poll(home, &polls[i], answer);
    }
    for (uint32_t i = 0; home->shares_polls && i < home->asked_polls; i++)
        if (polls[i].item != NO_ITEM && bits_has(home->woken, polls[i].agent))
            take_poll(home, &polls[i], polls[i].quiet_answer);
    for (uint32_t i = 0; i < home->parked.count; i++)
        add_answer(home, INPUT_ANSWER, home->parked.items[i].agent, NO_ITEM, 0,
                   read_answer(own, (size_t)home->asked_polls + i));
    home->asked_polls = home->parked.count = 0;
}
