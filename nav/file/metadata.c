#include "nav/file/metadata.h"

#include "core/base/text.h"

#include <stdio.h>

uint32_t nav_legend_add_area(nav_legend *legend, span name)
{
    snprintf(legend->area_names[legend->area_count], sizeof *legend->area_names, "%.*s", (int)name.size, name.bytes);
    return legend->area_count++;
}

nav_filter *nav_legend_add_filter(nav_legend *legend, span name)
{
    nav_filter *filter = &legend->filters[legend->filter_count++];
    for (uint32_t area = 0; area < NAV_MOST_AREAS; area++)
        filter->costs[area] = filter == legend->filters ? 1 : legend->filters->costs[area];
    snprintf(filter->name, sizeof filter->name, "%.*s", (int)name.size, name.bytes);
    return filter;
}

int nav_legend_find_area(const nav_legend *legend, span name)
{
    for (uint32_t i = 0; i < legend->area_count; i++)
        if (text_equal_folded(span_of(legend->area_names[i]), name))
            return (int)i;
    return -1;
}

int nav_legend_find_filter(const nav_legend *legend, span name)
{
    for (uint32_t i = 0; i < legend->filter_count; i++)
        if (text_equal_folded(span_of(legend->filters[i].name), name))
            return (int)i;
    return -1;
}
