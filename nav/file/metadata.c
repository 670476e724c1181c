#include "nav/file/metadata.h"

#include "core/base/text.h"

#include <stdio.h>

uint32_t nav_metadata_add_area(nav_metadata *metadata, span name)
{
    snprintf(metadata->area_names[metadata->area_count], sizeof *metadata->area_names, "%.*s", (int)name.size,
             name.bytes);
    return metadata->area_count++;
}

nav_filter *nav_metadata_add_filter(nav_metadata *metadata, span name)
{
    nav_filter *filter = &metadata->filters[metadata->filter_count++];
    for (uint32_t area = 0; area < NAV_MOST_AREAS; area++)
        filter->costs[area] = filter == metadata->filters ? 1 : metadata->filters->costs[area];
    snprintf(filter->name, sizeof filter->name, "%.*s", (int)name.size, name.bytes);
    return filter;
}

int nav_metadata_find_area(const nav_metadata *metadata, span name)
{
    for (uint32_t i = 0; i < metadata->area_count; i++)
        if (text_equal_folded(span_of(metadata->area_names[i]), name))
            return (int)i;
    return -1;
}

int nav_metadata_find_filter(const nav_metadata *metadata, span name)
{
    for (uint32_t i = 0; i < metadata->filter_count; i++)
        if (text_equal_folded(span_of(metadata->filters[i].name), name))
            return (int)i;
    return -1;
}
