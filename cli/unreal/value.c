#include "cli/unreal/property.h"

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

const ue_value *ue_merge(arena *storage, const ue_value *base, const ue_value *over)
{
    if (!base || base->kind != UE_STRUCT || over->kind != UE_STRUCT)
        return over;
    ue_value *merged = copy_of(storage, over);
    if (!merged)
        return NULL;
    ue_value **end = &merged->first;
    for (const ue_value *each = over->first; each; each = each->next, end = &(*end)->next)
        if (!(*end = copy_of(storage, ue_merge(storage, ue_member(base, each->name), each))))
            return NULL;
    for (const ue_value *each = base->first; each; each = each->next) {
        if (ue_member(over, each->name))
            continue;
        if (!(*end = copy_of(storage, each)))
            return NULL;
        end = &(*end)->next;
    }
    return merged;
}
