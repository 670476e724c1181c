/* The numbers that encode.c and decode.c share. They are stored. */
#ifndef CORE_RUN_PERSIST_CODEC_FORMAT_H
#define CORE_RUN_PERSIST_CODEC_FORMAT_H

/* See state_anchor. */
enum anchor_kind { ANCHOR_TOP_ROOT, ANCHOR_TASK, ANCHOR_SUBTREE_ROOT };

/* Before an actor that is written by id. */
enum actor_form { ACTOR_UNSET, ACTOR_OWN, ACTOR_BY_ID, ACTOR_REMOVED };

enum lane_bits {
    LANE_STATE_MASK = 3,
    LANE_RESULT_SHIFT = 2,
    LANE_REPEATS = 1 << 4,
    LANE_TRIED = 1 << 5,
    LANE_HAS_MOVE = 1 << 6
};

/* The first byte of an entry; 0 ends the list. */
enum entry_bits {
    ENTRY_WORDS_MASK = 3,
    ENTRY_ACTIVE = 1 << 2,
    ENTRY_MARKED = 1 << 3,
    ENTRY_DORMANT = 1 << 4, /* It is kept even if the program has no place for it. */
    ENTRY_MEMORY = 1 << 5,  /* In place of words, it has a sense's memory. */
    ENTRY_ANSWER =
        1 << 6, /* A custom check's last answer, as its mark. In place of words, it has the check's signature. */
    ENTRY_PRESENT = 1 << 7,
};

#endif
