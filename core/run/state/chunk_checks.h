/* What a chunk keeps about custom checks (B59): the questions that its agents have for the game, and the answers.
 *
 * A *poll* is the question of an observer that is asked in every tick without a visit. An agent that meets any other
 * check is *parked* until the answer comes. */
#ifndef CORE_RUN_STATE_CHUNK_CHECKS_H
#define CORE_RUN_STATE_CHUNK_CHECKS_H

#include "core/run/kernels/kernels.h"
#include "core/run/state/agent_state.h"

#define NO_ANSWER 0 /* A chunk's answers count from 1. */

/* Added to the handle in the answer to a question that a poll would have asked. Such an answer is used as a poll's is,
 * so that the other questions do not depend on which of the two it was. */
#define ASKED_IN_UPDATE (UINT32_C(1) << 31)

typedef struct given_answer {
    uint8_t row;
    bool answer;
    attachment_index attachment; /* The observer that was polled; NO_ATTACHMENT for the question of a parked agent. */
    uint32_t poll;               /* With an attachment: the index of its poll. Otherwise the handle of what asked. */
    uint32_t link;               /* The agent's next answer, as of the last plan. */
} given_answer;

typedef struct parked_agent {
    tick_question question;
    uint32_t row;
    attachment_index check;
    bool in_update; /* It is the question that a poll would have asked. */
} parked_agent;

typedef struct chunk_checks {
    ARRAY(poll_watch) polls;
    ARRAY(parked_agent) parked;
    uint32_t asked_polls;  /* So many polls, from the first, are in the open round. */
    uint32_t most_answers; /* In one tick, since the last trim. */
    size_t first_answer;   /* Where the chunk's answers begin among those of the round. */
    /* An agent is parked until it is known who gets a resource (core/groups/contention.h). */
    bool has_contenders;
    bool shares_polls; /* Some agent has had more than one poll. */
    ARRAY(given_answer) answers;
    ARRAY(tick_question) poll_questions; /* One for each poll. */
    /* Agents that were woken by something that may change what their observers ask. */
    uint64_t stale_polls[CHUNK_WORDS];
    /* Parked agents for which later writes of the driver were taken back from its copy of their keys. */
    uint64_t rewound[CHUNK_WORDS];
} chunk_checks;

#endif
