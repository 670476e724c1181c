#include "cli/unreal/uasset/package_reader.h"

#include "cli/unreal/uasset/cursor.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/text.h"

#define PACKAGE_MAGIC UINT32_C(0x9E2A83C1)
#define PACKAGE_COOKED UINT32_C(0x80000000)

enum {
    LEGACY_OLDEST = -6,
    LEGACY_UNREAL_5 = -8,
    LEGACY_NEWEST = -9,
    GUID_BYTES = 16,
    HASH_BYTES = 20,
    MOST_NAME_BYTES = 4096, /* Unreal's limit is 1,024 characters. */
    MOST_OUTERS = 64
};

typedef struct table_range {
    uint32_t count, offset;
} table_range;

typedef struct summary {
    table_range names, soft_paths, exports, imports;
} summary;

static bool check_magic(span bytes, error *err)
{
    span pointer = span_of("version https://git-lfs");
    /* A text editor may have put a byte order mark before it. */
    if (text_contains_folded((span){bytes.bytes, bytes.size < pointer.size + 3 ? bytes.size : pointer.size + 3},
                             pointer))
        return FAIL(err, ERROR_INVALID, "this is a Git LFS pointer, not the asset: run `git lfs pull`");
    if (bytes.size < sizeof(uint32_t))
        return FAIL(err, ERROR_DAMAGED, "the file is %s", bytes.size ? "truncated" : "empty or truncated");
    reader in = reader_of(bytes);
    return reader_u32(&in) == PACKAGE_MAGIC ||
           FAIL(err, ERROR_INVALID, "this is not an Unreal editor asset, or its start is damaged");
}

static bool refuse_cooked(error *err)
{
    return FAIL(err, ERROR_INVALID, "this is a cooked asset: import the editor's file from the project's Content");
}

static bool read_version(ue_cursor *cursor, error *err)
{
    reader_u32(&cursor->in);
    int32_t legacy = ue_read_int(cursor);
    reader_u32(&cursor->in);
    int32_t unreal_4 = ue_read_int(cursor), unreal_5 = legacy <= LEGACY_UNREAL_5 ? ue_read_int(cursor) : 0;
    reader_u32(&cursor->in); /* The licensee's version. */
    if (!ue_cursor_check(cursor, "the summary", err))
        return false;
    if (!unreal_4)
        return refuse_cooked(err);
    if (legacy < LEGACY_NEWEST)
        return FAIL(err, ERROR_LIMIT, "the file is damaged, or from an Unreal later than 5.7 (format %d)", legacy);
    if (legacy > LEGACY_OLDEST || unreal_4 < UE_OLDEST)
        return FAIL(err, ERROR_LIMIT, "the file is damaged, or from before Unreal 4.13: save it in a later editor");
    cursor->package->version = unreal_5 > unreal_4 ? unreal_5 : unreal_4;
    return true;
}

static table_range read_table(ue_cursor *cursor)
{
    uint32_t count = reader_u32(&cursor->in);
    return (table_range){count, reader_u32(&cursor->in)};
}

static bool read_summary(ue_cursor *cursor, summary *tables, error *err)
{
    if (!read_version(cursor, err))
        return false;
    int32_t version = cursor->package->version;
    if (version >= UE_SAVED_HASH)
        reader_take(&cursor->in, HASH_BYTES + sizeof(int32_t));
    size_t custom_version_size = GUID_BYTES + sizeof(int32_t);
    reader_take(&cursor->in, ue_read_count(cursor, custom_version_size) * custom_version_size);
    if (version < UE_SAVED_HASH)
        reader_u32(&cursor->in); /* The header's size. */
    ue_read_string(cursor);      /* The package or folder. */
    if (reader_u32(&cursor->in) & PACKAGE_COOKED)
        return refuse_cooked(err);
    tables->names = read_table(cursor);
    if (version >= UE_SOFT_PATH_TABLE)
        tables->soft_paths = read_table(cursor);
    if (version >= UE_LOCALISATION_ID)
        ue_read_string(cursor);
    read_table(cursor); /* Gatherable text. */
    tables->exports = read_table(cursor);
    tables->imports = read_table(cursor);
    return ue_cursor_check(cursor, "the summary", err);
}

/* Moves to a table, and returns memory for its items if the file has room for that many entries. */
static void *open_table(ue_cursor *cursor, span file, table_range range, size_t least_size, size_t item_size)
{
    cursor->in = reader_of(file);
    if (range.count && (range.offset > file.size || range.count > (file.size - range.offset) / least_size)) {
        ue_fault(cursor, "lies beyond the end");
        return NULL;
    }
    reader_take(&cursor->in, range.count ? range.offset : 0);
    return ue_allocate(cursor, range.count, item_size);
}

static bool read_names(ue_cursor *cursor, span file, table_range range, error *err)
{
    const char **names = open_table(cursor, file, range, 2 * sizeof(int32_t), sizeof *names);
    for (uint32_t i = 0; names && i < range.count && !cursor->in.failed; i++) {
        names[i] = ue_read_string(cursor);
        reader_u32(&cursor->in); /* Two hashes. */
        if (strlen(names[i]) > MOST_NAME_BYTES)
            ue_fault(cursor, "has a name that is too long");
    }
    cursor->package->names = names;
    cursor->package->name_count = range.count;
    return ue_cursor_check(cursor, "the name table", err);
}

/* Few trees need these, so a table that cannot be read only makes the values that use it unreadable. */
static bool read_soft_paths(ue_package *package, span file, table_range range, error *err)
{
    ue_cursor cursor = {.package = package};
    const char **paths = open_table(&cursor, file, range, 5 * sizeof(int32_t), sizeof *paths);
    for (uint32_t i = 0; paths && i < range.count && !cursor.in.failed; i++)
        paths[i] = ue_read_soft_path(&cursor);
    package->soft_paths = paths;
    package->soft_path_count = cursor.in.failed ? 0 : range.count;
    return !cursor.out_of_memory || FAIL_MEMORY(err);
}

static size_t import_size(int32_t version)
{
    return 28U + (version >= UE_IMPORT_PACKAGE_NAME ? 8U : 0U) + (version >= UE_OPTIONAL_OBJECTS ? 4U : 0U);
}

static size_t export_size(int32_t version)
{
    static const struct {
        int32_t since, change;
    } steps[] = {{UE_PRELOAD_DEPENDENCIES, 20}, {UE_EXPORT_TEMPLATE, 4},          {UE_LONG_EXPORT_SIZES, 8},
                 {UE_OPTIONAL_OBJECTS, 4},      {UE_NO_EXPORT_GUID, -GUID_BYTES}, {UE_INHERITED_EXPORTS, 4},
                 {UE_SCRIPT_OFFSETS, 16}};
    int32_t size = 72;
    for (size_t i = 0; i < sizeof steps / sizeof *steps && version >= steps[i].since; i++)
        size += steps[i].change;
    return (size_t)size;
}

static void read_import(ue_cursor *cursor, ue_object *object)
{
    ue_read_name(cursor); /* The class's package. */
    object->class_name = ue_read_name(cursor);
    object->outer = ue_read_ref(cursor);
    object->name = ue_read_name(cursor);
}

/* `room` is what earlier exports left of the file: they do not overlap, so the work stays in proportion to its size. */
static void read_export(ue_cursor *cursor, span file, size_t *room, ue_object *object)
{
    bool is_long = cursor->package->version >= UE_LONG_EXPORT_SIZES;
    object->is_export = true;
    object->package = cursor->package;
    object->class_object = ue_read_ref(cursor);
    object->super = ue_read_ref(cursor);
    if (cursor->package->version >= UE_EXPORT_TEMPLATE)
        ue_read_ref(cursor);
    object->outer = ue_read_ref(cursor);
    object->name = ue_read_name(cursor);
    reader_u32(&cursor->in); /* Flags. */
    uint64_t size = is_long ? reader_u64(&cursor->in) : reader_u32(&cursor->in);
    uint64_t offset = is_long ? reader_u64(&cursor->in) : reader_u32(&cursor->in);
    if (offset > file.size || size > file.size - offset || size > *room) {
        ue_fault(cursor, "places an object beyond the end");
        return;
    }
    *room -= size;
    object->data = (span){file.bytes + offset, size};
}

static bool read_objects(ue_package *package, span file, const summary *tables, error *err)
{
    size_t import_bytes = import_size(package->version), export_bytes = export_size(package->version);
    ue_cursor imports = {.package = package}, exports = {.package = package};
    package->imports = open_table(&imports, file, tables->imports, import_bytes, sizeof(ue_object));
    package->exports = open_table(&exports, file, tables->exports, export_bytes, sizeof(ue_object));
    if (!package->imports || !package->exports)
        return package->imports ? ue_cursor_check(&exports, "the export table", err)
                                : ue_cursor_check(&imports, "the import table", err);
    package->import_count = tables->imports.count;
    package->export_count = tables->exports.count;
    package->parsed = ue_allocate(&exports, package->export_count, sizeof *package->parsed);
    for (uint32_t i = 0; i < package->import_count && !imports.in.failed; i++) {
        imports.in = reader_of((span){file.bytes + tables->imports.offset + i * import_bytes, import_bytes});
        read_import(&imports, &package->imports[i]);
    }
    size_t room = file.size;
    for (uint32_t i = 0; i < package->export_count && !exports.in.failed; i++) {
        exports.in = reader_of((span){file.bytes + tables->exports.offset + i * export_bytes, export_bytes});
        read_export(&exports, file, &room, &package->exports[i]);
    }
    return ue_cursor_check(&imports, "the import table", err) && ue_cursor_check(&exports, "the export table", err);
}

static bool link_objects(ue_object *objects, uint32_t count, error *err)
{
    for (ue_object *each = objects; each < objects + count; each++) {
        if (each->is_export)
            each->class_name = each->class_object ? each->class_object->name : "Class";
        int depth = 0;
        for (const ue_object *outer = each->outer; outer; outer = outer->outer)
            if (++depth > MOST_OUTERS)
                return FAIL(err, ERROR_DAMAGED, "the file is damaged: the object %s lies inside itself", each->name);
    }
    return true;
}

bool ue_package_read(ue_package *package, span bytes, error *err)
{
    *package = (ue_package){0};
    ue_cursor cursor = {.in = reader_of(bytes), .package = package};
    summary tables = {0};
    if (check_magic(bytes, err) && read_summary(&cursor, &tables, err) &&
        read_names(&cursor, bytes, tables.names, err) && read_soft_paths(package, bytes, tables.soft_paths, err) &&
        read_objects(package, bytes, &tables, err) && link_objects(package->imports, package->import_count, err) &&
        link_objects(package->exports, package->export_count, err))
        return true;
    if (package->version > UE_NEWEST && err && err->code == ERROR_DAMAGED)
        error_set(err, ERROR_LIMIT, "%s; or its version, %d, is of an Unreal later than 5.7", err->text,
                  package->version);
    ue_package_free(package);
    return false;
}
