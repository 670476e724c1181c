/* Groups in a checkpoint: a page for each GROUPS_PER_PAGE numbers, with their names, members and values. */
#ifndef CORE_GROUPS_GROUP_PAGES_H
#define CORE_GROUPS_GROUP_PAGES_H

#include "core/groups/sharing.h"

/* Whether the page has anything to store. */
bool group_page_is_used(const group_table *table, uint32_t page);
void group_page_encode(const group_table *table, uint32_t page, buffer *out);
/* They are stored as rows, and not in the page's bytes. */
void group_page_each_cooldown(const sim *world, uint32_t page, cooldown_visitor *visit, void *context);
/* After the actors and agents. Returns false with `err` set, or marks the reader as failed. */
bool group_page_restore(sim *world, uint64_t page, reader *in, error *err);

#endif
