#include "daemon/inspect/list.h"

#include "core/base/hash.h"
#include "daemon/inspect/find_agent.h"

enum { DEFAULT_LIST_LIMIT = 100, MOST_LISTED = 100000, DEFAULT_MAP_LIMIT = 100000 };

/* ---- agent.list ---- */

typedef struct filter {
    const char *tree, *node; /* NULL: any. */
    double longer_than;      /* Negative: any time. */
} filter;

/* A slip of the pen would otherwise look like "no agent does that". */
static bool check_filter(const live_world *world, const filter *wanted, error *err)
{
    tree_set trees = revision_trees(world->running);
    if (wanted->tree && !tree_set_find(trees, wanted->tree)) {
        spelling near = {.wrong = wanted->tree};
        ARRAY_EACH (name, world->used.trees.texts)
            spelling_offer(&near, *name);
        return fail_unknown("world", world->name, "tree", &near, err);
    }
    if (!wanted->node)
        return true;
    spelling near = {.wrong = wanted->node};
    ARRAY_EACH (node, sim_catalog(world->sim)->nodes) {
        if (node->type->role != ROLE_COMPOSITE && node->type->role != ROLE_TASK)
            continue;
        if (strcmp(node->name, wanted->node) == 0)
            return true;
        spelling_offer(&near, node->name);
    }
    return fail_unknown("world", world->name, "node", &near, err);
}

static bool matches(const sim *simulation, const found_agent *found, const filter *wanted)
{
    return (!wanted->tree || strcmp(found->summary.tree, wanted->tree) == 0) &&
           (double)found->summary.time_in_task / MICROS_PER_SECOND > wanted->longer_than &&
           (!wanted->node || sim_agent_is_in(simulation, found->actor, span_of(wanted->node)));
}

bool agent_list(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    filter wanted = {.longer_than = -1};
    int64_t limit = DEFAULT_LIST_LIMIT, matched = 0;
    if (!request_name(request, "tree", OPTIONAL, &wanted.tree, err) ||
        !request_name(request, "node", OPTIONAL, &wanted.node, err) ||
        !request_number(request, "longer_than", OPTIONAL, &wanted.longer_than, err) ||
        !request_integer(request, "limit", OPTIONAL, 0, MOST_LISTED, &limit, err) || !check_filter(world, &wanted, err))
        return false;
    inspection_stay(world);
    json_t *rows = json_array();
    for (uint32_t slot = 0, slots = sim_get_info(world->sim).slots; slot < slots; slot++) {
        found_agent found = {.actor = sim_actor_in_slot(world->sim, slot)};
        if (sim_summarize(world->sim, found.actor, &found.summary, NULL) && matches(world->sim, &found, &wanted) &&
            matched++ < limit && sim_get_actor(world->sim, found.actor, &found.body, NULL))
            list_add(&rows, json_of_agent(&found));
    }
    request_reply(request, json_stamped(world, json_pack("{sI so}", "matched", (json_int_t)matched, "agents", rows)));
    return true;
}

/* ---- Numbering the tasks ---- */

typedef struct task_count {
    const char *tree, *task;
    uint32_t agents;
} task_count;

/* Tasks of one name in one tree count as one. Zeroed, it is empty. */
typedef struct tally {
    ARRAY(task_count) tasks;
    map by_address, by_text; /* The first spares most agents the hashing of texts. */
    bool failed;
} tally;

/* Returns the task's position. */
static uint32_t tally_count(tally *counts, const agent_summary *summary)
{
    uint64_t address = hash_add((uintptr_t)summary->tree, summary->task_node);
    uint32_t index = map_get(&counts->by_address, address);
    if (index == MAP_MISSING) {
        uint64_t text = hash_add_span(hash_add_span(0, span_of(summary->tree)), span_of(summary->task));
        index = map_get(&counts->by_text, text);
        if (index == MAP_MISSING && ARRAY_PUSH(counts->tasks, (task_count){summary->tree, summary->task, 0}))
            index = counts->tasks.count - 1;
        counts->failed |= index == MAP_MISSING || !map_put(&counts->by_text, text, index) ||
                          !map_put(&counts->by_address, address, index);
    }
    if (index < counts->tasks.count && counts->tasks.items)
        counts->tasks.items[index].agents++;
    return index;
}

/* Lists the first `most`, and frees the tally. */
static json_t *tally_finish(tally *counts, int64_t most)
{
    json_t *rows = counts->failed ? NULL : json_array();
    ARRAY_EACH (each, counts->tasks)
        if (most-- > 0)
            list_add(&rows, json_pack("{ss ss sI}", "tree", each->tree, "task", each->task, "agents",
                                      (json_int_t)each->agents));
    ARRAY_FREE(counts->tasks);
    map_free(&counts->by_address);
    map_free(&counts->by_text);
    return rows;
}

/* ---- agent.census ---- */

static int busiest_first(const void *first, const void *second)
{
    const task_count *a = first, *b = second;
    if (a->agents != b->agents)
        return a->agents > b->agents ? -1 : 1;
    int by_tree = strcmp(a->tree, b->tree);
    return by_tree ? by_tree : strcmp(a->task, b->task);
}

/* It does not make the world stay: a screen that asks every loaded world would keep them all loaded. */
bool agent_census(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    int64_t limit = DEFAULT_LIST_LIMIT;
    if (!request_integer(request, "limit", OPTIONAL, 0, MOST_LISTED, &limit, err))
        return false;
    sim_info info = sim_get_info(world->sim);
    tally counts = {0};
    agent_summary summary;
    for (uint32_t slot = 0; slot < info.slots; slot++)
        if (sim_summarize(world->sim, sim_actor_in_slot(world->sim, slot), &summary, NULL))
            tally_count(&counts, &summary);
    if (counts.tasks.count)
        qsort(counts.tasks.items, counts.tasks.count, sizeof *counts.tasks.items, busiest_first);
    request_reply(request, json_stamped(world, json_pack("{sI so}", "agents", (json_int_t)info.agents, "nodes",
                                                         tally_finish(&counts, limit))));
    return true;
}

/* ---- agent.map ---- */

typedef struct map_record {
    uint64_t id;
    vec3 position, forward;
    uint32_t task; /* UINT32_MAX for an actor without an agent. */
    uint32_t status;
} map_record;

_Static_assert(sizeof(map_record) == 40, "clients read these bytes");

bool agent_map(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    int64_t limit = DEFAULT_MAP_LIMIT, count = 0;
    if (!request_integer(request, "limit", OPTIONAL, 0, UINT32_MAX, &limit, err))
        return false;
    inspection_stay(world);
    sim_info info = sim_get_info(world->sim);
    tally counts = {0};
    buffer records = {0};
    buffer_reserve(&records, (size_t)(limit < info.actors ? limit : info.actors) * sizeof(map_record));
    for (uint32_t slot = 0; slot < info.slots && count < limit; slot++) {
        found_agent found = {.actor = sim_actor_in_slot(world->sim, slot)};
        if (!sim_get_actor(world->sim, found.actor, &found.body, NULL))
            continue;
        map_record record = {found.body.id, found.body.position, found.body.forward, UINT32_MAX, 0};
        if (sim_summarize(world->sim, found.actor, &found.summary, NULL)) {
            record.task = tally_count(&counts, &found.summary);
            record.status = found.summary.status;
        }
        buffer_put(&records, &record, sizeof record);
        count++;
    }
    const world_nav *nav = &world->nav;
    json_t *fields = json_pack(
        "{ss ss so so sI sI so}", "up", up_axis_names[world->header.up], "unit", length_unit_names[world->header.unit],
        "navs", json_of_texts(nav->meshes.texts.items, nav->meshes.texts.count), "closed_areas",
        json_of_texts((const char *const *)nav->closed_areas.items, nav->closed_areas.count), "actors",
        (json_int_t)info.actors, "count", (json_int_t)count, "tasks", tally_finish(&counts, INT64_MAX));
    request_reply_bytes(request, json_stamped(world, fields), &records);
    buffer_free(&records);
    return true;
}
