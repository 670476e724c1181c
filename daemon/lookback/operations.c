#include "daemon/lookback/operations.h"

#include "daemon/inspect/find_agent.h"
#include "daemon/world/admin_changes.h"
#include "daemon/world/keeping.h"

static bool choose_history(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    bool is_length = json_object_get(request->arguments, "length");
    const char *key = is_length ? "length" : "seconds";
    int64_t amount = 0;
    if (!request_integer(request, key, NEEDED, 0, is_length ? MOST_HISTORY_LENGTH : MOST_HISTORY_SECONDS, &amount, err))
        return false;
    if (!is_length && amount && world->header.persist == PERSIST_NONE)
        return FAIL(err, ERROR_INVALID, "world \"%s\" has persist: none, so it has no journal to keep", world->name);
    change_history(world, request, is_length, (uint32_t)amount, json_pack("{sI}", key, (json_int_t)amount));
    return true;
}

static bool show_past(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session, (void)err;
    inspection_stay(world);
    request_reply(request, json_of_past(world->set, world->name, &world->stats));
    return true;
}

const world_operation lookback_operations[] = {
    {"world.history", CHANGES, choose_history},
    {"world.past", 0, show_past},
    {"agent.history", 0, agent_history},
    {"world.record", 0, world_record},
    {"world.verify", 0, world_verify},
    {"world.compare", CHANGES, world_compare},
    {0},
};
