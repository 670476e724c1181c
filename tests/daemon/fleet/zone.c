#include "tests/daemon/fleet/zone.h"

#include "core/base/array.h"
#include "core/base/hash.h"
#include "tests/support/busy_trees.h"

static uint64_t draw(const zone *self, uint64_t id, const char *purpose)
{
    return hash_add_span(hash_add(hash_add(self->number, self->tick), id), span_of(purpose));
}

static void answer(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)world;
    for (size_t i = 0; i < count; i++)
        answers[i] = draw(context, questions[i].user, "hears") % 10 == 0;
}

void zones_push_trees(copse_client *client)
{
    static const char *const trees[] = {BUSY_TREE_WITH("0.6"), BUSY_SUBTREES};
    REQUIRE(copse_push_tree_texts(client, trees, COUNT_OF(trees)) == COPSE_OK);
}

static void track_run(zone_run *runs, const copse_event *event)
{
    for (zone_run *run = runs; run < runs + MOST_OPEN_RUNS; run++) {
        if (event->kind == COPSE_EVENT_FINISH && run->token == event->run)
            *run = (zone_run){0};
        if (event->kind == COPSE_EVENT_START && !run->token) {
            *run = (zone_run){event->run, event->name};
            return;
        }
    }
}

/* Handles and tokens differ from run to run, so the hash takes ids and names. */
static uint64_t read_events(zone *self)
{
    copse_event_list events = copse_events(self->world);
    uint64_t hash = 0;
    for (const copse_event *event = events.items; event < events.items + events.count; event++) {
        hash = hash_add(hash_add(hash, event->user), (uint64_t)event->kind << 8 | event->result);
        hash = hash_add_span(hash, span_of(copse_name_text(self->world, event->name)));
        if (event->run)
            track_run(self->runs[event->user], event);
    }
    return hash;
}

copse_status zone_attach(zone *self, copse_client *client)
{
    *self = (zone){.number = self->number};
    copse_world_def def = {.name = formatted("zone%u", self->number), .check = answer, .check_context = self};
    copse_status status = try_attach(client, def, &self->world);
    if (status != COPSE_OK)
        return status;
    self->tick = info(self->world).tick;
    self->enemy = name(self->world, "Enemy");
    self->health = name(self->world, "Health");
    self->tag = name(self->world, "Attack");
    read_events(self);
    return COPSE_OK;
}

static void write_inputs(const zone *self, uint64_t id)
{
    copse_world *world = self->world;
    copse_actor actor = self->tick ? copse_find_actor(world, id) : spawn(world, id, "busy", NULL);
    for (const zone_run *run = self->runs[id]; run < self->runs[id] + MOST_OPEN_RUNS; run++)
        if (run->token && draw(self, id, copse_name_text(world, run->action)) % 3 == 0)
            MUST(world, copse_finish(world, actor, run->token, COPSE_SUCCESS));
    uint64_t choice = draw(self, id, "change"), value = choice >> 8;
    if (choice % 8 == 0)
        MUST(world, copse_set_actor(world, actor, self->enemy, copse_find_actor(world, value % (ZONE_ACTORS + 4))));
    else if (choice % 8 == 1)
        MUST(world, copse_set_int(world, actor, self->health, (int32_t)(value % 60)));
    else if (choice % 8 == 2)
        MUST(world, copse_set_cooldown(world, actor, self->tag, 0.3, true));
    else
        MUST(world, copse_set_position(world, actor, (copse_vec3){(float)(value % 9), (float)(value / 9 % 9), 0}));
}

copse_status zone_tick(zone *self, uint64_t *hash)
{
    for (uint64_t id = 0; !self->has_written && id < ZONE_ACTORS; id++)
        write_inputs(self, id);
    copse_status status = copse_tick(self->world, TICK);
    self->has_written = status != COPSE_OK;
    if (status == COPSE_OK) {
        self->tick++;
        *hash = read_events(self);
    }
    return status;
}
