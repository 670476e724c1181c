/* Sight in a world's own axes and unit. */
#include "nav/mesh/view.h"
#include "nav/sight/trace.h"

bool nav_sight_is_clear(const nav_view *view, vec3 from, vec3 to, bool scalar)
{
    from = view_point_in(view, from);
    to = view_point_in(view, to);
    return point_usable(from) && point_usable(to) && !trace_is_blocked(&view->mesh->walls, 0, from, to, scalar) &&
           !(view->closed && trace_is_blocked(&view->mesh->volumes, view->closed, from, to, scalar));
}

float nav_sight_reach(const nav_view *view, vec3 from, vec3 to)
{
    from = view_point_in(view, from);
    to = view_point_in(view, to);
    if (!point_usable(from) || !point_usable(to))
        return 0;
    return lesser(trace_first_hit(&view->mesh->walls, 0, from, to),
                  trace_first_hit(&view->mesh->volumes, view->closed, from, to));
}

bool nav_wall_within(const nav_view *view, vec3 centre, float radius)
{
    centre = view_point_in(view, centre);
    radius = view_length_in(view, radius);
    return trace_wall_within(&view->mesh->walls, 0, centre, radius) ||
           trace_wall_within(&view->mesh->volumes, view->closed, centre, radius);
}
