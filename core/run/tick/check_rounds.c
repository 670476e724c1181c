#include "core/run/tick/check_rounds.h"

#include "core/base/hints.h"

static inline uint32_t polls_in_word(uint32_t count, uint32_t word)
{
    return count - word * 64 < 64 ? count - word * 64 : 64;
}

/* Fills the place with the last poll, until one comes that is to stay. False if none is left for it. */
static NOINLINE bool replace_dropped(struct chunk *chunk, uint32_t at)
{
    poll_watch *poll = &chunk->checks.polls.items[at];
    while (at < chunk->checks.polls.count &&
           (poll->attachment == POLL_SPENT ||
            (bits_has(chunk->woken, poll->row) && bits_has(chunk->checks.stale_polls, poll->row)))) {
        *poll = chunk->checks.polls.items[--chunk->checks.polls.count];
        chunk->checks.poll_questions.items[at] =
            chunk->checks.poll_questions.items[--chunk->checks.poll_questions.count];
    }
    return at < chunk->checks.polls.count;
}

/* The polls of disturbed agents go: their visits ask for themselves. Any other agent with polls that has been woken
 * waits for the answers, rather than run up to its first check and be parked there. */
void rounds_choose_polls(struct chunk *chunk, const kernel_set *kernels)
{
    poll_watch *polls = chunk->checks.polls.items;
    uint64_t waiting[CHUNK_WORDS] = {0};
    BITS_EACH (i, word, bits_words(chunk->checks.polls.count),
               kernels->find_woken_polls(polls + (size_t)word * 64, polls_in_word(chunk->checks.polls.count, word),
                                         chunk->woken)) {
        /* One that is found and not spent has a woken agent. */
        bool stays = i < chunk->checks.polls.count && polls[i].attachment != POLL_SPENT &&
                     !bits_has(chunk->checks.stale_polls, polls[i].row);
        if (stays || (replace_dropped(chunk, i) && bits_has(chunk->woken, polls[i].row))) {
            bits_add(waiting, polls[i].row);
            polls[i].quiet_answer = POLL_ALWAYS_WAKES;
        }
    }
    for (uint32_t word = 0; word < CHUNK_WORDS; word++) {
        chunk->woken[word] &= ~waiting[word];
        chunk->checks.stale_polls[word] = 0;
    }
    chunk->checks.asked_polls = chunk->checks.polls.count;
}

static inline void add_answer(struct chunk *chunk, uint32_t row, attachment_index attachment, uint32_t poll,
                              bool answer)
{
    bits_add(chunk->woken, row);
    if (!ARRAY_PUSH(chunk->checks.answers, (given_answer){(uint8_t)row, answer, attachment, poll, NO_ANSWER}))
        chunk->failed = true;
}

static bool read_answer(const uint8_t *answers, size_t index)
{
    return answers && ((const volatile uint8_t *)answers)[index];
}

static void log_answer(struct chunk *chunk, const tick_question *question, bool in_update, bool answer)
{
    chunk->failed |= !ARRAY_PUSH(chunk->output.answers, logged_answer_to(question, in_update, answer));
}

static void take_poll(struct chunk *chunk, poll_watch *poll, bool answer)
{
    uint32_t index = (uint32_t)(poll - chunk->checks.polls.items);
    add_answer(chunk, poll->row, poll->attachment, index, answer);
    log_answer(chunk, &chunk->checks.poll_questions.items[index], true, answer);
    poll->attachment = POLL_SPENT;
}

/* The kernel's word is only a hint, since the game can change an answer at any time. */
static uint64_t unexpected_answers(const struct chunk *chunk, const kernel_set *kernels, const uint8_t *answers,
                                   uint32_t word)
{
    static const uint8_t all_false[64];
    size_t first = (size_t)word * 64;
    return kernels->find_unexpected_answers(chunk->checks.polls.items + first,
                                            polls_in_word(chunk->checks.asked_polls, word),
                                            answers ? answers + first : all_false);
}

void rounds_take_answers(struct chunk *chunk, const kernel_set *kernels, const uint8_t *answers)
{
    poll_watch *polls = chunk->checks.polls.items;
    const uint8_t *own = answers ? answers + chunk->checks.first_answer : NULL;
    /* The questions have left the cache by now. A first pass lets the loads of those that are logged overlap. */
    BITS_EACH (i, word, bits_words(chunk->checks.asked_polls), unexpected_answers(chunk, kernels, own, word))
        prefetch_bytes(&chunk->checks.poll_questions.items[i], sizeof(tick_question));
    BITS_EACH (i, word, bits_words(chunk->checks.asked_polls), unexpected_answers(chunk, kernels, own, word)) {
        bool answer = read_answer(own, i);
        if (answer != polls[i].quiet_answer)
            take_poll(chunk, &polls[i], answer);
    }
    for (uint32_t i = 0; chunk->checks.shares_polls && i < chunk->checks.asked_polls; i++)
        if (polls[i].attachment != POLL_SPENT && bits_has(chunk->woken, polls[i].row))
            take_poll(chunk, &polls[i], polls[i].quiet_answer);
    for (uint32_t i = 0; i < chunk->checks.parked.count; i++) {
        const parked_agent *parked = &chunk->checks.parked.items[i];
        bool answer = read_answer(own, (size_t)chunk->checks.asked_polls + i);
        add_answer(chunk, parked->row, NO_ATTACHMENT, parked->question.node | (parked->in_update ? ASKED_IN_UPDATE : 0),
                   answer);
        log_answer(chunk, &parked->question, parked->in_update, answer);
    }
    chunk->checks.asked_polls = chunk->checks.parked.count = 0;
}
