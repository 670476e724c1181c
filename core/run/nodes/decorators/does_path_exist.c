/* B39 */
#include "core/run/nodes/nodes.h"

path_request path_request_for(const sim *world, uint32_t slot, vec3 from, vec3 to, const char *filter)
{
    const actor_body *body = &world->actors.bodies[slot];
    return (path_request){from, to, body->radius, body->half_height, filter};
}

static bool holds(agent *self, const flat_item *item)
{
    const node_params *params = item->params;
    const sim *world = self->world;
    vec3 from, to;
    uint32_t slot;
    if (!self->has_controller || !world->has_navigation || !board_location(self, params->key_a, &from, &slot) ||
        !board_location(self, params->key_b, &to, &slot))
        return false;
    path_request request = path_request_for(world, self->state->actor.slot, from, to, params->filter);
    return world->navigation.exists(world->navigation.context, self->worker, &request, params->query);
}

static void describe_end(const agent *self, const char *word, key_index key, buffer *out)
{
    vec3 at = {0};
    uint32_t slot;
    board_location(self, key, &at, &slot);
    buffer_printf(out, " %s %s ", word, self->tree->keys[key].name);
    describe_position(at, out);
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    const node_params *params = item->params;
    if (!self->has_controller) {
        buffer_printf(out, "the agent has no controller");
    } else if (!board_is_set(self, params->key_a) || !board_is_set(self, params->key_b)) {
        board_describe(self, board_is_set(self, params->key_a) ? params->key_b : params->key_a, out);
    } else if (!self->world->has_navigation) {
        buffer_printf(out, "the world has no navigation data");
    } else {
        buffer_printf(out, "%s %s", holds(self, item) ? "a" : "no",
                      params->query == PATH_RAYCAST_2D ? "straight walk" : "path");
        describe_end(self, "from", params->key_a, out);
        describe_end(self, "to", params->key_b, out);
        if (params->filter)
            buffer_printf(out, " with filter %s", params->filter);
        if (item->inverts)
            buffer_printf(out, ", must be none");
    }
}

const item_behaviour does_path_exist_behaviour = {.holds = holds, .describe = describe};
