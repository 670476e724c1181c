#include "core/run/tick/check_rounds.h"

#include "core/base/hints.h"

static inline uint32_t polls_in_word(uint32_t count, uint32_t word)
{
    return count - word * 64 < 64 ? count - word * 64 : 64;
}

/* Fills the place with the last poll, until one comes that is to stay. False if none is left for it. */
static NOINLINE bool replace_dropped(chunk *home, uint32_t at)
{
    poll_watch *poll = &home->polls.items[at];
    while (at < home->polls.count && (poll->item == POLL_SPENT ||
                                      (bits_has(home->woken, poll->agent) && bits_has(home->disturbed, poll->agent)))) {
        *poll = home->polls.items[--home->polls.count];
        home->poll_questions.items[at] = home->poll_questions.items[--home->poll_questions.count];
    }
    return at < home->polls.count;
}

/* The polls of disturbed agents go: their visits ask for themselves. Any other agent with polls that has been woken
 * waits for the answers, rather than run up to its first check and be parked there. */
void rounds_choose_polls(chunk *home, const kernel_set *kernels)
{
    poll_watch *polls = home->polls.items;
    uint64_t waiting[CHUNK_WORDS] = {0};
    BITS_EACH (i, word, bits_words(home->polls.count),
               kernels->find_stirred(polls + (size_t)word * 64, polls_in_word(home->polls.count, word), home->woken)) {
        /* One that is found and not spent has a woken agent. */
        bool stays = i < home->polls.count && polls[i].item != POLL_SPENT && !bits_has(home->disturbed, polls[i].agent);
        if (stays || (replace_dropped(home, i) && bits_has(home->woken, polls[i].agent))) {
            bits_add(waiting, polls[i].agent);
            polls[i].quiet_answer = POLL_ALWAYS_WAKES;
        }
    }
    for (uint32_t word = 0; word < CHUNK_WORDS; word++) {
        home->woken[word] &= ~waiting[word];
        home->disturbed[word] = 0;
    }
    home->asked_polls = home->polls.count;
}

static inline void add_answer(chunk *home, uint32_t place, item_index item, uint32_t poll, bool answer)
{
    bits_add(home->woken, place);
    if (!ARRAY_PUSH(home->answers, (given_answer){(uint8_t)place, answer, item, poll, NO_ANSWER}))
        home->failed = true;
}

static bool read_answer(const uint8_t *answers, size_t index)
{
    return answers && ((const volatile uint8_t *)answers)[index];
}

static void take_poll(chunk *home, poll_watch *poll, bool answer)
{
    add_answer(home, poll->agent, poll->item, (uint32_t)(poll - home->polls.items), answer);
    poll->item = POLL_SPENT;
}

/* The kernel's word is only a hint, since the game can change an answer at any time. */
static uint64_t unusual_polls(const chunk *home, const kernel_set *kernels, const uint8_t *answers, uint32_t word)
{
    static const uint8_t all_false[64];
    size_t first = (size_t)word * 64;
    return kernels->find_unusual(home->polls.items + first, polls_in_word(home->asked_polls, word),
                                 answers ? answers + first : all_false);
}

void rounds_take_answers(chunk *home, const kernel_set *kernels, const uint8_t *answers)
{
    poll_watch *polls = home->polls.items;
    const uint8_t *own = answers ? answers + home->first_answer : NULL;
    BITS_EACH (i, word, bits_words(home->asked_polls), unusual_polls(home, kernels, own, word)) {
        bool answer = read_answer(own, i);
        if (answer != polls[i].quiet_answer)
            take_poll(home, &polls[i], answer);
    }
    for (uint32_t i = 0; home->shares_polls && i < home->asked_polls; i++)
        if (polls[i].item != POLL_SPENT && bits_has(home->woken, polls[i].agent))
            take_poll(home, &polls[i], polls[i].quiet_answer);
    for (uint32_t i = 0; i < home->parked.count; i++)
        add_answer(home, home->parked.items[i].agent, NO_ITEM, 0, read_answer(own, (size_t)home->asked_polls + i));
    home->asked_polls = home->parked.count = 0;
}
