#include "core/run/spatial/actor_index.h"

#include "core/base/invariant.h"
#include "core/base/text.h"

static bool has_tag(const sim *world, uint32_t slot, span wanted)
{
    const actor_extra *extra = actors_extra(&world->actors, slot);
    for (uint32_t i = 0; extra && i < extra->tags.count; i++) {
        span owned = span_of(sim_text(world, extra->tags.items[i]));
        bool ends_there = owned.size == wanted.size || (owned.size > wanted.size && owned.bytes[wanted.size] == '.');
        if (ends_there && text_equal_folded((span){owned.bytes, wanted.size}, wanted))
            return true;
    }
    return false;
}

bool actor_has_tags(const sim *world, uint32_t slot, text_list wanted, bool needs_all)
{
    for (uint32_t i = 0; i < wanted.count; i++)
        if (has_tag(world, slot, span_of(wanted.items[i])) != needs_all)
            return !needs_all;
    return needs_all;
}

static bool fits_filter(const sim *world, uint32_t slot, const actor_filter *filter)
{
    const actor_extra *extra = actors_extra(&world->actors, slot);
    if (filter->class_name && !(extra && actors_descends(&world->actors, extra->class_name, filter->class_name)))
        return false;
    return !filter->tags.count || actor_has_tags(world, slot, filter->tags, false);
}

/* ---- Sets ---- */

static bool is_member(const sim *world, uint32_t slot, const actor_filter *filter)
{
    return !bits_has(world->actors.empty, slot) && fits_filter(world, slot, filter);
}

static bool refresh_members(actor_set *set, const sim *world, const actor_filter *filter)
{
    const actor_table *actors = &world->actors;
    bool tests_all = !set->members.count || actors->changed_bodies > COUNT_OF(actors->changed_slots);
    if (!ARRAY_RESERVE(set->members, bits_words(actors->slots)))
        return false;
    while (set->members.count < bits_words(actors->slots))
        set->members.items[set->members.count++] = 0;
    for (uint32_t i = 0; i < (tests_all ? actors->slots : actors->changed_bodies); i++) {
        uint32_t slot = tests_all ? i : actors->changed_slots[i];
        bits_put(set->members.items, slot, is_member(world, slot, filter));
    }
    return true;
}

bool actor_set_refresh(actor_set *set, const sim *world, const actor_filter *filter)
{
    if (!refresh_members(set, world, filter))
        return false;
    set->centres.points.count = set->centres.levels = 0;
    set->most_lift = 0;
    BITS_EACH (slot, word, set->members.count, set->members.items[word]) {
        if (!ARRAY_PUSH(set->centres.points,
                        (tree_point){actor_centre(world, slot), slot, actor_layer(world, slot), 0}))
            return false;
        if (world->actors.bodies[slot].half_height > set->most_lift)
            set->most_lift = world->actors.bodies[slot].half_height;
    }
    return point_tree_build(&set->centres, world->def.up, world->def.unit);
}

void actor_set_free(actor_set *set)
{
    ARRAY_FREE(set->members);
    point_tree_free(&set->centres);
}

/* ---- The index ---- */

static actor_set *find_set(const actor_index *index, const actor_filter *filter)
{
    ARRAY_EACH (set, index->sets)
        if (set->filter_id == filter->id)
            return set;
    return NULL;
}

static bool use_filter(sim *world, const actor_filter *filter)
{
    if (!world->index && !(world->index = calloc(1, sizeof *world->index)))
        return false;
    if (!find_set(world->index, filter) && !ARRAY_PUSH(world->index->sets, (actor_set){.filter_id = filter->id}))
        return false;
    actor_set *set = find_set(world->index, filter);
    return set->is_used || (set->is_used = actor_set_refresh(set, world, filter));
}

void actor_index_refresh(sim *world)
{
    for (uint32_t i = 0; world->index && i < world->index->sets.count; i++)
        world->index->sets.items[i].is_used = false;
    ARRAY_EACH (entry, world->programs.entries)
        for (const actor_filter *filter = entry->agents ? entry->compiled->filters : NULL; filter;
             filter = filter->next)
            world->broken |= !use_filter(world, filter);
    world->actors.changed_bodies = 0;
    if (!world->index)
        return;
    uint32_t kept = 0;
    ARRAY_EACH (set, world->index->sets)
        if (set->is_used)
            world->index->sets.items[kept++] = *set;
        else
            actor_set_free(set);
    world->index->sets.count = kept;
}

void actor_index_destroy(actor_index *index)
{
    if (!index)
        return;
    ARRAY_EACH (set, index->sets)
        actor_set_free(set);
    ARRAY_FREE(index->sets);
    free(index);
}

const actor_set *actor_index_find(const sim *world, const actor_filter *filter)
{
    return world->in_tick && world->index ? find_set(world->index, filter) : NULL;
}

bool actor_passes(const sim *world, uint32_t slot, const actor_filter *filter)
{
    const actor_set *set = world->actors.changed_bodies ? NULL : actor_index_find(world, filter);
    bool is_known = set && bits_words(slot + 1) <= set->members.count;
    ASSERT(!is_known || world->broken || bits_has(set->members.items, slot) == fits_filter(world, slot, filter));
    return is_known ? bits_has(set->members.items, slot) : fits_filter(world, slot, filter);
}

/* ---- Searches ---- */

void actors_search(const sim *world, const actor_set *set, const actor_filter *filter, point_search *search)
{
    if (set) {
        point_tree_search(&set->centres, search);
        return;
    }
    for (uint32_t slot = 0; slot < world->actors.slots; slot++) {
        double squared = distance_squared(actor_centre(world, slot), search->centre);
        if (point_search_covers(search, squared, slot) && actor_layer(world, slot) == search->layer &&
            is_member(world, slot, filter))
            search->visit(search, slot, squared);
    }
}

/* Up to this many, picking out the nearest is quicker than sorting all. */
enum { MOST_SELECTED = 64 };

typedef struct gathering {
    const sim *world;
    double radius_squared;
    buffer *found;
} gathering;

static void gather(point_search *search, uint32_t slot, double to_centre)
{
    (void)to_centre;
    const gathering *near = search->context;
    near_point actor = {distance_squared(column_get(&near->world->actors.positions, slot), search->centre), slot};
    if (actor.distance_squared <= near->radius_squared)
        buffer_put(near->found, &actor, sizeof actor);
}

static int by_distance(const void *left, const void *right)
{
    const near_point *a = left, *b = right;
    return is_nearer(*b, *a) - is_nearer(*a, *b);
}

/* Puts the nearest few at the front, in order. They grow over the points that have been read. */
static void select_nearest(near_point *points, size_t count, uint32_t wanted)
{
    nearest_few few = {points, wanted, 0};
    point_search bound = {.reach_squared = INFINITY, .last_id = UINT32_MAX};
    for (size_t i = 0; i < count; i++)
        if (point_search_covers(&bound, points[i].distance_squared, points[i].id))
            nearest_few_add(&few, &bound, points[i]);
}

void actors_within(const sim *world, const actor_set *set, const actor_filter *filter, vec3 place, uint32_t layer,
                   float radius, uint32_t wanted, buffer *found)
{
    /* Rounding can put a centre up to twice its lift from the position. */
    double reach = set ? radius + 2.0 * set->most_lift : INFINITY;
    gathering near = {world, (double)radius * radius, found};
    buffer_clear(found);
    actors_search(world, set, filter, &(point_search){place, layer, reach * reach, UINT32_MAX, gather, &near});
    size_t count = wanted ? found->size / sizeof(near_point) : 0;
    if (wanted <= MOST_SELECTED || count <= MOST_SELECTED)
        select_nearest((near_point *)found->bytes, count, wanted);
    else
        qsort(found->bytes, count, sizeof(near_point), by_distance);
}
