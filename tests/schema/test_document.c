#include "core/base/limits.h"
#include "tests/schema/trees.h"

#include <uchar.h>

static void release_document(void *doc)
{
    document_free(doc);
    free(doc);
}

static const doc_value *parsed_bytes(span bytes)
{
    report found = {0};
    document *doc = calloc(1, sizeof *doc);
    REQUIRE(doc);
    suite_defer(release_document, doc);
    bool good = document_parse(doc, bytes, "t", &found);
    CHECK_TEXT(findings_text(&found), "");
    REQUIRE(good);
    return &doc->root;
}

static const doc_value *parsed(const char *text)
{
    return parsed_bytes(span_of(text));
}

static const char *text_at(const doc_value *parent, const char *key)
{
    const doc_value *member = doc_get(parent, key);
    return member ? member->text : "(absent)";
}

static void every_encoding_gives_the_same_text(void)
{
    static const char16_t wide[] = u"\uFEFFa: 守卫\U0001F600\r\n";
    char swapped[sizeof wide];
    for (size_t i = 0; i < sizeof wide; i++)
        swapped[i] = ((const char *)wide)[i ^ 1];
    const span saved[] = {
        span_of("\xEF\xBB\xBF"
                "a: 守卫😀\r\n"),
        {(const char *)wide, sizeof wide - 2},
        {swapped, sizeof wide - 2},
        span_of("\xEF\xBB\xBF\t{\"a\"\n\t: \"守卫\\ud83d\\ude00\"}"),
        span_of("%YAML 1.1\n---\na: 守卫😀\n...\n---\n"),
    };
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        CHECK_TEXT(text_at(parsed_bytes(saved[i]), "a"), "守卫😀");
}

static void json_keeps_places_and_exact_numbers(void)
{
    const doc_value *root = parsed("\t{\"é\\\"\": [{}, \"x\xC2\x85y\"],\r\n\t\"seed\"\n: 18446744073709551615}");
    const doc_value *seed = doc_get(root, "seed");
    REQUIRE(seed);
    CHECK_INT(seed->key_place.line, 2);
    CHECK_INT(seed->place.line, 3);
    CHECK_INT(seed->place.column, 3);
    CHECK_INT(root->items[0].items[1].place.column, 15);
    CHECK_TEXT(root->items[0].items[1].text, "x\xC2\x85y");
    uint64_t value = 0;
    report found = {0};
    CHECK(doc_unsigned(seed, &value, &found) && value == UINT64_MAX);
    CHECK(doc_unsigned(parsed("'9007199254740993'"), &value, &found) && value == UINT64_C(9007199254740993));
    CHECK(!doc_unsigned(parsed("-1"), &value, &found) && !doc_unsigned(parsed("18446744073709551616"), &value, &found));
    report_free(&found);
}

static void own_fields_win_over_merges_and_earlier_merges_over_later(void)
{
    const doc_value *root = parsed("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3, '<<': 4}");
    const doc_value *merged = doc_get(root, "c");
    CHECK_INT(merged->count, 4);
    CHECK_TEXT(text_at(merged, "x"), "3");
    CHECK_TEXT(text_at(merged, "y"), "1");
    CHECK_TEXT(text_at(merged, "z"), "2");
    CHECK_TEXT(text_at(merged, "<<"), "4");
}

static void broken_files_name_the_place_and_cause(void)
{
    static const char *const cases[][2] = {
        {"a: 1\nb: caf\xE9\n", "t:2:7: this is neither UTF-8 nor UTF-16"},
        {"a:\n\tb: 1\n", "t:2:1: this line is indented with a tab"},
        {"```yaml\na: 1\n```", "t:1:1: this is a Markdown fence"},
        {"a:\u00A0x\nb: 1", "t:1:1: this line holds a no-break space"},
        {"// mine\n{\"a\": 1}", "t:1:1: JSON has no comments"},
        {"a: 1\na: 2\n", "t:2:1: 'a' is given twice"},
        {"{\"a\": 1,\n \"a\": 2}", "t:2:2: 'a' is given twice"},
        {"a: 1\n---\nb: 1\n", "t:3:1: a second document"},
        {"a: [1,\nb: 2\n", "that begins on line 1"},
        {"a: &x [*x]", "t:1:8: alias '*x' is inside its own anchor"},
        {"a: *x", "t:1:4: alias '*x' has no anchor"},
        {"a: \"\\0\"", "t:1:4: text cannot hold a NUL"},
        {"a: 1\nb: \x01", "t:2:4: control characters"},
        {"a: !Enemy", "unknown YAML tag '!Enemy'"},
        {"{[a]: 1}", "t:1:2: a map's key must be text"},
        {"{<<: 1}", "'<<' merges a map"},
        {"# nothing\n", "t:1:1: expected a tree"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(errors_of(cases[i][0]), cases[i][1]);
    CHECK_CONTAINS(errors_of_bytes((span){"\xFF\xFE"
                                          "a\0\x00\xD8",
                                          6}),
                   "t:1:2: this is neither");
}

static void documents_over_a_limit_are_refused(void)
{
    buffer bomb = {0};
    buffer_printf(&bomb, "a0: &a0 [x, x]\n");
    for (int i = 1; i < 80; i++)
        buffer_printf(&bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    CHECK_CONTAINS(errors_of(take_text(&bomb)), "over the limit of 500000 values");
    CHECK_CONTAINS(errors_of(formatted("[&a %s%s]", repeated("x", 100000), repeated(", *a", 50))),
                   "over the limit of 4194304 bytes");
    CHECK_CONTAINS(errors_of(repeated(" ", LIMIT_DOCUMENT_BYTES + 1)), "t: the document is over the limit");
    CHECK_CONTAINS(errors_of(repeated("[", 100000)), "deeper than the limit of 320");
    const char *open = repeated("[", 200), *close = repeated("]", 200);
    CHECK_CONTAINS(errors_of(formatted("%s%s%s%s", open, open, close, close)), "deeper than the limit of 320");
    CHECK_CONTAINS(errors_of(formatted("[&a %s%s, %s*a%s]", open, close, open, close)), "deeper than the limit of 320");
}

static void numbers_and_bools_are_read_as_people_spell_them(void)
{
    static const struct {
        const char *text;
        int64_t value;
    } wholes[] = {{"1e3", 1000}, {"+7", 7}, {"-0x10", -16}, {"3.0", 3}, {"07", 7}, {"!!int '5'", 5}};
    report found = {0};
    for (size_t i = 0; i < COUNT_OF(wholes); i++) {
        int64_t value = 0;
        CHECK(doc_integer(parsed(wholes[i].text), -100, 1000, &value, &found));
        CHECK_INT(value, wholes[i].value);
    }
    int64_t micros = 0;
    CHECK(doc_seconds(parsed(".0000015"), &micros, &found) && micros == 2);
    CHECK(doc_seconds(NULL, &micros, &found) && micros == 2);
    bool truth = false;
    CHECK(doc_bool(parsed("True"), &truth, &found) && truth);
    CHECK(doc_bool(parsed("NO"), &truth, &found) && !truth);
    CHECK_TEXT(findings_text(&found), "");
}

static void doubtful_numbers_are_refused_and_leave_the_default(void)
{
    static const char *const cases[][2] = {
        {"1,5", "write decimals with a point"},
        {"010", "octal"},
        {".inf", "a finite number"},
        {"1e999", "a finite number"},
        {"nan", "found 'nan'"},
        {"'5'", "the quoted text '5'"},
        {"5s", "found '5s'"},
        {"1e", "found '1e'"},
        {"~", "found nothing"},
        {"[1]", "found a list"},
        {"-1", "is negative"},
        {"11", "not between 0 and 10"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        report found = {0};
        double value = 4;
        CHECK(!doc_number(parsed(cases[i][0]), 0, 10, &value, &found) && value == 4);
        CHECK_CONTAINS(findings_text(&found), cases[i][1]);
    }
}

TEST_MAIN(TEST(every_encoding_gives_the_same_text), TEST(json_keeps_places_and_exact_numbers),
          TEST(own_fields_win_over_merges_and_earlier_merges_over_later), TEST(broken_files_name_the_place_and_cause),
          TEST(documents_over_a_limit_are_refused), TEST(numbers_and_bools_are_read_as_people_spell_them),
          TEST(doubtful_numbers_are_refused_and_leave_the_default))
