/* An actor's agent and tag cooldowns as bytes, for another world:
 *
 *   head        a mark, CODEC_VERSION, and the world's up axis, unit and time
 *   group       one span, as core/groups/group_export.h describes it
 *   agent       its key schema, the outline of its tree, and its state with actors by id
 *   inputs      one span of those that it has not taken yet, each its kind and what agent_export.c writes for that
 *   cooldowns   each a tag and its end
 *   checksum    of all that
 *
 * With EXPORT_MARK_COOLDOWNS there is no agent and there are no inputs. */
#ifndef CORE_RUN_PERSIST_EXPORT_FORMAT_H
#define CORE_RUN_PERSIST_EXPORT_FORMAT_H

#include "core/base/terms.h"

#define EXPORT_MARK_AGENT UINT32_C(0x42535043) /* "CPSB" */
/* "CPSW": as the last, with the walker after the inputs (core/motion/crowd_pages.h). */
#define EXPORT_MARK_WALKER UINT32_C(0x57535043)
/* "CPSA", which release 0.1.0 wrote. It has no group, outline or inputs, and a removed actor counts as unset. */
#define EXPORT_MARK_FIRST UINT32_C(0x41535043)

#endif
