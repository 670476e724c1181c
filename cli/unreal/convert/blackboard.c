#include "cli/unreal/convert/blackboard.h"

#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/keys.h"
#include "cli/unreal/uasset/cursor.h"
#include "cli/unreal/uasset/names.h"

enum { MOST_PARENTS = 32, MOST_ENUMERATORS = 256, NAME_BYTES = 8 };

/* Blueprint enums keep their stored names, such as NewEnumerator2, when the designer renames them. */
static const char *display_name(const ue_value *properties, const char *stored, uint32_t position)
{
    const ue_value *shown = ue_member_items(properties, "DisplayNames");
    for (; shown && position; position--)
        shown = shown->next;
    for (const ue_value *pair = ue_member_items(properties, "DisplayNameMap"); pair; pair = pair->next) {
        const char *key = ue_member_text(pair, "Key");
        if (key && ue_same(key, ue_enumerator(stored)))
            shown = ue_member(pair, "Value");
    }
    return shown && shown->text && *shown->text ? shown->text : ue_enumerator(stored);
}

/* Each name is stored at the index of its number, so that the game's own numbers and Unreal's order both hold. */
typedef struct enum_values {
    const char *stored[MOST_ENUMERATORS], *shown[MOST_ENUMERATORS];
    uint32_t count;
} enum_values;

static bool read_enumerators(const ue_object *object, enum_values *values, error *why)
{
    const ue_value *properties = ue_properties(object, NULL);
    if (!properties || !ue_same(object->class_name, "UserDefinedEnum"))
        return FAIL(why, ERROR_DAMAGED, "is no enum, or is damaged");
    ue_cursor cursor = {.in = reader_of(properties->after), .package = object->package};
    uint32_t count = ue_read_count(&cursor, NAME_BYTES + 1);
    bool is_wide = cursor.in.rest.size >= (size_t)count * (NAME_BYTES + sizeof(int64_t)); /* A byte before 4.15. */
    for (uint32_t i = 0; i < count && !cursor.in.failed; i++) {
        const char *stored = ue_read_name(&cursor), *suffix = strrchr(stored, '_');
        uint64_t number = is_wide ? reader_u64(&cursor.in) : reader_u8(&cursor.in);
        if (i == count - 1 && suffix && ue_same(suffix, "_MAX"))
            break;
        if (number >= MOST_ENUMERATORS || i >= MOST_ENUMERATORS)
            return FAIL(why, ERROR_DAMAGED, "has a value that a key cannot hold");
        values->stored[number] = stored;
        values->shown[number] = display_name(properties, stored, i);
        if (number >= values->count)
            values->count = (uint32_t)number + 1;
    }
    return (!cursor.in.failed && values->count) || FAIL(why, ERROR_DAMAGED, "is empty or damaged");
}

static bool read_enum(struct conversion *conversion, const ue_package *from, const ue_object *target,
                      enum_values *values, error *why)
{
    if (ue_starts(ue_package_name(target), "/Script/"))
        return FAIL(why, ERROR_NOT_FOUND, "is C++, and so in no asset");
    const ue_object *object = ue_project_resolve(&conversion->importer->project, from, target, why);
    if (!object || !read_enumerators(object, values, why))
        return false;
    for (uint32_t i = 0; i < values->count; i++) {
        const char **name = &values->shown[i];
        *name = *name ? convert_name(conversion, *name) : convert_format(conversion, "Unused_%u", i);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (ue_same(values->shown[earlier], *name))
                *name = convert_format(conversion, "%s_%u", *name, i);
    }
    return true;
}

static const ue_object *find_enum(const ue_object *objects, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (ue_same(objects[i].class_name, "UserDefinedEnum") && ue_same(objects[i].name, name))
            return &objects[i];
    return NULL;
}

/* A property names its enum but not the enum's package. Its own asset, or a Blueprint or blackboard, may import it. */
static bool read_enum_named(struct conversion *conversion, const ue_package *from, const char *name,
                            enum_values *values, error *why)
{
    const ue_project *project = &conversion->importer->project;
    const ue_object *target = find_enum(from->imports, from->import_count, name);
    for (uint32_t i = 0; !target && i < project->assets.count; i++) {
        from = &project->assets.items[i]->package;
        target = find_enum(from->imports, from->import_count, name);
    }
    return target ? read_enum(conversion, from, target, values, why) : FAIL(why, ERROR_NOT_FOUND, "was not found");
}

const char *convert_enumerator(struct conversion *conversion, const ue_value *value)
{
    const char *own = ue_enumerator(value->text);
    if (own == value->text || !ue_starts(own, "NewEnumerator"))
        return own;
    const char *name = convert_format(conversion, "%.*s", (int)(own - value->text - 2), value->text);
    enum_values values = {0};
    error why;
    if (read_enum_named(conversion, value->package, name, &values, &why)) {
        for (uint32_t number = 0; number < values.count; number++)
            if (values.stored[number] && ue_same(values.stored[number], value->text))
                return values.shown[number];
        error_set(&why, ERROR_NOT_FOUND, "lacks the value");
    }
    convert_warn(conversion, NULL, "the enum %s %s: a param has the stored name %s", name, why.text, own);
    return own;
}

/* Without its values an enum is still a number, and compares as one. */
static void read_enum_key(struct conversion *conversion, const ue_value *type, import_key *key)
{
    const ue_object *target = ue_member_object(type, "EnumType");
    enum_values values = {0};
    error why;
    if (target && read_enum(conversion, type->package, target, &values, &why)) {
        const char **items = convert_alloc(conversion, values.count, sizeof *items);
        if (items)
            key->def.values = (text_list){memcpy(items, values.shown, values.count * sizeof *items), values.count};
        return;
    }
    *key = (import_key){.unreal = key->unreal, .types = KEYS_OF(KEY_INT), .source = KEY_UNTYPED};
    key->cause = target ? convert_format(conversion, "has the enum %s, which %s", target->name, why.text)
                        : "is an enum whose values are not known";
}

static void read_default(struct conversion *conversion, const ue_value *type, import_key *key)
{
    const ue_value *value = ue_member(type, key->def.type == KEY_BOOL ? "bDefaultValue" : "DefaultValue");
    if (!value)
        value = ue_member(type, "DefaultValue");
    if (key->def.type == KEY_VECTOR || key->def.type == KEY_ROTATOR) {
        if (!ue_member_int(type, "bUseDefaultValue"))
            return;
        key->def.initial.cleared = false;
    }
    if (!key->is_settled)
        key->has_fallback = ue_number(value, &key->fallback);
    else if (value && !convert_key_value(conversion, value, &key->def, &key->def.initial))
        convert_warn(conversion, NULL, "the key %s cannot hold its default: it has none", key->unreal);
}

static import_key read_key(struct conversion *conversion, const char *name, const ue_object *type_object)
{
    static const char stem[] = "BlackboardKeyType_";
    import_key key = {.unreal = name, .types = KEYS_ANY, .source = KEY_UNTYPED, .cause = "has no type"};
    if (!type_object)
        return key;
    const char *class_name = type_object->class_name;
    int type = ue_starts(class_name, stem) ? key_type_of_suffix(class_name + strlen(stem)) : -1;
    const ue_value *properties = ue_properties(type_object, NULL);
    if (type < 0 || !properties) {
        key.cause =
            convert_format(conversion, "is a %s, which %s", class_name, properties ? "Copse lacks" : "is damaged");
        return key;
    }
    key = (import_key){.unreal = name, .types = KEYS_OF(type), .is_settled = true, .def.type = (key_type)type};
    key.def.initial = (key_value){.type = key.def.type, .cleared = true};
    if (type == KEY_ENUM)
        read_enum_key(conversion, properties, &key);
    read_default(conversion, properties, &key);
    return key;
}

static void add_entry(struct conversion *conversion, const char *board, const ue_object *oldest, const ue_value *entry)
{
    const char *name = ue_member_text(entry, "EntryName");
    if (ue_is_none(name)) {
        convert_warn(conversion, board, "a key has no name: left out");
        return;
    }
    key_index earlier = keys_find(conversion->tree, name);
    if (earlier != KEY_NONE) {
        if (earlier != KEY_SELF)
            convert_warn(conversion, board, "the key %s is declared twice: the first counts", name);
        return;
    }
    import_key key = read_key(conversion, name, ue_member_object(entry, "KeyType"));
    key.synced_in = ue_member_int(entry, "bInstanceSynced") ? oldest : NULL;
    key.def.shared = key.synced_in ? SCOPE_WORLD : SCOPE_ACTOR;
    keys_add(conversion, key);
}

static void add_blackboard(struct conversion *conversion, const ue_value *reference, const ue_object **chain, int depth)
{
    error why;
    const char *package = ue_package_name(reference->object);
    const ue_object *board =
        ue_project_resolve(&conversion->importer->project, reference->package, reference->object, &why);
    const ue_value *properties = board ? ue_properties(board, &why) : NULL;
    if (board && !properties) {
        report_error(&conversion->tree->found, (source_place){.file = ue_asset_of(board->package)->path}, "%s",
                     why.text);
        error_set(&why, ERROR_DAMAGED, "cannot be read");
    }
    bool is_usable = properties && (ue_same(board->class_name, "BlackboardData") ||
                                    FAIL(&why, ERROR_INVALID, "is a %s", board->class_name));
    for (int i = 0; is_usable && i < depth; i++)
        if (chain[i] == board || depth == MOST_PARENTS)
            is_usable = FAIL(&why, ERROR_INVALID, "is its own ancestor");
    if (!is_usable) {
        convert_warn(conversion, NULL, "the blackboard %s %s: keys are inferred from their use", package, why.text);
        return;
    }
    chain[depth] = board;
    if (ue_member_object(properties, "Parent"))
        add_blackboard(conversion, ue_member(properties, "Parent"), chain, depth + 1);
    while (depth + 1 < MOST_PARENTS && chain[depth + 1])
        depth++;
    uint32_t count;
    for (const ue_value *entry = convert_items(conversion, ue_member(properties, "Keys"), &count); entry;
         entry = entry->next)
        add_entry(conversion, board->name, chain[depth], entry);
}

void convert_blackboard(struct conversion *conversion)
{
    import_key self = {.unreal = "SelfActor", .types = KEYS_OF(KEY_ACTOR), .is_settled = true, .def.type = KEY_ACTOR};
    self.def.initial = (key_value){.type = KEY_ACTOR, .cleared = true};
    keys_add(conversion, self);
    const ue_value *reference = ue_member(convert_properties(conversion, conversion->tree->object), "BlackboardAsset");
    const ue_object *chain[MOST_PARENTS] = {0};
    if (reference && reference->object)
        add_blackboard(conversion, reference, chain, 0);
    else
        convert_warn(conversion, NULL, "the tree has no blackboard: keys are inferred from their use");
}
