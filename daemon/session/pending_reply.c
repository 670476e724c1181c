#include "daemon/session/pending_reply.h"

void reply_begin(pending_reply *reply, reply_kind kind, size_t questions)
{
    buffer_clear(&reply->updates.bytes);
    reply->kind = kind;
    reply->open = true;
    reply->items_left = questions;
    reply->update_bytes_sent = 0;
}

void reply_begin_with_events(pending_reply *reply, span events)
{
    reply_begin(reply, REPLY_DONE, events.size / sizeof(tick_event));
    reply->events = (const tick_event *)events.bytes;
}

void reply_rewind_round(pending_reply *reply, size_t questions)
{
    sim_rewind_questions(reply->updates.simulation);
    reply->open = true;
    reply->items_left = questions;
    reply->update_bytes_sent = 0;
}

size_t reply_rest(const pending_reply *reply)
{
    return sizeof(reply_head) + reply->items_left * reply_item_size(reply->kind) + reply->updates.bytes.size -
           reply->update_bytes_sent;
}

static size_t read_items(pending_reply *reply, char *to, size_t room)
{
    size_t most = room / reply_item_size(reply->kind);
    most = most < reply->items_left ? most : reply->items_left;
    if (!most)
        return 0;
    size_t count = most;
    if (reply->kind == REPLY_ROUND) {
        count = sim_read_questions(reply->updates.simulation, (tick_question *)to, most);
    } else {
        memcpy(to, reply->events, count * sizeof(tick_event));
        reply->events += count;
    }
    reply->items_left = count ? reply->items_left - count : 0;
    /* What they refer to travels in the same reply, and the client reads updates first. */
    updates_of_catalog(&reply->updates);
    return count;
}

size_t reply_write_part(pending_reply *reply, reply_head head, char *part, size_t capacity)
{
    head.kind = reply->kind;
    head.items = (uint32_t)read_items(reply, part + sizeof head, capacity - sizeof head);
    size_t size = sizeof head + head.items * reply_item_size(reply->kind);
    buffer *updates = &reply->updates.bytes;
    size_t unsent = updates->size - reply->update_bytes_sent;
    head.update_bytes = (uint32_t)(unsent < capacity - size ? unsent : capacity - size);
    if (head.update_bytes)
        memcpy(part + size, updates->bytes + reply->update_bytes_sent, head.update_bytes);
    reply->update_bytes_sent += head.update_bytes;
    head.more = reply->open = reply->items_left || head.update_bytes < unsent;
    memcpy(part, &head, sizeof head);
    /* A round's updates stay, since the simulation cannot give them again. */
    if (!reply->open && !updates->failed && reply->kind != REPLY_ROUND)
        buffer_recycle(updates, reply->kind == REPLY_DONE ? updates->size : 0);
    return size + head.update_bytes;
}
