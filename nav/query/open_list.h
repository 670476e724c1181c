/* The open list of a search: the nodes that it has reached and not yet expanded, as a binary heap in the scratch's
 * items. A node is expanded once and never opened again. */
#ifndef NAV_QUERY_OPEN_LIST_H
#define NAV_QUERY_OPEN_LIST_H

#include "nav/query/scratch.h"

static inline void open_list_put(nav_scratch *scratch, uint32_t place, search_item item)
{
    scratch->items[place] = item;
    scratch_node(scratch, item.node)->place = place;
}

/* Puts `item` into the hole at `place`, moving it up or down as its key asks. */
static inline void open_list_settle(nav_scratch *scratch, uint32_t place, search_item item)
{
    const search_item *heap = scratch->items;
    for (; place && item.key < heap[(place - 1) / 2].key; place = (place - 1) / 2)
        open_list_put(scratch, place, heap[(place - 1) / 2]);
    for (uint32_t child; (child = place * 2 + 1) < scratch->open_count; place = child) {
        child += child + 1 < scratch->open_count && heap[child + 1].key < heap[child].key;
        if (heap[child].key >= item.key)
            break;
        open_list_put(scratch, place, heap[child]);
    }
    open_list_put(scratch, place, item);
}

static inline bool node_is_closed(const nav_scratch *scratch, uint32_t node)
{
    return node_is_reached(scratch, node) && scratch_node(scratch, node)->place == NAV_NONE;
}

/* Opens a node that is not closed, unless it is already open with a key that is no higher. */
static inline void open_list_offer(nav_scratch *scratch, uint32_t node, float key, search_node reached)
{
    bool open = node_is_reached(scratch, node);
    if (open && key >= scratch->items[scratch_node(scratch, node)->place].key)
        return;
    uint32_t place = open ? scratch_node(scratch, node)->place : scratch->open_count++;
    reached.node = node;
    *(open ? scratch_node(scratch, node) : scratch_reach(scratch, node)) = reached;
    open_list_settle(scratch, place, (search_item){.key = key, .node = node});
}

/* Closes and returns the node with the lowest key. */
static inline uint32_t open_list_take(nav_scratch *scratch)
{
    uint32_t best = scratch->items->node;
    if (--scratch->open_count)
        open_list_settle(scratch, 0, scratch->items[scratch->open_count]);
    scratch_node(scratch, best)->place = NAV_NONE;
    return best;
}

#endif
