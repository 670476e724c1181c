#include "daemon/store/sqlite/row_checksum.h"

#include <xxhash.h>

static uint64_t add_value(uint64_t checksum, sql_value value)
{
    return value.type == SQLITE_INTEGER ? XXH3_64bits_withSeed(&value.integer, sizeof value.integer, checksum)
                                        : XXH3_64bits_withSeed(value.bytes.bytes, value.bytes.size, checksum);
}

uint64_t row_checksum(const sql_value *values)
{
    uint64_t checksum = 0;
    for (; values->type; values++)
        checksum = add_value(checksum, *values);
    return checksum;
}

static sql_value value_of(sqlite3_value *column)
{
    if (sqlite3_value_type(column) == SQLITE_INTEGER)
        return WHOLE(sqlite3_value_int64(column));
    const char *bytes = sqlite3_value_blob(column);
    return BLOB(bytes ? ((span){bytes, (size_t)sqlite3_value_bytes(column)}) : span_of(""));
}

static void add_row(sqlite3_context *call, int count, sqlite3_value **columns)
{
    uint64_t checksum = 0, *sum = sqlite3_aggregate_context(call, sizeof *sum);
    for (int i = 0; i < count; i++)
        checksum = add_value(checksum, value_of(columns[i]));
    if (sum)
        *sum += checksum;
    else
        sqlite3_result_error_nomem(call);
}

static void give_sum(sqlite3_context *call)
{
    const uint64_t *sum = sqlite3_aggregate_context(call, 0);
    sqlite3_result_int64(call, sum ? (int64_t)*sum : 0);
}

void row_checksum_register(sql *db)
{
    if (sql_ok(db))
        sql_check(db, sqlite3_create_function(db->handle, "sum_of_checksums", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL,
                                              NULL, add_row, give_sum));
}
