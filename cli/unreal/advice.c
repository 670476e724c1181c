#include "cli/unreal/advice.h"

#include "core/base/text.h"
#include "core/tree/format_value.h"

static void put_entry(buffer *out, const char *name, const char *value)
{
    buffer_printf(out, "  # ");
    format_text(out, span_of(name), NOTATION_YAML);
    buffer_printf(out, ": %s\n", value);
}

/* `example` stands in if there is nothing to suggest. */
static void put_section(const struct importer *importer, overrides_section section, const char *about,
                        const char *example, buffer *out)
{
    buffer_printf(out, "\n# %s\n%s:\n", about, overrides_section_names[section]);
    size_t start = out->size;
    ARRAY_EACH (each, importer->suggestions)
        if (each->section == section)
            put_entry(out, each->name, each->entry);
    if (out->size == start && example)
        buffer_printf(out, "%s", example);
}

/* NULL if the class has a suggestion. What was read from the class is not repeated, so that the line changes nothing.
 */
static const char *plain_entry(const struct importer *importer, const required_handler *handler)
{
    static const char *const entries[] = {"{latent_abort: false, defaults: {}}", "{events: [check], defaults: {}}",
                                          "{events: [activated, tick, deactivated], defaults: {}}"};
    ARRAY_EACH (each, importer->suggestions)
        if (each->section == SECTION_CLASSES && strcmp(each->name, handler->name) == 0)
            return NULL;
    ARRAY_EACH (each, importer->classes)
        if (strcmp((*each)->handler, handler->name) == 0 &&
            ((*each)->has_all_events || (*each)->events.generic || (*each)->events.ai))
            return "{defaults: {}}";
    return entries[handler->kind];
}

void advice_put_overrides(const struct importer *importer, buffer *out)
{
    buffer_printf(out, "# What no Unreal asset says, in YAML. `copse import` reads this file and never changes it.\n"
                       "# Uncomment a line, edit it, and import again. The lines are guesses: check each one.\n");
    put_section(importer, SECTION_CLASSES,
                "`as` makes a class a built-in node, where {property: Name} is each node's value of a property.\n"
                "# `as: nothing` leaves a decorator or service out. `defaults` takes Unreal's property names,\n"
                "# such as {Range: 300, Interval: 1, Target: {key: Enemy}}.",
                NULL, out);
    ARRAY_EACH (each, importer->handlers.all)
        if (each->kind < HANDLER_FILTER && plain_entry(importer, each))
            put_entry(out, each->name, plain_entry(importer, each));
    put_section(importer, SECTION_CONTEXTS, "The key that holds what each context of the game's queries provides.",
                NULL, out);
    put_section(importer, SECTION_SENSES,
                "The `sense` on a tree's root: whom it notices, and the keys that it writes. Its ranges come from the\n"
                "# controller, unless the entry gives them.",
                NULL, out);
    put_section(importer, SECTION_KEYS,
                "The types of keys that no blackboard gives. A list is an enum's values, from number 0.",
                "  # Destination: vector\n  # Mood: [Calm, Angry]\n", out);
}

void advice_print(const struct importer *importer, const char *overrides_path, buffer *out)
{
    static const char *const subjects[] = {
        [SECTION_CLASSES] = "", [SECTION_CONTEXTS] = "the queries with ", [SECTION_SENSES] = "the senses of "};
    if (!importer->suggestions.count)
        return;
    buffer_printf(out, "\nEntries in ");
    text_put_printable(out, span_of(overrides_path));
    buffer_printf(out, " can probably make built-ins of:\n");
    ARRAY_EACH (each, importer->suggestions) {
        buffer_printf(out, "  %s", subjects[each->section]);
        text_put_printable(out, span_of(each->subject));
        buffer_printf(out, " (%s)\n", each->type);
    }
}

bool advice_add_json(const struct importer *importer, json_t *object)
{
    if (json_object_set_new(object, "suggestions", json_array()) != 0)
        return false;
    ARRAY_EACH (each, importer->suggestions)
        if (json_array_append_new(json_object_get(object, "suggestions"),
                                  json_pack("{ss ss ss ss}", "section", overrides_section_names[each->section], "name",
                                            each->name, "type", each->type, "entry", each->entry)) != 0)
            return false;
    return true;
}
