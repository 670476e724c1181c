#include "core/run/state/workspace.h"

/* In whole cache lines, so that workers share none. */
static size_t padded(size_t bytes)
{
    return (bytes + alignof(struct workspace) - 1) & ~(alignof(struct workspace) - 1);
}

bool workspace_reserve(struct workspace *workspace, uint32_t state_bytes, uint32_t attachments)
{
    size_t state_part = padded(state_bytes), set_part = padded(attachments / 8 + 8),
           list_part = padded(2 * sizeof(attachment_index) * attachments);
    char *memory = aligned_alloc(alignof(struct workspace), 2 * state_part + set_part + list_part);
    if (!memory)
        return false;
    free(workspace->before_visit);
    workspace->before_visit = (agent_state *)memory;
    workspace->before_search = (agent_state *)(memory + state_part);
    workspace->unended = (uint64_t *)(memory + 2 * state_part);
    workspace->netted = (attachment_index *)(memory + 2 * state_part + set_part);
    return true;
}

void workspace_free(struct workspace *workspace)
{
    free(workspace->before_visit);
    ARRAY_FREE(workspace->search_events);
    ARRAY_FREE(workspace->events);
    ARRAY_FREE(workspace->planned);
    ARRAY_FREE(workspace->inputs);
    ARRAY_FREE(workspace->touched);
    ARRAY_FREE(workspace->effects);
    ARRAY_FREE(workspace->search_writes);
    ARRAY_FREE(workspace->releasing);
    ARRAY_FREE(workspace->noises);
    buffer_free(&workspace->query_items);
    buffer_free(&workspace->near_actors);
    buffer_free(&workspace->bytes);
    buffer_free(&workspace->encoded);
    search_cache_free(&workspace->searches);
}
