#include "daemon/session/pending_reply.h"

void outbox_begin(outbox *out, page_kind kind, size_t items)
{
    buffer_clear(&out->updates.bytes);
    out->kind = kind;
    out->open = true;
    out->items_left = items;
    out->update_bytes_sent = 0;
}

size_t outbox_rest(const outbox *out)
{
    return sizeof(page_head) + out->items_left * page_item_size(out->kind) + out->updates.bytes.size -
           out->update_bytes_sent;
}

static size_t read_items(outbox *out, char *to, size_t room)
{
    size_t most = room / page_item_size(out->kind);
    most = most < out->items_left ? most : out->items_left;
    if (!most)
        return 0;
    size_t count = out->kind == PAGE_ROUND ? sim_read_questions(out->updates.world, (tick_question *)to, most)
                                           : sim_read_events(out->updates.world, (tick_event *)to, most);
    out->items_left = count ? out->items_left - count : 0;
    /* What they refer to travels in the same reply, and the client reads updates first. */
    updates_of_catalog(&out->updates);
    return count;
}

size_t outbox_write_page(outbox *out, page_head head, char *page, size_t capacity)
{
    head.kind = out->kind;
    head.items = (uint32_t)read_items(out, page + sizeof head, capacity - sizeof head);
    size_t size = sizeof head + head.items * page_item_size(out->kind);
    buffer *updates = &out->updates.bytes;
    size_t unsent = updates->size - out->update_bytes_sent;
    head.update_bytes = (uint32_t)(unsent < capacity - size ? unsent : capacity - size);
    if (head.update_bytes)
        memcpy(page + size, updates->bytes + out->update_bytes_sent, head.update_bytes);
    out->update_bytes_sent += head.update_bytes;
    head.more = out->open = out->items_left || head.update_bytes < unsent;
    memcpy(page, &head, sizeof head);
    if (!out->open && !updates->failed)
        buffer_recycle(updates, 0);
    return size + head.update_bytes;
}
