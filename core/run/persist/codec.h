/* An agent's state as bytes that depend on no struct and no program: keys go by name and type, nodes and attachments by
 * stable id. Checkpoints, exports, reloads and changes of subtree all pass through it. docs/storage.md has the rules
 * for changing it. */
#ifndef CORE_RUN_PERSIST_CODEC_H
#define CORE_RUN_PERSIST_CODEC_H

#include "core/run/persist/key_schema.h"

enum { CODEC_VERSION = 2 };

/* With `by_id`, actors are written as ids and not as handles. Tag cooldowns are left out. */
void agent_encode(const agent_state *state, const struct program *program, const buffer *pool, const actor_table *by_id,
                  buffer *out);

typedef enum decoded_as { DECODED_DAMAGED, DECODED_AFRESH, DECODED_RUNNING } decoded_as;

typedef struct decoding {
    const sim *world;
    const key_schema *keys;
    const struct program *program;
    buffer *pool, *scratch;
    actor_ref actor;
    bool by_id;
    bool afresh;         /* Take only what survives a restart (B79). */
    int64_t clock_shift; /* How far this world's time is ahead of the encoding's. */
} decoding;

/* The bytes are not trusted. If the running branch is not in the program as it was, the agent comes out afresh. */
decoded_as agent_decode(const decoding *how, reader *in, agent_state *state);
#endif
