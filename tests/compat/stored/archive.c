#include "tests/compat/stored/archive.h"

#include <signal.h>

const char *unpacked(const char *file)
{
    return formatted("%s/old/%s", scratch_folder(), file);
}

void unpack(const char *release)
{
    const char *folder = unpacked("");
    REQUIRE(shell("mkdir %s && tar -xmzf tests/compat/stored/%s.tar.gz --no-same-owner -C %s", folder, release, folder)
                .status == 0);
}

test_daemon *start_on(const char *files, const char *target)
{
    test_daemon *daemon = daemon_start(NULL);
    const char *folder = daemon->folder;
    REQUIRE(daemon_stop(daemon, SIGTERM) == 0);
    REQUIRE(shell("rm -r %s/* && cp -R %s %s/%s", folder, unpacked(files), folder, target).status == 0);
    daemon_start_again(daemon);
    return daemon;
}

static void check_covers(json_t *now, json_t *then, const char *path)
{
    const char *member;
    size_t index;
    json_t *value;
    if (json_is_object(then)) {
        json_object_foreach (then, member, value)
            if (strcmp(member, "text") != 0)
                check_covers(json_object_get(now, member), value, formatted("%s.%s", path, member));
    } else if (json_is_array(then) && json_array_size(now) == json_array_size(then)) {
        json_array_foreach (then, index, value)
            check_covers(json_array_get(now, index), value, formatted("%s[%zu]", path, index));
    } else {
        CHECK_TEXT(json_equal(now, then) ? "the same" : path, "the same");
    }
}

void check_same_answer(const char *json, const char *file)
{
    check_covers(must_parse(json), must_parse(file_contents(unpacked(file)).bytes), file);
}
