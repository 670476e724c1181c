#include "schema/wire/tick.h"

_Static_assert(sizeof(order_head) == 16 && sizeof(page_head) == 48, "the wire's layout is fixed");
_Static_assert(sizeof(tick_event) == 40 && sizeof(tick_question) == 32, "the wire's layout is fixed");
_Static_assert(sizeof(evaluation_query) == 24 && sizeof(evaluation_reply) == 40, "the wire's layout is fixed");
_Static_assert(sizeof(nav_call_query) == 48 && sizeof(nav_call_reply) == 20, "the wire's layout is fixed");

const char *const session_role_names[] = {"driver", "writer", "reader", NULL};
const char *const session_start_names[] = {"resume", "restart_agents", "fresh", NULL};
const char *const nav_call_names[] = {"path", "path_exists", "raycast", "nearest_point", "random_point", NULL};

bool page_read(span bytes, tick_page *page, error *err)
{
    reader in = reader_of(bytes);
    reader_copy(&in, &page->head, sizeof page->head);
    page->items = reader_take(&in, page->head.items * page_item_size(page->head.kind));
    page->updates = reader_take(&in, page->head.update_bytes);
    if (in.failed || page->head.kind < PAGE_ROUND || page->head.kind > PAGE_REFRESH)
        return FAIL(err, ERROR_PROTOCOL, "the daemon sent a malformed page");
    return true;
}
