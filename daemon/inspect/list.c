#include "daemon/inspect/list.h"

#include "core/base/hash.h"
#include "daemon/inspect/find_agent.h"
#include "daemon/inspect/survey.h"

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

typedef struct agent_row {
    found_agent found;
    struct agent_row *next;
} agent_row;

typedef struct list_survey {
    survey base;
    filter wanted;
    int64_t limit, matched;
    agent_row *first, *last;
} list_survey;

static bool list_actor(survey *self, const sim *simulation, actor_ref actor)
{
    list_survey *list = (list_survey *)self;
    found_agent found = {.actor = actor};
    if (!sim_summarize(simulation, actor, &found.summary, NULL) || !matches(simulation, &found, &list->wanted) ||
        list->matched++ >= list->limit || !sim_get_actor(simulation, actor, &found.body, NULL))
        return true;
    found.body.name.bytes = survey_keep_text(self, found.body.name);
    found.summary.tree = survey_keep_text(self, span_of(found.summary.tree));
    found.summary.task = survey_keep_text(self, span_of(found.summary.task));
    agent_row *row = survey_allocate(self, sizeof *row);
    if (!row)
        return false;
    row->found = found;
    *(list->last ? &list->last->next : &list->first) = row;
    list->last = row;
    self->rows++;
    return true;
}

static json_t *describe_list(survey *self)
{
    const list_survey *list = (list_survey *)self;
    json_t *rows = json_array();
    for (const agent_row *row = list->first; row; row = row->next)
        list_add(&rows, json_of_agent(&row->found));
    return json_pack("{sI so}", "matched", (json_int_t)list->matched, "agents", rows);
}

bool agent_list(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    static const survey_kind kind = {
        .size = sizeof(list_survey), .stamped = true, .take_actor = list_actor, .describe = describe_list};
    filter wanted = {.longer_than = -1};
    int64_t limit = DEFAULT_LIST_LIMIT;
    if (!request_name(request, "tree", OPTIONAL, &wanted.tree, err) ||
        !request_name(request, "node", OPTIONAL, &wanted.node, err) ||
        !request_number(request, "longer_than", OPTIONAL, &wanted.longer_than, err) ||
        !request_integer(request, "limit", OPTIONAL, 0, MOST_LISTED, &limit, err) || !check_filter(world, &wanted, err))
        return false;
    inspection_stay(world);
    list_survey *list = survey_create(&kind, json_object());
    if (!list)
        return FAIL_MEMORY(err);
    list->wanted = wanted;
    list->limit = limit;
    survey_start(world, &list->base, request);
    return true;
}

/* ---- Numbering the tasks ---- */

typedef struct task_count {
    const char *tree, *task;
    uint32_t agents;
} task_count;

/* A survey that counts the agents in each task. Tasks of one name in one tree count as one. */
typedef struct tally {
    survey base;
    ARRAY(task_count) tasks;
    map by_address, by_text; /* The first spares most agents the hashing of texts. */
    int64_t limit, count;
} tally;

/* A reload between two slices frees the trees. */
static void tally_begin_slice(survey *self)
{
    map_clear(&((tally *)self)->by_address);
}

static void tally_destroy(survey *self)
{
    tally *counts = (tally *)self;
    ARRAY_FREE(counts->tasks);
    map_free(&counts->by_address);
    map_free(&counts->by_text);
}

static uint32_t tally_add_task(tally *counts, const agent_summary *summary)
{
    task_count added = {survey_keep_text(&counts->base, span_of(summary->tree)),
                        survey_keep_text(&counts->base, span_of(summary->task)), 0};
    counts->base.rows++;
    return ARRAY_PUSH(counts->tasks, added) ? counts->tasks.count - 1 : MAP_MISSING;
}

/* Returns the task's position. */
static uint32_t tally_count(tally *counts, const agent_summary *summary)
{
    uint64_t address = hash_add((uintptr_t)summary->tree, summary->task_node);
    uint32_t index = map_get(&counts->by_address, address);
    if (index == MAP_MISSING) {
        uint64_t text = hash_add_span(hash_add_span(0, span_of(summary->tree)), span_of(summary->task));
        index = map_get(&counts->by_text, text);
        index = index == MAP_MISSING ? tally_add_task(counts, summary) : index;
        counts->base.failed |= index == MAP_MISSING || !map_put(&counts->by_text, text, index) ||
                               !map_put(&counts->by_address, address, index);
    }
    if (index < counts->tasks.count && counts->tasks.items)
        counts->tasks.items[index].agents++;
    return index;
}

/* Lists the first `most`. */
static json_t *json_of_tasks(const tally *counts, int64_t most)
{
    json_t *rows = json_array();
    ARRAY_EACH (each, counts->tasks)
        if (most-- > 0)
            list_add(&rows, json_pack("{ss ss sI}", "tree", each->tree, "task", each->task, "agents",
                                      (json_int_t)each->agents));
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

static bool count_actor(survey *self, const sim *simulation, actor_ref actor)
{
    tally *counts = (tally *)self;
    agent_summary summary;
    if (sim_summarize(simulation, actor, &summary, NULL)) {
        tally_count(counts, &summary);
        counts->count++;
    }
    return true;
}

static json_t *describe_census(survey *self)
{
    tally *counts = (tally *)self;
    if (counts->tasks.count)
        qsort(counts->tasks.items, counts->tasks.count, sizeof *counts->tasks.items, busiest_first);
    return json_pack("{sI so}", "agents", (json_int_t)counts->count, "nodes", json_of_tasks(counts, counts->limit));
}

/* It does not make the world stay: a screen that asks every loaded world would keep them all loaded. */
bool agent_census(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    int64_t limit = DEFAULT_LIST_LIMIT;
    if (!request_integer(request, "limit", OPTIONAL, 0, MOST_LISTED, &limit, err))
        return false;
    static const survey_kind kind = {.size = sizeof(tally),
                                     .stamped = true,
                                     .begin_slice = tally_begin_slice,
                                     .take_actor = count_actor,
                                     .describe = describe_census,
                                     .destroy = tally_destroy};
    tally *counts = survey_create(&kind, json_object());
    if (!counts)
        return FAIL_MEMORY(err);
    counts->limit = limit;
    survey_start(world, &counts->base, request);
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

static bool map_actor(survey *self, const sim *simulation, actor_ref actor)
{
    tally *counts = (tally *)self;
    found_agent found;
    if (counts->count == counts->limit)
        return false;
    if (!sim_get_actor(simulation, actor, &found.body, NULL))
        return true;
    map_record record = {found.body.id, found.body.position, found.body.forward, UINT32_MAX, 0};
    if (sim_summarize(simulation, actor, &found.summary, NULL)) {
        record.task = tally_count(counts, &found.summary);
        record.status = found.summary.status;
    }
    buffer_put(&self->bytes, &record, sizeof record);
    counts->count++;
    return true;
}

static json_t *describe_map(survey *self)
{
    const tally *counts = (tally *)self;
    return json_pack("{sI so}", "count", (json_int_t)counts->count, "tasks", json_of_tasks(counts, INT64_MAX));
}

bool survey_map(live_world *world, struct request *request, json_t *more, error *err)
{
    static const survey_kind kind = {.size = sizeof(tally),
                                     .stamped = true,
                                     .begin_slice = tally_begin_slice,
                                     .take_actor = map_actor,
                                     .describe = describe_map,
                                     .destroy = tally_destroy};
    int64_t limit = DEFAULT_MAP_LIMIT;
    if (!request_integer(request, "limit", OPTIONAL, 0, UINT32_MAX, &limit, err))
        return false;
    inspection_stay(world);
    uint32_t actors = sim_get_info(world->sim).actors;
    const world_nav *nav = &world->nav;
    tally *counts = survey_create(
        &kind, json_pack("{ss ss so so sI}", "up", up_axis_names[world->header.up], "unit",
                         length_unit_names[world->header.unit], "navs",
                         json_of_texts(nav->meshes.texts.items, nav->meshes.texts.count), "closed_areas",
                         json_of_texts((const char *const *)nav->closed_areas.items, nav->closed_areas.count), "actors",
                         (json_int_t)actors));
    if (!counts)
        return FAIL_MEMORY(err);
    /* A copy, since a long reply is written on another thread. */
    counts->base.fields = json_joined(counts->base.fields, json_deep_copy(more));
    /* Actors that are added meanwhile would make the records move, and outnumber `actors`. */
    counts->limit = limit < actors ? limit : actors;
    buffer_reserve(&counts->base.bytes, (size_t)counts->limit * sizeof(map_record));
    survey_start(world, &counts->base, request);
    return true;
}

bool agent_map(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    json_t *more = json_object();
    bool taken = survey_map(world, request, more, err);
    json_decref(more);
    return taken;
}
