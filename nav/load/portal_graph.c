#include "nav/load/portal_graph.h"

/* A polygon with more nodes than this, as under a sheaf of links, joins them through one more at its centre. */
enum { MOST_JOINED_DIRECTLY = 32 };

/* The nodes that a step leaves from and arrives at. They are the same unless it crosses a border. */
typedef struct step_ends {
    uint32_t near, far;
} step_ends;

typedef struct membership {
    uint32_t polygon, node;
} membership;

typedef struct graph_builder {
    const nav_mesh *mesh;
    portal_graph *graph;
    step_ends *ends; /* Per step; `near` is NAV_NONE until it has nodes. */
    ARRAY(membership) memberships;
} graph_builder;

static bool add_arc(portal_graph *graph, uint32_t from, hierarchy_arc arc)
{
    portal_node *node = &graph->nodes.items[from];
    if (!ARRAY_PUSH(graph->arcs, (portal_arc){arc, node->first_arc}))
        return false;
    node->first_arc = graph->arcs.count - 1;
    node->degree++;
    return true;
}

bool portal_graph_add_edge(portal_graph *graph, uint32_t from, hierarchy_arc arc)
{
    return add_arc(graph, from, arc) &&
           add_arc(graph, arc.to, (hierarchy_arc){from, arc.length, way_reversed(arc.way)});
}

static bool add_node(portal_graph *graph, vec3 point, uint8_t area, bool on_border)
{
    return ARRAY_PUSH(graph->nodes, (portal_node){point, NAV_NONE, 0, area, on_border});
}

/* The step that undoes this one and has no nodes yet, or NAV_NONE. */
static uint32_t find_step_back(const graph_builder *builder, uint32_t from, const mesh_step *step)
{
    const nav_mesh *mesh = builder->mesh;
    bool at_link = mesh_is_link(mesh, from) || mesh_is_link(mesh, step->to);
    for (uint32_t i = mesh->first_step[step->to]; i < mesh->first_step[step->to + 1]; i++)
        if (mesh->steps[i].to == from && builder->ends[i].near == NAV_NONE &&
            (!at_link || point_distance(mesh->steps[i].left, step->left) == 0))
            return i;
    return NAV_NONE;
}

static bool add_portal(graph_builder *builder, uint32_t polygon, uint32_t step_index)
{
    portal_graph *graph = builder->graph;
    const mesh_step *step = &builder->mesh->steps[step_index];
    uint32_t back = find_step_back(builder, polygon, step);
    uint8_t area = builder->mesh->polygons.items[polygon].area;
    bool border = back == NAV_NONE || area != step->area;
    vec3 middle = point_between(step->left, step->right, 0.5f);
    step_ends ends = builder->ends[step_index] = (step_ends){graph->nodes.count, graph->nodes.count + border};
    if (back != NAV_NONE)
        builder->ends[back] = (step_ends){ends.far, ends.near};
    return add_node(graph, middle, area, border) && (!border || add_node(graph, middle, step->area, true)) &&
           ARRAY_PUSH(builder->memberships, (membership){polygon, ends.near}) &&
           ARRAY_PUSH(builder->memberships, (membership){step->to, ends.far});
}

static bool add_portals(graph_builder *builder)
{
    const nav_mesh *mesh = builder->mesh;
    for (uint32_t polygon = 0; polygon < mesh->polygons.count; polygon++) {
        for (uint32_t i = mesh->first_step[polygon]; i < mesh->first_step[polygon + 1]; i++) {
            const step_ends *ends = &builder->ends[i];
            if (ends->near == NAV_NONE && !add_portal(builder, polygon, i))
                return false;
            portal_crossing crossing = {ends->near, {ends->far, 0, way_across(mesh->steps[i].to)}};
            if (ends->near != ends->far && !ARRAY_PUSH(builder->graph->crossings, crossing))
                return false;
        }
    }
    return true;
}

static bool list_portals(const graph_builder *builder)
{
    portal_graph *graph = builder->graph;
    uint32_t polygons = builder->mesh->polygons.count;
    graph->first_portal = calloc((size_t)polygons + 1, sizeof *graph->first_portal);
    graph->portals = calloc((size_t)builder->memberships.count + 1, sizeof *graph->portals);
    if (!graph->first_portal || !graph->portals)
        return false;
    ARRAY_EACH (each, builder->memberships)
        graph->first_portal[each->polygon]++;
    for (uint32_t i = 0; i < polygons; i++)
        graph->first_portal[i + 1] += graph->first_portal[i];
    ARRAY_EACH (each, builder->memberships)
        graph->portals[--graph->first_portal[each->polygon]] = each->node;
    return true;
}

static bool join(portal_graph *graph, uint32_t polygon, uint32_t a, uint32_t b)
{
    float length = point_distance(graph->nodes.items[a].point, graph->nodes.items[b].point);
    return a == b || portal_graph_add_edge(graph, a, (hierarchy_arc){b, length, way_across(polygon)});
}

static bool join_portals(portal_graph *graph, const nav_mesh *mesh, uint32_t polygon)
{
    const uint32_t *portals = graph->portals + graph->first_portal[polygon];
    uint32_t count = graph->first_portal[polygon + 1] - graph->first_portal[polygon];
    const mesh_polygon *shape = &mesh->polygons.items[polygon];
    bool room = true;
    if (count > MOST_JOINED_DIRECTLY) {
        room = add_node(graph, polygon_centre(shape), shape->area, false);
        for (uint32_t i = 0; room && i < count; i++)
            room = join(graph, polygon, portals[i], graph->nodes.count - 1);
        return room;
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; room && j < i; j++)
            room = join(graph, polygon, portals[i], portals[j]);
    return room;
}

bool portal_graph_build(portal_graph *graph, const nav_mesh *mesh)
{
    size_t bytes = ((size_t)mesh->first_step[mesh->polygons.count] + 1) * sizeof(step_ends);
    graph_builder builder = {.mesh = mesh, .graph = graph, .ends = malloc(bytes)};
    if (!builder.ends)
        return false;
    memset(builder.ends, UINT8_MAX, bytes);
    bool room = add_portals(&builder) && list_portals(&builder);
    for (uint32_t polygon = 0; room && polygon < mesh->polygons.count; polygon++)
        room = join_portals(graph, mesh, polygon);
    free(builder.ends);
    ARRAY_FREE(builder.memberships);
    return room;
}

void portal_graph_free(portal_graph *graph)
{
    ARRAY_FREE(graph->nodes);
    ARRAY_FREE(graph->arcs);
    ARRAY_FREE(graph->crossings);
    free(graph->first_portal);
    free(graph->portals);
}
