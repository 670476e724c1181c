/* An outline is what is needed of a flat tree to find its nodes again in an edited version: hashes of each node,
 * decorator and service. Ids will not do for that, because they tell siblings of one type and name apart by position.
 *
 * Matching goes down from the root. Among the children of two matched nodes, those with equal content are paired first,
 * then those that have the most in common, and only the rest by position. A pair always has one type and name. */
#ifndef CORE_TREE_OUTLINE_H
#define CORE_TREE_OUTLINE_H

#include "core/base/array.h"
#include "core/base/buffer.h"
#include "core/base/map.h"

/* Stored, in exported agents. */
enum outline_flag { OUTLINE_ATTACHMENT = 1 << 0, OUTLINE_ROOT = 1 << 1, OUTLINE_BACKGROUND = 1 << 2 };

typedef struct outline_entry {
    uint64_t id;
    uint64_t kind;   /* A hash of its type and name. */
    uint64_t params; /* A hash of its own parameters. */
    uint32_t depth, flags;
} outline_entry;

/* Each node is followed by its attachments and then by its children, all one level deeper. */
typedef ARRAY(outline_entry) tree_outline;

void outline_encode(const tree_outline *outline, buffer *out);
/* The bytes are not trusted: bad ones fail the reader. False when memory runs out. */
bool outline_decode(reader *in, tree_outline *outline);
bool outlines_equal(const tree_outline *a, const tree_outline *b);

/* What has become of one node or attachment. */
typedef struct node_match {
    uint64_t id; /* In the new tree, unless it is gone. */
    bool is_gone;
    bool same_branch; /* Of a node: it and all above it are unedited, with their attachments. */
} node_match;

/* A zeroed match is empty. */
typedef struct tree_match {
    ARRAY(node_match) entries;
    map by_old_id;
    bool moves_an_id; /* Some entry is gone, or has another id now. */
} tree_match;

/* Adds the entries of `from` that the match does not have yet. False when memory runs out. */
bool tree_match_add(tree_match *match, const tree_outline *from, const tree_outline *to);
void tree_match_free(tree_match *match);

/* NULL for an id that no outline had, and if `match` is NULL. */
static inline const node_match *tree_match_find(const tree_match *match, uint64_t old_id)
{
    uint32_t index = match ? map_get(&match->by_old_id, old_id) : MAP_MISSING;
    return index == MAP_MISSING ? NULL : &match->entries.items[index];
}

#endif
