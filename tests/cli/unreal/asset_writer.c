#include "tests/cli/unreal/asset_writer.h"

#include "core/base/file.h"
#include "core/base/names.h"
#include "tests/support/suite.h"

#include <iconv.h>

const engine engines[ENGINE_COUNT] = {
    {"4.13", -6, 505, 0, 28, 72, 0},    {"4.15", -7, 510, 0, 28, 96, 0},    {"4.17", -7, 513, 0, 28, 104, 0},
    {"4.18", -7, 514, 0, 28, 104, 0},   {"4.19", -7, 516, 0, 28, 104, 0},   {"4.24", -7, 518, 0, 28, 104, 0},
    {"4.26", -7, 522, 0, 36, 104, 0},   {"5.0", -8, 522, 1004, 40, 108, 0}, {"5.1", -8, 522, 1008, 40, 96, 0},
    {"5.2", -8, 522, 1009, 40, 96, 0},  {"5.4", -8, 522, 1012, 40, 112, 0}, {"5.5", -8, 522, 1013, 40, 112, 0},
    {"5.6", -9, 522, 1017, 40, 112, 0}, {"5.7", -9, 522, 1018, 40, 112, 0}};

typedef struct export_entry {
    int32_t class_ref, super;
    size_t offset, size;
} export_entry;

typedef struct writer {
    const engine *version;
    const char *at;
    name_table names, exports, imports;
    buffer import_table, data;
    ARRAY(export_entry) entries;
} writer;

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

static void put_name(writer *w, buffer *out, const char *name)
{
    put_int(out, names_intern(&w->names, span_of(name)) - 1);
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

static bool accept(writer *w, char mark)
{
    w->at += strspn(w->at, " ");
    return *w->at == mark && w->at++;
}

static const char *word(writer *w)
{
    const char *quote = accept(w, '\'') ? "'" : accept(w, '"') ? "\"" : NULL, *start = w->at;
    w->at += strcspn(start, quote ? quote : " \n={}[]()<>");
    const char *text = formatted("%.*s", (int)(w->at - start), start);
    w->at += quote != NULL;
    return text;
}

static int32_t import_ref(writer *w, const char *path)
{
    name_id known = names_find(&w->imports, span_of(path));
    if (known)
        return -(int32_t)known;
    const char *dot = strchr(path, '.'), *name = dot ? dot + 1 : path;
    int32_t outer = dot ? import_ref(w, formatted("%.*s", (int)(dot - path), path)) : 0;
    size_t start = w->import_table.size;
    put_name(w, &w->import_table, "/Script/CoreUObject");
    put_name(w, &w->import_table, !dot ? "Package" : strncmp(name, "E_", 2) == 0 ? "UserDefinedEnum" : "Class");
    put_int(&w->import_table, outer);
    put_name(w, &w->import_table, name);
    put_zeros(&w->import_table, start + w->version->import_bytes - w->import_table.size);
    return -(int32_t)names_intern(&w->imports, span_of(path));
}

static int32_t object_ref(writer *w)
{
    const char *name = strchr(" \n}]", *w->at) ? "" : word(w);
    int32_t ref = *name == '/' ? import_ref(w, name) : (int32_t)names_find(&w->exports, span_of(name));
    REQUIRE(ref || !*name);
    return ref;
}

static void put_type(writer *w, buffer *out, const char *type, const char *detail)
{
    put_name(w, out, type);
    put_int(out, detail != NULL);
    if (!detail)
        return;
    put_name(w, out, detail);
    put_int(out, 1);
    put_type(w, out, "/Script/AIModule", NULL);
}

static void put_new_tag(writer *w, buffer *out, const value *v)
{
    bool is_map = strcmp(v->type, "MapProperty") == 0;
    if (v->item) {
        put_name(w, out, v->type);
        put_int(out, 1 + is_map);
        put_type(w, out, v->item, v->item_detail);
        if (is_map)
            put_type(w, out, "TextProperty", NULL);
    } else {
        put_type(w, out, v->type, v->detail);
    }
    put_int(out, (int64_t)v->bytes.size);
    buffer_put_u8(out, v->truth ? 0x10 : 0);
}

static void put_old_tag(writer *w, buffer *out, const value *v)
{
    put_name(w, out, v->type);
    put_int(out, (int64_t)v->bytes.size);
    put_int(out, 0);
    if (v->detail || v->item || strcmp(v->type, "ByteProperty") == 0)
        put_name(w, out, v->detail ? v->detail : v->item ? v->item : "None");
    if (strcmp(v->type, "MapProperty") == 0)
        put_name(w, out, "TextProperty");
    if (strcmp(v->type, "StructProperty") == 0)
        put_zeros(out, 16);
    if (strcmp(v->type, "BoolProperty") == 0)
        buffer_put_u8(out, v->truth);
    buffer_put_u8(out, 0);
}

static void put_property(writer *w, buffer *out, const char *name, value v)
{
    put_name(w, out, name);
    (w->version->unreal_5 >= 1012 ? put_new_tag : put_old_tag)(w, out, &v);
    buffer_put(out, v.bytes.bytes, v.bytes.size);
    buffer_free(&v.bytes);
}

static value read_value(writer *w);

static void read_members(writer *w, buffer *out)
{
    while (w->at += strspn(w->at, " "), !strchr("}|\n", *w->at)) {
        const char *name = word(w);
        REQUIRE(accept(w, '='));
        put_property(w, out, name, read_value(w));
    }
    put_name(w, out, "None");
}

static value read_array(writer *w)
{
    value list = {.type = "ArrayProperty", .item = "ObjectProperty"}, items = {0};
    int count = 0;
    for (; !accept(w, ']'); count++) {
        value item = read_value(w);
        items.type = list.item = item.type;
        items.detail = list.item_detail = item.detail;
        buffer_put(&items.bytes, item.bytes.bytes, item.bytes.size);
        buffer_free(&item.bytes);
    }
    put_int(&list.bytes, count);
    if (w->version->unreal_5 < 1012 && strcmp(list.item, "StructProperty") == 0) {
        put_property(w, &list.bytes, "Items", items);
    } else {
        buffer_put(&list.bytes, items.bytes.bytes, items.bytes.size);
        buffer_free(&items.bytes);
    }
    return list;
}

static value read_names(writer *w, bool with_texts)
{
    value v = {.type = "StructProperty", .detail = "GameplayTagContainer"};
    if (with_texts) {
        v = (value){.type = "MapProperty", .item = "NameProperty"};
        put_int(&v.bytes, 0);
    }
    size_t count_at = v.bytes.size;
    put_int(&v.bytes, 0);
    while (!accept(w, with_texts ? '}' : '>')) {
        v.bytes.bytes[count_at]++;
        put_name(w, &v.bytes, word(w));
        if (with_texts && accept(w, '=')) {
            put_zeros(&v.bytes, 4 + 1 + 4 + 4); /* Flags, kind, namespace and key. */
            put_string(&v.bytes, word(w));
        }
    }
    return v;
}

static value read_vector(writer *w)
{
    value v = {.type = "StructProperty", .detail = "Vector"};
    while (!accept(w, ')')) {
        double wide = strtod(word(w), NULL);
        float narrow = (float)wide;
        if (w->version->unreal_5)
            buffer_put(&v.bytes, &wide, sizeof wide);
        else
            buffer_put(&v.bytes, &narrow, sizeof narrow);
    }
    return v;
}

static value read_word(writer *w)
{
    const char *text = word(w), *colons = strstr(text, "::");
    value v = {.type = "BoolProperty", .truth = strcmp(text, "true") == 0};
    char *unit;
    int64_t number = strtoll(text, &unit, 10);
    if (accept(w, '{')) {
        v = (value){.type = "StructProperty", .detail = *text ? text : "BTCompositeChild"};
        read_members(w, &v.bytes);
        REQUIRE(accept(w, '}'));
    } else if (colons) {
        v = (value){.type = "ByteProperty", .detail = formatted("%.*s", (int)(colons - text), text)};
        put_name(w, &v.bytes, text);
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

static value read_value(writer *w)
{
    value v = {.type = "StructProperty"};
    if (accept(w, '['))
        return read_array(w);
    if (accept(w, '('))
        return read_vector(w);
    if (accept(w, '<') || (accept(w, '%') && accept(w, '{')))
        return read_names(w, w->at[-1] == '{');
    if (accept(w, '@')) {
        v.type = "ObjectProperty";
        put_int(&v.bytes, object_ref(w));
    } else if (accept(w, '?')) {
        v.detail = "Mystery";
        buffer_printf(&v.bytes, "eleven byte");
    } else if (accept(w, '$')) {
        value name = {.type = "NameProperty"};
        v.detail = "BlackboardKeySelector";
        put_name(w, &name.bytes, word(w));
        put_property(w, &v.bytes, "SelectedKeyName", name);
        put_name(w, &v.bytes, "None");
    } else if (*w->at == '\'') {
        v.type = "NameProperty";
        put_name(w, &v.bytes, word(w));
    } else if (*w->at == '"') {
        v.type = "StrProperty";
        put_string(&v.bytes, word(w));
    } else {
        return read_word(w);
    }
    return v;
}

static void read_trailer(writer *w)
{
    if (accept(w, '@')) {
        put_int(&w->data, object_ref(w));
        return;
    }
    size_t count_at = w->data.size;
    put_int(&w->data, 0);
    while (*w->at && *w->at != '\n') {
        w->data.bytes[count_at]++;
        put_name(w, &w->data, word(w));
        REQUIRE(accept(w, '='));
        int64_t number = strtoll(word(w), NULL, 10);
        buffer_put(&w->data, &number, w->version->unreal_4 < 510 ? 1 : sizeof number);
    }
}

static void read_export(writer *w)
{
    const char *name = word(w), *class_name = word(w);
    export_entry entry = {.offset = w->data.size};
    entry.class_ref = import_ref(w, *class_name == '/' ? class_name : formatted("/Script/AIModule.%s", class_name));
    if (accept(w, '^') && accept(w, '@'))
        entry.super = object_ref(w);
    put_zeros(&w->data, w->version->unreal_5 >= 1011);
    read_members(w, &w->data);
    put_zeros(&w->data, strcmp(name, "Default__Base_C") == 0 ? 0 : 4); /* Readers must take both. */
    if (accept(w, '|'))
        read_trailer(w);
    entry.size = w->data.size - entry.offset;
    REQUIRE(ARRAY_PUSH(w->entries, entry));
}

static void put_exports(writer *w, buffer *out, size_t data_offset)
{
    for (uint32_t i = 0; i < w->entries.count; i++) {
        const export_entry *entry = &w->entries.items[i];
        size_t start = out->size, width = w->version->unreal_4 >= 511 ? 8 : 4, offset = data_offset + entry->offset;
        put_int(out, entry->class_ref);
        put_int(out, entry->super);
        put_zeros(out, w->version->unreal_4 >= 508 ? 4 : 0);
        put_int(out, i > 0);
        put_name(w, out, names_text(&w->exports, i + 1));
        put_int(out, 0);
        buffer_put(out, &entry->size, width);
        buffer_put(out, &offset, width);
        put_zeros(out, start + w->version->export_bytes - out->size);
    }
}

/* The tables follow it in this order: names, imports, exports. */
static void put_summary(const writer *w, buffer *out, size_t names_at, size_t imports_at)
{
    const engine *version = w->version;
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
    put_int(out, w->names.texts.count);
    put_int(out, (int64_t)names_at);
    put_zeros(out, version->unreal_5 >= 1008 ? 8 : 0);
    if (version->unreal_4 >= 516)
        put_string(out, "0123456789ABCDEF");
    put_zeros(out, 8);
    put_int(out, w->entries.count);
    put_int(out, (int64_t)(imports_at + w->import_table.size));
    put_int(out, w->imports.texts.count);
    put_int(out, (int64_t)imports_at);
}

const engine *engine_named(const char *name)
{
    const engine *version = engines;
    while (strcmp(version->name, name) != 0)
        REQUIRE(++version < engines + ENGINE_COUNT);
    return version;
}

span asset_bytes(const engine *version, const char *description)
{
    writer w = {.version = version};
    for (w.at = description; *w.at; w.at += strcspn(w.at, "\n"), accept(&w, '\n')) {
        span name = span_of(word(&w));
        names_intern(&w.exports, name);
        names_intern(&w.names, name);
    }
    for (w.at = description; *w.at; accept(&w, '\n'))
        read_export(&w);
    buffer names = {0}, file = {0};
    ARRAY_EACH (each, w.names.texts) {
        put_string(&names, *each);
        put_int(&names, 0);
    }
    put_summary(&w, &file, 0, 0);
    size_t names_at = file.size;
    buffer_clear(&file);
    put_summary(&w, &file, names_at, names_at + names.size);
    buffer_put(&file, names.bytes, names.size);
    buffer_put(&file, w.import_table.bytes, w.import_table.size);
    put_exports(&w, &file, file.size + (size_t)w.entries.count * version->export_bytes);
    buffer_put(&file, w.data.bytes, w.data.size);
    suite_defer(free, file.bytes);
    names_free(&w.names);
    names_free(&w.exports);
    names_free(&w.imports);
    buffer_free(&w.import_table);
    buffer_free(&w.data);
    buffer_free(&names);
    free(w.entries.items);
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
