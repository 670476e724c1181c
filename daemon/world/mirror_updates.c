#include "daemon/world/mirror_updates.h"

static void put_text(buffer *out, const char *text)
{
    buffer_put_span(out, span_of(text ? text : ""));
}

static void put_entry_head(buffer *out, update_kind kind, uint32_t number)
{
    buffer_put_u8(out, (uint8_t)kind);
    buffer_put_varint(out, number);
}

static void put_layout(buffer *out, const catalog_layout *layout)
{
    buffer_put_varint(out, layout->tree);
    buffer_put_varint(out, layout->key_count);
    for (const catalog_key *key = layout->keys; key < layout->keys + layout->key_count; key++) {
        key_value initial = key->initial;
        initial.type = key->type;
        initial.cleared |= key->type == KEY_ACTOR;
        buffer_put_varint(out, key->name);
        update_put_value(out, &initial);
        buffer_put_varint(out, key->values.count);
        for (uint32_t i = 0; i < key->values.count; i++)
            put_text(out, key->values.items[i]);
    }
}

void updates_of_catalog(update_writer *out)
{
    const catalog *all = sim_catalog(out->simulation);
    while (out->known.names < all->names.texts.count) {
        put_entry_head(&out->bytes, UPDATE_NAME, ++out->known.names);
        put_text(&out->bytes, names_text(&all->names, out->known.names));
    }
    while (out->known.nodes < all->nodes.count) {
        const catalog_node *node = &all->nodes.items[out->known.nodes];
        put_entry_head(&out->bytes, UPDATE_NODE, ++out->known.nodes);
        put_text(&out->bytes, node->name);
        put_text(&out->bytes, node->type->name);
        buffer_put_varint(&out->bytes, node->parent);
        put_text(&out->bytes, node->params);
    }
    while (out->known.layouts < all->layouts.count) {
        put_entry_head(&out->bytes, UPDATE_LAYOUT, ++out->known.layouts);
        put_layout(&out->bytes, &all->layouts.items[out->known.layouts - 1]);
    }
}

static void put_blackboard(void *context, actor_ref actor, uint32_t layout)
{
    update_writer *out = context;
    if (layout > out->known.layouts)
        updates_of_catalog(out);
    update_put_head(&out->bytes, UPDATE_BOARD, actor);
    buffer_put_varint(&out->bytes, layout);
}

static void put_key(void *context, actor_ref actor, name_id key, const key_value *value)
{
    update_writer *out = context;
    update_put_head(&out->bytes, UPDATE_KEY, actor);
    buffer_put_varint(&out->bytes, key);
    update_put_value(&out->bytes, value);
}

void updates_of_keys(update_writer *out)
{
    sim_take_key_updates(out->simulation, &(blackboard_listener){out, put_blackboard, put_key});
}

void updates_discard(sim *simulation)
{
    update_writer nobody = {.simulation = simulation, .known = CATALOG_ALL_KNOWN};
    updates_of_keys(&nobody);
    buffer_free(&nobody.bytes);
}

void updates_of_paths(update_writer *out)
{
    for (uint32_t i = 0, count = sim_path_count(out->simulation); i < count; i++) {
        const found_path *path = sim_path(out->simulation, i);
        put_entry_head(&out->bytes, UPDATE_PATH, path->points.count);
        buffer_put(&out->bytes, path->points.items, path->points.count * sizeof(vec3));
        for (uint32_t link = 0; out->with_links && link < path->links.count; link++) {
            put_entry_head(&out->bytes, UPDATE_LINK, path->links.items[link].point);
            buffer_put_span(&out->bytes, span_of(path->links.items[link].area));
        }
    }
}

void updates_of_poses(update_writer *out, bool all_of_them)
{
    enum { AT_ONCE = 256 };
    actor_pose poses[AT_ONCE];
    size_t count;
    for (uint32_t slot = 0;
         out->with_links && (count = sim_read_poses(out->simulation, all_of_them, &slot, poses, AT_ONCE));) {
        put_entry_head(&out->bytes, UPDATE_POSES, (uint32_t)count);
        buffer_put(&out->bytes, poses, count * sizeof *poses);
    }
}

static void put_whole_blackboard(update_writer *out, actor_ref actor, bool has_agent)
{
    if (has_agent)
        sim_read_blackboard(out->simulation, actor, &(blackboard_listener){out, put_blackboard, put_key});
    else
        put_blackboard(out, actor, 0);
}

void updates_of_correction(update_writer *out, actor_ref actor)
{
    sim_actor body;
    sim_agent agent;
    if (sim_get_actor(out->simulation, actor, &body, NULL))
        put_whole_blackboard(out, actor, sim_get_agent(out->simulation, actor, &agent, NULL));
    else
        update_put_head(&out->bytes, UPDATE_VACANT, actor);
}

void updates_of_blackboards(update_writer *out)
{
    for (uint32_t slot = 0, slots = sim_get_info(out->simulation).slots; slot < slots; slot++)
        if (sim_actor_in_slot(out->simulation, slot).generation)
            updates_of_correction(out, sim_actor_in_slot(out->simulation, slot));
}

static void put_place(buffer *out, actor_ref actor, const sim_actor *body)
{
    update_put_head(out, UPDATE_PLACE, actor);
    buffer_put(out, &body->position, sizeof body->position);
    buffer_put(out, &body->forward, sizeof body->forward);
}

void updates_of_places(update_writer *out)
{
    for (uint32_t slot = 0, slots = sim_get_info(out->simulation).slots; slot < slots; slot++) {
        actor_ref actor = sim_actor_in_slot(out->simulation, slot);
        sim_actor body;
        if (actor.generation && sim_get_actor(out->simulation, actor, &body, NULL))
            put_place(&out->bytes, actor, &body);
    }
}

void updates_of_everything(update_writer *out)
{
    updates_of_catalog(out);
    for (uint32_t slot = 0, slots = sim_get_info(out->simulation).slots; slot < slots; slot++) {
        actor_ref actor = sim_actor_in_slot(out->simulation, slot);
        sim_actor body;
        sim_agent agent;
        if (!actor.generation || !sim_get_actor(out->simulation, actor, &body, NULL)) {
            update_put_head(&out->bytes, UPDATE_VACANT, (actor_ref){slot, sim_slot_generation(out->simulation, slot)});
            continue;
        }
        bool has_agent = sim_get_agent(out->simulation, actor, &agent, NULL);
        update_put_head(&out->bytes, UPDATE_ACTOR, actor);
        buffer_put_varint(&out->bytes, body.id);
        buffer_put_varint(&out->bytes, has_agent ? agent.user : 0);
        buffer_put_span(&out->bytes, body.name);
        put_place(&out->bytes, actor, &body);
        put_whole_blackboard(out, actor, has_agent);
    }
}

void updates_of_refusals(update_writer *out, refusals *refused)
{
    if (!refused->count)
        return;
    put_entry_head(&out->bytes, UPDATE_REFUSALS, refused->count);
    put_text(&out->bytes, refused->first.text);
    refused->count = 0;
}
