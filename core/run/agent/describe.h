/* Decorators and tasks in words, for `why`, `show` and the trace. Nothing here changes an agent or asks the game. */
#ifndef CORE_RUN_AGENT_DESCRIBE_H
#define CORE_RUN_AGENT_DESCRIBE_H

#include "core/run/agent/agent_context.h"

/* The condition with `invert`. A custom check repeats its last answer. RESULT_NONE if one that matters has none. */
result attachment_verdict(agent_context *agent, const struct attachment *attachment);
/* As the document has it. A type may observe more than that. */
abort_mode attachment_declared_aborts(const agent_context *agent, const struct attachment *attachment);
/* Such as "tag_cooldown Ability.Attack". */
void attachment_introduce(const agent_context *agent, const struct attachment *attachment, buffer *out);
/* Such as "tag_cooldown Ability.Attack, 0.8 s left". What it says must be so has `invert` worked in. */
void attachment_describe(agent_context *agent, const struct attachment *attachment, buffer *out);
/* Appends what the services say that write the keys which the decorator tests. */
void attachment_describe_writers(agent_context *agent, const struct attachment *decorator, buffer *out);
/* Says what keeps the task from doing its work, if the engine can tell. */
bool task_describe_obstacle(const agent_context *agent, node_index index, buffer *out);
void describe_seconds(int64_t micros, buffer *out);
/* To a hundredth of the unit. A key's own value is not rounded, since decorators compare it. */
void describe_position(vec3 at, buffer *out);

#endif
