/* Groups, and what their members share. */
#include "core/base/text.h"
#include "libclient/world/batch.h"
#include "libclient/world/failures.h"

/* NULL and "" are no group. */
static copse_status read_group(const copse_world *world, const char *group, span *name)
{
    error err;
    *name = span_of(group ? group : "");
    return !name->size || text_check_name(*name, "group", &err) ? COPSE_OK : client_fail_with(world->client, &err);
}

copse_status copse_set_group(copse_world *world, copse_actor actor, const char *group)
{
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    span name;
    copse_status status = read_group(world, group, &name);
    input_record record = {.kind = INPUT_GROUP, .actor = ref_of(actor)};
    return status == COPSE_OK ? inputs_put(world, record, name) : status;
}
