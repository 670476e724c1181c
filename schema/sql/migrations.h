/* The SQL scripts that build the database's schema, one for each version. */
#ifndef SCHEMA_SQL_MIGRATIONS_H
#define SCHEMA_SQL_MIGRATIONS_H

/* Script n - 1 takes a database to version n. It ends with NULL. A released script never changes. */
extern const char *const migrations[];
/* The same for a fleet's tables in PostgreSQL. */
extern const char *const fleet_migrations[];

#endif
