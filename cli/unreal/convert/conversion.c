#include "cli/unreal/convert/conversion.h"

#include "cli/unreal/uasset/cursor.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/text.h"
#include "core/tree/node_params.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_STEPS = 500000, MOST_NAME_BYTES = 200, MOST_WARNING_BYTES = 1000 };

void convert_fail(struct conversion *conversion, const char *format, ...)
{
    if (conversion->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(conversion->err.text, sizeof conversion->err.text, format, arguments);
    va_end(arguments);
    conversion->failed = true;
}

void convert_fail_for_overrides(struct conversion *conversion, const char *label)
{
    convert_fail(conversion, "%s: its overrides are wrong, so the tree is not imported", label);
}

void convert_warn(struct conversion *conversion, const char *label, const char *format, ...)
{
    if (conversion->is_analysis || conversion->failed)
        return;
    char text[MOST_WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report_warning(&conversion->tree->found, (source_place){.file = conversion->tree->asset->path}, "%s%s%s",
                   label ? label : "", label ? ": " : "", text);
}

bool convert_step(struct conversion *conversion)
{
    if (++conversion->steps > MOST_STEPS)
        convert_fail(conversion, "the tree is too large, or the file is damaged: it has over %d properties",
                     MOST_STEPS);
    return !conversion->failed;
}

void *convert_alloc(struct conversion *conversion, size_t count, size_t size)
{
    void *made = arena_alloc(conversion->storage, count, size);
    if (!made)
        convert_fail(conversion, "out of memory");
    return made;
}

const char *convert_format(struct conversion *conversion, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ue_format_list(conversion->storage, format, arguments);
    va_end(arguments);
    if (!text)
        convert_fail(conversion, "out of memory");
    return text ? text : "";
}

const char *convert_name(struct conversion *conversion, const char *text)
{
    size_t length = strlen(text), size = 0;
    if (length <= MOST_NAME_BYTES && text_check_name((span){text, length}, "", NULL))
        return text;
    char name[MOST_NAME_BYTES + 1];
    bool after_gap = false;
    for (size_t at = 0, width; at < length; at += width) {
        for (width = 1; (text[at + width] & 0xC0) == 0x80;)
            width++;
        if (!text_check_name((span){text + at, width}, "", NULL)) {
            after_gap = size > 0;
            continue;
        }
        if (size + after_gap + width > MOST_NAME_BYTES)
            break;
        if (after_gap)
            name[size++] = '_';
        memcpy(name + size, text + at, width);
        size += width;
        after_gap = false;
    }
    return size ? convert_format(conversion, "%.*s", (int)size, name) : "_";
}

const char *convert_class_name(struct conversion *conversion, const char *class_name)
{
    const char *dot = strrchr(class_name, '.');
    span name = ue_without_class_suffix(dot ? dot + 1 : class_name);
    return convert_name(conversion, convert_format(conversion, "%.*s", (int)name.size, name.bytes));
}

const char *convert_filter_name(struct conversion *conversion, const char *class_name)
{
    const char *name = convert_class_name(conversion, class_name);
    return ue_same(name, "NavFilter_AIControllerDefault") || ue_same(name, "NavigationQueryFilter") ? NULL : name;
}

const node_type *convert_built_in_of_class(const char *class_name)
{
    class_name = ue_same(class_name, DIRECT_MOVE_CLASS) ? "BTTask_MoveTo" : class_name;
    NODE_TYPES_EACH (type)
        if (type->unreal && ue_same(type->unreal, class_name))
            return type;
    return NULL;
}

const char *convert_path(struct conversion *conversion, const ue_object *object)
{
    buffer path = {0};
    ue_put_path(&path, object);
    const char *text = convert_format(conversion, "%s", buffer_text(&path));
    if (path.failed)
        convert_fail(conversion, "out of memory");
    buffer_free(&path);
    return text;
}

const ue_value *convert_properties(struct conversion *conversion, const ue_object *object)
{
    error err;
    const ue_value *properties = ue_properties(object, &err);
    if (!properties)
        convert_fail(conversion, "%s", err.text);
    return properties;
}

const ue_value *convert_items(struct conversion *conversion, const ue_value *list, uint32_t *count)
{
    *count = 0;
    if (list && list->kind != UE_LIST)
        convert_fail(conversion, "the file is damaged: %s cannot be read", list->name);
    if (!list || conversion->failed)
        return NULL;
    for (const ue_value *each = list->first; each && convert_step(conversion); each = each->next)
        ++*count;
    return conversion->failed ? NULL : list->first;
}

const ue_value *node_take(source_node *node, const char *name)
{
    const ue_value *property = ue_member(node->properties, name);
    if (property && node->taken_count < MOST_TAKEN)
        node->taken[node->taken_count++] = name;
    return property;
}

bool node_has_unread(const source_node *node, const ue_value *property)
{
    static const char *const editor_only[] = {"TreeAsset",
                                              "ParentNode",
                                              "CachedDescription",
                                              "CustomDescription",
                                              "bShowPropertyDetails",
                                              "bShowEventDetails",
                                              "UberGraphFrame",
                                              "ObservedKeyNames",
                                              "bStopOnOverlapNeedsUpdate",
                                              "bIsObservingBB",
                                              "bUpdatedDeprecatedProperties"};
    for (size_t i = 0; i < COUNT_OF(editor_only); i++)
        if (ue_same(property->name, editor_only[i]))
            return false;
    for (uint32_t i = 0; i < node->taken_count; i++)
        if (ue_same(property->name, node->taken[i]))
            return false;
    return true;
}

void node_become(struct conversion *conversion, node_def *def, const node_type *type)
{
    param_value *params = convert_alloc(conversion, type->param_count, sizeof *params);
    node_set_type(def, type, params ? params : conversion->spare_params);
    if (!def->name)
        def->name = type->name;
}

void node_become_failure(struct conversion *conversion, node_def *def)
{
    node_become(conversion, def, type_named(ROLE_TASK, "finish_with_result"));
    node_choose(def, "result", "failure");
}

void node_test_constant(node_def *def, bool value)
{
    node_param(def, "key")->key = KEY_SELF;
    node_param(def, "op")->choice = value ? OP_IS_SET : OP_IS_NOT_SET;
    node_param(def, "value")->value = (key_value){.type = KEY_ACTOR, .cleared = true};
}

void node_become_constant(struct conversion *conversion, node_def *def, bool value)
{
    bool invert = def->type && node_flag(def, "invert");
    node_become(conversion, def, type_named(ROLE_DECORATOR, "blackboard"));
    node_test_constant(def, value);
    node_param(def, "invert")->flag = invert;
}
