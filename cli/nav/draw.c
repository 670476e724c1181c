/* A mesh seen from above, as SVG. */
#include "cli/nav/commands.h"
#include "core/base/array.h"
#include "core/base/file.h"

#include <math.h>
#include <stdio.h>

enum { MAP_PIXELS = 1000, MARGIN = 20, LINE_PIXELS = 20, LEAST_WIDTH = 560, LEGEND_COLUMN = 180 };

static const char *const island_colours[] = {"#7fb3e0", "#f2a65e", "#86c986", "#e88484", "#b79bdb", "#c9a288",
                                             "#eda6d4", "#d2d36a", "#72d2d8", "#f5d565", "#9aa5b8", "#5fb8a0"};
static const char *const area_colours[] = {"#08306b", "#8c1515", "#0b5d1e", "#54278f", "#7f3b08", "#000000"};

typedef struct drawing {
    const nav_view *view;
    const nav_info *info;
    float scale;
    buffer out;
} drawing;

typedef struct layer {
    float height;
    uint32_t polygon;
} layer;

typedef struct pixel {
    float x, y;
} pixel;

/* X runs right. Z runs down the page in a Y-up level, and Y runs up it in a Z-up one. */
static pixel project(const drawing *page, vec3 p)
{
    const nav_info *info = page->info;
    return (pixel){MARGIN + (p.x - info->least.x) * page->scale,
                   MARGIN + (info->up == UP_Y ? p.z - info->least.z : info->most.y - p.y) * page->scale};
}

static void put_escaped(buffer *out, const char *text)
{
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            buffer_printf(out, "&#%d;", *text);
        else
            buffer_put(out, text, 1);
}

static void put_definitions(drawing *page)
{
    buffer_printf(&page->out, "<defs>\n<marker id='head' viewBox='0 0 6 6' refX='6' refY='3' markerWidth='5' "
                              "markerHeight='5' orient='auto'><path d='M0 0L6 3L0 6z'/></marker>\n");
    for (uint32_t area = 1; area < page->info->areas; area++)
        buffer_printf(&page->out,
                      "<pattern id='area%u' width='5' height='5' patternUnits='userSpaceOnUse' "
                      "patternTransform='rotate(%u)'><rect width='2' height='5' fill='%s'/></pattern>\n",
                      area, area * 50 % 180, area_colours[(area - 1) % COUNT_OF(area_colours)]);
    buffer_printf(&page->out, "</defs>\n");
}

static void put_outline(drawing *page, const nav_polygon *polygon)
{
    buffer_printf(&page->out, "<path d='");
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        pixel at = project(page, polygon->corners[i]);
        buffer_printf(&page->out, "%c%.2f %.2f", i ? 'L' : 'M', at.x, at.y);
    }
    buffer_printf(&page->out, "%s' ", polygon->corner_count > 2 ? "z" : "");
}

static int lower_first(const void *first, const void *second)
{
    const layer *a = first, *b = second;
    if (a->height != b->height)
        return a->height < b->height ? -1 : 1;
    return (a->polygon > b->polygon) - (a->polygon < b->polygon);
}

static void put_polygons(drawing *page)
{
    uint32_t count = page->info->polygons;
    layer *layers = calloc(count, sizeof *layers);
    page->out.failed |= !layers;
    if (!layers)
        return;
    for (uint32_t i = 0; i < count; i++) {
        vec3 corner = nav_view_polygon(page->view, i).corners[0];
        layers[i] = (layer){page->info->up == UP_Y ? corner.y : corner.z, i};
    }
    qsort(layers, count, sizeof *layers, lower_first);
    buffer_printf(&page->out, "<g stroke='#000' stroke-opacity='.3' stroke-width='%.2f' fill-opacity='.85'>\n",
                  fminf(0.6f, 25 / sqrtf((float)count)));
    for (uint32_t i = 0; i < count; i++) {
        nav_polygon polygon = nav_view_polygon(page->view, layers[i].polygon);
        put_outline(page, &polygon);
        buffer_printf(&page->out, "fill='%s'><title>island %u</title></path>\n",
                      island_colours[polygon.island % COUNT_OF(island_colours)], polygon.island);
        if (polygon.area) {
            put_outline(page, &polygon);
            buffer_printf(&page->out, "fill='url(#area%u)' pointer-events='none'/>\n", polygon.area);
        }
    }
    buffer_printf(&page->out, "</g>\n");
    free(layers);
}

static void put_links(drawing *page)
{
    for (uint32_t i = 0; i < page->info->links; i++) {
        nav_polygon link = nav_view_polygon(page->view, page->info->polygons + i);
        put_outline(page, &link);
        buffer_printf(&page->out, "stroke='#000' stroke-width='2' stroke-dasharray='5 2'%s/>\n",
                      link.one_way ? " marker-end='url(#head)'" : "");
    }
}

static void put_legend(drawing *page, uint32_t top, uint32_t columns)
{
    const nav_info *info = page->info;
    buffer_printf(&page->out, "<text x='%d' y='%u'>Polygons: %u. Links: %u. Islands: %u. %s.</text>\n", MARGIN, top,
                  info->polygons, info->links, info->islands,
                  info->up == UP_Y ? "X runs right, Z down" : "X runs right, Y up");
    for (uint32_t area = 1; area < info->areas; area++) {
        uint32_t x = MARGIN + (area - 1) % columns * LEGEND_COLUMN, y = top + ((area - 1) / columns + 1) * LINE_PIXELS;
        buffer_printf(&page->out,
                      "<rect x='%u' y='%u' width='24' height='14' fill='url(#area%u)'/><text x='%u' y='%u'>", x, y - 12,
                      area, x + 30, y);
        put_escaped(&page->out, nav_mesh_area_name(nav_view_mesh(page->view), area));
        buffer_printf(&page->out, "</text>\n");
    }
}

static void put_page(drawing *page)
{
    const nav_info *info = page->info;
    float across = info->most.x - info->least.x;
    float down = info->up == UP_Y ? info->most.z - info->least.z : info->most.y - info->least.y;
    page->scale = MAP_PIXELS / fmaxf(fmaxf(across, down), 1e-6f);
    uint32_t width = (uint32_t)fmaxf(across * page->scale, LEAST_WIDTH), columns = width / LEGEND_COLUMN;
    uint32_t legend_top = (uint32_t)(down * page->scale) + 2 * MARGIN + LINE_PIXELS / 2;
    buffer_printf(&page->out,
                  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %u %u' font-family='sans-serif' "
                  "font-size='14'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n",
                  width + 2 * MARGIN, legend_top + (info->areas + columns - 2) / columns * LINE_PIXELS + MARGIN);
    put_definitions(page);
    put_polygons(page);
    put_links(page);
    put_legend(page, legend_top, columns);
    buffer_printf(&page->out, "</svg>\n");
}

static int draw(const invocation *call, nav_view *view)
{
    drawing page = {.view = view, .info = nav_mesh_info(nav_view_mesh(view))};
    const char *path = option_text(call, "-o");
    error err;
    put_page(&page);
    bool done = page.out.failed ? FAIL_MEMORY(&err) : !path || file_write(path, buffer_span(&page.out), &err);
    if (done && !path)
        fputs(buffer_text(&page.out), stdout);
    buffer_free(&page.out);
    return done ? EXIT_DONE : complain(EXIT_USAGE, "%s", err.text);
}

int nav_draw_command(const invocation *call)
{
    const char *path = option_text(call, "-o");
    if (path && !file_has_ending(path, ".svg") && strchr(basename(path), '.'))
        return complain(EXIT_USAGE, "-o takes a .svg file, not %s", path);
    return with_nav_file(call, draw);
}
