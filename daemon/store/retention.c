#include "daemon/store/retention.h"

#include "daemon/store/store_state.h"

bool retention_hold(struct store *store, revision_hold *hold, uint64_t number)
{
    bool stays = true;
    *hold = (revision_hold){.store = store, .number = number};
    pthread_mutex_lock(&store->lock);
    hold->next = store->holds;
    store->holds = hold;
    ARRAY_EACH (doomed, store->doomed_revisions)
        stays &= *doomed != number;
    pthread_mutex_unlock(&store->lock);
    return stays;
}

void retention_let_go(revision_hold *hold)
{
    if (!hold->store)
        return;
    pthread_mutex_lock(&hold->store->lock);
    revision_hold **link = &hold->store->holds;
    while (*link != hold)
        link = &(*link)->next;
    *link = hold->next;
    pthread_mutex_unlock(&hold->store->lock);
}

/* Readers see the rows until the commit, so from here on they are told. Without memory, it waits for another time. */
static void doom_unless_held(struct store *store, uint64_t number)
{
    pthread_mutex_lock(&store->lock);
    const revision_hold *hold = store->holds;
    while (hold && hold->number != number)
        hold = hold->next;
    if (!hold)
        (void)ARRAY_PUSH(store->doomed_revisions, number);
    pthread_mutex_unlock(&store->lock);
}

void retention_prune(struct store *store, sql *db)
{
    sqlite3_stmt *rows = sql_query(db,
                                   "SELECT number FROM (SELECT number, row_number() OVER (PARTITION BY imported "
                                   "ORDER BY number DESC) AS age FROM revisions) WHERE age > ? "
                                   "AND number NOT IN (SELECT revision FROM worlds UNION SELECT pin FROM worlds "
                                   "UNION SELECT * FROM (SELECT undo_to FROM revisions WHERE NOT imported "
                                   "ORDER BY number DESC LIMIT 1))",
                                   WITH(WHOLE(store->settings->kept_revisions)));
    while (sql_row(db, rows))
        doom_unless_held(store, (uint64_t)sqlite3_column_int64(rows, 0));
    ARRAY_EACH (number, store->doomed_revisions) {
        sql_run(db, "DELETE FROM assets WHERE revision = ?", WITH(WHOLE(*number)));
        sql_run(db, "DELETE FROM revisions WHERE number = ?", WITH(WHOLE(*number)));
    }
    if (store->doomed_revisions.count)
        sql_run(db, "DELETE FROM contents WHERE hash NOT IN (SELECT hash FROM assets)", NULL);
}

void retention_settle(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    ARRAY_FREE(store->doomed_revisions);
    pthread_mutex_unlock(&store->lock);
}
