/* The manual and the JSON Schema against the node table. */
#include "core/tree/types/node_table.h"
#include "schema/doc/json_schema.h"
#include "tests/schema/trees.h"

static const char *page(const char *path)
{
    span text = file_contents(path);
    return formatted("%.*s", (int)text.size, text.bytes);
}

/* What follows the first `start`, up to `end` or the end of the text. */
static const char *between(const char *text, const char *start, const char *end)
{
    const char *from = strstr(text, start);
    CHECK_TEXT(from ? start : "(not in the page)", start);
    REQUIRE(from);
    from += strlen(start);
    const char *to = strstr(from, end);
    return formatted("%.*s", (int)(to ? (size_t)(to - from) : strlen(from)), from);
}

static const char *example_in(const char *text)
{
    return between(text, "```yaml\n", "```");
}

static const char *chapter_of(const char *nodes, const node_type *type)
{
    static const char *const headings[] = {"\n## Composites", "\n## Tasks", "\n## Decorators", "\n## Services"};
    return between(nodes, headings[type->role], "\n## ");
}

static const char *section_of(const char *nodes, const node_type *type)
{
    return between(chapter_of(nodes, type), formatted("### `%s`", type->name), "\n### ");
}

static void the_reference_gives_every_parameter_with_its_default(void)
{
    const char *nodes = page("docs/nodes.md");
    NODE_TYPES_EACH (type) {
        const char *text = formatted("%s%s", section_of(nodes, type), between(chapter_of(nodes, type), "\n", "### "));
        PARAMS_EACH (info, type) {
            const char *fallback = info->required ? "required" : "";
            if (info->fallback && info->choices != abort_mode_names)
                fallback = formatted("`%s`", info->fallback);
            CHECK_CONTAINS(text, formatted("| `%s` | %s", info->name, fallback));
        }
    }
}

static const char *indented(const char *text)
{
    buffer out = {0};
    for (; *text; text++)
        buffer_printf(&out, "%c%s", *text, *text == '\n' ? "        " : "");
    return take_text(&out);
}

static void each_example_of_the_reference_loads_as_its_type(void)
{
    const char *nodes = page("docs/nodes.md");
    NODE_TYPES_EACH (type) {
        const char *slot =
            type->role <= ROLE_TASK ? "" : formatted("- type: wait\n    %ss:\n", node_role_names[type->role]);
        const tree_def *tree = must_load(formatted(
            "tree: t\nblackboard:\n        %s\nroot:\n  type: selector\n  children:\n"
            "%s%s      - %s",
            indented(example_in(nodes)), *slot ? "  " : "", slot, indented(example_in(section_of(nodes, type)))));
        const node_def *node = tree->root.children.items;
        if (type->role > ROLE_TASK)
            node = type->role == ROLE_DECORATOR ? node->decorators.items : node->services.items;
        CHECK(node->type == type);
        CHECK_TEXT(as_json(must_load(as_yaml(tree))), as_json(tree));
    }
    /* Any block beside these and that of the keys would go unchecked. */
    int blocks = 0;
    for (const char *at = nodes; (at = strstr(at, "```yaml")); at++)
        blocks++;
    NODE_TYPES_EACH (type)
        blocks--;
    CHECK_INT(blocks, 1);
}

static void the_schema_describes_every_parameter(void)
{
    json_t *schema = tree_json_schema();
    size_t seen[ROLE_SERVICE + 1] = {0};
    NODE_TYPES_EACH (type) {
        node_role role = type->role == ROLE_COMPOSITE ? ROLE_TASK : type->role;
        json_t *cases = NULL, *fields = NULL;
        const char *name = "";
        json_unpack(schema, "{s:{s:{s:o}}}", "definitions", role == ROLE_TASK ? "node" : node_role_names[role], "allOf",
                    &cases);
        json_unpack(json_array_get(cases, seen[role]++), "{s:{s:{s:{s:s}}}, s:{s:o}}", "if", "properties", "type",
                    "const", &name, "then", "properties", &fields);
        CHECK_TEXT(name, type->name);
        for (uint32_t i = 0; i < type->param_count; i++)
            CHECK(json_object_get(json_object_get(fields, type->params[i].name), "description"));
    }
    json_decref(schema);
}

TEST_MAIN(TEST(the_reference_gives_every_parameter_with_its_default),
          TEST(each_example_of_the_reference_loads_as_its_type), TEST(the_schema_describes_every_parameter))
