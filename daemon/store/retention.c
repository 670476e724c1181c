#include "daemon/store/retention.h"

#include "daemon/store/store_internal.h"

bool retention_hold(store *disk, revision *held)
{
    bool stays = true;
    held->disk = disk;
    pthread_mutex_lock(&disk->lock);
    held->next = disk->held_revisions;
    disk->held_revisions = held;
    ARRAY_EACH (number, disk->doomed_revisions)
        stays &= *number != held->number;
    pthread_mutex_unlock(&disk->lock);
    return stays;
}

void retention_let_go(revision *held)
{
    if (!held->disk)
        return;
    pthread_mutex_lock(&held->disk->lock);
    revision **link = &held->disk->held_revisions;
    while (*link != held)
        link = &(*link)->next;
    *link = held->next;
    pthread_mutex_unlock(&held->disk->lock);
}

/* Readers see the rows until the commit, so from here on they are told. Without memory, it waits for another time. */
static void doom_unless_held(store *disk, uint64_t number)
{
    pthread_mutex_lock(&disk->lock);
    const revision *held = disk->held_revisions;
    while (held && held->number != number)
        held = held->next;
    if (!held)
        (void)ARRAY_PUSH(disk->doomed_revisions, number);
    pthread_mutex_unlock(&disk->lock);
}

void retention_prune(store *disk, sql *db)
{
    sqlite3_stmt *rows = sql_query(db,
                                   "SELECT number FROM (SELECT number, row_number() OVER (PARTITION BY imported "
                                   "ORDER BY number DESC) AS age FROM revisions) WHERE age > ? "
                                   "AND number NOT IN (SELECT revision FROM worlds UNION SELECT pin FROM worlds "
                                   "UNION SELECT * FROM (SELECT undo_to FROM revisions WHERE NOT imported "
                                   "ORDER BY number DESC LIMIT 1))",
                                   WITH(WHOLE(disk->settings->kept_revisions)));
    while (sql_row(db, rows))
        doom_unless_held(disk, (uint64_t)sqlite3_column_int64(rows, 0));
    ARRAY_EACH (number, disk->doomed_revisions) {
        sql_run(db, "DELETE FROM assets WHERE revision = ?", WITH(WHOLE(*number)));
        sql_run(db, "DELETE FROM revisions WHERE number = ?", WITH(WHOLE(*number)));
    }
    if (disk->doomed_revisions.count)
        sql_run(db, "DELETE FROM contents WHERE hash NOT IN (SELECT hash FROM assets)", NULL);
}

void retention_settle(store *disk)
{
    pthread_mutex_lock(&disk->lock);
    ARRAY_FREE(disk->doomed_revisions);
    pthread_mutex_unlock(&disk->lock);
}
