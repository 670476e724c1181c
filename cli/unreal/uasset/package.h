/* The container of an editor .uasset file, Unreal 4.13 to 5.7: its names and its objects. */
#ifndef CLI_UNREAL_UASSET_PACKAGE_H
#define CLI_UNREAL_UASSET_PACKAGE_H

#include "core/base/arena.h"
#include "core/base/buffer.h"

/* The object versions that changed the layout. Unreal 4's count up to 522, Unreal 5's from 1000. */
enum ue_version {
    UE_OLDEST = 504,
    UE_PRELOAD_DEPENDENCIES = 507,
    UE_EXPORT_TEMPLATE = 508,
    UE_LONG_EXPORT_SIZES = 511,
    UE_SOFT_PATH_AS_NAME = 514,
    UE_LOCALISATION_ID = 516,
    UE_IMPORT_PACKAGE_NAME = 520,
    UE_LAST_OF_UNREAL_4 = 522,
    UE_OPTIONAL_OBJECTS = 1003,
    UE_DOUBLE_VECTORS = 1004,
    UE_NO_EXPORT_GUID = 1005,
    UE_INHERITED_EXPORTS = 1006,
    UE_SOFT_PATH_AS_TWO_NAMES = 1007,
    UE_SOFT_PATH_TABLE = 1008,
    UE_SCRIPT_OFFSETS = 1010,
    UE_EXTENSION_BYTE = 1011,
    UE_COMPLETE_TYPE_NAMES = 1012,
    UE_SAVED_HASH = 1016,
    UE_NEWEST = 1018
};

/* An export, which this package holds, or an import, which another does. */
typedef struct ue_object {
    const char *name, *class_name;
    const struct ue_object *outer; /* The chain is short and ends; an import's ends at its package. */
    bool is_export;

    /* Of an export. */
    struct ue_package *package;
    const struct ue_object *class_object, *super;
    span data;
} ue_object;

typedef struct ue_package {
    int32_t version; /* The Unreal 5 version if it has one, otherwise the Unreal 4 one. */
    const char **names, **soft_paths;
    ue_object *imports, *exports;
    uint32_t name_count, soft_path_count, import_count, export_count;
    struct ue_value **parsed; /* For each export, once ue_properties has read it. */
    arena storage;
} ue_package;

void ue_package_free(ue_package *package);

/* The first export of that class that lies directly in the package, or NULL. */
const ue_object *ue_find_by_class(const ue_package *package, const char *class_name);
const ue_object *ue_find_export(const ue_package *package, const char *name);
/* Of an import: such as "/Script/AIModule". Of an export: "". */
const char *ue_package_name(const ue_object *object);
/* Appends such as "/Game/AI/Find.Find". */
void ue_put_path(buffer *out, const ue_object *object);
#endif
