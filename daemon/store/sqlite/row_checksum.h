/* Checksums of rows, which SQLite does not keep itself. A set of rows is covered by the sum of theirs, modulo 2^64,
 * which depends on no order and can follow a change of one row. The sums are stored, so the hash must never change. */
#ifndef DAEMON_STORE_SQLITE_ROW_CHECKSUM_H
#define DAEMON_STORE_SQLITE_ROW_CHECKSUM_H

#include "daemon/store/sqlite/sql.h"

uint64_t row_checksum(const sql_value *values);
/* Gives the connection the SQL aggregate sum_of_checksums(column, ...), which is 0 for no rows. */
void row_checksum_register(sql *db);

#endif
