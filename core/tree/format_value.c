#include "core/tree/format_value.h"

#include "core/base/limits.h"
#include "core/tree/lookalike.h"
#include "core/tree/node_params.h"

#include <math.h>
#include <stdio.h>

enum { NUMBER_BYTES = 48, DOUBLE_DIGITS = 17 };

/* The size of the character at the start of `rest` if YAML forbids it, drops it or breaks lines at it; otherwise 0. */
static size_t awkward_character(span rest, unsigned *code)
{
    const uint8_t *bytes = (const uint8_t *)rest.bytes;
    *code = bytes[0];
    if (bytes[0] < 0x20 || bytes[0] == 0x7F)
        return 1;
    if (bytes[0] == 0xC2 && rest.size >= 2 && bytes[1] <= 0xA0) {
        *code = bytes[1];
        return 2;
    }
    if ((bytes[0] & 0xF0) != 0xE0 || rest.size < 3)
        return 0;
    *code = (bytes[0] & 0x0FU) << 12 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
    return *code == 0x2028 || *code == 0x2029 || *code == 0xFEFF || *code >= 0xFFFE ? 3 : 0;
}

static bool can_be_plain(span text)
{
    static const char *const special[] = {"null", "true", "false", "yes", "no", "on", "off", NULL};
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = (uint8_t)text.bytes[at];
        unsigned code;
        bool letter = ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' || byte == '/' || byte >= 0x80;
        bool follower = (byte >= '0' && byte <= '9') || byte == '.' || byte == '-';
        if (!(letter || (at && follower)) || awkward_character((span){text.bytes + at, text.size - at}, &code))
            return false;
    }
    return text.size && term_find(special, text) < 0 && !lookalike_within(text, LOOKALIKE_ANY);
}

void format_text(buffer *out, span text, notation style)
{
    if (style == NOTATION_YAML && can_be_plain(text)) {
        buffer_put(out, text.bytes, text.size);
        return;
    }
    buffer_put_u8(out, '"');
    for (size_t at = 0; at < text.size;) {
        unsigned code;
        size_t length = awkward_character((span){text.bytes + at, text.size - at}, &code);
        if (length) {
            buffer_printf(out, code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\u%04x", code);
            at += length;
            continue;
        }
        if (text.bytes[at] == '"' || text.bytes[at] == '\\')
            buffer_put_u8(out, '\\');
        buffer_put(out, text.bytes + at++, 1);
    }
    buffer_put_u8(out, '"');
}

void format_comma(buffer *out, notation style)
{
    buffer_put(out, ", ", style == NOTATION_YAML ? 2 : 1);
}

void format_label(buffer *out, const char *label, notation style)
{
    format_text(out, span_of(label), style);
    buffer_put(out, ": ", style == NOTATION_YAML ? 2 : 1);
}

/* With `digits` significant ones. An exponent comes with a point, without which YAML 1.1 would read text. */
static void format_number(char text[NUMBER_BYTES], double value, int digits)
{
    double size = fabs(value);
    if (size != 0 && (size < 1e-5 || size >= 1e15)) {
        snprintf(text, NUMBER_BYTES, "%.*e", digits > 1 ? digits - 1 : 1, value);
        return;
    }
    int decimals = size != 0 ? digits - 1 - (int)floor(log10(size)) : 0;
    snprintf(text, NUMBER_BYTES, "%.*f", decimals > 0 ? decimals : 0, value);
}

void format_real(buffer *out, double value)
{
    char text[NUMBER_BYTES];
    int digits = 1;
    do
        format_number(text, value, digits);
    while (strtod(text, NULL) != value && digits++ <= DOUBLE_DIGITS);
    buffer_printf(out, "%s%s", text, strchr(text, '.') ? "" : ".0");
}

/* The shortest number that gives `value` when it is multiplied by `scale`. */
static void spell_float(buffer *out, float value, double scale)
{
    char text[NUMBER_BYTES];
    int digits = 1;
    do
        format_number(text, value / scale, digits);
    while ((float)(strtod(text, NULL) * scale) != value && digits++ < DOUBLE_DIGITS);
    buffer_printf(out, "%s", text);
}

static void spell_seconds(buffer *out, int64_t micros)
{
    long long whole = llabs(micros) / MICROS_PER_SECOND, part = llabs(micros) % MICROS_PER_SECOND;
    buffer_printf(out, "%s%lld", micros < 0 ? "-" : "", whole);
    int digits = 6;
    for (; part && part % 10 == 0; part /= 10)
        digits--;
    if (part)
        buffer_printf(out, ".%0*lld", digits, part);
}

void format_texts(buffer *out, text_list texts, notation style)
{
    buffer_put_u8(out, '[');
    for (uint32_t i = 0; i < texts.count; i++) {
        if (i)
            format_comma(out, style);
        format_text(out, span_of(texts.items[i]), style);
    }
    buffer_put_u8(out, ']');
}

static void spell_vector(buffer *out, vec3 vector, notation style)
{
    buffer_put_u8(out, '[');
    spell_float(out, vector.x, 1);
    format_comma(out, style);
    spell_float(out, vector.y, 1);
    format_comma(out, style);
    spell_float(out, vector.z, 1);
    buffer_put_u8(out, ']');
}

void format_key_value(buffer *out, const key_def *key, const key_value *value, notation style)
{
    if (value->cleared)
        buffer_printf(out, "null");
    else if (key->type == KEY_BOOL)
        buffer_printf(out, value->integer ? "true" : "false");
    else if (key->type == KEY_INT)
        buffer_printf(out, "%d", value->integer);
    else if (key->type == KEY_FLOAT)
        spell_float(out, value->real, 1);
    else if (key->type == KEY_ENUM && (uint32_t)value->integer < key->values.count)
        format_text(out, span_of(key->values.items[value->integer]), style);
    else if (key->type == KEY_VECTOR || key->type == KEY_ROTATOR)
        spell_vector(out, value->vector, style);
    else
        format_text(out, value->text, style);
}

static void spell_name(buffer *out, const char *name, notation style)
{
    if (name)
        format_text(out, span_of(name), style);
    else
        buffer_printf(out, "null");
}

static void spell_key(buffer *out, const tree_def *tree, key_index key, notation style)
{
    spell_name(out, key < tree->key_count ? tree->keys[key].name : NULL, style);
}

static bool spell_reference(buffer *out, const tree_def *tree, key_index key, notation style)
{
    if (key == KEY_NONE)
        return false;
    buffer_put_u8(out, '{');
    format_label(out, "key", style);
    spell_key(out, tree, key, style);
    buffer_put_u8(out, '}');
    return true;
}

static void spell_keys(buffer *out, const tree_def *tree, key_list keys, notation style)
{
    buffer_put_u8(out, '[');
    for (uint32_t i = 0; i < keys.count; i++) {
        if (i)
            format_comma(out, style);
        spell_key(out, tree, keys.items[i], style);
    }
    buffer_put_u8(out, ']');
}

static void spell_events(buffer *out, event_set events, notation style)
{
    const char *quote = style == NOTATION_JSON ? "\"" : "";
    bool first = true;
    buffer_put_u8(out, '[');
    for (unsigned i = 0; i < 2 * EVENT_PATH; i++) {
        if (!has_bit(i % 2 ? events.ai : events.generic, i / 2))
            continue;
        if (!first)
            format_comma(out, style);
        first = false;
        buffer_printf(out, "%s%s%s%s", quote, event_kind_names[i / 2], i % 2 ? "_ai" : "", quote);
    }
    buffer_put_u8(out, ']');
}

static void spell_part(buffer *out, const tree_def *tree, const node_def *part, bool with_type, notation style)
{
    buffer_put_u8(out, '{');
    size_t start = out->size;
    if (with_type) {
        format_label(out, "type", style);
        spell_name(out, part->type->name, style);
    }
    PARAMS_EACH (info, part->type) {
        if (node_param_is_implied(tree, part, info, ABORTS_NONE))
            continue;
        if (out->size > start)
            format_comma(out, style);
        format_label(out, info->name, style);
        format_param(out, tree, part, info, style);
    }
    buffer_put_u8(out, '}');
}

static void spell_parts(buffer *out, const tree_def *tree, node_def_list parts, const part_set *set, notation style)
{
    buffer_printf(out, "%s", set->most ? "[" : parts.count ? "" : "null");
    for (uint32_t i = 0; i < parts.count; i++) {
        if (i)
            format_comma(out, style);
        spell_part(out, tree, &parts.items[i], parts_have_types(set), style);
    }
    buffer_printf(out, "%s", set->most ? "]" : "");
}

void format_param(buffer *out, const tree_def *tree, const node_def *node, const param_info *info, notation style)
{
    const param_value *value = node_param_at(node, info);
    double scale = info->kind == PARAM_LENGTH && tree->unit == UNIT_M ? CENTIMETRES_PER_METRE : 1;
    switch (info->kind) {
    case PARAM_BOOL:
        buffer_printf(out, value->flag ? "true" : "false");
        break;
    case PARAM_CHOICE:
        buffer_printf(out, style == NOTATION_JSON ? "\"%s\"" : "%s", info->choices[value->choice]);
        break;
    case PARAM_TIME:
        if (!spell_reference(out, tree, value->time.key, style))
            spell_seconds(out, value->time.micros);
        break;
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT:
    case PARAM_NUMBER:
        if (value->number.key == KEY_NONE && isinf(value->number.value))
            spell_name(out, NULL, style);
        else if (!spell_reference(out, tree, value->number.key, style))
            spell_float(out, value->number.value, scale);
        break;
    case PARAM_KEY:
        spell_key(out, tree, value->key, style);
        break;
    case PARAM_KEYS:
        spell_keys(out, tree, value->keys, style);
        break;
    case PARAM_VALUE:
        if (node_subject_key(tree, node))
            format_key_value(out, node_subject_key(tree, node), &value->value, style);
        else
            spell_name(out, NULL, style);
        break;
    case PARAM_NAME:
        spell_name(out, value->name, style);
        break;
    case PARAM_TAGS:
        format_texts(out, value->tags, style);
        break;
    case PARAM_EVENTS:
        spell_events(out, value->events, style);
        break;
    case PARAM_PARTS:
        spell_parts(out, tree, value->parts, info->parts, style);
        break;
    case PARAM_GAME_MAP:
        buffer_printf(out, "%s", value->game.json ? value->game.json : "{}");
        break;
    }
}

void format_choices(buffer *out, const char *const *names, uint32_t permitted)
{
    unsigned left = 0;
    for (unsigned i = 0; names[i]; i++)
        left += has_bit(permitted, i);
    for (unsigned i = 0; names[i]; i++) {
        if (!has_bit(permitted, i))
            continue;
        left--;
        buffer_printf(out, "%s%s", names[i], left > 1 ? ", " : left ? " or " : "");
    }
}
