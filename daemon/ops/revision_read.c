/* Operations that read revisions and the log. */
#include "core/base/limits.h"
#include "daemon/ops/operations.h"
#include "daemon/ops/revision_json.h"
#include "daemon/store/audit.h"
#include "daemon/store/stored_revision.h"

enum { USUAL_LOG_ENTRIES = 50, MOST_LOG_ENTRIES = 100000 };

static json_t *describe_asset(const asset *held)
{
    json_t *fields = json_pack("{ss ss sI}", "name", held->name, "file", held->file, "bytes", (json_int_t)held->size);
    const nav_info *mesh = held->mesh ? nav_mesh_info(held->mesh) : NULL;
    json_t *more = mesh ? json_pack("{sI sI ss ss sf sf}", "polygons", (json_int_t)mesh->polygons, "islands",
                                    (json_int_t)mesh->islands, "up", up_axis_names[mesh->up], "unit",
                                    length_unit_names[mesh->unit], "agent_radius", (double)mesh->agent_radius,
                                    "agent_height", (double)mesh->agent_height)
                        : json_pack("{sI}", "keys", (json_int_t)held->tree->key_count - 1);
    return json_joined(fields, more);
}

static void list_assets(const daemon_context *daemon, struct request *request, asset_kind kind, const char *key)
{
    error err;
    revision *shown = revision_from_argument(daemon->store, request, "revision", &err);
    if (!shown) {
        request_fail(request, &err);
        return;
    }
    json_t *list = json_array();
    ARRAY_EACH (item, shown->items)
        if (item->held->kind == kind)
            list_add(&list, describe_asset(item->held));
    request_reply(request, json_pack("{sI so}", "revision", (json_int_t)shown->number, key, list));
    revision_release(shown);
}

static void show_asset(const daemon_context *daemon, struct request *request, asset_kind kind)
{
    error err;
    const char *name = NULL;
    buffer source = {0};
    revision *shown = request_name(request, "name", NEEDED, &name, &err)
                          ? revision_from_argument(daemon->store, request, "revision", &err)
                          : NULL;
    const asset *found = shown ? asset_named(shown, kind, name, &err) : NULL;
    if (found && asset_read_source(found, &source, &err))
        request_reply_bytes(request, describe_asset(found), &source);
    else
        request_fail(request, &err);
    buffer_free(&source);
    revision_release(shown);
}

static void run_tree_list(void *daemon, struct request *request)
{
    list_assets(daemon, request, ASSET_TREE, "trees");
}

static void run_nav_list(void *daemon, struct request *request)
{
    list_assets(daemon, request, ASSET_NAV, "navs");
}

static void run_tree_show(void *daemon, struct request *request)
{
    show_asset(daemon, request, ASSET_TREE);
}

static void run_nav_get(void *daemon, struct request *request)
{
    show_asset(daemon, request, ASSET_NAV);
}

typedef struct search_back {
    uint64_t below, found;
} search_back;

static void consider(void *context, const revision_note *note)
{
    search_back *search = context;
    if (note->number < search->below && !note->imported)
        search->found = note->number;
}

/* The last revision before this one that was once the latest; 0 if there is none. */
static bool revision_before(struct store *store, uint64_t number, uint64_t *before, error *err)
{
    search_back search = {.below = number};
    bool read = store_each_revision(store, consider, &search, err);
    *before = search.found;
    return read;
}

static revision *diff_base(struct store *store, const struct request *request, const revision *after, error *err)
{
    int64_t given = -1;
    if (!request_integer(request, "from", OPTIONAL, 0, INT64_MAX, &given, err))
        return NULL;
    uint64_t number = (uint64_t)given;
    return given >= 0 || revision_before(store, after->number, &number, err) ? store_load_revision(store, number, err)
                                                                             : NULL;
}

static void run_tree_diff(void *context, struct request *request)
{
    const daemon_context *daemon = context;
    error err;
    revision *after = revision_from_argument(daemon->store, request, "to", &err);
    revision *before = after ? diff_base(daemon->store, request, after, &err) : NULL;
    if (before)
        request_reply(request, json_pack("{sI sI so}", "from", (json_int_t)before->number, "to",
                                         (json_int_t)after->number, "changes", describe_changes(before, after)));
    else
        request_fail(request, &err);
    revision_release(before);
    revision_release(after);
}

static void reply_with_list(struct request *request, const char *key, json_t *list, const error *failure)
{
    if (failure)
        request_fail(request, failure);
    else
        request_reply(request, json_pack("{sO}", key, list));
    json_decref(list);
}

static void add_revision(void *list, const revision_note *note)
{
    list_add(list, json_pack("{sI sf ss ss sb}", "revision", (json_int_t)note->number, "time",
                             (double)note->time / MICROS_PER_SECOND, "client", note->client, "summary", note->summary,
                             "imported", note->imported));
}

static void run_revision_list(void *context, struct request *request)
{
    const daemon_context *daemon = context;
    error err;
    json_t *list = json_array();
    bool read = store_each_revision(daemon->store, add_revision, &list, &err);
    reply_with_list(request, "revisions", list, read ? NULL : &err);
}

static void add_entry(void *list, const log_entry *entry)
{
    list_add(list, json_pack("{sI sf ss ss ss ss}", "number", (json_int_t)entry->number, "time",
                             (double)entry->time / MICROS_PER_SECOND, "client", entry->client, "world", entry->world,
                             "action", entry->action, "detail", entry->detail));
}

static void run_log(void *context, struct request *request)
{
    const daemon_context *daemon = context;
    error err;
    const char *world = NULL;
    int64_t after = 0, most = USUAL_LOG_ENTRIES;
    json_t *list = json_array();
    bool read = request_name(request, "world", OPTIONAL, &world, &err) &&
                request_integer(request, "after", OPTIONAL, 0, INT64_MAX, &after, &err) &&
                request_integer(request, "limit", OPTIONAL, 1, MOST_LOG_ENTRIES, &most, &err) &&
                store_each_log_entry(daemon->store, world, after, most, add_entry, &list, &err);
    reply_with_list(request, "entries", list, read ? NULL : &err);
}

const operation lookup_operations[] = {{"tree.list", true, run_tree_list},
                                       {"tree.show", true, run_tree_show},
                                       {"tree.diff", true, run_tree_diff},
                                       {"nav.list", true, run_nav_list},
                                       {"nav.get", true, run_nav_get},
                                       {"revision.list", true, run_revision_list},
                                       {"log", true, run_log},
                                       {0}};
