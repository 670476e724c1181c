#include "cli/unreal/convert/keys.h"

#include "cli/unreal/uasset/names.h"
#include "core/base/limits.h"

#include <math.h>

key_index keys_find(const imported_tree *tree, const char *unreal)
{
    for (uint32_t i = 0; i < tree->keys.count; i++)
        if (ue_same(tree->keys.items[i].unreal, unreal))
            return (key_index)i;
    return KEY_NONE;
}

const import_key *keys_with_copse_name(const imported_tree *tree, const char *name)
{
    ARRAY_EACH (each, tree->keys)
        if (strcmp(each->def.name, name) == 0)
            return each;
    return NULL;
}

static void settle_as(import_key *key, key_type type)
{
    key->is_settled = true;
    key->types = KEYS_OF(type);
    key->def.type = type;
    bool fits =
        key->types & KEYS_NUMBER || (type == KEY_ENUM && key->fallback >= 0 && key->fallback < key->def.values.count);
    key->def.initial = (key_value){.type = type, .cleared = !key->has_fallback || !fits};
    if (key->def.initial.cleared)
        return;
    if (type != KEY_FLOAT)
        key->def.initial.integer = (int32_t)lround(fmin(key->fallback, INT32_MAX));
    else
        key->def.initial.real = (float)key->fallback;
}

static void apply_override(struct conversion *conversion, import_key *key)
{
    key_override *overrides = overrides_for_key(&conversion->importer->overrides, key->unreal);
    if (!overrides && !(overrides = overrides_for_key(&conversion->importer->overrides, key->def.name)))
        return;
    overrides->is_used = true;
    key->def.values = overrides->def.values;
    key->source = KEY_DECLARED;
    settle_as(key, overrides->def.type);
    if (key->has_fallback && key->def.initial.cleared)
        convert_warn(conversion, NULL, "the key %s cannot hold its default: it has none", key->unreal);
}

key_index keys_add(struct conversion *conversion, import_key key)
{
    imported_tree *tree = conversion->tree;
    /* Keys outlive the pass that finds them, so they are allocated in the importer's storage. */
    arena *own = conversion->storage;
    conversion->storage = &conversion->importer->storage;
    key.unreal = convert_format(conversion, "%s", key.unreal);
    key.cause = convert_format(conversion, "%s", key.cause ? key.cause : "");
    const char *stem = key.def.name = convert_name(conversion, key.unreal);
    for (unsigned number = 2; !conversion->failed && keys_with_copse_name(tree, key.def.name); number++)
        key.def.name = convert_format(conversion, "%s_%u", stem, number);
    conversion->storage = own;
    if (!key.is_settled)
        apply_override(conversion, &key);
    if (tree->keys.count > LIMIT_TREE_KEYS)
        convert_fail(conversion, "the tree has more keys than the limit of %d", LIMIT_TREE_KEYS);
    else if (!conversion->failed && !ARRAY_PUSH(tree->keys, key))
        convert_fail(conversion, "out of memory");
    return conversion->failed ? KEY_SELF : (key_index)(tree->keys.count - 1);
}

key_index keys_use(struct conversion *conversion, const char *label, const char *unreal, uint32_t types)
{
    key_index found = keys_find(conversion->tree, unreal);
    if (found == KEY_NONE)
        return keys_add(conversion, (import_key){.unreal = unreal, .types = types, .source = KEY_USED, .cause = label});
    if (key_at(conversion, found)->types & types)
        key_at(conversion, found)->types &= types;
    return found;
}

static key_type likeliest_type(const import_key *key)
{
    static const struct {
        const char *word;
        key_type type;
    } hints[] = {{"rotat", KEY_ROTATOR},  {"class", KEY_CLASS},     {"range", KEY_FLOAT},     {"radius", KEY_FLOAT},
                 {"distance", KEY_FLOAT}, {"time", KEY_FLOAT},      {"speed", KEY_FLOAT},     {"count", KEY_INT},
                 {"index", KEY_INT},      {"location", KEY_VECTOR}, {"position", KEY_VECTOR}, {"dest", KEY_VECTOR},
                 {"point", KEY_VECTOR}};
    static const char *const questions[] = {"b", "Is", "Has", "Can", "Should"};
    static const key_type order[] = {KEY_ACTOR, KEY_VECTOR, KEY_INT,     KEY_FLOAT, KEY_STRING,
                                     KEY_NAME,  KEY_BOOL,   KEY_ROTATOR, KEY_CLASS};
    for (size_t i = 0; i < COUNT_OF(questions) && has_bit(key->types, KEY_BOOL); i++) {
        size_t size = strlen(questions[i]);
        if (strncmp(key->unreal, questions[i], size) == 0 && key->unreal[size] >= 'A' && key->unreal[size] <= 'Z')
            return KEY_BOOL;
    }
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (has_bit(key->types, hints[i].type) && strcasestr(key->unreal, hints[i].word))
            return hints[i].type;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (has_bit(key->types, order[i]))
            return order[i];
    return key->def.values.count ? KEY_ENUM : KEY_INT;
}

key_index keys_stand_in(struct conversion *conversion, uint32_t types)
{
    import_key key = {.unreal = "", .types = types};
    settle_as(&key, likeliest_type(&key));
    key.unreal = convert_format(conversion, "Unset_%s", key_type_names[key.def.type]);
    key_index found = keys_find(conversion->tree, key.unreal);
    return found != KEY_NONE ? found : keys_add(conversion, key);
}

/* Returns whether `key` has changed. */
static bool narrow_types(import_key *key, const import_key *from)
{
    uint32_t common = key->types & from->types;
    if (key->is_settled || !common || (common == key->types && !from->is_settled))
        return false;
    key->types = common;
    if (from->is_settled) {
        share_scope own = key->def.shared;
        key->def = from->def;
        key->def.shared = key->source == KEY_UNTYPED ? own : key->def.shared;
        key->is_settled = true;
        key->is_guess = from->is_guess;
    }
    return true;
}

static bool share_keys(imported_tree *tree, imported_tree *subtree, bool *changed)
{
    for (uint32_t i = 0; tree != subtree && i < subtree->keys.count; i++) {
        import_key *theirs = &subtree->keys.items[i], copy = *theirs;
        key_index own = keys_find(tree, theirs->unreal);
        if (own != KEY_NONE) {
            *changed |= narrow_types(&tree->keys.items[own], theirs);
            *changed |= narrow_types(theirs, &tree->keys.items[own]);
        } else if (tree->keys.count <= LIMIT_TREE_KEYS && !keys_with_copse_name(tree, copy.def.name)) {
            copy.source = KEY_OF_SUBTREE;
            copy.cause = subtree->name;
            if (!ARRAY_PUSH(tree->keys, copy))
                return false;
            *changed = true;
        }
    }
    return true;
}

/* Settles the keys whose uses leave only one type. With `may_guess` it settles the others too, one tree at a time, so
 * that the remaining trees can follow the guess. */
static bool settle_some(struct importer *importer, bool may_guess)
{
    bool changed = false;
    ARRAY_EACH (tree, importer->trees) {
        if (changed && may_guess)
            break;
        ARRAY_EACH (key, (*tree)->keys) {
            uint32_t choices = key->types == KEYS_OF(KEY_ENUM) ? key->types : key->types & ~KEYS_OF(KEY_ENUM);
            bool is_guess = choices & (choices - 1);
            if (key->is_settled || (is_guess && !may_guess))
                continue;
            key->is_guess = is_guess;
            settle_as(key, likeliest_type(key));
            changed = true;
        }
    }
    return changed;
}

bool keys_settle(struct importer *importer)
{
    for (bool changed = true; changed;) {
        changed = false;
        ARRAY_EACH (tree, importer->trees)
            ARRAY_EACH (call, (*tree)->calls)
                if (call->tree->state != TREE_SKIPPED && !share_keys(*tree, call->tree, &changed))
                    return false;
        changed = changed || settle_some(importer, false) || settle_some(importer, true);
    }
    return true;
}

const char *keys_conflict(const imported_tree *tree, const imported_tree *subtree)
{
    ARRAY_EACH (theirs, subtree->keys) {
        const import_key *own = keys_with_copse_name(tree, theirs->def.name);
        if (!own || !key_types_match(&own->def, &theirs->def) ||
            (theirs->def.shared != SCOPE_ACTOR && own->def.shared != theirs->def.shared))
            return theirs->def.name;
    }
    return NULL;
}

static void warn_of_key(struct conversion *conversion, const import_key *key)
{
    const char *type = key_type_names[key->def.type];
    const char *basis = key->is_guess ? "a guess; the overrides file can give its type" : "as its use shows";
    if (strcasecmp(key->def.name, key->unreal) != 0)
        convert_warn(conversion, NULL, "the key \"%s\" is now %s", key->unreal, key->def.name);
    if (key->source == KEY_USED)
        convert_warn(conversion, key->cause, "no blackboard has the key %s: it is declared as %s (%s)", key->def.name,
                     type, basis);
    else if (key->source == KEY_UNTYPED)
        convert_warn(conversion, NULL,
                     "the key %s %s: it is declared as %s; the overrides file can give its type or values",
                     key->def.name, key->cause, type);
    else if (key->source == KEY_OF_SUBTREE)
        convert_warn(conversion, NULL, "the key %s is added, because the subtree %s has it", key->def.name, key->cause);
}

/* Unreal syncs a key only between related blackboards. Copse has one value for each name and type. */
static void warn_of_wider_sync(struct conversion *conversion, const import_key *key)
{
    ARRAY_EACH (other, conversion->importer->trees) {
        const import_key *theirs = key->synced_in ? keys_with_copse_name(*other, key->def.name) : NULL;
        if ((*other)->state == TREE_DONE && theirs && theirs->synced_in && theirs->synced_in != key->synced_in &&
            key_types_match(&theirs->def, &key->def)) {
            convert_warn(conversion, NULL, "the key %s is also shared with %s here, whose blackboard is unrelated",
                         key->def.name, (*other)->name);
            return;
        }
    }
}

void keys_finish(struct conversion *conversion, tree_def *def)
{
    def->keys = convert_alloc(conversion, conversion->tree->keys.count, sizeof *def->keys);
    ARRAY_EACH (each, conversion->tree->keys) {
        warn_of_key(conversion, each);
        warn_of_wider_sync(conversion, each);
        if (def->keys)
            def->keys[def->key_count++] = each->def;
    }
}
