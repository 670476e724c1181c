#include "cli/unreal/classes/ini_defaults.h"

#include "cli/unreal/uasset/locate.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/encoding.h"
#include "core/base/file.h"
#include "core/base/text.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_INI_BYTES = 8 << 20, MOST_SECTION_BYTES = 128 };

static span trimmed(span text)
{
    while (text.size && (uint8_t)text.bytes[text.size - 1] <= ' ')
        text.size--;
    while (text.size && (uint8_t)*text.bytes <= ' ')
        text = (span){text.bytes + 1, text.size - 1};
    return text;
}

/* A later line goes in front, and so counts. False when memory runs out. */
static bool add_line(arena *storage, span line, ue_value *defaults)
{
    span name = trimmed(text_take_until(&line, '='));
    line = trimmed(line);
    ue_value *value = arena_alloc(storage, 1, sizeof *value);
    const char *text = arena_text(storage, line.bytes, line.size);
    if (!value || !text || !(value->name = arena_text(storage, name.bytes, name.size)))
        return false;
    char *rest;
    double number = strtod(text, &rest);
    if (ue_same(text, "True") || ue_same(text, "False")) {
        value->kind = UE_BOOL;
        value->integer = ue_same(text, "True");
    } else if (rest > text && !rest[strspn(rest, "fF")] && isfinite(number)) {
        value->kind = UE_REAL;
        value->real = number;
    }
    value->type = "";
    value->next = defaults->first;
    defaults->first = value;
    return true;
}

bool ini_defaults_add(arena *storage, span bytes, const char *class_name, ue_value *defaults)
{
    char section[MOST_SECTION_BYTES];
    snprintf(section, sizeof section, "[/Script/AIModule.%s]", class_name);
    buffer decoded = {0};
    span rest = span_of("");
    encoding_file_text(bytes, &decoded, &rest);
    bool fits = !decoded.failed;
    for (bool is_inside = false; rest.size && fits;) {
        span line = trimmed(text_take_until(&rest, '\n'));
        if (line.size && *line.bytes == '[')
            is_inside = text_equal_folded(line, span_of(section));
        else if (is_inside && line.size && *line.bytes != ';')
            fits = add_line(storage, line, defaults);
    }
    buffer_free(&decoded);
    return fits;
}

ue_value ini_defaults_of(arena *storage, const ue_asset *asset, const char *class_name, report *found)
{
    static const char *const files[] = {"DefaultEngine.ini", "DefaultGame.ini"};
    ue_value defaults = {.kind = UE_STRUCT, .name = "", .type = ""};
    span root = ue_project_root(asset->real ? asset->real : "");
    char path[PATH_MAX];
    for (size_t i = 0; root.size && i < COUNT_OF(files); i++) {
        if (snprintf(path, sizeof path, "%.*sConfig/%s", (int)root.size, root.bytes, files[i]) >= PATH_MAX ||
            access(path, F_OK) != 0)
            continue;
        buffer bytes = {0};
        error err;
        if (!file_read(path, MOST_INI_BYTES, &bytes, &err))
            report_warning(found, (source_place){.file = "copse"}, "%s", err.text);
        else if (!ini_defaults_add(storage, buffer_span(&bytes), class_name, &defaults))
            report_no_memory(found, (source_place){.file = path});
        buffer_free(&bytes);
    }
    return defaults;
}
