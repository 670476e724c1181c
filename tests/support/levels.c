#include "tests/support/levels.h"

#include "core/base/hash.h"
#include "nav/bake/bake.h"
#include "nav/query/nearest.h"

#include <stdio.h>

/* Keeps a wall out of the cells beside it. */
#define INSET 0.01

grid_map grid_maze(uint32_t rooms, uint32_t cut_off, uint64_t seed, buffer *letters)
{
    uint32_t side = rooms * 2 + 1, stride = side + 1;
    for (uint32_t i = 0; i < side * stride; i++)
        buffer_put_u8(letters, i % stride == side ? '\n' : i % stride % 2 && i / stride % 2 ? '.' : '@');
    /* Sidewinder: each run of joined rooms in a row gets one opening to the row before. */
    for (uint32_t row = 0; row < rooms && !letters->failed; row++) {
        char *line = letters->bytes + (size_t)(row * 2 + 1) * stride;
        bool first = row == 0 || row == rooms - cut_off;
        for (size_t room = 0, run = 0; room < rooms; room++) {
            if (room + 1 < rooms && (first || random_next(&seed) % 2)) {
                line[room * 2 + 2] = '.';
            } else if (!first) {
                (line - stride)[(run + random_next(&seed) % (room + 1 - run)) * 2 + 1] = '.';
                run = room + 1;
            }
        }
    }
    return (grid_map){buffer_text(letters), side, letters->failed ? 0 : side};
}

/* Walls are slabs too low to pass under, in a group that the bake blocks. */
static void put_grid(grid_map grid, buffer *obj)
{
    buffer_printf(obj, "v -1 0 -1\nv -1 0 %1$u\nv %2$u 0 %1$u\nv %2$u 0 -1\nf 1 2 3 4\ng wall\n", grid.height + 1,
                  grid.width + 1);
    for (int z = -1; z <= (int)grid.height; z++) {
        for (int x = -1, start = -1; x <= (int)grid.width + 1; x++) {
            bool inside = x >= 0 && z >= 0 && x < (int)grid.width && z < (int)grid.height;
            if (x <= (int)grid.width && !(inside && grid.letters[z * (int)(grid.width + 1) + x] == '.'))
                continue;
            if (x > start)
                buffer_printf(obj, "v %1$g 1 %3$g\nv %1$g 1 %4$g\nv %2$g 1 %4$g\nv %2$g 1 %3$g\nf -4 -3 -2 -1\n",
                              start + INSET, x - INSET, z + INSET, z + 1 - INSET);
            start = x + 1;
        }
    }
}

/* Y up, in metres. It frees the settings and the text. */
static bool bake_obj(buffer *obj, bake_settings *settings, buffer *baked)
{
    nav_level level = {0};
    report found = {0};
    settings->up = UP_Y;
    settings->unit = UNIT_M;
    bool done =
        nav_level_read(&level, buffer_span(obj), "level.obj", &found) && nav_bake(&level, settings, baked, &found);
    bake_settings_free(settings);
    report_free(&found);
    nav_level_free(&level);
    buffer_free(obj);
    return done;
}

bool grid_bake(grid_map grid, float cell_size, buffer *baked)
{
    buffer obj = {0};
    bake_settings settings;
    bake_settings_init(&settings);
    settings.radius = settings.cell_size = cell_size;
    if (!ARRAY_PUSH(settings.selectors, (bake_selector){.pattern = "wall", .area = BAKE_BLOCKED}))
        return false;
    put_grid(grid, &obj);
    return bake_obj(&obj, &settings, baked);
}

enum { TOWN_BLOCK = 40, TOWN_STREET = 8, TOWN_LOT = (TOWN_BLOCK - TOWN_STREET) / 2 };

static double draw_between(uint64_t *random, double least, double most)
{
    return least + (most - least) * (double)(random_next(random) >> 11) * 0x1p-53;
}

/* Four walls, and a roof that is too steep to stand on. */
static void put_building(buffer *obj, double x, double z, vec3 size)
{
    for (int corner = 0; corner < 8; corner++)
        buffer_printf(obj, "v %.2f %.2f %.2f\n", x + ((corner + 1) & 2 ? size.x : 0), corner < 4 ? 0 : size.y,
                      z + (corner & 2 ? size.z : 0));
    buffer_printf(obj, "v %.2f %.2f %.2f\n", x + size.x / 2, size.y + greater(size.x, size.z), z + size.z / 2);
    for (int side = 0; side < 4; side++)
        buffer_printf(obj, "f %1$d %2$d %3$d %4$d\nf %2$d -1 %3$d\n", side - 9, side - 5, (side + 1) % 4 - 5,
                      (side + 1) % 4 - 9);
}

static void put_lot(buffer *obj, double x, double z, uint64_t *random)
{
    double kind = draw_between(random, 0, 1);
    bool house = kind < 0.55, sheds = !house && kind < 0.8;
    for (int i = 0; i < (house ? 1 : sheds ? 3 : 0); i++) {
        double across = draw_between(random, 0, house ? 2 : TOWN_LOT - 4);
        double down = draw_between(random, 0, house ? 2 : TOWN_LOT - 4);
        float width = house ? (float)draw_between(random, 8, TOWN_LOT - 4) : 2;
        float depth = house ? (float)draw_between(random, 8, TOWN_LOT - 4) : 2;
        put_building(obj, x + across, z + down, (vec3){width, house ? 6 : 2.5f, depth});
    }
    if (kind >= 0.8 && kind < 0.9)
        put_building(obj, x + 1, z + TOWN_LOT / 2.0, (vec3){TOWN_LOT - 4, 1, 0.4f});
}

void town_obj(uint32_t side, uint64_t seed, buffer *obj)
{
    buffer_printf(obj, "v 0 0 0\nv 0 0 %1$u\nv %1$u 0 %1$u\nv %1$u 0 0\nf 1 2 3 4\n", side);
    for (uint32_t column = 0; column < side / TOWN_BLOCK * 2; column++) {
        for (uint32_t row = 0; row < side / TOWN_BLOCK * 2; row++) {
            uint32_t x = column / 2 * TOWN_BLOCK + column % 2 * TOWN_LOT, z = row / 2 * TOWN_BLOCK + row % 2 * TOWN_LOT;
            put_lot(obj, x + TOWN_STREET / 2.0, z + TOWN_STREET / 2.0, &seed);
        }
    }
}

bool town_bake(uint32_t side, uint64_t seed, buffer *baked)
{
    buffer obj = {0};
    bake_settings settings;
    bake_settings_init(&settings);
    town_obj(side, seed, &obj);
    return bake_obj(&obj, &settings, baked);
}

bool connect_with_level(copse_client **client, const char *name, span mesh, const char *tree)
{
    char arguments[LIMIT_NAME_BYTES];
    snprintf(arguments, sizeof arguments, "{\"name\": \"%s\"}", name);
    return !copse_connect(&(copse_client_def){.size = sizeof(copse_client_def), .private_daemon = true}, client) &&
           !copse_request(*client, "nav.push", arguments, &(copse_bytes){mesh.bytes, mesh.size}, NULL) &&
           !copse_push_tree_texts(*client, &tree, 1);
}

vec3 point_in_polygon(const nav_view *view, uint32_t polygon, uint64_t *random)
{
    nav_polygon shape = nav_view_polygon(view, polygon);
    vec3 point = shape.corners[0];
    float total = 0;
    for (uint32_t i = 0; i < shape.corner_count; i++) {
        float weight = (float)(100 + random_next(random) % 900);
        total += weight;
        point = point_between(point, shape.corners[i], weight / total);
    }
    point.y = mesh_height(nav_view_mesh(view), polygon, point);
    return point;
}

mesh_pair *mesh_pair_open(span bytes, error *err)
{
    mesh_pair *pair = calloc(1, sizeof *pair);
    if (!pair)
        return NULL;
    pair->scratch = nav_scratch_new();
    pair->mesh = nav_mesh_load(bytes, err);
    pair->view = pair->mesh ? nav_view_new(pair->mesh, UP_Y, nav_mesh_info(pair->mesh)->unit, err) : NULL;
    pair->joined = pair->view && nav_file_read(&pair->file, bytes, err) ? nav_file_join(&pair->file, err) : NULL;
    pair->detour = pair->joined ? detour_reference_new(pair->joined) : NULL;
    if (pair->detour && pair->scratch)
        return pair;
    mesh_pair_close(pair);
    return NULL;
}

void mesh_pair_close(void *pair)
{
    mesh_pair *own = pair;
    detour_reference_free(own->detour);
    detour_free(own->joined);
    nav_file_free(&own->file);
    nav_scratch_free(own->scratch);
    nav_view_free(own->view);
    nav_mesh_free(own->mesh);
    free(own);
}

uint32_t mesh_pair_locate(const mesh_pair *pair, vec3 point)
{
    return detour_reference_nearest(pair->detour, (const float *)&point, nav_mesh_info(pair->mesh)->agent_height);
}

mesh_pair *town_open(uint32_t side)
{
    buffer baked = {0};
    error err = {.text = "it could not be baked"};
    mesh_pair *town = town_bake(side, 1, &baked) ? mesh_pair_open(buffer_span(&baked), &err) : NULL;
    buffer_free(&baked);
    if (town)
        return town;
    fprintf(stderr, "the town: %s\n", err.text);
    exit(1);
}
