#include "nav/load/contraction.h"

#include "nav/load/portal_graph.h"

/* These bound the work of one contraction and the number of rounds, so building takes time in proportion to the mesh.
 * What they leave undone only makes the core larger. */
enum { MOST_DEGREE = 12, MOST_NEIGHBOUR_DEGREE = 48, MOST_ROUNDS = 96 };

/* A round that contracts less than one node in so many lets the next take nodes with more neighbours. */
enum { SLOW_ROUND_SHARE = 12 };

typedef struct node_marks {
    uint32_t blocked_in; /* The last round in which a neighbour was contracted. */
    bool contracted;
    uint8_t neighbour; /* One more than its place among the neighbours of the node under study; else 0. */
} node_marks;

typedef struct contraction {
    portal_graph graph;
    mesh_hierarchy *hierarchy;
    node_marks *marks;
    uint32_t *candidates; /* The nodes that may yet be contracted. */
    uint32_t candidate_count;
    bool failed;
} contraction;

/* A node's neighbours, and the shortest edge between each two of them. */
typedef struct neighbourhood {
    uint32_t count;
    hierarchy_arc arcs[MOST_DEGREE];
    float between[MOST_DEGREE][MOST_DEGREE];
} neighbourhood;

#define ARCS_EACH(each, graph, node)                                                                                   \
    for (uint32_t each = (graph)->nodes.items[node].first_arc; (each) != NAV_NONE;                                     \
         (each) = (graph)->arcs.items[each].next)

/* False if a neighbour has too many arcs to look through. */
static bool study(contraction *work, uint32_t node, neighbourhood *around)
{
    const portal_graph *graph = &work->graph;
    bool small = true;
    around->count = 0;
    ARCS_EACH (i, graph, node) {
        hierarchy_arc arc = graph->arcs.items[i].arc;
        uint8_t *place = &work->marks[arc.to].neighbour;
        if (!*place)
            around->arcs[(*place = (uint8_t)++around->count) - 1] = arc;
        else if (arc.length < around->arcs[*place - 1].length)
            around->arcs[*place - 1] = arc;
        small &= graph->nodes.items[arc.to].degree <= MOST_NEIGHBOUR_DEGREE;
    }
    for (uint32_t a = 0; small && a < around->count; a++) {
        for (uint32_t b = 0; b < around->count; b++)
            around->between[a][b] = INFINITY;
        ARCS_EACH (i, graph, around->arcs[a].to) {
            const hierarchy_arc *arc = &graph->arcs.items[i].arc;
            uint32_t place = work->marks[arc->to].neighbour;
            if (place)
                around->between[a][place - 1] = lesser(around->between[a][place - 1], arc->length);
        }
    }
    for (uint32_t a = 0; a < around->count; a++)
        work->marks[around->arcs[a].to].neighbour = 0;
    return small;
}

/* A witness is a way between two neighbours that avoids the node and is no longer. Only those of one or two edges are
 * looked for: to miss one costs a needless shortcut, and nothing else. */
static bool has_witness(const neighbourhood *around, uint32_t a, uint32_t b)
{
    float shortest = around->between[a][b];
    for (uint32_t via = 0; via < around->count; via++)
        shortest = lesser(shortest, around->between[a][via] + around->between[b][via]);
    return shortest <= around->arcs[a].length + around->arcs[b].length;
}

static void remove_arcs(portal_graph *graph, uint32_t from, uint32_t to)
{
    portal_node *node = &graph->nodes.items[from];
    for (uint32_t *link = &node->first_arc; *link != NAV_NONE;) {
        portal_arc *each = &graph->arcs.items[*link];
        if (each->arc.to == to) {
            *link = each->next;
            node->degree--;
        } else {
            link = &each->next;
        }
    }
}

static void add_shortcut(contraction *work, const neighbourhood *around, uint32_t a, uint32_t b)
{
    hierarchy_arc first = around->arcs[a], second = around->arcs[b];
    if (around->between[a][b] < INFINITY) {
        remove_arcs(&work->graph, first.to, second.to);
        remove_arcs(&work->graph, second.to, first.to);
    }
    uint32_t way = work->hierarchy->shortcuts.count << WAY_INDEX_SHIFT | WAY_IS_SHORTCUT;
    work->failed |=
        !ARRAY_PUSH(work->hierarchy->shortcuts, (hierarchy_shortcut){way_reversed(first.way), second.way}) ||
        !portal_graph_add_edge(&work->graph, first.to, (hierarchy_arc){second.to, first.length + second.length, way});
}

/* Contracts the node if the graph gains few edges by it. */
static bool try_contracting(contraction *work, uint32_t node, uint32_t round)
{
    neighbourhood around;
    if (!study(work, node, &around))
        return false;
    uint8_t pairs[MOST_DEGREE * MOST_DEGREE / 2][2];
    uint32_t needed = 0;
    for (uint32_t a = 0; a < around.count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (has_witness(&around, a, b))
                continue;
            pairs[needed][0] = (uint8_t)a;
            pairs[needed++][1] = (uint8_t)b;
        }
    }
    if (needed > around.count + around.count / 2)
        return false;
    for (uint32_t a = 0; a < around.count; a++) {
        remove_arcs(&work->graph, around.arcs[a].to, node);
        work->marks[around.arcs[a].to].blocked_in = round;
    }
    for (uint32_t i = 0; i < needed; i++)
        add_shortcut(work, &around, pairs[i][0], pairs[i][1]);
    return work->marks[node].contracted = true;
}

/* No two nodes of one round are neighbours. So a chain halves in each, and no way up is longer than the rounds. */
static void contract_in_rounds(contraction *work)
{
    for (uint32_t node = 0; node < work->graph.nodes.count; node++)
        if (!work->graph.nodes.items[node].on_border)
            work->candidates[work->candidate_count++] = node;
    for (uint32_t round = 1, most_degree = 2; round <= MOST_ROUNDS && !work->failed; round++) {
        uint32_t before = work->candidate_count;
        work->candidate_count = 0;
        for (uint32_t i = 0; i < before; i++) {
            uint32_t node = work->candidates[i];
            if (work->marks[node].blocked_in == round || work->graph.nodes.items[node].degree > most_degree ||
                !try_contracting(work, node, round))
                work->candidates[work->candidate_count++] = node;
        }
        uint32_t contracted = before - work->candidate_count;
        if (!contracted && most_degree == MOST_DEGREE)
            return;
        most_degree += contracted <= before / SLOW_ROUND_SHARE && most_degree < MOST_DEGREE;
    }
}

/* Turns the linked lists into one array, and adds the ways over borders. */
static bool pack(contraction *work)
{
    portal_graph *graph = &work->graph;
    mesh_hierarchy *hierarchy = work->hierarchy;
    hierarchy_node *nodes = hierarchy->nodes = calloc((size_t)graph->nodes.count + 1, sizeof *nodes);
    if (!nodes)
        return false;
    ARRAY_EACH (crossing, graph->crossings)
        graph->nodes.items[crossing->from].degree++;
    uint32_t arcs = 0;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const portal_node *node = &graph->nodes.items[i];
        arcs += node->degree;
        nodes[i] = (hierarchy_node){node->point, arcs, node->area, !work->marks[i].contracted};
    }
    nodes[graph->nodes.count].first_arc = arcs;
    hierarchy->arcs = calloc((size_t)arcs + 1, sizeof *hierarchy->arcs);
    if (!hierarchy->arcs)
        return false;
    ARRAY_EACH (crossing, graph->crossings)
        hierarchy->arcs[--nodes[crossing->from].first_arc] = crossing->arc;
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        ARCS_EACH (i, graph, node)
            hierarchy->arcs[--nodes[node].first_arc] = graph->arcs.items[i].arc;
    hierarchy->node_count = graph->nodes.count;
    hierarchy->first_portal = graph->first_portal;
    hierarchy->portals = graph->portals;
    graph->first_portal = graph->portals = NULL;
    return true;
}

bool mesh_build_hierarchy(nav_mesh *mesh)
{
    contraction work = {.hierarchy = &mesh->hierarchy};
    if (portal_graph_build(&work.graph, mesh)) {
        work.marks = calloc((size_t)work.graph.nodes.count + 1, sizeof *work.marks);
        work.candidates = calloc((size_t)work.graph.nodes.count + 1, sizeof *work.candidates);
    }
    work.failed = !work.marks || !work.candidates;
    if (!work.failed)
        contract_in_rounds(&work);
    bool built = !work.failed && pack(&work);
    portal_graph_free(&work.graph);
    free(work.marks);
    free(work.candidates);
    return built;
}
