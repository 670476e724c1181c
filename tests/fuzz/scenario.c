/* Scenario documents. */
#include "cli/scenario/read/scenario.h"
#include "cli/scenario/read/top_level.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A path that cannot leave the missing folder names no file. */
    if (memchr(data, '/', size) || memchr(data, '\\', size))
        return -1;
    struct scenario scenario;
    report found = {0};
    if (scenario_parse(&scenario, (span){(const char *)data, size}, "missing/scenario.yaml", &found) ==
        (found.errors > 0))
        abort();
    scenario_free(&scenario);
    report_free(&found);
    return 0;
}
