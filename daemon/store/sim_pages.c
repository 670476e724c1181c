#include "daemon/store/sim_pages.h"

static bool restore_page(void *world, int64_t key, span bytes, error *err)
{
    return sim_restore_page(world, key, bytes, err);
}

static bool restore_cooldown(void *world, const sim_cooldown *cooldown, error *err)
{
    return (cooldown->scope == SCOPE_ACTOR ? sim_put_cooldown : sim_put_shared_cooldown)(world, cooldown, err);
}

world_loader loader_of_sim(sim *simulation)
{
    return (world_loader){simulation, restore_page, restore_cooldown};
}

static snapshot_page page_at(const void *snapshot, uint32_t index)
{
    return snapshot_page_at(snapshot, index);
}

static void encode(const void *snapshot, uint32_t index, buffer *out)
{
    snapshot_encode(snapshot, index, out);
}

static void each_cooldown(const void *snapshot, uint32_t index, cooldown_visitor *visit, void *context)
{
    snapshot_each_cooldown(snapshot, index, visit, context);
}

page_source pages_of_snapshot(const sim_snapshot *snapshot)
{
    return (page_source){snapshot, snapshot_page_count(snapshot), page_at, encode, each_cooldown};
}
