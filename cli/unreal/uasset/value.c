#include "cli/unreal/uasset/value.h"

#include "cli/unreal/uasset/names.h"

const ue_value *ue_member(const ue_value *parent, const char *name)
{
    for (const ue_value *each = parent && parent->kind == UE_STRUCT ? parent->first : NULL; each; each = each->next)
        if (ue_same(each->name, name))
            return each;
    return NULL;
}

const char *ue_member_text(const ue_value *parent, const char *name)
{
    const ue_value *member = ue_member(parent, name);
    return member ? member->text : NULL;
}

const ue_object *ue_member_object(const ue_value *parent, const char *name)
{
    const ue_value *member = ue_member(parent, name);
    return member ? member->object : NULL;
}

const ue_value *ue_member_items(const ue_value *parent, const char *name)
{
    const ue_value *member = ue_member(parent, name);
    return member && member->kind == UE_LIST ? member->first : NULL;
}

int64_t ue_member_int(const ue_value *parent, const char *name)
{
    const ue_value *member = ue_member(parent, name);
    return member ? member->integer : 0;
}

bool ue_number(const ue_value *value, double *number)
{
    if (!value || (value->kind != UE_INT && value->kind != UE_REAL))
        return false;
    *number = value->kind == UE_INT ? (double)value->integer : value->real;
    return true;
}

const char *ue_enumerator(const char *text)
{
    const char *colons = strstr(text, "::");
    return colons ? colons + 2 : text;
}

bool ue_is_none(const char *name)
{
    return !name || !*name || ue_same(name, "None");
}

static ue_value *copy_of(arena *storage, const ue_value *value)
{
    ue_value *copy = value ? arena_alloc(storage, 1, sizeof *copy) : NULL;
    if (copy) {
        *copy = *value;
        copy->next = NULL;
    }
    return copy;
}

static bool values_equal(const ue_value *a, const ue_value *b)
{
    if (a->kind != b->kind || a->integer != b->integer || a->real != b->real || !a->object != !b->object ||
        !ue_same(a->text ? a->text : "", b->text ? b->text : ""))
        return false;
    if (a->object)
        return ue_same(a->object->name, b->object->name) &&
               ue_same(ue_package_name(a->object), ue_package_name(b->object));
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
        if (!values_equal(a, b))
            return false;
    return !a && !b;
}

/* The member or item of `parent` that stands for `part`, a part of another value like it. */
static const ue_value *counterpart(const ue_value *parent, const ue_value *part)
{
    if (parent->kind == UE_STRUCT)
        return ue_member(parent, part->name);
    bool is_map = ue_same(parent->type, "MapProperty");
    for (const ue_value *each = parent->first; each; each = each->next)
        if (is_map ? values_equal(each->first, part->first) : values_equal(each, part))
            return each;
    return NULL;
}

/* An array is stored whole, but a struct, set or map only as far as it differs from its default. */
static bool is_change_to(const ue_value *over, const ue_value *base)
{
    if (over->kind != base->kind || over->kind != UE_LIST)
        return over->kind == UE_STRUCT && base->kind == UE_STRUCT;
    return ue_same(over->type, base->type) &&
           (ue_same(over->type, "SetProperty") || ue_same(over->type, "MapProperty"));
}

const ue_value *ue_merge(arena *storage, const ue_value *base, const ue_value *over)
{
    ue_value member, wrapper;
    /* The overrides, and assets from before 5.5, give the default of a wrapped value without its wrapper. */
    if (base && base->kind != UE_STRUCT && over->kind == UE_STRUCT && ue_starts(over->type, "ValueOrBBKey")) {
        member = *base;
        member.name = "DefaultValue";
        member.next = NULL;
        wrapper = (ue_value){.kind = UE_STRUCT, .first = &member};
        base = &wrapper;
    }
    if (!base || !is_change_to(over, base))
        return over;
    ue_value *merged = copy_of(storage, over);
    if (!merged)
        return NULL;
    ue_value **end = &merged->first;
    for (const ue_value *each = over->first; each; each = each->next, end = &(*end)->next)
        if (!(*end = copy_of(storage, ue_merge(storage, counterpart(base, each), each))))
            return NULL;
    for (const ue_value *each = base->first; each; each = each->next) {
        if (counterpart(over, each))
            continue;
        if (!(*end = copy_of(storage, each)))
            return NULL;
        end = &(*end)->next;
    }
    return merged;
}
