#include "tests/cli/unreal/asset_writer.h"

#include "core/base/file.h"
#include "core/base/names.h"
#include "tests/support/suite.h"

#include <iconv.h>

const engine_version engine_versions[ENGINE_COUNT] = {
    {"4.13", -6, 505, 0, 28, 72, 0},    {"4.15", -7, 510, 0, 28, 96, 0},    {"4.17", -7, 513, 0, 28, 104, 0},
    {"4.18", -7, 514, 0, 28, 104, 0},   {"4.19", -7, 516, 0, 28, 104, 0},   {"4.24", -7, 518, 0, 28, 104, 0},
    {"4.26", -7, 522, 0, 36, 104, 0},   {"5.0", -8, 522, 1004, 40, 108, 0}, {"5.1", -8, 522, 1008, 40, 96, 0},
    {"5.2", -8, 522, 1009, 40, 96, 0},  {"5.4", -8, 522, 1012, 40, 112, 0}, {"5.5", -8, 522, 1013, 40, 112, 0},
    {"5.6", -9, 522, 1017, 40, 112, 0}, {"5.7", -9, 522, 1018, 40, 112, 0}};

typedef struct export_entry {
    int32_t class_ref, super;
    bool is_top; /* It lies directly in the package. */
    size_t offset, size;
} export_entry;

typedef struct asset_writer {
    const engine_version *version;
    const char *at;
    name_table names, exports, imports;
    buffer import_table, data;
    ARRAY(export_entry) entries;
} asset_writer;

/* A value, and what its tag must say. */
typedef struct value {
    const char *type, *detail;      /* The detail is a struct's or enum's name. */
    const char *item, *item_detail; /* Of an array. */
    bool truth;
    buffer bytes;
} value;

static void put_zeros(buffer *out, size_t count)
{
    while (count--)
        buffer_put_u8(out, 0);
}

static void put_int(buffer *out, int64_t number)
{
    buffer_put_u32(out, (uint32_t)number);
}

static void put_name(asset_writer *writer, buffer *out, const char *name)
{
    put_int(out, names_intern(&writer->names, span_of(name)) - 1);
    put_int(out, 0);
}

static void put_string(buffer *out, const char *text)
{
    size_t size = strlen(text) + 1, ascii = 0;
    while (text[ascii] && !(text[ascii] & 0x80))
        ascii++;
    if (!text[ascii]) {
        put_int(out, (int64_t)size);
        buffer_put(out, text, size);
        return;
    }
    char wide[2048], *from = (char *)text, *to = wide;
    size_t room = sizeof wide;
    iconv_t converter = iconv_open("UTF-16LE", "UTF-8");
    REQUIRE(iconv(converter, &from, &size, &to, &room) == 0);
    iconv_close(converter);
    put_int(out, -(to - wide) / 2);
    buffer_put(out, wide, (size_t)(to - wide));
}

static bool accept(asset_writer *writer, char mark)
{
    writer->at += strspn(writer->at, " ");
    return *writer->at == mark && writer->at++;
}

static const char *word(asset_writer *writer)
{
    const char *quote = accept(writer, '\'') ? "'" : accept(writer, '"') ? "\"" : NULL, *start = writer->at;
    writer->at += strcspn(start, quote ? quote : " \n={}[]()<>");
    const char *text = formatted("%.*s", (int)(writer->at - start), start);
    writer->at += quote != NULL;
    return text;
}

static int32_t import_ref(asset_writer *writer, const char *path)
{
    name_id known = names_find(&writer->imports, span_of(path));
    if (known)
        return -(int32_t)known;
    const char *dot = strchr(path, '.'), *name = dot ? dot + 1 : path;
    int32_t outer = dot ? import_ref(writer, formatted("%.*s", (int)(dot - path), path)) : 0;
    size_t start = writer->import_table.size;
    put_name(writer, &writer->import_table, "/Script/CoreUObject");
    put_name(writer, &writer->import_table,
             !dot                           ? "Package"
             : strncmp(name, "E_", 2) == 0  ? "UserDefinedEnum"
             : strncmp(name, "BT_", 3) == 0 ? "BehaviorTree"
                                            : "Class");
    put_int(&writer->import_table, outer);
    put_name(writer, &writer->import_table, name);
    put_zeros(&writer->import_table, start + writer->version->import_bytes - writer->import_table.size);
    return -(int32_t)names_intern(&writer->imports, span_of(path));
}

static int32_t object_ref(asset_writer *writer)
{
    const char *name = strchr(" \n}]", *writer->at) ? "" : word(writer);
    int32_t ref = *name == '/' ? import_ref(writer, name) : (int32_t)names_find(&writer->exports, span_of(name));
    REQUIRE(ref || !*name);
    return ref;
}

static void put_type(asset_writer *writer, buffer *out, const char *type, const char *detail)
{
    put_name(writer, out, type);
    put_int(out, detail != NULL);
    if (!detail)
        return;
    put_name(writer, out, detail);
    put_int(out, 1);
    put_type(writer, out, "/Script/AIModule", NULL);
}

static void put_new_tag(asset_writer *writer, buffer *out, const value *v)
{
    bool is_map = strcmp(v->type, "MapProperty") == 0;
    if (v->item) {
        put_name(writer, out, v->type);
        put_int(out, 1 + is_map);
        put_type(writer, out, v->item, v->item_detail);
        if (is_map)
            put_type(writer, out, "TextProperty", NULL);
    } else {
        put_type(writer, out, v->type, v->detail);
    }
    put_int(out, (int64_t)v->bytes.size);
    buffer_put_u8(out, v->truth ? 0x10 : 0);
}

static void put_old_tag(asset_writer *writer, buffer *out, const value *v)
{
    put_name(writer, out, v->type);
    put_int(out, (int64_t)v->bytes.size);
    put_int(out, 0);
    if (v->detail || v->item || strcmp(v->type, "ByteProperty") == 0)
        put_name(writer, out, v->detail ? v->detail : v->item ? v->item : "None");
    if (strcmp(v->type, "MapProperty") == 0)
        put_name(writer, out, "TextProperty");
    if (strcmp(v->type, "StructProperty") == 0)
        put_zeros(out, 16);
    if (strcmp(v->type, "BoolProperty") == 0)
        buffer_put_u8(out, v->truth);
    buffer_put_u8(out, 0);
}

static void put_property(asset_writer *writer, buffer *out, const char *name, value v)
{
    put_name(writer, out, name);
    (writer->version->unreal_5 >= 1012 ? put_new_tag : put_old_tag)(writer, out, &v);
    buffer_put(out, v.bytes.bytes, v.bytes.size);
    buffer_free(&v.bytes);
}

static value read_value(asset_writer *writer);

static void read_members(asset_writer *writer, buffer *out)
{
    while (writer->at += strspn(writer->at, " "), !strchr("}|\n", *writer->at)) {
        const char *name = word(writer);
        REQUIRE(accept(writer, '='));
        put_property(writer, out, name, read_value(writer));
    }
    put_name(writer, out, "None");
}

static value read_array(asset_writer *writer)
{
    value list = {.type = "ArrayProperty", .item = "ObjectProperty"}, items = {0};
    int count = 0;
    for (; !accept(writer, ']'); count++) {
        value item = read_value(writer);
        items.type = list.item = item.type;
        items.detail = list.item_detail = item.detail;
        buffer_put(&items.bytes, item.bytes.bytes, item.bytes.size);
        buffer_free(&item.bytes);
    }
    put_int(&list.bytes, count);
    if (writer->version->unreal_5 < 1012 && strcmp(list.item, "StructProperty") == 0) {
        put_property(writer, &list.bytes, "Items", items);
    } else {
        buffer_put(&list.bytes, items.bytes.bytes, items.bytes.size);
        buffer_free(&items.bytes);
    }
    return list;
}

static value read_names(asset_writer *writer, bool with_texts)
{
    value v = {.type = "StructProperty", .detail = "GameplayTagContainer"};
    if (with_texts) {
        v = (value){.type = "MapProperty", .item = "NameProperty"};
        put_int(&v.bytes, 0);
    }
    size_t count_at = v.bytes.size;
    put_int(&v.bytes, 0);
    while (!accept(writer, with_texts ? '}' : '>')) {
        v.bytes.bytes[count_at]++;
        put_name(writer, &v.bytes, word(writer));
        if (with_texts && accept(writer, '=')) {
            put_zeros(&v.bytes, 4 + 1 + 4 + 4); /* Flags, kind, namespace and key. */
            put_string(&v.bytes, word(writer));
        }
    }
    return v;
}

static value read_vector(asset_writer *writer)
{
    value v = {.type = "StructProperty", .detail = "Vector"};
    while (!accept(writer, ')')) {
        double wide = strtod(word(writer), NULL);
        float narrow = (float)wide;
        if (writer->version->unreal_5)
            buffer_put(&v.bytes, &wide, sizeof wide);
        else
            buffer_put(&v.bytes, &narrow, sizeof narrow);
    }
    return v;
}

static value read_word(asset_writer *writer)
{
    const char *text = word(writer), *colons = strstr(text, "::");
    value v = {.type = "BoolProperty", .truth = strcmp(text, "true") == 0};
    char *unit;
    int64_t number = strtoll(text, &unit, 10);
    if (accept(writer, '{')) {
        v = (value){.type = "StructProperty", .detail = *text ? text : "BTCompositeChild"};
        read_members(writer, &v.bytes);
        REQUIRE(accept(writer, '}'));
    } else if (colons) {
        v = (value){.type = "ByteProperty", .detail = formatted("%.*s", (int)(colons - text), text)};
        put_name(writer, &v.bytes, text);
    } else if (*unit == '.' || strcmp(text, "nan") == 0) {
        float real = strtof(text, NULL);
        v.type = "FloatProperty";
        buffer_put(&v.bytes, &real, sizeof real);
    } else if (unit != text) {
        v.type = *unit == 'b' ? "ByteProperty" : *unit == 'u' ? "UInt16Property" : "IntProperty";
        buffer_put(&v.bytes, &number, *unit == 'b' ? 1 : *unit == 'u' ? 2 : 4);
    }
    return v;
}

static value read_value(asset_writer *writer)
{
    value v = {.type = "StructProperty"};
    if (accept(writer, '['))
        return read_array(writer);
    if (accept(writer, '('))
        return read_vector(writer);
    if (accept(writer, '<') || (accept(writer, '%') && accept(writer, '{')))
        return read_names(writer, writer->at[-1] == '{');
    if (accept(writer, '@')) {
        v.type = "ObjectProperty";
        put_int(&v.bytes, object_ref(writer));
    } else if (accept(writer, '?')) {
        v.detail = "Mystery";
        buffer_printf(&v.bytes, "eleven byte");
    } else if (accept(writer, '$')) {
        value name = {.type = "NameProperty"};
        v.detail = "BlackboardKeySelector";
        put_name(writer, &name.bytes, word(writer));
        put_property(writer, &v.bytes, "SelectedKeyName", name);
        put_name(writer, &v.bytes, "None");
    } else if (*writer->at == '\'') {
        v.type = "NameProperty";
        put_name(writer, &v.bytes, word(writer));
    } else if (*writer->at == '"') {
        v.type = "StrProperty";
        put_string(&v.bytes, word(writer));
    } else {
        return read_word(writer);
    }
    return v;
}

static void read_trailer(asset_writer *writer)
{
    if (accept(writer, '@')) {
        put_int(&writer->data, object_ref(writer));
        return;
    }
    size_t count_at = writer->data.size;
    put_int(&writer->data, 0);
    while (*writer->at && *writer->at != '\n') {
        writer->data.bytes[count_at]++;
        put_name(writer, &writer->data, word(writer));
        REQUIRE(accept(writer, '='));
        int64_t number = strtoll(word(writer), NULL, 10);
        buffer_put(&writer->data, &number, writer->version->unreal_4 < 510 ? 1 : sizeof number);
    }
}

static void read_export(asset_writer *writer)
{
    const char *name = word(writer), *class_name = word(writer);
    export_entry entry = {.offset = writer->data.size};
    entry.is_top = !writer->entries.count || strstr(class_name, "/Script/Engine.Blueprint");
    entry.class_ref =
        import_ref(writer, *class_name == '/' ? class_name : formatted("/Script/AIModule.%s", class_name));
    if (accept(writer, '^') && accept(writer, '@'))
        entry.super = object_ref(writer);
    put_zeros(&writer->data, writer->version->unreal_5 >= 1011);
    read_members(writer, &writer->data);
    put_zeros(&writer->data, strcmp(name, "Default__Base_C") == 0 ? 0 : 4); /* Readers must take both. */
    if (accept(writer, '|'))
        read_trailer(writer);
    entry.size = writer->data.size - entry.offset;
    REQUIRE(ARRAY_PUSH(writer->entries, entry));
}

static void put_exports(asset_writer *writer, buffer *out, size_t data_offset)
{
    for (uint32_t i = 0; i < writer->entries.count; i++) {
        const export_entry *entry = &writer->entries.items[i];
        size_t start = out->size, width = writer->version->unreal_4 >= 511 ? 8 : 4,
               offset = data_offset + entry->offset;
        put_int(out, entry->class_ref);
        put_int(out, entry->super);
        put_zeros(out, writer->version->unreal_4 >= 508 ? 4 : 0);
        put_int(out, !entry->is_top);
        put_name(writer, out, names_text(&writer->exports, i + 1));
        put_int(out, 0);
        buffer_put(out, &entry->size, width);
        buffer_put(out, &offset, width);
        put_zeros(out, start + writer->version->export_bytes - out->size);
    }
}

/* The tables follow it in this order: names, imports, exports. */
static void put_summary(const asset_writer *writer, buffer *out, size_t names_at, size_t imports_at)
{
    const engine_version *version = writer->version;
    buffer_put_u32(out, 0x9E2A83C1);
    put_int(out, version->legacy);
    put_int(out, 864);
    put_int(out, version->unreal_4);
    if (version->legacy <= -8)
        put_int(out, version->unreal_5);
    put_zeros(out, 4 + (version->unreal_5 >= 1016 ? 24 : 0));
    put_int(out, 1);
    put_zeros(out, 20 + (version->unreal_5 < 1016 ? 4 : 0));
    put_string(out, "None");
    buffer_put_u32(out, version->flags);
    put_int(out, writer->names.texts.count);
    put_int(out, (int64_t)names_at);
    put_zeros(out, version->unreal_5 >= 1008 ? 8 : 0);
    if (version->unreal_4 >= 516)
        put_string(out, "0123456789ABCDEF");
    put_zeros(out, 8);
    put_int(out, writer->entries.count);
    put_int(out, (int64_t)(imports_at + writer->import_table.size));
    put_int(out, writer->imports.texts.count);
    put_int(out, (int64_t)imports_at);
}

const engine_version *engine_named(const char *name)
{
    const engine_version *version = engine_versions;
    while (strcmp(version->name, name) != 0)
        REQUIRE(++version < engine_versions + ENGINE_COUNT);
    return version;
}

span asset_bytes(const engine_version *version, const char *description)
{
    asset_writer writer = {.version = version};
    for (writer.at = description; *writer.at; writer.at += strcspn(writer.at, "\n"), accept(&writer, '\n')) {
        span name = span_of(word(&writer));
        names_intern(&writer.exports, name);
        names_intern(&writer.names, name);
    }
    for (writer.at = description; *writer.at; accept(&writer, '\n'))
        read_export(&writer);
    buffer names = {0}, file = {0};
    ARRAY_EACH (each, writer.names.texts) {
        put_string(&names, *each);
        put_int(&names, 0);
    }
    put_summary(&writer, &file, 0, 0);
    size_t names_at = file.size;
    buffer_clear(&file);
    put_summary(&writer, &file, names_at, names_at + names.size);
    buffer_put(&file, names.bytes, names.size);
    buffer_put(&file, writer.import_table.bytes, writer.import_table.size);
    put_exports(&writer, &file, file.size + (size_t)writer.entries.count * version->export_bytes);
    buffer_put(&file, writer.data.bytes, writer.data.size);
    suite_defer(free, file.bytes);
    names_free(&writer.names);
    names_free(&writer.exports);
    names_free(&writer.imports);
    buffer_free(&writer.import_table);
    buffer_free(&writer.data);
    buffer_free(&names);
    free(writer.entries.items);
    return buffer_span(&file);
}

const char *asset_file(const char *path, span bytes)
{
    const char *slash = strrchr(path, '/');
    REQUIRE(
        file_make_folder(formatted("%s/%.*s", scratch_folder(), slash ? (int)(slash - path) : 0, path), 0777, NULL));
    return scratch_bytes(path, bytes);
}

const char *asset(const char *name, const char *description)
{
    return asset_file(formatted("Content/%s.uasset", name), asset_bytes(engine_named("5.7"), description));
}
