/* B51. Its two words are the bits of the axis that it fixed. */
#include "core/run/nodes/nodes.h"

/* The query holds when `observed` is outside. */
static bool make_query(const agent *self, const flat_item *item, cone_query *query)
{
    const node_params *params = item->params;
    query->cone = params->half_angle.key == KEY_NONE ? item->cone : wedge_beyond(angle_of(self, params->half_angle));
    query->axis = params->axis == AXIS_FORWARD ? CONE_FORWARD : CONE_FIXED_DIRECTION;
    query->toward.slot = NO_SLOT;
    memcpy(&query->toward.point.x, &words_of(self, item)[0], sizeof(float));
    memcpy(&query->toward.point.y, &words_of(self, item)[1], sizeof(float));
    return cone_place_of(self, params->observed, &query->observed) &&
           cone_place_of(self, params->origin, &query->origin);
}

static bool is_outside(const agent *self, const flat_item *item)
{
    cone_query query;
    return make_query(self, item, &query) && cone_holds(self, &query);
}

static bool holds(agent *self, const flat_item *item)
{
    return item->params->axis != AXIS_FORWARD || !is_outside(self, item);
}

static void activate(agent *self, const flat_item *item)
{
    cone_query query;
    pose_columns poses = world_poses(self->world);
    flat_vector old_axis, sight = {1, 0};
    if (make_query(self, item, &query))
        cone_directions(&query, &poses, &old_axis, &sight);
    int64_t *words = words_of(self, item);
    words[0] = words[1] = 0;
    memcpy(&words[0], &sight.x, sizeof(float));
    memcpy(&words[1], &sight.y, sizeof(float));
}

static void update(agent *self, const flat_item *item, int64_t elapsed)
{
    (void)elapsed;
    if (is_outside(self, item))
        request_self_abort(self, item);
}

static void schedule(agent *self, const flat_item *item)
{
    cone_query query;
    if (make_query(self, item, &query))
        cone_watch(self, &query, false);
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    cone_query query;
    if (item->params->axis == AXIS_FORWARD || bits_has(self->active, item->index))
        cone_describe(self, item, make_query(self, item, &query) ? &query : NULL, out);
    else
        buffer_printf(out, "no axis until its node is entered");
}

const item_behaviour keep_in_cone_behaviour = {
    .holds = holds, .activate = activate, .update = update, .schedule = schedule, .describe = describe};
