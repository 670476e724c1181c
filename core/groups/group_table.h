/* A group is a set of actors that share keys, cooldowns and claims (B82). The game names it, and it exists for as long
 * as it has a member or a cooldown that runs. The world is the group of all actors.
 *
 * Only the simulation's own thread changes any of this, and never during a pass. Workers read it, and leave what
 * they want changed in lists of their own. */
#ifndef CORE_GROUPS_GROUP_TABLE_H
#define CORE_GROUPS_GROUP_TABLE_H

#include "core/run/state/sim_state.h"

typedef uint32_t group_number;
enum { WORLD_GROUP = 0, GROUPS_PER_PAGE = 1024 };
#define NO_GROUP UINT32_MAX

/* The value of a shared key (B83). Each member that has the key holds a copy. */
typedef struct group_value {
    name_id key;
    uint8_t type;     /* key_type */
    bool undelivered; /* A node wrote it in the last tick, and the other members get it in the next. */
    /* For the limit on the game's writes that are passed on one by one. */
    uint8_t writes_passed_on;
    uint32_t written_after; /* The delivery that came before the game's last write. */
    raw_value raw;          /* A text is an offset into `text_pool`. */
    buffer text_pool;       /* It holds only this value's text. An enum has its word here, at ENUM_WORD of `raw`. */
} group_value;

enum { ENUM_WORD = 1 };

typedef struct group {
    ARRAY(uint32_t) members; /* Slots. The world lists none. */
    ARRAY(group_value) values;
    ARRAY(loose_tag) cooldowns;
    uint64_t id; /* The hash of its name, which no other group has. */
    char *name;  /* NULL for the world, and for a free number. */
} group;

typedef struct membership {
    group_number group;
    uint32_t position; /* Among the group's members. */
} membership;

typedef struct group_table {
    ARRAY(group) groups;           /* By number. */
    ARRAY(membership) memberships; /* By slot. It reaches only as far as it is needed. */
    ARRAY(bool) changed_pages;     /* Since the last snapshot. */
    map by_id;
    group_number first_free; /* No lower number is free. */
    int64_t next_expiry;     /* No group without members ends before this. */
} group_table;

static inline group_number group_of_slot(const group_table *table, uint32_t slot)
{
    return slot < table->memberships.count ? table->memberships.items[slot].group : NO_GROUP;
}

/* The group with which the actor shares in that scope. NO_GROUP if it shares with nobody. */
static inline group_number group_in_scope(const group_table *table, uint32_t slot, share_scope scope)
{
    return scope == SCOPE_WORLD ? WORLD_GROUP : scope == SCOPE_GROUP ? group_of_slot(table, slot) : NO_GROUP;
}

static inline share_scope scope_of_group(group_number number)
{
    return number == WORLD_GROUP ? SCOPE_WORLD : SCOPE_GROUP;
}

static inline void group_note_change(group_table *table, group_number number)
{
    table->changed_pages.items[number / GROUPS_PER_PAGE] = true;
}

bool group_table_init(group_table *table);
void group_table_free(group_table *table);

/* NO_GROUP if there is none. */
group_number group_find(const group_table *table, span name);
/* The same, with an error that offers the nearest name. */
group_number group_find_or_fail(const group_table *table, span name, error *err);
/* Makes a group without members, with that number or with NO_GROUP the lowest free one. NO_GROUP on failure. */
group_number group_create(group_table *table, span name, group_number number, error *err);
/* The actor is in no group. False if memory runs out. */
bool group_add_member(group_table *table, group_number number, uint32_t slot);
/* Takes the actor out of its group, if it has one. The last member's leaving ends the group's keys. */
void group_remove_member(group_table *table, uint32_t slot, int64_t now);
void group_forget_values(group_table *table, group_number number);
/* If the group has no members: drops its cooldowns that have ended, and then the group if it has none. */
void group_expire(group_table *table, group_number number, int64_t now);
/* Does that for every group for which it is due. */
void groups_expire(group_table *table, int64_t now);

#endif
