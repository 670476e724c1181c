#include "cli/unreal/uasset/package.h"

#include "cli/unreal/uasset/names.h"

void ue_package_free(ue_package *package)
{
    arena_free(&package->storage);
    *package = (ue_package){0};
}

const ue_object *ue_find_by_class(const ue_package *package, const char *class_name)
{
    for (uint32_t i = 0; i < package->export_count; i++)
        if (!package->exports[i].outer && ue_same(package->exports[i].class_name, class_name))
            return &package->exports[i];
    return NULL;
}

const ue_object *ue_find_export(const ue_package *package, const char *name)
{
    for (uint32_t i = 0; i < package->export_count; i++)
        if (ue_same(package->exports[i].name, name))
            return &package->exports[i];
    return NULL;
}

const char *ue_package_name(const ue_object *object)
{
    while (object->outer)
        object = object->outer;
    return object->is_export ? "" : object->name;
}

void ue_put_path(buffer *out, const ue_object *object)
{
    if (object->outer) {
        ue_put_path(out, object->outer);
        buffer_put_u8(out, object->outer->outer ? ':' : '.');
    }
    buffer_printf(out, "%s", object->name);
}
