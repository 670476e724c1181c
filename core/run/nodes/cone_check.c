/* B50. The mark is the value that the observer saw last. */
#include "core/run/nodes/nodes.h"

inline bool cone_place_of(const agent *self, key_index key, cone_place *place)
{
    if (board_type(self, key) == KEY_ACTOR) {
        *place = (cone_place){.slot = board_slot(self, key)};
        return place->slot != NO_SLOT;
    }
    vec3 location;
    bool is_set = board_location(self, key, &location, &place->slot);
    place->point = flatten(location, self->world->def.up);
    return is_set;
}

inline bool cone_holds(const agent *self, const cone_query *query)
{
    pose_columns poses = world_poses(self->world);
    flat_vector axis, sight;
    cone_directions(query, &poses, &axis, &sight);
    return wedge_holds(query->cone, axis, sight);
}

void cone_watch(agent *self, const cone_query *query, bool expected)
{
    chunk *home = self->home;
    home->failed |= !cones_watch(&home->cones, self->place, query, expected);
    /* A key may have changed since the observer looked, so the cones are scanned once even if nobody moves. */
    home->next_wake = 0;
}

void cone_describe(const agent *self, const flat_item *item, const cone_query *query, buffer *out)
{
    const node_params *params = item->params;
    if (!query) {
        bool both_set = board_is_set(self, params->origin) && board_is_set(self, params->observed);
        board_describe(self,
                       both_set                             ? params->direction
                       : board_is_set(self, params->origin) ? params->observed
                                                            : params->origin,
                       out);
        return;
    }
    pose_columns poses = world_poses(self->world);
    flat_vector a, b;
    cone_directions(query, &poses, &a, &b);
    double dot = (double)a.x * b.x + (double)a.y * b.y, cross = fabs((double)a.x * b.y - (double)a.y * b.x);
    double degrees = dot == 0 && cross == 0 ? 90 : atan2(cross, dot) * (180 / M_PI);
    buffer_printf(out, "%.4g degrees off, %s %g", round(degrees * 10) / 10,
                  item->inverts ? "must be at least" : "limit", angle_of(self, params->half_angle));
}

static inline bool make_query(const agent *self, const flat_item *item, cone_query *query)
{
    const node_params *params = item->params;
    query->cone = params->half_angle.key == KEY_NONE ? item->cone : wedge_within(angle_of(self, params->half_angle));
    query->axis = params->direction == KEY_NONE ? CONE_FORWARD : CONE_TOWARD_PLACE;
    query->toward = (cone_place){0};
    return cone_place_of(self, params->observed, &query->observed) &&
           cone_place_of(self, params->origin, &query->origin) &&
           (query->axis == CONE_FORWARD || cone_place_of(self, params->direction, &query->toward));
}

/* The usual cone, which needs no query. */
static inline bool is_facing(const agent *self, const node_params *params)
{
    return params->origin == KEY_SELF && params->direction == KEY_NONE && params->half_angle.key == KEY_NONE &&
           board_type(self, params->observed) == KEY_ACTOR;
}

static bool holds(agent *self, const flat_item *item)
{
    if (is_facing(self, item->params)) {
        pose_columns poses = world_poses(self->world);
        facing_cone entry = {self->state->actor.slot, board_slot(self, item->params->observed), item->cone};
        return entry.observed != NO_SLOT && facing_holds(&entry, &poses);
    }
    cone_query query;
    return make_query(self, item, &query) && cone_holds(self, &query);
}

static void activate(agent *self, const flat_item *item)
{
    set_mark(self, item, holds(self, item));
}

static void update(agent *self, const flat_item *item, int64_t elapsed)
{
    (void)elapsed;
    bool value = holds(self, item);
    if (value == is_marked(self, item))
        return;
    set_mark(self, item, value);
    observer_react(self, item);
}

static void schedule(agent *self, const flat_item *item)
{
    cone_query query;
    if (make_query(self, item, &query))
        cone_watch(self, &query, is_marked(self, item));
    else if (is_marked(self, item))
        wake_next_tick(self);
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    cone_query query;
    cone_describe(self, item, make_query(self, item, &query) ? &query : NULL, out);
}

const item_behaviour cone_check_behaviour = {
    .holds = holds, .activate = activate, .update = update, .schedule = schedule, .describe = describe};
