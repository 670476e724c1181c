/* A driver's copy of the poses that motion has sent, by slot. A zeroed table is empty. */
#ifndef LIBCLIENT_MIRROR_POSE_TABLE_H
#define LIBCLIENT_MIRROR_POSE_TABLE_H

#include "core/base/array.h"
#include "core/base/terms.h"

typedef struct pose_table {
    ARRAY(actor_pose) poses; /* It reaches only as far as it is needed. One that was never sent is zero. */
    ARRAY(uint32_t) changed; /* The slots that the last tick sent. */
} pose_table;

/* The rest of an UPDATE_POSES, for a world of so many slots. Fails `in` for bad bytes, and returns false when memory
 * runs out. */
bool pose_table_read(pose_table *table, reader *in, uint32_t slots);
void pose_table_forget(pose_table *table, uint32_t slot);
void pose_table_free(pose_table *table);

#endif
