#include "schema/sql/migrations.h"

#include <stddef.h>

#define EMBED(symbol, file)                                                                                            \
    __asm__(".pushsection .rodata\n" #symbol ":\n.incbin \"schema/sql/" file "\"\n.byte 0\n.popsection");              \
    extern const char symbol[] __attribute__((visibility("hidden")))

EMBED(migration_1, "001_first.sql");
EMBED(migration_2, "002_checksums.sql");
EMBED(migration_3, "003_shared_cooldowns.sql");
EMBED(fleet_migration_1, "fleet/001_first.sql");

const char *const fleet_migrations[] = {fleet_migration_1, NULL};
const char *const migrations[] = {migration_1, migration_2, migration_3, NULL};
