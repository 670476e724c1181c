/* Inputs about actors and the world. */
#include "libclient/world/session.h"

#include "core/base/text.h"
#include "libclient/world/batch.h"
#include "libclient/world/failures.h"

#include <inttypes.h>
#include <math.h>

enum { POSITION, FORWARD };

static bool is_size(float radius, float half_height)
{
    return isfinite(radius) && isfinite(half_height) && radius >= 0 && half_height >= 0;
}

static copse_status check_optional_name(const copse_world *world, copse_name name, const char *what)
{
    return name ? world_check_name(world, name, what) : COPSE_OK;
}

static bool check_actor_def(const copse_world *world, const copse_actor_def *def, span name, error *err)
{
    if (!vec3_is_finite(def->position) || !vec3_is_finite(def->forward))
        return FAIL(err, ERROR_INVALID, "an actor's position and forward vector must be finite");
    if (!is_size(def->radius, def->half_height))
        return FAIL(err, ERROR_INVALID, "an actor's radius and half height must be finite and not negative");
    if (name.size && !text_check_name(name, "an actor's name", err))
        return false;
    if (mirror_slot_with_id(&world->mirror, def->id) != MAP_MISSING)
        return FAIL(err, ERROR_CONFLICT, "there is an actor with id %" PRIu64 " already", def->id);
    if (name.size && mirror_has_actor_named(&world->mirror, name))
        return FAIL(err, ERROR_CONFLICT, "there is an actor named \"%s\" already", name.bytes);
    if (world->mirror.actors >= world->most_actors)
        return FAIL(err, ERROR_LIMIT, "world \"%s\" is at the limit of %u actors", world->name, world->most_actors);
    return true;
}

static input_body body_of(const copse_actor_def *def, length_unit unit)
{
    bool faces = def->forward.x != 0 || def->forward.y != 0 || def->forward.z != 0;
    return (input_body){vec3_of(def->position), faces ? vec3_of(def->forward) : (vec3){1, 0, 0},
                        actor_radius_or_default(def->radius, unit),
                        actor_half_height_or_default(def->half_height, unit)};
}

copse_status copse_add_actor(copse_world *world, const copse_actor_def *def, copse_actor *actor)
{
    copse_actor_def chosen = {0};
    if (actor)
        *actor = (copse_actor){0};
    copse_status status = world_check_driver(world, "add actors");
    if (status == COPSE_OK)
        status = client_read_def(world->client, "copse_actor_def", def, &chosen, sizeof chosen);
    if (status == COPSE_OK)
        status = check_optional_name(world, chosen.class_name, "class_name");
    if (status != COPSE_OK)
        return status;
    span name = span_of(chosen.name ? chosen.name : "");
    error err;
    if (!check_actor_def(world, &chosen, name, &err))
        return client_fail_with(world->client, &err);
    input_body body = body_of(&chosen, world->unit);
    status = inputs_reserve(world, sizeof body + name.size);
    if (status != COPSE_OK)
        return status;
    input_record record = {.kind = INPUT_ADD_ACTOR, .actor = mirror_next_actor(&world->mirror), .number = chosen.id};
    record.name = chosen.class_name;
    if (!mirror_add_actor(&world->mirror, record.actor, (mirror_actor){.id = chosen.id}, name))
        return world_fail_memory(world);
    char *tail = inputs_append(world, record, sizeof body + name.size);
    memcpy(tail, &body, sizeof body);
    memcpy(tail + sizeof body, name.bytes, name.size);
    if (actor)
        *actor = (copse_actor){record.actor.slot, record.actor.generation};
    return COPSE_OK;
}

copse_status copse_remove_actor(copse_world *world, copse_actor actor, bool clear_keys)
{
    copse_status status = world_check_driver(world, "remove actors");
    if (status == COPSE_OK && !mirror_has_actor(&world->mirror, ref_of(actor)))
        status = world_fail_actor(world, actor);
    if (status == COPSE_OK)
        status = inputs_reserve(world, 0);
    if (status != COPSE_OK)
        return status;
    if (!mirror_vacate(&world->mirror, ref_of(actor)))
        return world_fail_memory(world);
    inputs_append(world, (input_record){.kind = INPUT_REMOVE_ACTOR, .option = clear_keys, .actor = ref_of(actor)}, 0);
    return COPSE_OK;
}

copse_status copse_reconcile(copse_world *world, const uint64_t *ids, size_t count, copse_actor *actors)
{
    copse_status status = world_check_driver(world, "reconcile actors");
    if (status != COPSE_OK)
        return status;
    uint32_t slots = world->mirror.slots.count;
    bool *kept = calloc((size_t)slots + 1, sizeof *kept);
    if (!kept)
        return world_fail_memory(world);
    for (size_t i = 0; i < count; i++) {
        copse_actor found = copse_find_actor(world, ids[i]);
        kept[found.generation ? found.slot : slots] = true;
        if (actors)
            actors[i] = found;
    }
    for (uint32_t slot = 0; slot < slots && status == COPSE_OK; slot++)
        if (!kept[slot] && world->mirror.slots.items[slot].generation)
            status = copse_remove_actor(world, copse_actor_in_slot(world, slot), true);
    free(kept);
    return status;
}

static copse_status set_vector(copse_world *world, copse_actor actor, uint8_t column, copse_vec3 value)
{
    if (!vec3_is_finite(value))
        return client_fail(world->client, COPSE_ERR_INVALID, "a %s must be finite",
                           column == POSITION ? "position" : "forward vector");
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    copse_status status = inputs_reserve(world, 0);
    if (status != COPSE_OK)
        return status;
    input_record *record = inputs_open(world, INPUT_VECTOR, actor);
    record->option = column;
    record->vector = vec3_of(value);
    return COPSE_OK;
}

copse_status copse_set_position(copse_world *world, copse_actor actor, copse_vec3 position)
{
    return set_vector(world, actor, POSITION, position);
}

copse_status copse_set_forward(copse_world *world, copse_actor actor, copse_vec3 forward)
{
    return set_vector(world, actor, FORWARD, forward);
}

static void pack_vectors(char *to, const char *from, uint32_t count, size_t stride)
{
    if (stride == sizeof(vec3)) {
        memcpy(to, from, count * sizeof(vec3));
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        memcpy(to + i * sizeof(vec3), from + i * stride, sizeof(vec3));
}

static copse_status set_vectors(copse_world *world, uint8_t column, uint32_t first_slot, uint32_t count,
                                const float *xyz, size_t stride)
{
    copse_status status = world_check_driver(world, "set vectors by slot");
    if (status != COPSE_OK || !count)
        return status;
    if (!xyz || stride < sizeof(vec3))
        return client_fail(world->client, COPSE_ERR_INVALID, "%s",
                           xyz ? "stride: it is in bytes, and at least 12" : "xyz is NULL");
    if ((uint64_t)first_slot + count > world->mirror.slots.count)
        return client_fail(world->client, COPSE_ERR_INVALID, "%u slots from slot %u reach beyond the world's %u", count,
                           first_slot, world->mirror.slots.count);
    status = inputs_reserve(world, count * sizeof(vec3));
    if (status != COPSE_OK)
        return status;
    input_record record = {.kind = INPUT_VECTORS, .option = column, .actor = {.slot = first_slot}};
    pack_vectors(inputs_append(world, record, count * sizeof(vec3)), (const char *)xyz, count, stride);
    return COPSE_OK;
}

copse_status copse_set_positions(copse_world *world, uint32_t first_slot, uint32_t count, const float *xyz,
                                 size_t stride)
{
    return set_vectors(world, POSITION, first_slot, count, xyz, stride);
}

copse_status copse_set_forwards(copse_world *world, uint32_t first_slot, uint32_t count, const float *xyz,
                                size_t stride)
{
    return set_vectors(world, FORWARD, first_slot, count, xyz, stride);
}

copse_status copse_set_size(copse_world *world, copse_actor actor, float radius, float half_height)
{
    if (!is_size(radius, half_height))
        return client_fail(world->client, COPSE_ERR_INVALID,
                           "a radius and a half height must be finite and not negative");
    return inputs_put_for(world, actor, (input_record){.kind = INPUT_SIZE, .vector = {radius, half_height, 0}});
}

copse_status copse_set_tags(copse_world *world, copse_actor actor, const copse_name *tags, size_t count)
{
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    if (count > LIMIT_ACTOR_TAGS)
        return client_fail(world->client, COPSE_ERR_LIMIT, "%zu tags are over the limit of %d for an actor", count,
                           LIMIT_ACTOR_TAGS);
    for (size_t i = 0; i < count; i++)
        if (world_check_name(world, tags ? tags[i] : 0, "tag") != COPSE_OK)
            return COPSE_ERR_INVALID;
    return inputs_put(world, (input_record){.kind = INPUT_TAGS, .actor = ref_of(actor)},
                      (span){(const char *)tags, count * sizeof *tags});
}

copse_status copse_set_actor_class(copse_world *world, copse_actor actor, copse_name class_name)
{
    copse_status status = check_optional_name(world, class_name, "class");
    return status == COPSE_OK ? inputs_put_for(world, actor, (input_record){.kind = INPUT_CLASS, .name = class_name})
                              : status;
}

copse_status copse_define_class(copse_world *world, copse_name class_name, copse_name parent)
{
    copse_status status = world_check_name(world, class_name, "class");
    if (status == COPSE_OK)
        status = check_optional_name(world, parent, "parent");
    input_record record = {.kind = INPUT_DEFINE_CLASS, .name = class_name, .other = parent};
    return status == COPSE_OK ? inputs_put(world, record, (span){0}) : status;
}

copse_status copse_set_area_open(copse_world *world, copse_name area, bool open)
{
    copse_status status = world_check_name(world, area, "area");
    input_record record = {.kind = INPUT_AREA, .option = open, .name = area};
    return status == COPSE_OK ? inputs_put(world, record, (span){0}) : status;
}
