#include "cli/unreal/uasset/names.h"

#include "core/base/text.h"

bool ue_same(const char *a, const char *b)
{
    return text_equal_folded(span_of(a), span_of(b));
}

bool ue_starts(const char *text, const char *prefix)
{
    span start = span_of(prefix);
    return text_equal_folded((span){text, strnlen(text, start.size)}, start);
}

const char *ue_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

span ue_without_class_suffix(const char *name)
{
    span text = span_of(name);
    if (text.size > 2 && strcmp(name + text.size - 2, "_C") == 0)
        text.size -= 2;
    return text;
}
