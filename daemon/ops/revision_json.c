#include "daemon/ops/revision_json.h"

#include "core/base/text.h"
#include "core/tree/diff.h"
#include "daemon/store/stored_revision.h"

#include <inttypes.h>

revision *revision_from_argument(struct store *store, const struct request *request, const char *key, error *err)
{
    int64_t number = -1;
    if (!request_integer(request, key, OPTIONAL, 0, INT64_MAX, &number, err))
        return NULL;
    return number < 0 ? store_latest_revision(store) : store_load_revision(store, (uint64_t)number, err);
}

const asset *asset_named(const revision *held, asset_kind kind, const char *name, error *err)
{
    const asset *found = revision_asset(held, kind, name);
    if (found)
        return found;
    spelling near = {.wrong = name};
    ARRAY_EACH (item, held->items)
        if (item->held->kind == kind)
            spelling_offer(&near, item->held->name);
    error_set(err, ERROR_NOT_FOUND, "revision %" PRIu64 " has no %s \"%s\"", held->number,
              kind == ASSET_TREE ? "tree" : "navigation mesh", name);
    spelling_suggest(&near, err);
    return NULL;
}

static json_t *describe_details(const asset *before, const asset *after)
{
    json_t *details = json_array();
    if (!before || !after || before->kind != ASSET_TREE)
        return details;
    tree_changes changes = {0};
    if (!tree_diff(before->tree, after->tree, &changes))
        list_add(&details, NULL);
    ARRAY_EACH (each, changes.list)
        list_add(&details, json_pack("{ss ss ss ss ss}", "change", change_kind_names[each->kind], "path", each->path,
                                     "field", each->field, "before", each->before, "after", each->after));
    tree_changes_free(&changes);
    return details;
}

static void add_change(json_t **list, const asset *changed, change_kind kind, json_t *details)
{
    list_add(list, json_pack("{ss ss ss so}", "kind", asset_kind_names[changed->kind], "name", changed->name, "change",
                             change_kind_names[kind], "details", details));
}

json_t *describe_changes(const revision *before, const revision *after)
{
    json_t *list = json_array();
    ARRAY_EACH (item, after->items) {
        const asset *old = revision_asset(before, item->held->kind, item->held->name);
        if (!asset_equal(old, item->held))
            add_change(&list, item->held, old ? CHANGE_CHANGED : CHANGE_ADDED, describe_details(old, item->held));
    }
    ARRAY_EACH (item, before->items)
        if (!revision_asset(after, item->held->kind, item->held->name))
            add_change(&list, item->held, CHANGE_REMOVED, json_array());
    return list;
}
