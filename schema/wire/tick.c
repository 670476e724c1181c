#include "schema/wire/tick.h"

_Static_assert(sizeof(order_head) == 16 && sizeof(reply_head) == 48, "the wire's layout is fixed");
_Static_assert(sizeof(tick_event) == 40 && sizeof(tick_question) == 32, "the wire's layout is fixed");
_Static_assert(sizeof(evaluation_query) == 24 && sizeof(evaluation_reply) == 40, "the wire's layout is fixed");
_Static_assert(sizeof(nav_call_query) == 48 && sizeof(nav_call_reply) == 20, "the wire's layout is fixed");

const char *const session_role_names[] = {"driver", "writer", "reader", NULL};
const char *const session_start_names[] = {"resume", "restart_agents", "fresh", NULL};
const char *const nav_call_names[] = {"path",         "path_exists",        "raycast", "nearest_point",
                                      "random_point", "move_along_surface", "sight",   NULL};

bool reply_part_read(span bytes, reply_part *part, error *err)
{
    reader in = reader_of(bytes);
    reader_copy(&in, &part->head, sizeof part->head);
    part->items = reader_take(&in, part->head.items * reply_item_size(part->head.kind));
    part->updates = reader_take(&in, part->head.update_bytes);
    if (in.failed || part->head.kind < REPLY_ROUND || part->head.kind > REPLY_REFRESH)
        return FAIL(err, ERROR_PROTOCOL, "the daemon sent a malformed page");
    return true;
}
