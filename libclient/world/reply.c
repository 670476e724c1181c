#include "libclient/world/reply.h"

#include "libclient/world/batch.h"
#include "libclient/world/failures.h"

static bool finish_reply(copse_world *world, const reply_head *head, span items, span updates, error *err)
{
    if (head->kind == REPLY_DONE)
        world->mirror.poses.changed.count = 0;
    if (!mirror_update(&world->mirror, updates, err))
        return false;
    if (head->kind == REPLY_ROUND) {
        world->questions =
            (copse_question_list){(const copse_question *)items.bytes, items.size / sizeof(tick_question)};
        world->phase = PHASE_ASKING;
        return true;
    }
    if (head->revision != world->last_tick.revision)
        map_clear(&world->layout_by_tree);
    world->last_tick = *head;
    world->phase = PHASE_IDLE;
    if (head->kind == REPLY_DONE)
        mirror_ripen_vacancies(&world->mirror);
    if (head->kind == REPLY_DONE && items.size)
        world->events = (copse_event_list){(const copse_event *)items.bytes, items.size / sizeof(tick_event)};
    /* A driver's refresh brings only places. */
    return (head->kind == REPLY_REFRESH && world->role == SESSION_DRIVER) || inputs_catch_up(world, err);
}

static bool take_part(copse_world *world, span bytes, bool in_place, error *err)
{
    reply_part part;
    if (!reply_part_read(bytes, &part, err))
        return false;
    bool first = !world->gathering;
    world->gathering = part.head.more;
    if (first) {
        /* Only replies in several parts use it, as a large crowd's do in every tick. */
        if (part.head.kind == REPLY_DONE && !part.head.more)
            buffer_recycle(&world->gathered_updates, part.updates.size);
        buffer_clear(&world->gathered_updates);
        if (part.head.kind != REPLY_REFRESH)
            buffer_recycle(&world->gathered_items, part.items.size);
    }
    if (first && !part.head.more && in_place)
        return finish_reply(world, &part.head, part.items, part.updates, err);
    if (part.head.kind != REPLY_REFRESH)
        buffer_put(&world->gathered_items, part.items.bytes, part.items.size);
    buffer_put(&world->gathered_updates, part.updates.bytes, part.updates.size);
    if (world->gathered_items.failed || world->gathered_updates.failed)
        return FAIL_MEMORY(err);
    if (part.head.more)
        return true;
    bool taken = finish_reply(world, &part.head, buffer_span(&world->gathered_items),
                              buffer_span(&world->gathered_updates), err);
    buffer_recycle(&world->gathered_updates, part.head.kind == REPLY_DONE ? world->gathered_updates.size : 0);
    return taken;
}

copse_status world_take_part(copse_world *world, span bytes, bool in_place)
{
    error err;
    return take_part(world, bytes, in_place, &err) ? COPSE_OK : world_end(world, &err);
}
