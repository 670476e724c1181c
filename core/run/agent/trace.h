/* A traced agent writes each decision down in words, with the values of that moment, for `copse agent watch` and the
 * history. Callers test `traced` first, so that other agents pay nothing. */
#ifndef CORE_RUN_AGENT_TRACE_H
#define CORE_RUN_AGENT_TRACE_H

#include "core/run/agent/agent_context.h"

void trace_refusal(agent_context *agent, node_index node, const struct attachment *decorator);
void trace_request(agent_context *agent, const char *what, node_index node, attachment_index cause);
void trace_task(agent_context *agent, node_index task, event_kind kind, result outcome);
void trace_abort(agent_context *agent, node_index task, search_request request);
/* The two texts together say who has changed it. */
void trace_key(agent_context *agent, key_index key, const char *author_kind, const char *author_name);
/* `author` is that of an input. */
void trace_written_key(agent_context *agent, key_index key, uint8_t author);
void trace_dropped_request(agent_context *agent, const char *text);

#endif
