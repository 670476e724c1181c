#include "core/tree/outline.h"

#include "core/base/hash.h"
#include "core/base/limits.h"

void outline_encode(const tree_outline *outline, buffer *out)
{
    buffer_put_varint(out, outline->count);
    ARRAY_EACH (entry, *outline) {
        buffer_put_u64(out, entry->id);
        buffer_put_u64(out, entry->kind);
        buffer_put_u64(out, entry->params);
        buffer_put_u8(out, (uint8_t)entry->depth);
        buffer_put_u8(out, (uint8_t)entry->flags);
    }
}

bool outline_decode(reader *in, tree_outline *outline)
{
    uint64_t count = reader_varint(in);
    in->failed |= !count || count > LIMIT_TREE_NODES + LIMIT_TREE_ATTACHMENTS;
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        outline_entry entry;
        entry.id = reader_u64(in);
        entry.kind = reader_u64(in);
        entry.params = reader_u64(in);
        entry.depth = reader_u8(in);
        entry.flags = reader_u8(in);
        in->failed |= i ? !entry.depth || entry.depth > outline->items[i - 1].depth + 1 : entry.depth != 0;
        if (!ARRAY_PUSH(*outline, entry))
            return false;
    }
    return true;
}

bool outlines_equal(const tree_outline *a, const tree_outline *b)
{
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof *a->items) == 0;
}

/* ---- What follows from one outline ---- */

#define NO_PARTNER UINT32_MAX

typedef struct entry_facts {
    uint64_t content; /* Of it and all below it. Subtrees do not count, since agents differ in their dynamic ones. */
    uint64_t branch;  /* Of all that the way down to it depends on. */
    uint32_t end;     /* The entry after those below it. */
    uint32_t partner; /* In the other outline. */
} entry_facts;

/* One of the two outlines that are being matched. */
typedef struct side {
    const outline_entry *entries;
    entry_facts *facts;
    ARRAY(uint32_t) open; /* The children, still without a partner, of the node that is being matched. */
    map owners;           /* For each trait, the open child that has it, or SHARED. */
} side;

static uint64_t own_hash(const outline_entry *entry)
{
    return hash_add(entry->kind, entry->params);
}

static void find_contents(const side *tree, uint32_t count)
{
    for (uint32_t i = count; i--;) {
        uint64_t content = own_hash(&tree->entries[i]);
        uint32_t child = i + 1;
        for (; child < count && tree->entries[child].depth > tree->entries[i].depth; child = tree->facts[child].end)
            if (!(tree->entries[child].flags & OUTLINE_ROOT))
                content = hash_add(content, tree->facts[child].content);
        tree->facts[i] = (entry_facts){.content = content, .end = child, .partner = NO_PARTNER};
    }
}

/* The same things count as in a node's signature (compile.c), but for ids. */
static void find_branches(const side *tree, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        entry_facts *own = &tree->facts[i];
        own->branch = hash_add(own->branch, own_hash(&tree->entries[i]));
        uint32_t child = i + 1;
        for (; child < own->end && tree->entries[child].flags & OUTLINE_ATTACHMENT; child = tree->facts[child].end)
            own->branch = hash_add(own->branch, own_hash(&tree->entries[child]));
        for (; child < own->end; child = tree->facts[child].end)
            tree->facts[child].branch = own->branch;
        /* A background follows its main task, and depends on that too. */
        if (own->end < count && tree->entries[own->end].flags & OUTLINE_BACKGROUND &&
            tree->entries[own->end].depth == tree->entries[i].depth)
            tree->facts[own->end].branch = own->branch;
    }
}

static bool side_open(side *tree, const tree_outline *outline)
{
    tree->entries = outline->items;
    tree->facts = calloc(outline->count, sizeof *tree->facts);
    if (!tree->facts || !ARRAY_RESERVE(tree->open, outline->count))
        return false;
    find_contents(tree, outline->count);
    find_branches(tree, outline->count);
    return true;
}

static void side_close(side *tree)
{
    free(tree->facts);
    ARRAY_FREE(tree->open);
    map_free(&tree->owners);
}

static void list_open_children(side *tree, uint32_t parent)
{
    tree->open.count = 0;
    for (uint32_t child = parent + 1; child < tree->facts[parent].end; child = tree->facts[child].end)
        if (tree->facts[child].partner == NO_PARTNER)
            tree->open.items[tree->open.count++] = child;
}

/* ---- Pairing the children of two matched nodes ---- */

/* Two children that have a trait in common which none of their siblings has. */
typedef struct resemblance {
    uint32_t old_child, new_child, traits;
} resemblance;

typedef struct matcher {
    side from, to;
    bool failed; /* Memory ran out. */
} matcher;

static void pair(const matcher *run, uint32_t old_entry, uint32_t new_entry)
{
    run->from.facts[old_entry].partner = new_entry;
    run->to.facts[new_entry].partner = old_entry;
}

static bool pair_if_equal(const matcher *run, uint32_t old_entry, uint32_t new_entry)
{
    bool equal = run->from.facts[old_entry].content == run->to.facts[new_entry].content;
    if (equal)
        pair(run, old_entry, new_entry);
    return equal;
}

/* As in a diff of lines, the unedited ends come first. That keeps siblings with equal content in their places. */
static void pair_ends(matcher *run)
{
    const uint32_t *olds = run->from.open.items, *news = run->to.open.items;
    uint32_t first = 0, old_end = run->from.open.count, new_end = run->to.open.count;
    while (first < old_end && first < new_end && pair_if_equal(run, olds[first], news[first]))
        first++;
    while (first < old_end && first < new_end && pair_if_equal(run, olds[old_end - 1], news[new_end - 1]))
        old_end--, new_end--;
}

/* A key for the child that also says how many earlier siblings had the same content, or the same kind. */
static uint64_t numbered_key(matcher *run, side *tree, uint32_t child, bool by_content)
{
    uint64_t key = by_content ? tree->facts[child].content : tree->entries[child].kind;
    uint32_t earlier = map_get(&tree->owners, key) + 1; /* MAP_MISSING wraps to 0. */
    run->failed |= !map_put(&tree->owners, key, earlier);
    return hash_add(key, earlier);
}

static void pair_in_order(matcher *run, bool by_content)
{
    map news = {0};
    ARRAY_EACH (child, run->to.open)
        run->failed |= !map_put(&news, numbered_key(run, &run->to, *child, by_content), *child);
    ARRAY_EACH (child, run->from.open) {
        uint32_t found = map_get(&news, numbered_key(run, &run->from, *child, by_content));
        if (found != MAP_MISSING)
            pair(run, *child, found);
    }
    map_free(&news);
}

static void pair_by_content(matcher *run)
{
    pair_in_order(run, true);
}

static void pair_by_position(matcher *run)
{
    pair_in_order(run, false);
}

#define SHARED (MAP_MISSING - 1)

typedef ARRAY(uint64_t) trait_array;

/* A child's traits are the kinds of the entries in its branch, and those with their parameters. Only children of one
 * kind can share a trait. */
static void list_traits(matcher *run, side *tree, trait_array *traits)
{
    ARRAY_EACH (child, tree->open) {
        for (uint32_t i = *child; i < tree->facts[*child].end; i++) {
            if (i != *child && tree->entries[i].flags & OUTLINE_ROOT) {
                i = tree->facts[i].end - 1;
                continue;
            }
            uint64_t kind = hash_add(tree->entries[*child].kind, tree->entries[i].kind);
            for (int with_params = 0; with_params < 2; with_params++) {
                uint64_t trait = with_params ? hash_add(kind, tree->entries[i].params) : kind;
                uint32_t owner = map_get(&tree->owners, trait);
                run->failed |= owner == MAP_MISSING && traits && !ARRAY_PUSH(*traits, trait);
                run->failed |=
                    !map_put(&tree->owners, trait, owner == MAP_MISSING || owner == *child ? *child : SHARED);
            }
        }
    }
}

static int most_alike_first(const void *left, const void *right)
{
    const resemblance *a = left, *b = right;
    if (a->traits != b->traits)
        return a->traits > b->traits ? -1 : 1;
    if (a->old_child != b->old_child)
        return a->old_child < b->old_child ? -1 : 1;
    return a->new_child < b->new_child ? -1 : 1;
}

static void pair_by_resemblance(matcher *run)
{
    trait_array traits = {0};
    ARRAY(resemblance) found = {0};
    map found_by_pair = {0};
    list_traits(run, &run->from, &traits);
    list_traits(run, &run->to, NULL);
    ARRAY_EACH (trait, traits) {
        resemblance next = {map_get(&run->from.owners, *trait), map_get(&run->to.owners, *trait), 1};
        if (next.old_child >= SHARED || next.new_child >= SHARED)
            continue;
        uint64_t both = (uint64_t)next.old_child << 32 | next.new_child;
        uint32_t known = map_get(&found_by_pair, both);
        if (known < found.count)
            found.items[known].traits++;
        else
            run->failed |= !ARRAY_PUSH(found, next) || !map_put(&found_by_pair, both, found.count - 1);
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, most_alike_first);
    ARRAY_EACH (each, found)
        if (run->from.facts[each->old_child].partner == NO_PARTNER &&
            run->to.facts[each->new_child].partner == NO_PARTNER)
            pair(run, each->old_child, each->new_child);
    ARRAY_FREE(traits);
    ARRAY_FREE(found);
    map_free(&found_by_pair);
}

static void pair_children(matcher *run, uint32_t old_parent, uint32_t new_parent)
{
    static void (*const steps[])(matcher *) = {pair_ends, pair_by_content, pair_by_resemblance, pair_by_position};
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        list_open_children(&run->from, old_parent);
        list_open_children(&run->to, new_parent);
        if (!run->from.open.count || !run->to.open.count)
            return;
        steps[step](run);
        map_free(&run->from.owners);
        map_free(&run->to.owners);
    }
}

static bool note_outcome(const matcher *run, uint32_t old_entry, tree_match *match)
{
    const entry_facts *own = &run->from.facts[old_entry];
    uint64_t id = run->from.entries[old_entry].id;
    node_match outcome = {.is_gone = own->partner == NO_PARTNER};
    if (!outcome.is_gone) {
        outcome.id = run->to.entries[own->partner].id;
        outcome.same_branch = own->branch == run->to.facts[own->partner].branch;
    }
    match->moves_an_id |= outcome.id != id;
    return map_get(&match->by_old_id, id) != MAP_MISSING ||
           (ARRAY_PUSH(match->entries, outcome) && map_put(&match->by_old_id, id, match->entries.count - 1));
}

bool tree_match_add(tree_match *match, const tree_outline *from, const tree_outline *to)
{
    matcher run = {0};
    run.failed = !side_open(&run.from, from) || !side_open(&run.to, to);
    if (!run.failed && from->items[0].kind == to->items[0].kind)
        pair(&run, 0, 0);
    for (uint32_t i = 0; i < from->count && !run.failed; i++) {
        if (run.from.facts[i].partner != NO_PARTNER)
            pair_children(&run, i, run.from.facts[i].partner);
        run.failed |= !note_outcome(&run, i, match);
    }
    side_close(&run.from);
    side_close(&run.to);
    return !run.failed;
}

void tree_match_free(tree_match *match)
{
    ARRAY_FREE(match->entries);
    map_free(&match->by_old_id);
}
