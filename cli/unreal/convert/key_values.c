#include "cli/unreal/convert/key_values.h"

#include "cli/unreal/convert/keys.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/limits.h"

#include <float.h>
#include <math.h>

int key_type_of_suffix(const char *suffix)
{
    static const struct {
        const char *suffix;
        key_type type;
    } others[] = {{"Int32", KEY_INT}, {"Object", KEY_ACTOR}, {"NativeEnum", KEY_ENUM}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (ue_same(suffix, others[i].suffix))
            return (int)others[i].type;
    return term_find(key_type_names, span_of(suffix));
}

static bool read_float(const ue_value *value, float *out)
{
    double number;
    if (!ue_number(value, &number) || !(fabs(number) <= FLT_MAX))
        return false;
    *out = (float)number;
    return true;
}

static bool read_vector(const ue_value *value, vec3 *out)
{
    const ue_value *x = value->kind == UE_LIST ? value->first : NULL, *y = x ? x->next : NULL;
    return y && read_float(x, &out->x) && read_float(y, &out->y) && read_float(y->next, &out->z);
}

static bool read_integer(const ue_value *value, int64_t least, int64_t most, int32_t *out)
{
    *out = (int32_t)value->integer;
    return (value->kind == UE_INT || value->kind == UE_BOOL) && value->integer >= least && value->integer <= most;
}

bool convert_key_value(struct conversion *conversion, const ue_value *value, const key_def *key, key_value *out)
{
    key_value made = {.type = key->type, .text = span_of("")};
    bool is_good = false;
    if (key->type == KEY_BOOL || key->type == KEY_INT) {
        is_good = key->type == KEY_BOOL ? read_integer(value, 0, 1, &made.integer)
                                        : read_integer(value, INT32_MIN, INT32_MAX, &made.integer);
    } else if (key->type == KEY_ENUM) {
        is_good = read_integer(value, 0, (int64_t)key->values.count - 1, &made.integer);
    } else if (key->type == KEY_FLOAT) {
        is_good = read_float(value, &made.real);
    } else if (key->type == KEY_VECTOR || key->type == KEY_ROTATOR) {
        is_good = read_vector(value, &made.vector);
    } else if (key->type == KEY_NAME || key->type == KEY_STRING) {
        if (value->text && (key->type == KEY_STRING || !ue_is_none(value->text)))
            made.text = span_of(value->text);
        is_good = value->text && made.text.size <= (key->type == KEY_NAME ? LIMIT_NAME_BYTES : LIMIT_STRING_BYTES);
    } else {
        made.cleared = !value->object;
        if (value->object && key->type == KEY_CLASS)
            made.text = span_of(convert_class_name(conversion, value->object->name));
        is_good = value->kind == UE_OBJECT && (made.cleared || key->type == KEY_CLASS);
    }
    if (is_good)
        *out = made;
    return is_good;
}

const ue_value *setting_unwrap(const ue_value *value, const char **key)
{
    *key = NULL;
    if (!value || value->kind != UE_STRUCT)
        return value;
    bool is_selector = ue_same(value->type, "BlackboardKeySelector");
    if (!is_selector && !ue_starts(value->type, "ValueOrBBKey"))
        return value;
    const char *name = ue_member_text(value, is_selector ? "SelectedKeyName" : "Key");
    *key = ue_is_none(name) ? NULL : name;
    return ue_member(value, "DefaultValue");
}

key_index setting_key(struct conversion *conversion, source_node *node, const char *property, uint32_t types)
{
    const char *name;
    setting_unwrap(node_take(node, property), &name);
    if (name)
        return keys_use(conversion, node->label, name, types);
    ARRAY_EACH (each, conversion->tree->keys) {
        if (each->source != KEY_DECLARED || !(each->types & types))
            continue;
        convert_warn(conversion, node->label, "%s chooses no key: it gets the first that fits, %s", property,
                     each->def.name);
        return (key_index)(each - conversion->tree->keys.items);
    }
    return KEY_NONE;
}
