/* The library's reader and writer of JSON, against Jansson's own in the "C" locale. */
#include "core/base/array.h"
#include "core/base/hash.h"
#include "schema/wire/json_text.h"
#include "tests/support/suite.h"

/* Returns whether the text is JSON. */
static bool check_against_jansson(span text)
{
    json_error_t problem;
    json_t *ours = json_text_read(text, &problem);
    json_t *theirs = json_loadb(text.bytes, text.size, JSON_REJECT_DUPLICATES, NULL);
    bool valid = theirs;
    CHECK(valid ? json_equal(ours, theirs) : !ours && problem.text[0]);
    if (ours && theirs) {
        buffer written = {0};
        json_text_write(&written, ours);
        char *expected = json_dumps(theirs, JSON_COMPACT);
        CHECK_TEXT(buffer_text(&written), expected);
        free(expected);
        buffer_free(&written);
    }
    json_decref(ours);
    json_decref(theirs);
    return valid;
}

static void changed_texts_read_and_write_as_with_jansson(void)
{
    static const char sample[] =
        "{\"a\": [1, 2.5, -0.0, 1e22, 3E-7, {\"1.5\": 0.1, \"\": [[], {}]}, 0, -12], \"b\\\"2.5\": \"x\\\\\", "
        "\"c\": \"\\n\\u0001\\/\xC3\xA9 7e1\", \"d\": [true, false, null, 1.7976931348623157e308, 5e-324, 100.0]}";
    static const char letters[] = "0123456789.eE+-\"\\,:[]{} x";
    CHECK(check_against_jansson(span_of(sample)));
    int valid = 0;
    for (uint64_t round = 1; round <= 20000; round++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof text);
        for (uint64_t change = 0; change <= round % 3; change++) {
            uint64_t bits = hash_mix(round * 4 + change);
            text[bits % (sizeof text - 1)] = letters[(bits >> 32) % (COUNT_OF(letters) - 1)];
        }
        valid += check_against_jansson((span){text, sizeof text - 1});
    }
    CHECK(valid > 1000 && valid < 19000);
}

static void a_bad_number_is_located(void)
{
    json_error_t problem;
    CHECK(!json_text_read(span_of("[1.5,\n 2.5.1]"), &problem));
    CHECK_INT(problem.line, 2);
    CHECK_INT(problem.column, 2);
    CHECK(!json_text_read((span){"[1]\0[2.5]", 9}, &problem));
}

TEST_MAIN(TEST(changed_texts_read_and_write_as_with_jansson), TEST(a_bad_number_is_located))
