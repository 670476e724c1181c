#include "cli/unreal/nodes/likely_built_in.h"

#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/keys.h"
#include "cli/unreal/convert/suggestions.h"
#include "cli/unreal/uasset/names.h"
#include "core/tree/format_value.h"

enum { MOST_SLOTS = 3 };

/* A parameter that takes its value from a property. */
typedef struct pattern_slot {
    const char *param;
    uint32_t key_types; /* The property is a selector of such a key. With 0 it is a number. */
    const char *words;  /* A number's name has one of these. */
    bool is_optional;
} pattern_slot;

typedef struct class_pattern {
    node_role role;
    const char *type;
    const char *words, *also; /* The class's name has one of each; `also` may be NULL. */
    const char *call;         /* In place of those, its Blueprint may call this. */
    pattern_slot slots[MOST_SLOTS];
    const char *rest; /* The fields that follow. */
} class_pattern;

#define LENGTH_WORDS "radius range distance"
#define VECTOR KEYS_OF(KEY_VECTOR)

/* The first that fits counts. Every key that the node selects must find a slot. */
/* clang-format off */
static const class_pattern patterns[] = {
    {ROLE_COMPOSITE, "random_selector", .words = "random"},
    {ROLE_TASK, "random_point", .words = "wander roam random", .call = "GetRandomReachablePointInRadius",
     .slots = {{"key", .key_types = VECTOR}, {"around", KEYS_PLACE, .is_optional = true}, {"radius", 0, LENGTH_WORDS, true}}},
    {ROLE_TASK, "next_patrol_point", .words = "patrol waypoint", .also = "next find get choose",
     .slots = {{"key", .key_types = VECTOR}}},
    {ROLE_TASK, "set_key", .words = "clear unset", .slots = {{"key", .key_types = KEYS_ANY}}, .rest = "value: null"},
    {ROLE_TASK, "face", .words = "face rotateto turnto lookat",
     .slots = {{"key", .key_types = KEYS_PLACE | KEYS_OF(KEY_ROTATOR)}}},
    {ROLE_TASK, "move_to", .words = "moveto chase follow",
     .slots = {{"key", .key_types = KEYS_PLACE}, {"radius", 0, LENGTH_WORDS, true}}},
    {ROLE_DECORATOR, "distance", .words = "inrange withinrange distance near closeto closeenough",
     .slots = {{"to", .key_types = KEYS_PLACE}, {"max", 0, LENGTH_WORDS, false}}},
    {ROLE_DECORATOR, "chance", .words = "chance probab random", .slots = {{"probability", 0, "chance probab", false}}},
    {ROLE_SERVICE, "measure", .words = "distance",
     .slots = {{"key", .key_types = KEYS_OF(KEY_FLOAT)}, {"to", .key_types = KEYS_PLACE}}},
    {ROLE_SERVICE, "face", .words = "focus face lookat", .slots = {{"key", .key_types = KEYS_PLACE}}},
    {ROLE_SERVICE, "run_query", .words = "wander roam random", .slots = {{"key", .key_types = VECTOR}},
     .rest = "generate: {type: grid, radius: 1000, spacing: 200, reachable: true}, tests: [{type: random, weight: 1}]"},
    {ROLE_SERVICE, "sense", .words = "sense sight detect scan search find acquire", .also = "enem target player",
     .slots = {{"target", .key_types = KEYS_OF(KEY_ACTOR)}, {"range", 0, LENGTH_WORDS, true}}, .rest = "tags: [Player]"},
};
/* clang-format on */

/* The types that a selector's key may have. 0 if the property selects none. */
static uint32_t selected_types(const struct conversion *conversion, const ue_value *property)
{
    const char *name;
    setting_unwrap(property, &name);
    key_index key = name && !ue_starts(property->type, "ValueOrBBKey") ? keys_find(conversion->tree, name) : KEY_NONE;
    return key == KEY_NONE ? 0 : key_at(conversion, key)->types;
}

static bool fits_slot(const struct conversion *conversion, const pattern_slot *slot, const ue_value *property)
{
    uint32_t types = selected_types(conversion, property);
    if (slot->key_types)
        return types & slot->key_types;
    bool is_number = property->kind == UE_INT || property->kind == UE_REAL || types & KEYS_NUMBER ||
                     ue_same(property->type, "ValueOrBBKey_Float");
    return is_number && name_has_word(property->name, slot->words);
}

static bool is_among(const ue_value *property, const ue_value *const chosen[MOST_SLOTS])
{
    return property == chosen[0] || property == chosen[1] || property == chosen[2];
}

static bool fill_slots(const struct conversion *conversion, const source_node *node, const class_pattern *pattern,
                       const ue_value *chosen[MOST_SLOTS])
{
    for (size_t i = 0; i < MOST_SLOTS && pattern->slots[i].param; i++) {
        for (const ue_value *each = node->properties->first; each && !chosen[i]; each = each->next)
            if (!is_among(each, chosen) && fits_slot(conversion, &pattern->slots[i], each))
                chosen[i] = each;
        if (!chosen[i] && !pattern->slots[i].is_optional)
            return false;
    }
    for (const ue_value *each = node->properties->first; each; each = each->next)
        if (!is_among(each, chosen) && selected_types(conversion, each))
            return false;
    return true;
}

static bool is_named_like(const class_pattern *pattern, const game_class *game, const char *name)
{
    return (name_has_word(name, pattern->words) && (!pattern->also || name_has_word(name, pattern->also))) ||
           (pattern->call && game->blueprint && blueprint_calls(game->blueprint, pattern->call));
}

/* Appends the fields after `type`, and returns the type. NULL if none is likely. */
static const char *put_guess(struct conversion *conversion, const source_node *node, const game_class *game,
                             buffer *out)
{
    const node_type *base = game->base ? convert_built_in_of_class(game->base) : NULL;
    if (base && ue_same(game->base, DIRECT_MOVE_CLASS))
        buffer_printf(out, ", direct: true");
    if (base && base->role == node->def->type->role && base->subtree == SUBTREE_NONE)
        return base->name;
    if (ue_member(node->properties, "EQSRequest"))
        return "run_query";
    for (const class_pattern *each = patterns; each < patterns + COUNT_OF(patterns); each++) {
        const ue_value *chosen[MOST_SLOTS] = {0};
        if (each->role != node->def->type->role || !is_named_like(each, game, node->class_name) ||
            !fill_slots(conversion, node, each, chosen))
            continue;
        for (size_t i = 0; i < MOST_SLOTS; i++) {
            if (!chosen[i])
                continue;
            buffer_printf(out, ", %s: {property: ", each->slots[i].param);
            format_text(out, span_of(chosen[i]->name), NOTATION_YAML);
            buffer_put_u8(out, '}');
        }
        buffer_printf(out, "%s%s", each->rest ? ", " : "", each->rest ? each->rest : "");
        return each->type;
    }
    return NULL;
}

void suggest_built_in(struct conversion *conversion, const source_node *node, const game_class *game)
{
    if (conversion->is_analysis || ue_starts(game->path, "/Script/AIModule.") ||
        (game->overrides && game->overrides->fate != FATE_USUAL))
        return;
    buffer fields = {0}, entry = {0};
    const char *type = put_guess(conversion, node, game, &fields);
    if (type) {
        buffer_printf(&entry, "{as: {type: %s%s}}", type, buffer_text(&fields));
        entry.failed |= fields.failed;
        if (!suggestions_add(conversion->importer,
                             (suggestion){SECTION_CLASSES, game->handler, game->handler, type, NULL}, &entry))
            convert_fail(conversion, "out of memory");
    }
    buffer_free(&fields);
}
