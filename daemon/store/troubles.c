#include "daemon/store/troubles.h"

#include "core/base/limits.h"
#include "daemon/store/store_state.h"

#include <stdio.h>

struct trouble {
    char world[LIMIT_NAME_BYTES + 1];
    const char *part;
    error cause;
    struct trouble *next;
};

/* The store's lock is held. Returns the end of the list. */
static struct trouble **remove_matching(struct store *store, const char *world, const char *part)
{
    struct trouble **link = &store->troubles;
    while (*link) {
        struct trouble *each = *link;
        if ((world && strcmp(each->world, world) != 0) || (part && strcmp(each->part, part) != 0)) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        free(each);
    }
    return link;
}

void store_report_trouble(struct store *store, const char *world, const char *part, const error *trouble)
{
    struct trouble *added = malloc(sizeof *added);
    if (!added)
        return;
    *added = (struct trouble){.part = part, .cause = *trouble};
    snprintf(added->world, sizeof added->world, "%s", world);
    pthread_mutex_lock(&store->lock);
    *remove_matching(store, world, part) = added;
    pthread_mutex_unlock(&store->lock);
}

void store_withdraw_trouble(struct store *store, const char *world, const char *part)
{
    pthread_mutex_lock(&store->lock);
    remove_matching(store, world, part);
    pthread_mutex_unlock(&store->lock);
}

void store_each_trouble(struct store *store, trouble_visitor *visit, void *context)
{
    pthread_mutex_lock(&store->lock);
    for (const struct trouble *each = store->troubles; each; each = each->next)
        visit(context, each->world, each->part, &each->cause);
    pthread_mutex_unlock(&store->lock);
}

void troubles_free(struct store *store)
{
    remove_matching(store, NULL, NULL);
}
