#include "tests/schema/trees.h"

#include "schema/doc/tree_writer.h"

const char *take_text(buffer *text)
{
    const char *copy = formatted("%s", buffer_text(text));
    buffer_free(text);
    return copy;
}

const char *findings_text(report *found)
{
    buffer text = {0};
    report_print(found, &text);
    report_free(found);
    return take_text(&text);
}

const char *repeated(const char *text, size_t times)
{
    buffer all = {0};
    while (times--)
        buffer_put(&all, text, strlen(text));
    return take_text(&all);
}

static void release_tree(void *tree)
{
    tree_def_free(tree);
}

const tree_def *must_load(const char *text)
{
    report found = {0};
    tree_def *tree = tree_parse(span_of(text), "t", &found);
    CHECK_TEXT(findings_text(&found), "");
    REQUIRE(tree);
    suite_defer(release_tree, tree);
    return tree;
}

const char *errors_of_bytes(span bytes)
{
    report found = {0};
    tree_def *tree = tree_parse(bytes, "t", &found);
    CHECK_INT(tree == NULL, found.errors > 0);
    tree_def_free(tree);
    return findings_text(&found);
}

const char *errors_of(const char *text)
{
    return errors_of_bytes(span_of(text));
}

const char *as_json(const tree_def *tree)
{
    buffer text = {0};
    CHECK(tree_write_json(tree, &text));
    return take_text(&text);
}

const char *as_yaml(const tree_def *tree)
{
    buffer text = {0};
    CHECK(tree_write_yaml(tree, &text));
    return take_text(&text);
}

const char *tree_with(const char *children)
{
    return formatted(
        "{tree: t, blackboard: {Alarm: bool, Ammo: int, Rest: float, Mood: {type: enum, values: [calm, no]},"
        " Side: {type: enum, values: [a]}, Role: name, Note: string, Home: vector, Enemy: actor},\n"
        "root: {type: selector, children: [\n%s]}}",
        children);
}

const char *tree_decorated(const char *decorators)
{
    return tree_with(formatted("{type: action, action: Go, decorators: [%s]}", decorators));
}
