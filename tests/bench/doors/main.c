/* What it costs a world to work out its connectivity anew when a door changes. That grows with the pieces that areas
 * and links cut a mesh into, not with its polygons, so the level is 4,096 platforms with a link to each neighbour. */
#include "cli/command.h"
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "nav/bake/bake.h"

#include <stdio.h>

enum { SIDE = 64, PITCH = 7, WIDTH = 6, DOORS = BAKE_MOST_AREAS - 1, CHANGES = 8 };

static vec3 centre(uint32_t column, uint32_t row)
{
    return (vec3){(float)(column * PITCH) + WIDTH / 2.0f, 0, (float)(row * PITCH) + WIDTH / 2.0f};
}

/* Each link is in one of the doors' areas. A one-way link points either way. */
static bool add_link(bake_settings *settings, vec3 a, vec3 b, bool one_way, uint64_t *random)
{
    bool forward = random_next(random) % 2;
    nav_link link = {forward ? a : b, forward ? b : a, 1 + (uint32_t)(random_next(random) % DOORS), one_way};
    return ARRAY_PUSH(settings->links, (bake_link){.link = link});
}

static bool lay_out(bake_settings *settings, buffer *obj, uint32_t filters, bool one_way)
{
    char name[16];
    for (uint32_t door = 1; door <= DOORS; door++) {
        snprintf(name, sizeof name, "door%u", door);
        nav_metadata_add_area(&settings->metadata, span_of(name));
        if (door < filters)
            nav_metadata_add_filter(&settings->metadata, span_of(name))->excluded = UINT64_C(1) << door;
    }
    uint64_t random = 1;
    bool good = true;
    for (uint32_t i = 0; good && i < SIDE * SIDE; i++) {
        uint32_t column = i % SIDE, row = i / SIDE;
        buffer_printf(obj, "v %1$u 0 %2$u\nv %1$u 0 %4$u\nv %3$u 0 %4$u\nv %3$u 0 %2$u\nf -4 -3 -2 -1\n",
                      column * PITCH, row * PITCH, column * PITCH + WIDTH, row * PITCH + WIDTH);
        good = (!column || add_link(settings, centre(column - 1, row), centre(column, row), one_way, &random)) &&
               (!row || add_link(settings, centre(column, row - 1), centre(column, row), one_way, &random));
    }
    return good;
}

static nav_mesh *make_platforms(uint32_t filters, bool one_way)
{
    buffer obj = {0}, baked = {0};
    nav_level level = {0};
    report found = {0};
    bake_settings settings;
    bake_settings_init(&settings);
    settings.up = UP_Y;
    settings.unit = UNIT_M;
    settings.radius = settings.cell_size = 0.5f;
    bool good = lay_out(&settings, &obj, filters, one_way) &&
                nav_level_read(&level, buffer_span(&obj), "doors.obj", &found) &&
                nav_bake(&level, &settings, &baked, &found);
    nav_mesh *mesh = good ? nav_mesh_load(buffer_span(&baked), NULL) : NULL;
    complain_of_findings(&found);
    bake_settings_free(&settings);
    nav_level_free(&level);
    buffer_free(&obj);
    buffer_free(&baked);
    return mesh;
}

static bool measure(const char *name, uint32_t filters, bool one_way)
{
    nav_mesh *mesh = make_platforms(filters, one_way);
    nav_view *view = mesh ? nav_view_new(mesh, UP_Y, UNIT_M, NULL) : NULL;
    bool good = view;
    double began = (double)clock_micros(CLOCK_THREAD_CPUTIME_ID);
    for (uint32_t door = 1; good && door <= CHANGES; door++)
        good = nav_view_set_closed(view, UINT64_C(1) << door, NULL);
    if (good)
        printf("%s %.0f\n", name, ((double)clock_micros(CLOCK_THREAD_CPUTIME_ID) - began) / CHANGES);
    else
        fprintf(stderr, "doors: the level for %s could not be baked or changed\n", name);
    nav_view_free(view);
    nav_mesh_free(mesh);
    return good;
}

int main(void)
{
    return !(measure("door_change_us", 1, false) && measure("door_change_all_filters_us", NAV_MOST_FILTERS, false) &&
             measure("door_change_one_way_us", 1, true));
}
