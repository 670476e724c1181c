#include "libclient/mirror/pose_table.h"

#include "schema/wire/updates.h"

bool pose_table_read(pose_table *table, reader *in, uint32_t slots)
{
    uint32_t count = update_read_number(in);
    span bytes = reader_take(in, count * sizeof(actor_pose));
    if (in->failed)
        return true;
    if (!ARRAY_RESERVE(table->poses, slots) || !ARRAY_RESERVE(table->changed, (size_t)table->changed.count + count))
        return false;
    while (table->poses.count < slots)
        table->poses.items[table->poses.count++] = (actor_pose){0};
    for (const char *pose = bytes.bytes; pose < bytes.bytes + bytes.size; pose += sizeof(actor_pose)) {
        uint32_t slot;
        memcpy(&slot, pose + offsetof(actor_pose, slot), sizeof slot);
        if (slot >= slots) {
            in->failed = true;
            break;
        }
        memcpy(&table->poses.items[slot], pose, sizeof(actor_pose));
        table->changed.items[table->changed.count++] = slot;
    }
    return true;
}

void pose_table_forget(pose_table *table, uint32_t slot)
{
    if (slot < table->poses.count)
        table->poses.items[slot] = (actor_pose){0};
}

void pose_table_free(pose_table *table)
{
    ARRAY_FREE(table->poses);
    ARRAY_FREE(table->changed);
}
