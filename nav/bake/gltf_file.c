#include "nav/bake/gltf_file.h"

#include "core/base/encoding.h"
#include "core/base/file.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define GLB_MAGIC "glTF"

enum {
    GLB_VERSION = 2,
    CHUNK_JSON = 0x4E4F534A,
    CHUNK_BINARY = 0x004E4942,
    TYPE_INT8 = 5120,
    TYPE_UINT8 = 5121,
    TYPE_INT16 = 5122,
    TYPE_UINT16 = 5123,
    TYPE_UINT32 = 5125,
    TYPE_FLOAT = 5126,
};

bool gltf_fail(gltf_file *file, gltf_object where, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    source_place place = {.file = file->level->file};
    if (!file->failed && where.list)
        report_error(file->found, place, "%s[%zu]: %s", where.list, where.index, text);
    else if (!file->failed)
        report_error(file->found, place, "%s", text);
    file->failed = true;
    return false;
}

bool gltf_fail_memory(gltf_file *file)
{
    if (!file->failed)
        report_no_memory(file->found, (source_place){.file = file->level->file});
    file->failed = true;
    return false;
}

static bool is_glb(span bytes)
{
    return span_starts_with(bytes, GLB_MAGIC);
}

bool gltf_recognise(span bytes, const char *path)
{
    return is_glb(bytes) || (bytes.size && bytes.bytes[0] == '{') || file_has_ending(path, ".gltf") ||
           file_has_ending(path, ".glb");
}

/* Gives the document, and notes the buffer. */
static span unpack_glb(gltf_file *file, span bytes)
{
    reader in = reader_of(bytes);
    reader_take(&in, strlen(GLB_MAGIC));
    uint32_t version = reader_u32(&in), size = reader_u32(&in), json_size = reader_u32(&in), type = reader_u32(&in);
    span json = reader_take(&in, json_size);
    if (version && version != GLB_VERSION)
        gltf_fail(file, gltf_root(file), "this is GLB version %u; export the level as glTF 2.0", version);
    else if (in.failed || size > bytes.size)
        gltf_fail(file, gltf_root(file), "the file is cut off after %zu bytes; copy or export it again", bytes.size);
    else if (type != CHUNK_JSON)
        gltf_fail(file, gltf_root(file), "the file is damaged: its first chunk is not JSON");
    uint32_t packed_size = reader_u32(&in);
    if (reader_u32(&in) == CHUNK_BINARY)
        file->packed = reader_take(&in, packed_size);
    /* Some tools pad the document with zeros instead of spaces. */
    while (json.size && !json.bytes[json.size - 1])
        json.size--;
    return json;
}

static void parse_document(gltf_file *file, span bytes)
{
    buffer decoded = {0};
    span text;
    json_error_t problem = {.text = "it starts as UTF-16 but cannot be decoded as such"};
    if (encoding_file_text(bytes, &decoded, &text))
        file->root = json_loadb(text.size ? text.bytes : "", text.size,
                                JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (decoded.failed) {
        gltf_fail_memory(file);
    } else if (!file->root) {
        source_place place = {file->level->file, problem.line > 0 ? (uint32_t)problem.line : 0,
                              problem.column > 0 ? (uint32_t)problem.column : 1};
        report_error(file->found, place, "this is neither GLB nor the JSON of glTF: %s", problem.text);
        file->failed = true;
    }
    buffer_free(&decoded);
}

bool gltf_open(gltf_file *file, span bytes)
{
    span json = is_glb(bytes) ? unpack_glb(file, bytes) : bytes;
    if (!file->failed)
        parse_document(file, json);
    const char *version = json_string_value(json_object_get(json_object_get(file->root, "asset"), "version"));
    if (!version)
        return gltf_fail(file, gltf_root(file), "this is not glTF: it has no asset.version");
    if (strncmp(version, "2.", 2) != 0)
        return gltf_fail(file, gltf_root(file), "this is glTF %s; export the level as glTF 2.0", version);
    file->buffers = calloc(json_array_size(json_object_get(file->root, "buffers")) + 1, sizeof *file->buffers);
    return file->buffers || gltf_fail_memory(file);
}

void gltf_close(gltf_file *file)
{
    for (size_t i = 0; file->buffers && i < json_array_size(json_object_get(file->root, "buffers")); i++)
        buffer_free(&file->buffers[i]);
    free(file->buffers);
    json_decref(file->root);
}

const json_t *gltf_member(gltf_file *file, gltf_object owner, const char *key, json_type type)
{
    const json_t *member = json_object_get(owner.json, key);
    if (!member || json_typeof(member) == type)
        return member;
    gltf_fail(file, owner, "'%s' must be %s", key,
              type == JSON_OBJECT  ? "an object"
              : type == JSON_ARRAY ? "a list"
                                   : "text");
    return NULL;
}

gltf_object gltf_child(gltf_file *file, gltf_object owner, const char *key)
{
    return (gltf_object){gltf_member(file, owner, key, JSON_OBJECT), owner.list, owner.index};
}

static bool is_count(const json_t *value)
{
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

size_t gltf_count(gltf_file *file, gltf_object owner, const char *key, size_t absent)
{
    const json_t *member = json_object_get(owner.json, key);
    if (is_count(member))
        return (size_t)json_number_value(member);
    if (member)
        gltf_fail(file, owner, "'%s' must be a whole number from 0 to %u", key, UINT32_MAX);
    return absent;
}

gltf_object gltf_entry(gltf_file *file, gltf_object owner, const json_t *reference, const char *list)
{
    size_t index = is_count(reference) ? (size_t)json_number_value(reference) : SIZE_MAX;
    const json_t *entry = json_array_get(json_object_get(file->root, list), index);
    if (json_is_object(entry))
        return (gltf_object){entry, list, index};
    gltf_fail(file, owner, "it must name one of the file's %s by its index", list);
    return (gltf_object){.list = list};
}

static bool decode_base64(const char *text, buffer *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0, count = 0;
    for (const char *digit; *text && (digit = strchr(digits, *text)); text++) {
        bits = bits << 6 | (uint32_t)(digit - digits);
        if ((count += 6) >= 8)
            buffer_put_u8(out, (uint8_t)(bits >> (count -= 8)));
    }
    return !text[strspn(text, "=")];
}

/* Appends the path that a relative URI stands for. False if it could lead out of the folder that it starts in. */
static bool decode_path(const char *uri, buffer *path)
{
    size_t start = path->size;
    for (const char *at = uri; *at; at++) {
        bool escaped = at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        buffer_put_u8(path, escaped ? (uint8_t)strtol((char[]){at[1], at[2], 0}, NULL, 16) : (uint8_t)*at);
        at += escaped ? 2 : 0;
    }
    const char *text = buffer_text(path);
    const char *relative = path->failed ? text : text + start;
    return relative[0] != '/' && !strchr(uri, ':') && strncmp(relative, "../", 3) != 0 && !strstr(relative, "/../");
}

static void read_buffer_file(gltf_file *file, gltf_object source, const char *uri, buffer *out)
{
    nav_level *level = file->level;
    const char *slash = strrchr(level->file, '/');
    buffer path = {0};
    error err;
    buffer_put(&path, level->file, slash ? (size_t)(slash + 1 - level->file) : 0);
    bool inside = decode_path(uri, &path);
    name_id name = path.failed ? 0 : names_intern(&level->names, span_of(buffer_text(&path)));
    if (!inside)
        gltf_fail(file, source, "'%s' is not in the level's folder or under it; export the level as GLB", uri);
    else if (!name || !ARRAY_PUSH(level->other_files, name))
        gltf_fail_memory(file);
    else if (!file_read(buffer_text(&path), LEVEL_MOST_BYTES, out, &err))
        gltf_fail(file, source, "%s", err.text);
    buffer_free(&path);
}

static span buffer_bytes(gltf_file *file, gltf_object source)
{
    const char *uri = json_string_value(gltf_member(file, source, "uri", JSON_STRING));
    if (file->failed || !uri)
        return source.index == 0 ? file->packed : (span){0};
    buffer *own = &file->buffers[source.index];
    if (own->size)
        return buffer_span(own);
    const char *data = strstr(uri, ";base64,");
    if (strncmp(uri, "data:", strlen("data:")) != 0)
        read_buffer_file(file, source, uri, own);
    else if (!data || !decode_base64(data + strlen(";base64,"), own))
        gltf_fail(file, source, "its data is not valid base64");
    if (own->failed)
        gltf_fail_memory(file);
    if ((file->bytes_read += own->size) > LEVEL_MOST_BYTES)
        gltf_fail(file, source, "the buffers are over the limit of %d MiB", LEVEL_MOST_BYTES >> 20);
    return buffer_span(own);
}

static size_t type_bytes(int type)
{
    return type == TYPE_INT8 || type == TYPE_UINT8     ? 1
           : type == TYPE_INT16 || type == TYPE_UINT16 ? 2
           : type == TYPE_UINT32 || type == TYPE_FLOAT ? 4
                                                       : 0;
}

/* `owner` has the array's bufferView and byteOffset, and `typed` its componentType. */
static gltf_array open_array(gltf_file *file, gltf_object owner, gltf_object typed, size_t count, int components)
{
    gltf_array array = {.count = count, .type = (int)gltf_count(file, typed, "componentType", 0)};
    gltf_object view = gltf_entry(file, owner, json_object_get(owner.json, "bufferView"), "bufferViews");
    span bytes = buffer_bytes(file, gltf_entry(file, view, json_object_get(view.json, "buffer"), "buffers"));
    size_t view_start = gltf_count(file, view, "byteOffset", 0), view_size = gltf_count(file, view, "byteLength", 0);
    size_t start = gltf_count(file, owner, "byteOffset", 0), size = type_bytes(array.type) * (size_t)components;
    array.stride = gltf_count(file, view, "byteStride", 0);
    array.stride = array.stride ? array.stride : size;
    if (!size)
        gltf_fail(file, owner, "its componentType is none of glTF's");
    else if (view_start + view_size > bytes.size)
        gltf_fail(file, view, "it ends at byte %zu of a buffer that has %zu", view_start + view_size, bytes.size);
    else if (array.stride < size || (count && start + (count - 1) * array.stride + size > view_size))
        gltf_fail(file, owner, "its %zu elements do not fit into bufferViews[%zu]", count, view.index);
    if (file->failed || !count)
        return (gltf_array){0};
    array.bytes = bytes.bytes + view_start + start;
    return array;
}

gltf_accessor gltf_open_accessor(gltf_file *file, gltf_object owner, const char *key, int components)
{
    gltf_object source = gltf_entry(file, owner, json_object_get(owner.json, key), "accessors");
    gltf_object sparse = gltf_child(file, source, "sparse"), indices = gltf_child(file, sparse, "indices");
    const char *type = json_string_value(gltf_member(file, source, "type", JSON_STRING));
    const char *wanted = components == 1 ? "SCALAR" : components == 3 ? "VEC3" : "VEC4";
    if (!type || strcmp(type, wanted) != 0)
        gltf_fail(file, source, "as '%s', its type must be %s", key, wanted);
    gltf_accessor accessor = {.values =
                                  open_array(file, source, source, gltf_count(file, source, "count", 0), components),
                              .normalized = json_is_true(json_object_get(source.json, "normalized"))};
    if (sparse.json) {
        size_t count = gltf_count(file, sparse, "count", 0);
        accessor.sparse_indices = open_array(file, indices, indices, count, 1);
        accessor.sparse_values = open_array(file, gltf_child(file, sparse, "values"), source, count, components);
    }
    return file->failed ? (gltf_accessor){0} : accessor;
}

static double array_number(const gltf_array *array, size_t element, int component, bool normalized)
{
    union {
        int8_t int8;
        int16_t int16;
        uint32_t uint32;
        float real;
    } number = {.uint32 = 0};
    size_t size = type_bytes(array->type);
    memcpy(&number, array->bytes + element * array->stride + (size_t)component * size, size);
    if (array->type == TYPE_FLOAT)
        return number.real;
    bool is_signed = array->type == TYPE_INT8 || array->type == TYPE_INT16;
    double value = !is_signed ? (double)number.uint32 : size == 1 ? number.int8 : number.int16;
    return normalized ? fmax(value / (ldexp(1, 8 * (int)size - is_signed) - 1), -1) : value;
}

double gltf_number(const gltf_accessor *accessor, size_t element, int component)
{
    /* The sparse indices are in rising order. */
    for (size_t first = 0, end = accessor->sparse_indices.count; first < end;) {
        size_t middle = (first + end) / 2;
        double index = array_number(&accessor->sparse_indices, middle, 0, false);
        if (index == (double)element)
            return array_number(&accessor->sparse_values, middle, component, accessor->normalized);
        if (index < (double)element)
            first = middle + 1;
        else
            end = middle;
    }
    return array_number(&accessor->values, element, component, accessor->normalized);
}
