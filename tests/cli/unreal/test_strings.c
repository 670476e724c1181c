/* The encodings of strings inside a .uasset file. */
#include "cli/unreal/uasset/cursor.h"
#include "cli/unreal/uasset/package.h"
#include "tests/support/suite.h"

/* The literal's own NUL is the last byte of the string's terminator. */
#define CHECK_STRING(literal, expected) check_string((span){literal, sizeof(literal)}, expected)

static void check_string(span bytes, const char *expected)
{
    ue_package package = {0};
    ue_cursor cursor = {.in = reader_of(bytes), .package = &package};
    CHECK_TEXT(ue_read_string(&cursor), expected);
    CHECK(!cursor.in.failed && !cursor.in.rest.size);
    ue_package_free(&package);
}

static void narrow_strings_are_utf8_or_latin1(void)
{
    CHECK_STRING("\3\0\0\0\xC3\xA9", "é");
    CHECK_STRING("\3\0\0\0\xE9\xFF", "éÿ");
}

static void wide_strings_are_utf16(void)
{
    CHECK_STRING("\xFC\xFF\xFF\xFF\x88\x5B\x3D\xD8\x00\xDE\0", "守😀");
}

static void half_a_surrogate_pair_becomes_the_replacement_character(void)
{
    CHECK_STRING("\xFC\xFF\xFF\xFF\x00\xDEx\0\x3D\xD8\0", "\uFFFDx\uFFFD");
}

TEST_MAIN(TEST(narrow_strings_are_utf8_or_latin1), TEST(wide_strings_are_utf16),
          TEST(half_a_surrogate_pair_becomes_the_replacement_character))
