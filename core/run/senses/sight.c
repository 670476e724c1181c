#include "core/run/senses/sight.h"

#include "core/run/agent/describe.h"

viewer viewer_of(const agent_context *agent, const sense_def *sense)
{
    const sim *world = agent->world;
    uint32_t slot = agent->state->actor.slot;
    viewer self = {.world = world,
                   .slot = slot,
                   .centre = actor_centre(world, slot),
                   .forward = column_get(&world->actors.forwards, slot),
                   .range = length_of(agent, sense->range),
                   .lose_range = length_of(agent, sense->lose_range),
                   .half_angle = angle_of(agent, sense->half_angle),
                   .walls = sense->walls};
    self.eye = eye_over(world, self.centre, world->actors.bodies[slot].half_height);
    self.cone = sense->half_angle.key == KEY_NONE ? sense->cone : cone_angle_within(self.half_angle);
    if (isinf(self.lose_range))
        self.lose_range = self.range;
    return self;
}

/* The parts of the line to a place that lie along the forward vector and across it, both scaled alike. */
typedef struct bearing {
    double along, across;
} bearing;

static bearing bearing_of(const viewer *self, vec3 place)
{
    double x = (double)place.x - self->centre.x, y = (double)place.y - self->centre.y,
           z = (double)place.z - self->centre.z;
    vec3 axis = self->forward;
    double u = axis.y * z - axis.z * y, v = axis.z * x - axis.x * z, w = axis.x * y - axis.y * x;
    bearing found = {axis.x * x + axis.y * y + axis.z * z, sqrt(u * u + v * v + w * w)};
    if (found.along != 0 || found.across != 0)
        return found;
    /* The viewer's own centre is straight ahead, and a forward vector of no length is at 90 degrees to all else. */
    return x == 0 && y == 0 && z == 0 ? (bearing){1, 0} : (bearing){0, 1};
}

bool sight_reaches_body(const sim *world, uint32_t slot, vec3 eye, vec3 centre, float half_height)
{
    if (!world->has_navigation)
        return true;
    const sim_navigation *navigation = &world->navigation;
    path_request ray = path_request_for(world, slot, eye, eye_over(world, centre, half_height), NULL);
    if (navigation->level->is_clear(navigation->context, &ray, world->def.scalar))
        return true;
    ray.to = centre;
    return navigation->level->is_clear(navigation->context, &ray, world->def.scalar);
}

sight_verdict sight_of(const viewer *self, uint32_t slot, bool was_seen)
{
    vec3 centre = actor_centre(self->world, slot);
    double range = was_seen ? self->lose_range : self->range;
    if (distance_squared(centre, self->centre) > range * range)
        return SIGHT_TOO_FAR;
    if (self->half_angle < ANGLE_MOST_DEGREES) {
        bearing line = bearing_of(self, centre);
        if (!(self->cone.sine * line.along > self->cone.cosine * line.across))
            return SIGHT_OUTSIDE_CONE;
    }
    return !self->walls || sight_reaches_body(self->world, self->slot, self->eye, centre,
                                              self->world->actors.bodies[slot].half_height)
               ? SIGHT_SEEN
               : SIGHT_BLOCKED;
}

static void describe_wall(const viewer *self, vec3 centre, buffer *out)
{
    const sim_navigation *navigation = &self->world->navigation;
    path_request ray = path_request_for(self->world, self->slot, self->eye, centre, NULL);
    if (!navigation->level->has_walls(navigation->context, &ray)) {
        buffer_printf(out, "behind a wall, as far as a mesh without its level's triangles can tell");
        return;
    }
    float share = navigation->level->clear_share(navigation->context, &ray);
    if (share == 0) {
        buffer_printf(out, "and one of the two is past the limit of coordinates, where no ray is clear");
        return;
    }
    vec3 eye = self->eye;
    buffer_printf(out, "behind a wall at ");
    describe_position((vec3){eye.x + (centre.x - eye.x) * share, eye.y + (centre.y - eye.y) * share,
                             eye.z + (centre.z - eye.z) * share},
                      out);
}

void sight_describe(const viewer *self, uint32_t slot, bool was_seen, buffer *out)
{
    vec3 centre = actor_centre(self->world, slot);
    double distance = round(sqrt(distance_squared(centre, self->centre)) * 100) / 100;
    bearing line = bearing_of(self, centre);
    actors_describe(&self->world->actors, slot, out);
    switch (sight_of(self, slot, was_seen)) {
    case SIGHT_SEEN:
        buffer_printf(out, " is in sight, %.7g away", distance);
        break;
    case SIGHT_TOO_FAR:
        buffer_printf(out, " is too far: %.7g away, range %.7g", distance, was_seen ? self->lose_range : self->range);
        break;
    case SIGHT_OUTSIDE_CONE:
        buffer_printf(out, " is outside the cone: %.4g degrees off, limit %.4g",
                      atan2(line.across, line.along) * 180 / M_PI, self->half_angle);
        break;
    case SIGHT_BLOCKED:
        buffer_printf(out, " is %.7g away, ", distance);
        describe_wall(self, centre, out);
        break;
    }
}
