#include "cli/scenario/run/ownership.h"

#include "cli/output/json.h"

#include <stdio.h>

enum { LOG_ENTRIES = 10000 };

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The client that pushed the revision for this world, or NULL if it is no such revision. */
static const char *find_pusher(const json_t *listed, json_int_t revision, const char *world)
{
    char mark[LIMIT_NAME_BYTES + 32];
    snprintf(mark, sizeof mark, "apart, for world %s: ", world);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(listed, "revisions"), index, each) {
        if (member_integer(each, "revision") == revision && starts_with(member_text(each, "summary"), mark))
            return member_text(each, "client");
    }
    return NULL;
}

/* A game that has driven the world since the run has made it its own. */
static bool was_last_driven_by(struct runner *runner, const char *client)
{
    json_t *log = runner_must_request(
        runner, "log", json_pack("{ss si}", "world", runner->def.world, "limit", LOG_ENTRIES), (span){0});
    bool same = true;
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(log, "entries"), index, each) {
        if (strcmp(member_text(each, "action"), "attach") == 0 && starts_with(member_text(each, "detail"), "driver"))
            same = strcmp(member_text(each, "client"), client) == 0;
    }
    json_decref(log);
    return same;
}

static bool was_made_by_a_run(struct runner *runner, const json_t *world)
{
    if (!member_true(world, "pinned"))
        return false;
    json_t *listed = runner_must_request(runner, "revision.list", json_object(), (span){0});
    const char *pusher = find_pusher(listed, member_integer(world, "revision"), runner->def.world);
    bool made = pusher && was_last_driven_by(runner, pusher);
    json_decref(listed);
    return made;
}

bool runner_refuse_world(struct runner *runner)
{
    return RUNNER_FAIL(runner, ERROR_CONFLICT,
                       "the daemon has a world \"%s\" that is not a run's own, and a run would empty it; give another "
                       "name with --world",
                       runner->def.world);
}

bool runner_check_ownership(struct runner *runner, bool *exists)
{
    copse_status status;
    json_t *world =
        runner_request(runner, "world.show", json_pack("{ss}", "world", runner->def.world), (span){0}, &status);
    *exists = status != COPSE_ERR_NOT_FOUND;
    if (*exists && runner_must(runner, status) && !was_made_by_a_run(runner, world))
        runner_refuse_world(runner);
    json_decref(world);
    return !runner->failure.code;
}
