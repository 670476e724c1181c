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

static inline void end_watching(chunk *home, bool added)
{
    home->failed |= !added;
    /* A key may have changed since the observer looked, so the cones are scanned once even if nobody moves. */
    home->next_wake = 0;
}

static inline void watch_facing(agent *self, facing_cone entry, bool expected)
{
    cone_watches *cones = &self->home->cones;
    end_watching(self->home, self->faces ? cones_add_facing(cones, self->place, entry, expected)
                                         : cones_set_first(cones, self->place, entry, expected));
    self->faces = true;
}

void cone_watch(agent *self, const cone_query *query, bool expected)
{
    if (query->axis == CONE_FORWARD && query->observed.slot != NO_SLOT)
        watch_facing(self, (facing_cone){query->origin.slot, query->observed.slot, query->cone}, expected);
    else
        end_watching(self->home, cones_add_general(&self->home->cones, self->place, query, expected));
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

static bool holds(agent *self, const flat_item *item)
{
    cone_query query;
    return make_query(self, item, &query) && cone_holds(self, &query);
}

static void activate(agent *self, const flat_item *item)
{
    set_mark(self, item, holds(self, item));
}

static inline void take_value(agent *self, const flat_item *item, bool value)
{
    if (value == is_marked(self, item))
        return;
    set_mark(self, item, value);
    observer_react(self, item);
}

static void update(agent *self, const flat_item *item, int64_t elapsed)
{
    (void)elapsed;
    take_value(self, item, holds(self, item));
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

/* ---- The usual cone, which needs no query ---- */

/* Its `observed` is NO_SLOT if the key is unset. */
static inline facing_cone facing_of(const agent *self, const flat_item *item)
{
    return (facing_cone){self->state->actor.slot, board_target_at(self, item->key_offset), item->cone};
}

static ALWAYS_INLINE bool facing_test(agent *self, const flat_item *item)
{
    pose_columns poses = world_poses(self->world);
    facing_cone entry = facing_of(self, item);
    return entry.observed != NO_SLOT && facing_holds(&entry, &poses);
}

static void facing_activate(agent *self, const flat_item *item)
{
    set_mark(self, item, facing_test(self, item));
}

static void facing_update(agent *self, const flat_item *item, int64_t elapsed)
{
    (void)elapsed;
    take_value(self, item, facing_test(self, item));
}

static void facing_schedule(agent *self, const flat_item *item)
{
    facing_cone entry = facing_of(self, item);
    if (entry.observed != NO_SLOT)
        watch_facing(self, entry, is_marked(self, item));
    else if (is_marked(self, item))
        wake_next_tick(self);
}

static const item_behaviour *variant(flat_item *item)
{
    static const item_behaviour facing = {.holds = facing_test,
                                          .activate = facing_activate,
                                          .update = facing_update,
                                          .schedule = facing_schedule,
                                          .describe = describe,
                                          .activation_updates = true};
    const node_params *params = item->params;
    bool faces = params->origin == KEY_SELF && params->direction == KEY_NONE && params->half_angle.key == KEY_NONE;
    return faces && item->key_type == KEY_ACTOR && params->observed != KEY_SELF ? &facing : NULL;
}

const item_behaviour cone_check_behaviour = {.holds = holds,
                                             .activate = activate,
                                             .update = update,
                                             .schedule = schedule,
                                             .describe = describe,
                                             .variant = variant,
                                             .activation_updates = true};
