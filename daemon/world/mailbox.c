#include "daemon/world/mailbox.h"

#include <sys/eventfd.h>

void world_ring(live_world *world)
{
    if (!atomic_exchange(&world->has_mail, true))
        eventfd_write(world->bell, 1);
}

static bool remember_connection(live_world *world, uint64_t id)
{
    ARRAY_EACH (known, world->connections)
        if (known->id == id)
            return true;
    return ARRAY_PUSH(world->connections, (known_connection){.id = id});
}

void world_wake(void *world)
{
    live_world *woken = world;
    pthread_mutex_lock(&woken->lock);
    world_ring(woken);
    pthread_mutex_unlock(&woken->lock);
}

bool mailbox_post(live_world *world, struct request *request, bool watches_connection, error *err)
{
    pthread_mutex_lock(&world->lock);
    bool posted = !watches_connection || remember_connection(world, request->connection);
    if (posted) {
        request->next = world->mail;
        world->mail = request;
    }
    world_ring(world);
    pthread_mutex_unlock(&world->lock);
    return posted || FAIL_MEMORY(err);
}

static struct request **end_of(struct request **list)
{
    while (*list)
        list = &(*list)->next;
    return list;
}

uint64_t mailbox_take(live_world *world)
{
    uint64_t closed = 0;
    pthread_mutex_lock(&world->lock);
    world->has_mail = false;
    for (struct request **end = end_of(&world->waiting); world->mail;) {
        struct request *newest = world->mail;
        world->mail = newest->next;
        newest->next = *end;
        *end = newest;
    }
    for (uint32_t i = 0; !closed && i < world->connections.count; i++) {
        if (world->connections.items[i].closed) {
            closed = world->connections.items[i].id;
            world->connections.items[i] = world->connections.items[--world->connections.count];
        }
    }
    pthread_mutex_unlock(&world->lock);
    return closed;
}

bool mailbox_has_seen_close(live_world *world, uint64_t connection)
{
    bool has_closed = false;
    pthread_mutex_lock(&world->lock);
    ARRAY_EACH (known, world->connections)
        has_closed |= known->id == connection && known->closed;
    pthread_mutex_unlock(&world->lock);
    return has_closed;
}

void world_put_off(live_world *world, struct request *request)
{
    request->next = NULL;
    *end_of(&world->waiting) = request;
}
