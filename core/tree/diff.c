/* Siblings are paired by ever weaker likeness, so that an insertion or a rename shows as one change. */
#include "core/tree/diff.h"

#include "core/base/hash.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/tree/format_value.h"
#include "core/tree/node_params.h"
#include "core/tree/signature.h"

#define UNPAIRED UINT32_MAX

const char *const change_kind_names[] = {"added", "removed", "changed", "moved", NULL};

typedef enum likeness { SAME_BRANCH, SAME_NODE, SAME_NAME, SAME_BUT_NAME, LIKENESS_COUNT } likeness;

typedef struct differ {
    tree_def before; /* A shallow copy in the other's unit, so that equal lengths are spelled alike. */
    const tree_def *after;
    tree_changes *changes;
    buffer path, old_text, new_text;
    bool out_of_memory;
} differ;

typedef struct sibling {
    uint32_t partner;
    uint32_t link; /* The next alike, while pairing; then the one before it in a run that kept its order. */
    bool in_order, shares_name;
} sibling;

typedef struct side {
    const tree_def *tree;
    node_def_list list;
    sibling *siblings;
} side;

static const char *keep(differ *diff, buffer *text)
{
    const char *copy = arena_text(&diff->changes->storage, text->bytes, text->size);
    diff->out_of_memory |= !copy;
    return copy ? copy : "";
}

/* Records a change from old_text to new_text, unless they are equal, and empties them. */
static void record(differ *diff, change_kind kind, const char *field)
{
    diff->out_of_memory |= diff->path.failed || diff->old_text.failed || diff->new_text.failed;
    if (kind == CHANGE_MOVED || !text_equal(buffer_span(&diff->old_text), buffer_span(&diff->new_text))) {
        tree_change change = {kind, keep(diff, &diff->path), field, keep(diff, &diff->old_text),
                              keep(diff, &diff->new_text)};
        diff->out_of_memory |= !ARRAY_PUSH(diff->changes->list, change);
    }
    buffer_clear(&diff->old_text);
    buffer_clear(&diff->new_text);
}

static void compare_texts(differ *diff, const char *field, const char *before, const char *after)
{
    buffer_printf(&diff->old_text, "%s", before);
    buffer_printf(&diff->new_text, "%s", after);
    record(diff, CHANGE_CHANGED, field);
}

static uint64_t fingerprint(const tree_def *tree, const node_def *node, likeness level)
{
    uint64_t hash = level == SAME_NAME ? (uintptr_t)node->type : node_def_signature(tree, node);
    if (level != SAME_BUT_NAME)
        hash = hash_add_span(hash, span_of(node->name));
    const node_def_list lists[] = {node->decorators, node->services, node->children};
    for (size_t list = 0; list < COUNT_OF(lists) && level == SAME_BRANCH; list++)
        for (uint32_t i = 0; i < lists[list].count; i++)
            hash = hash_add(hash_add(hash, list), fingerprint(tree, &lists[list].items[i], level));
    return hash;
}

static void pair_alike(differ *diff, const side *old, const side *now, likeness level)
{
    map first_alike = {0};
    for (uint32_t i = old->list.count; i--;) {
        if (old->siblings[i].partner != UNPAIRED)
            continue;
        uint64_t hash = fingerprint(old->tree, &old->list.items[i], level);
        old->siblings[i].link = map_get(&first_alike, hash);
        diff->out_of_memory |= !map_put(&first_alike, hash, i);
    }
    for (uint32_t i = 0; i < now->list.count && first_alike.count; i++) {
        if (now->siblings[i].partner != UNPAIRED)
            continue;
        uint64_t hash = fingerprint(now->tree, &now->list.items[i], level);
        uint32_t partner = map_get(&first_alike, hash);
        if (partner == MAP_MISSING)
            continue;
        now->siblings[i].partner = partner;
        old->siblings[partner].partner = i;
        if (old->siblings[partner].link == MAP_MISSING)
            map_remove(&first_alike, hash);
        else
            map_put(&first_alike, hash, old->siblings[partner].link);
    }
    map_free(&first_alike);
}

/* Marks the longest run of pairs that kept their order. The others have moved. */
static void mark_in_order(differ *diff, const side *now)
{
    uint32_t *ends = calloc(now->list.count + 1, sizeof *ends), longest = 0; /* The best end for each length. */
    diff->out_of_memory |= !ends;
    for (uint32_t i = 0; ends && i < now->list.count; i++) {
        if (now->siblings[i].partner == UNPAIRED)
            continue;
        uint32_t low = 0, high = longest;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            if (now->siblings[ends[middle]].partner < now->siblings[i].partner)
                low = middle + 1;
            else
                high = middle;
        }
        now->siblings[i].link = low ? ends[low - 1] : UNPAIRED;
        ends[low] = i;
        longest += low == longest;
    }
    for (uint32_t i = longest ? ends[longest - 1] : UNPAIRED; i != UNPAIRED; i = now->siblings[i].link)
        now->siblings[i].in_order = true;
    free(ends);
}

static void prepare_side(differ *diff, const side *each)
{
    map by_name = {0};
    for (uint32_t i = 0; i < each->list.count; i++) {
        uint64_t hash = hash_add_span(0, span_of(each->list.items[i].name));
        uint32_t namesake = map_get(&by_name, hash);
        each->siblings[i].partner = UNPAIRED;
        if (namesake != MAP_MISSING)
            each->siblings[i].shares_name = each->siblings[namesake].shares_name = true;
        diff->out_of_memory |= !map_put(&by_name, hash, i);
    }
    map_free(&by_name);
}

static void step_to(differ *diff, size_t parent_size, const side *each, uint32_t index)
{
    const node_def *node = &each->list.items[index];
    diff->path.size = parent_size;
    buffer_printf(&diff->path, "%c%s", node->type->role <= ROLE_TASK ? '/' : '@', node->name);
    if (each->siblings[index].shares_name)
        buffer_printf(&diff->path, "[%u]", index + 1);
}

static void count_item(const node_def *node, const node_def *parent, void *count)
{
    (void)node;
    *(uint32_t *)count += parent != NULL;
}

static void summarise(buffer *out, const tree_def *tree, const node_def *node)
{
    buffer_printf(out, "%s", node->type->name);
    PARAMS_EACH (info, node->type) {
        if (node_param_is_implied(tree, node, info, ABORTS_NONE))
            continue;
        buffer_printf(out, ", %s ", info->name);
        format_param(out, tree, node, info, NOTATION_YAML);
    }
    uint32_t inside = 0;
    node_def_walk(node, count_item, &inside);
    if (inside)
        buffer_printf(out, " (and %u inside)", inside);
}

static void compare_nodes(differ *diff, const node_def *before, const node_def *after);

static void compare_sides(differ *diff, const side *old, const side *now)
{
    size_t parent_size = diff->path.size;
    prepare_side(diff, old);
    prepare_side(diff, now);
    for (likeness level = SAME_BRANCH; level < LIKENESS_COUNT; level++)
        pair_alike(diff, old, now, level);
    mark_in_order(diff, now);
    for (uint32_t i = 0; i < old->list.count; i++) {
        if (old->siblings[i].partner != UNPAIRED)
            continue;
        step_to(diff, parent_size, old, i);
        summarise(&diff->old_text, old->tree, &old->list.items[i]);
        record(diff, CHANGE_REMOVED, "");
    }
    for (uint32_t i = 0; i < now->list.count; i++) {
        uint32_t partner = now->siblings[i].partner;
        step_to(diff, parent_size, now, i);
        if (partner == UNPAIRED) {
            summarise(&diff->new_text, now->tree, &now->list.items[i]);
            record(diff, CHANGE_ADDED, "");
            continue;
        }
        if (!now->siblings[i].in_order) {
            buffer_printf(&diff->old_text, "%u", partner + 1);
            buffer_printf(&diff->new_text, "%u", i + 1);
            record(diff, CHANGE_MOVED, "");
        }
        compare_nodes(diff, &old->list.items[partner], &now->list.items[i]);
    }
    diff->path.size = parent_size;
}

static void compare_lists(differ *diff, node_def_list before, node_def_list after)
{
    if (diff->out_of_memory || (!before.count && !after.count))
        return;
    sibling *siblings = calloc((size_t)before.count + after.count, sizeof *siblings);
    if (siblings)
        compare_sides(diff, &(side){&diff->before, before, siblings},
                      &(side){diff->after, after, siblings + before.count});
    else
        diff->out_of_memory = true;
    free(siblings);
}

static void spell_effective(buffer *out, const tree_def *tree, const node_def *node, const char *name)
{
    const param_info *info = node_type_param(node->type, name);
    if (info)
        format_param(out, tree, node, info, NOTATION_YAML);
    else
        buffer_printf(out, "null");
}

/* Only roots can differ in type. */
static void compare_nodes(differ *diff, const node_def *before, const node_def *after)
{
    compare_texts(diff, "type", before->type->name, after->type->name);
    if (strcmp(before->name, node_default_name(before)) != 0 || strcmp(after->name, node_default_name(after)) != 0)
        compare_texts(diff, "name", before->name, after->name);
    PARAMS_EACH (info, after->type) {
        spell_effective(&diff->old_text, &diff->before, before, info->name);
        spell_effective(&diff->new_text, diff->after, after, info->name);
        record(diff, CHANGE_CHANGED, info->name);
    }
    compare_lists(diff, before->decorators, after->decorators);
    compare_lists(diff, before->services, after->services);
    compare_lists(diff, before->children, after->children);
}

static void step_to_key(differ *diff, const key_def *key)
{
    diff->path.size = 0;
    buffer_printf(&diff->path, "blackboard/%s", key->name);
}

static void compare_key(differ *diff, const key_def *before, const key_def *after)
{
    compare_texts(diff, "type", key_type_names[before->type], key_type_names[after->type]);
    format_texts(&diff->old_text, before->values, NOTATION_YAML);
    format_texts(&diff->new_text, after->values, NOTATION_YAML);
    record(diff, CHANGE_CHANGED, "values");
    format_key_value(&diff->old_text, before, &before->initial, NOTATION_YAML);
    format_key_value(&diff->new_text, after, &after->initial, NOTATION_YAML);
    record(diff, CHANGE_CHANGED, "default");
    compare_texts(diff, "shared", share_scope_names[before->shared], share_scope_names[after->shared]);
}

static void compare_blackboards(differ *diff)
{
    const tree_def *before = &diff->before, *after = diff->after;
    for (const key_def *key = before->keys; key < before->keys + before->key_count; key++) {
        if (tree_find_key(after, span_of(key->name)) != KEY_NONE)
            continue;
        step_to_key(diff, key);
        buffer_printf(&diff->old_text, "%s", key_type_names[key->type]);
        record(diff, CHANGE_REMOVED, "");
    }
    for (const key_def *key = after->keys; key < after->keys + after->key_count; key++) {
        key_index old = tree_find_key(before, span_of(key->name));
        step_to_key(diff, key);
        if (old != KEY_NONE) {
            compare_key(diff, &before->keys[old], key);
        } else {
            buffer_printf(&diff->new_text, "%s", key_type_names[key->type]);
            record(diff, CHANGE_ADDED, "");
        }
    }
}

bool tree_diff(const tree_def *before, const tree_def *after, tree_changes *changes)
{
    differ diff = {.before = *before, .after = after, .changes = changes};
    diff.before.unit = after->unit;
    buffer_printf(&diff.path, "tree");
    compare_texts(&diff, "name", before->name, after->name);
    compare_texts(&diff, "unit", length_unit_names[before->unit], length_unit_names[after->unit]);
    compare_blackboards(&diff);
    diff.path.size = 0;
    buffer_printf(&diff.path, "%s", after->root.name);
    compare_nodes(&diff, &before->root, &after->root);
    buffer_free(&diff.path);
    buffer_free(&diff.old_text);
    buffer_free(&diff.new_text);
    return !diff.out_of_memory;
}

void tree_changes_print(const tree_changes *changes, buffer *out)
{
    buffer line = {0};
    for (uint32_t i = 0; i < changes->list.count; i++) {
        const tree_change *each = &changes->list.items[i];
        line.size = 0;
        if (each->kind == CHANGE_ADDED)
            buffer_printf(&line, "+ %s: %s", each->path, each->after);
        else if (each->kind == CHANGE_REMOVED)
            buffer_printf(&line, "- %s: %s", each->path, each->before);
        else if (each->kind == CHANGE_MOVED)
            buffer_printf(&line, "> %s: moved from position %s to %s", each->path, each->before, each->after);
        else
            buffer_printf(&line, "~ %s: %s %s -> %s", each->path, each->field, each->before, each->after);
        text_put_printable(out, buffer_span(&line));
        buffer_put_u8(out, '\n');
    }
    out->failed |= line.failed;
    buffer_free(&line);
}

void tree_changes_free(tree_changes *changes)
{
    ARRAY_FREE(changes->list);
    arena_free(&changes->storage);
}
