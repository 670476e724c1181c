#include "cli/unreal/uasset/property.h"

#include "cli/unreal/uasset/cursor.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/array.h"

#include <stdio.h>

enum { MOST_DEPTH = 32, GUID_BYTES = 16, NAME_BYTES = 8, TYPE_BYTES = NAME_BYTES + 4 };
enum { TAG_HAS_INDEX = 0x01, TAG_HAS_GUID = 0x02, TAG_HAS_EXTENSION = 0x04, TAG_IS_TRUE = 0x10 };
enum { TEXT_PLAIN = 0, TEXT_INVARIANT = 0xFF };

/* Such as ArrayProperty(StructProperty(Vector)). Before 5.4 a tag names only some of the inner types. */
typedef struct type_name {
    const char *name;
    struct type_name *inner[2];
} type_name;

typedef struct tag {
    const char *name;
    type_name *type;
    uint32_t size, index;
    bool truth;
} tag;

static void read_value(ue_cursor *cursor, type_name *type, int depth, ue_value *value);
static void read_members(ue_cursor *cursor, int depth, ue_value *parent);

static bool is(const type_name *type, const char *name)
{
    return type && ue_same(type->name, name);
}

static const char *struct_name(const type_name *type)
{
    return type->inner[0] ? type->inner[0]->name : "";
}

static type_name *read_bare_type(ue_cursor *cursor)
{
    type_name *type = ue_allocate(cursor, 1, sizeof *type);
    if (type)
        type->name = ue_read_name(cursor);
    return type;
}

static type_name *read_complete_type(ue_cursor *cursor, int depth)
{
    if (depth > MOST_DEPTH)
        ue_fault(cursor, "has a type that is nested too deeply");
    type_name *type = read_bare_type(cursor);
    uint32_t count = ue_read_count(cursor, TYPE_BYTES);
    for (uint32_t i = 0; type && i < count && !cursor->in.failed; i++) {
        type_name *inner = read_complete_type(cursor, depth + 1);
        if (i < COUNT_OF(type->inner))
            type->inner[i] = inner;
    }
    return type;
}

static void read_new_tag(ue_cursor *cursor, tag *found)
{
    found->type = read_complete_type(cursor, 0);
    found->size = reader_u32(&cursor->in);
    uint8_t flags = reader_u8(&cursor->in);
    if (flags & TAG_HAS_INDEX)
        found->index = reader_u32(&cursor->in);
    if (flags & TAG_HAS_GUID)
        reader_take(&cursor->in, GUID_BYTES);
    if (flags & TAG_HAS_EXTENSION)
        ue_fault(cursor, "has a property with an extension, which cannot be read");
    found->truth = flags & TAG_IS_TRUE;
}

static void read_old_tag(ue_cursor *cursor, tag *found)
{
    type_name *type = found->type = read_bare_type(cursor);
    found->size = reader_u32(&cursor->in);
    found->index = reader_u32(&cursor->in);
    if (is(type, "StructProperty") || is(type, "ByteProperty") || is(type, "EnumProperty") ||
        is(type, "ArrayProperty") || is(type, "SetProperty") || is(type, "MapProperty"))
        type->inner[0] = read_bare_type(cursor);
    if (is(type, "MapProperty"))
        type->inner[1] = read_bare_type(cursor);
    if (is(type, "StructProperty"))
        reader_take(&cursor->in, GUID_BYTES);
    if (is(type, "BoolProperty"))
        found->truth = reader_u8(&cursor->in);
    if (reader_u8(&cursor->in))
        reader_take(&cursor->in, GUID_BYTES);
}

/* False at the end of the tags, and after a fault. */
static bool read_tag(ue_cursor *cursor, tag *found)
{
    *found = (tag){.name = ue_read_name(cursor)};
    if (cursor->in.failed || ue_same(found->name, "None"))
        return false;
    if (cursor->package->version >= UE_COMPLETE_TYPE_NAMES)
        read_new_tag(cursor, found);
    else
        read_old_tag(cursor, found);
    return found->type && !cursor->in.failed;
}

/* Adds a value at `*end`, and moves that on. */
static ue_value *append(ue_cursor *cursor, ue_value ***end, const char *name)
{
    ue_value *value = ue_allocate(cursor, 1, sizeof *value);
    if (value) {
        *value = (ue_value){.name = name, .type = "", .package = cursor->package};
        **end = value;
        *end = &value->next;
    }
    return value;
}

static void read_real(ue_cursor *cursor, bool is_double, ue_value *value)
{
    value->kind = UE_REAL;
    if (is_double) {
        reader_copy(&cursor->in, &value->real, sizeof value->real);
        return;
    }
    float stored;
    reader_copy(&cursor->in, &stored, sizeof stored);
    /* Finds the shortest spelling that gives the same float: the designer typed 0.1, not 0.100000001490116. */
    for (int digits = 1; digits <= 9; digits++) {
        char spelt[32];
        snprintf(spelt, sizeof spelt, "%.*g", digits, (double)stored);
        value->real = strtod(spelt, NULL);
        if (strtof(spelt, NULL) == stored)
            break;
    }
}

static void read_integer(ue_cursor *cursor, size_t size, bool is_signed, ue_value *value)
{
    uint64_t bits = 0, sign = UINT64_C(1) << (8 * size - 1);
    reader_copy(&cursor->in, &bits, size);
    value->kind = UE_INT;
    value->integer = (int64_t)(is_signed ? (bits ^ sign) - sign : bits);
}

static void set_text(ue_value *value, ue_kind kind, const char *text)
{
    value->kind = kind;
    value->text = text;
}

static const char *read_localised_text(ue_cursor *cursor)
{
    reader_u32(&cursor->in); /* Flags. */
    uint8_t history = reader_u8(&cursor->in);
    if (history == TEXT_INVARIANT)
        return cursor->in.rest.size && reader_u32(&cursor->in) ? ue_read_string(cursor) : "";
    if (history != TEXT_PLAIN)
        ue_fault(cursor, NULL);
    ue_read_string(cursor); /* The namespace. */
    ue_read_string(cursor); /* The key. */
    return ue_read_string(cursor);
}

static const char *read_soft_reference(ue_cursor *cursor)
{
    if (!cursor->package->soft_path_count)
        return ue_read_soft_path(cursor);
    uint32_t index = reader_u32(&cursor->in);
    if (index < cursor->package->soft_path_count)
        return cursor->package->soft_paths[index];
    ue_fault(cursor, NULL);
    return "";
}

/* The engine's structs that are a row of numbers with no tags. */
static bool read_numbers(ue_cursor *cursor, ue_value *value)
{
    enum number { COORDINATE, FLOAT, INT, BYTE };
    static const struct {
        const char *name;
        int count;
        enum number number;
    } rows[] = {{"Vector", 3, COORDINATE},  {"Rotator", 3, COORDINATE}, {"Vector2D", 2, COORDINATE},
                {"Vector4", 4, COORDINATE}, {"Quat", 4, COORDINATE},    {"Vector3f", 3, FLOAT},
                {"LinearColor", 4, FLOAT},  {"IntPoint", 2, INT},       {"IntVector", 3, INT},
                {"Guid", 4, INT},           {"Color", 4, BYTE}};
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        if (!ue_same(value->type, rows[row].name))
            continue;
        enum number number = rows[row].number;
        ue_value **end = &value->first, *item;
        value->kind = UE_LIST;
        for (int i = 0; i < rows[row].count && (item = append(cursor, &end, "")); i++) {
            if (number == INT || number == BYTE)
                read_integer(cursor, number == INT ? 4 : 1, number == INT, item);
            else
                read_real(cursor, number == COORDINATE && cursor->package->version >= UE_DOUBLE_VECTORS, item);
        }
        return true;
    }
    return false;
}

static void read_items(ue_cursor *cursor, uint32_t count, type_name *type, int depth, ue_value *list)
{
    ue_value **end = &list->first, *item;
    list->kind = UE_LIST;
    for (uint32_t i = 0; i < count && !cursor->in.failed && (item = append(cursor, &end, "")); i++)
        read_value(cursor, type, depth + 1, item);
}

static void read_struct(ue_cursor *cursor, const char *name, int depth, ue_value *value)
{
    value->type = name;
    if (ue_same(name, "GameplayTagContainer"))
        read_items(cursor, ue_read_count(cursor, NAME_BYTES), &(type_name){.name = "NameProperty"}, depth, value);
    else if (ue_same(name, "SoftObjectPath") || ue_same(name, "SoftClassPath"))
        set_text(value, UE_TEXT, read_soft_reference(cursor));
    else if (!read_numbers(cursor, value))
        read_members(cursor, depth + 1, value);
}

static void read_array(ue_cursor *cursor, type_name *type, int depth, ue_value *list)
{
    uint32_t count = ue_read_count(cursor, 1);
    if (cursor->package->version < UE_COMPLETE_TYPE_NAMES) {
        tag inner;
        if (is(type->inner[0], "StructProperty") && read_tag(cursor, &inner))
            type->inner[0] = inner.type;
        else if (is(type->inner[0], "ByteProperty") && cursor->in.rest.size != count)
            type->inner[0]->name = "EnumProperty";
    }
    read_items(cursor, count, type->inner[0], depth, list);
}

/* Sets and maps are stored as changes to the class's default. One that removes entries cannot be read alone. */
static uint32_t read_added_count(ue_cursor *cursor)
{
    if (reader_u32(&cursor->in))
        ue_fault(cursor, NULL);
    return ue_read_count(cursor, 1);
}

static void read_map(ue_cursor *cursor, type_name *type, int depth, ue_value *list)
{
    static const char *const parts[] = {"Key", "Value"};
    uint32_t count = read_added_count(cursor);
    ue_value **end = &list->first, *pair;
    list->kind = UE_LIST;
    for (uint32_t i = 0; i < count && !cursor->in.failed && (pair = append(cursor, &end, "")); i++) {
        ue_value **pair_end = &pair->first, *part;
        pair->kind = UE_STRUCT;
        for (size_t side = 0; side < COUNT_OF(parts) && (part = append(cursor, &pair_end, parts[side])); side++)
            read_value(cursor, type->inner[side], depth + 1, part);
    }
}

static bool read_scalar(ue_cursor *cursor, const type_name *type, ue_value *value)
{
    static const struct {
        const char *name;
        uint8_t size;
        bool is_signed;
    } integers[] = {{"IntProperty", 4, true},    {"Int8Property", 1, true},    {"Int16Property", 2, true},
                    {"Int64Property", 8, true},  {"UInt16Property", 2, false}, {"UInt32Property", 4, false},
                    {"UInt64Property", 8, false}};
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        if (is(type, integers[i].name)) {
            read_integer(cursor, integers[i].size, integers[i].is_signed, value);
            return true;
        }
    if (is(type, "FloatProperty") || is(type, "DoubleProperty")) {
        read_real(cursor, is(type, "DoubleProperty"), value);
    } else if (is(type, "BoolProperty")) {
        value->kind = UE_BOOL;
        value->integer = reader_u8(&cursor->in) != 0;
    } else if (is(type, "ByteProperty") && ue_is_none(struct_name(type))) {
        read_integer(cursor, 1, false, value);
    } else if (is(type, "ByteProperty") || is(type, "EnumProperty")) {
        set_text(value, UE_ENUM, ue_read_name(cursor));
    } else if (is(type, "NameProperty") || is(type, "StrProperty")) {
        set_text(value, UE_TEXT, is(type, "NameProperty") ? ue_read_name(cursor) : ue_read_string(cursor));
    } else if (is(type, "ObjectProperty") || is(type, "ClassProperty")) {
        value->kind = UE_OBJECT;
        value->object = ue_read_ref(cursor);
    } else {
        return false;
    }
    return true;
}

static void read_value(ue_cursor *cursor, type_name *type, int depth, ue_value *value)
{
    if (!type || depth > MOST_DEPTH) {
        ue_fault(cursor, "has a property without a type, or one that is nested too deeply");
        return;
    }
    value->type = type->name;
    if (is(type, "StructProperty"))
        read_struct(cursor, struct_name(type), depth, value);
    else if (is(type, "ArrayProperty"))
        read_array(cursor, type, depth, value);
    else if (is(type, "SetProperty"))
        read_items(cursor, read_added_count(cursor), type->inner[0], depth, value);
    else if (is(type, "MapProperty"))
        read_map(cursor, type, depth, value);
    else if (is(type, "TextProperty"))
        set_text(value, UE_TEXT, read_localised_text(cursor));
    else if (is(type, "SoftObjectProperty") || is(type, "SoftClassProperty") || is(type, "AssetObjectProperty"))
        set_text(value, UE_TEXT, read_soft_reference(cursor));
    else if (!read_scalar(cursor, type, value))
        ue_fault(cursor, NULL);
}

/* Whether a failure to read this type proves that the file is damaged. It does not for most structs, which may have a
 * binary layout of their own. */
static bool layout_is_certain(const type_name *type)
{
    static const char *const types[] = {"IntProperty",  "FloatProperty", "DoubleProperty", "ByteProperty",
                                        "EnumProperty", "NameProperty",  "StrProperty",    "ObjectProperty"};
    static const char *const structs[] = {"BTCompositeChild", "BTDecoratorLogic", "BlackboardEntry",
                                          "BlackboardKeySelector", "GameplayTag"};
    if (is(type, "ArrayProperty"))
        return layout_is_certain(type->inner[0]);
    for (size_t i = 0; i < COUNT_OF(structs) && is(type, "StructProperty"); i++)
        if (is(type->inner[0], structs[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (is(type, types[i]))
            return true;
    return false;
}

static void read_tagged_value(ue_cursor *cursor, const tag *found, int depth, ue_value *value)
{
    ue_cursor inner = {.in = reader_of(reader_take(&cursor->in, found->size)), .package = cursor->package};
    if (is(found->type, "BoolProperty")) {
        value->kind = UE_BOOL;
        value->type = found->type->name;
        value->integer = found->truth;
        return;
    }
    if (is(found->type, "ByteProperty")) /* Its size tells a number from an enumerator. */
        *found->type = (type_name){.name = found->size == 1 ? "ByteProperty" : "EnumProperty"};
    read_value(&inner, found->type, depth, value);
    if (!inner.in.failed && !inner.in.rest.size)
        return;
    cursor->out_of_memory |= inner.out_of_memory;
    if (inner.out_of_memory || layout_is_certain(found->type))
        ue_fault(cursor, inner.fault ? inner.fault : "has a property of the wrong size");
    *value = (ue_value){.kind = UE_UNREAD, .name = value->name, .type = value->type, .package = cursor->package};
}

static void read_members(ue_cursor *cursor, int depth, ue_value *parent)
{
    ue_value **end = &parent->first;
    parent->kind = UE_STRUCT;
    for (tag found; read_tag(cursor, &found);) {
        ue_value *value =
            append(cursor, &end, found.index ? ue_format(cursor, "%s_%u", found.name, found.index) : found.name);
        if (value)
            read_tagged_value(cursor, &found, depth, value);
    }
}

const ue_value *ue_properties(const ue_object *object, error *err)
{
    if (!object->is_export) {
        error_set(err, ERROR_DAMAGED, "the file is damaged: it should hold the object %s", object->name);
        return NULL;
    }
    ue_value **parsed = &object->package->parsed[object - object->package->exports];
    if (*parsed)
        return *parsed;
    ue_cursor cursor = {.in = reader_of(object->data), .package = object->package};
    if (cursor.package->version >= UE_EXTENSION_BYTE && reader_u8(&cursor.in))
        ue_fault(&cursor, "has an extension, which cannot be read");
    ue_value *whole = NULL, **end = &whole;
    if (append(&cursor, &end, object->name)) {
        read_members(&cursor, 0, whole);
        /* A flag for a GUID follows, but a class's default object may end with its tags. */
        if (cursor.in.rest.size && !ue_starts(object->name, "Default__") && reader_u32(&cursor.in))
            reader_take(&cursor.in, GUID_BYTES);
        whole->after = cursor.in.rest;
    }
    return ue_cursor_check(&cursor, object->name, err) ? (*parsed = whole) : NULL;
}
