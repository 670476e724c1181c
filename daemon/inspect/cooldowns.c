#include "daemon/inspect/cooldowns.h"

#include "core/base/text.h"
#include "daemon/world/offline_time.h"

static void keep_if_running(void *context, const sim_cooldown *cooldown)
{
    cooldown_list *list = context;
    bool is_wanted = !list->tag || text_equal_folded(span_of(list->tag), span_of(cooldown->tag));
    list->failed |= is_wanted && cooldown->end > list->now && !ARRAY_PUSH(list->found, *cooldown);
}

cooldown_list running_cooldowns(const live_world *world, uint64_t actor_id, const char *tag)
{
    cooldown_list list = {.now = world_cooldown_clock(world), .tag = tag};
    sim_each_cooldown(world->sim, &actor_id, keep_if_running, &list);
    return list;
}

static int by_group_and_tag(const void *first, const void *second)
{
    const sim_cooldown *a = first, *b = second;
    int order = strcmp(a->actor_name, b->actor_name);
    return order ? order : strcmp(a->tag, b->tag);
}

json_t *json_of_shared_rows(sim_cooldown *found, size_t count, int64_t now)
{
    if (count)
        qsort(found, count, sizeof *found, by_group_and_tag);
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        list_add(&rows,
                 json_pack("{ss ss ss so}", "scope", share_scope_names[found[i].scope], "group", found[i].actor_name,
                           "tag", found[i].tag, "seconds", json_of_seconds(found[i].end - now)));
    return rows;
}

json_t *json_of_shared_cooldowns(const live_world *world, const char *group, const char *tag, error *err)
{
    cooldown_list list = {.now = world_cooldown_clock(world), .tag = tag};
    if (!sim_each_shared_cooldown(world->sim, group, keep_if_running, &list, err))
        return NULL;
    json_t *rows = list.failed ? NULL : json_of_shared_rows(list.found.items, list.found.count, list.now);
    ARRAY_FREE(list.found);
    if (!rows)
        FAIL_MEMORY(err);
    return rows;
}

json_t *json_of_cooldowns_shared_with(const live_world *world, actor_ref actor)
{
    const char *group = sim_group_of(world->sim, actor);
    json_t *of_group = *group ? json_of_shared_cooldowns(world, group, NULL, NULL) : json_array();
    json_t *of_world = json_of_shared_cooldowns(world, "", NULL, NULL);
    if (json_array_extend(of_group, of_world) != 0) {
        json_decref(of_group);
        of_group = NULL;
    }
    json_decref(of_world);
    return of_group;
}
