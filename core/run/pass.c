/* Most of a large tick is waiting for memory. So a job lists each chunk's visits one chunk ahead, and between visits
 * fetches a little of what the later ones and the next scan will need. */
#include "core/run/pass.h"

#include "core/run/agent.h"
#include "core/run/roster.h"
#include "core/run/rounds.h"

enum { LINE_BYTES = 64, BLOCK_BYTES = 4 * LINE_BYTES };
enum { RECORD_LEAD = 8, TARGET_LEAD = 3, MOST_RECORD_LINES = 6, SLOTS_PER_CONE_WORTH_FETCHING = 8 };

static inline void prefetch_bytes(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += LINE_BYTES)
        prefetch((const char *)start + at);
}

static void wake_holders_of_removed(const sim *world, chunk *home)
{
    BITS_EACH (place, word, CHUNK_WORDS, home->present[word]) {
        const program *tree = seat_program(world, (seat){home, place});
        for (uint32_t key = 0; key < tree->key_count; key++)
            if (world_clears_key(world, chunk_record(home, place), &tree->keys[key]))
                chunk_rouse(home, place);
    }
}

static void find_woken(const sim *world, chunk *home, workspace *space)
{
    if (home->overflow.size > home->overflow_limit)
        roster_collect_overflow(world, home, &space->bytes);
    chunk_take_due(home, world->kernels, world->now);
    pose_columns poses = world_poses(world);
    cones_scan(&home->cones, world->kernels, &poses, home->woken);
    if (world->cleared_actors.count)
        wake_holders_of_removed(world, home);
    if (home->polls.count)
        rounds_choose_polls(home);
}

/* The caller fills in the rest. */
static inline agent_input *put_first(workspace *space, uint8_t place)
{
    agent_input *input = &space->inputs.items[space->inputs.count];
    input->link = space->first_inputs[place];
    space->first_inputs[place] = space->inputs.count++;
    return input;
}

/* Each woken agent gets a chain of its inputs, in order, and then of its answers. */
static void list_visits(const sim *world, chunk *home, workspace *space)
{
    if (!ARRAY_RESERVE(space->inputs, (size_t)space->inputs.count + home->input_count + home->answers.count) ||
        !ARRAY_RESERVE(space->planned, (size_t)space->planned.count + CHUNK_AGENTS)) {
        home->failed = true;
        return;
    }
    memset(space->first_inputs, 0xFF, sizeof space->first_inputs);
    for (uint32_t i = home->answers.count; i--;) {
        const given_answer *given = &home->answers.items[i];
        if (!bits_has(home->woken, given->agent))
            continue;
        agent_input *input = put_first(space, given->agent);
        input->kind = given->kind;
        input->detail = given->answer ? RESULT_SUCCESS : RESULT_FAILURE;
        input->item = given->item;
        input->value.words[0] = given->poll;
    }
    for (uint32_t at = home->last_input, left = home->input_count; left--; at = world->inputs.items[at].link) {
        const agent_input *queued = &world->inputs.items[at];
        if (!bits_has(home->woken, queued->agent))
            continue;
        agent_input *input = put_first(space, queued->agent);
        uint32_t link = input->link;
        *input = *queued;
        input->link = link;
    }
    BITS_EACH (place, word, CHUNK_WORDS, home->woken[word] & home->present[word]) {
        seat at = {home, place};
        space->planned.items[space->planned.count++] =
            (planned_visit){home, seat_record(at), seat_program(world, at), place, space->first_inputs[place]};
    }
    memset(home->woken, 0, sizeof home->woken);
}

static inline void prefetch_record(const planned_visit *visit)
{
    uint32_t bytes = visit->tree->record_bytes;
    const char *start = (const char *)visit->state;
    prefetch(start);
    prefetch(start + LINE_BYTES);
    for (uint32_t at = 2 * LINE_BYTES; at < bytes && at < MOST_RECORD_LINES * LINE_BYTES; at += LINE_BYTES)
        prefetch(start + at);
}

static inline void prefetch_actor(const actor_table *actors, uint32_t slot, bool with_height)
{
    slot = slot < actors->slots ? slot : 0;
    prefetch(&actors->rows[slot]);
    prefetch(&actors->positions.flat[slot]);
    if (with_height)
        prefetch(&actors->positions.heights[slot]);
}

/* The actors that its keys hold, or are about to. */
static inline void prefetch_targets(const sim *world, const workspace *space, const planned_visit *visit)
{
    const program *tree = visit->tree;
    const actor_table *actors = &world->actors;
    bool heights = tree->reads_heights;
    if (tree->asks | heights) { /* The scan has not read the height, and in a round it is long past. */
        prefetch_actor(actors, visit->state->actor.slot, heights);
        prefetch(&actors->forwards.flat[visit->state->actor.slot]);
    }
    for (uint32_t i = 0; i < tree->target_count; i++)
        prefetch_actor(actors, *(const uint32_t *)record_at(visit->state, tree->target_offsets[i]), heights);
    const agent_input *first = &space->inputs.items[visit->first_input == NO_INPUT ? 0 : visit->first_input];
    prefetch_actor(actors, first->value.words[0], heights);
}

/* What a chunk's scan will read, to be fetched a few blocks at a time. */
typedef struct fetch_list {
    span ranges[4];
    uint32_t count;
    uint32_t blocks; /* For each visit. */
} fetch_list;

static void list_columns(const sim *world, const chunk *home, uint32_t visits, fetch_list *ahead)
{
    const cone_list *cones = &home->cones.first;
    size_t slots = home->last_slot - home->first_slot + 1, bytes = 0;
    ahead->ranges[ahead->count++] = (span){(const char *)home->wakes, sizeof home->wakes};
    ahead->ranges[ahead->count++] =
        (span){cones->entries, cones->capacity * (sizeof(facing_cone) + 1) + cones->capacity / 8};
    /* Agents mostly lie in the order of their slots, and a cone's origin is mostly its agent. */
    if (slots < (size_t)cones->count * SLOTS_PER_CONE_WORTH_FETCHING) {
        ahead->ranges[ahead->count++] =
            (span){(const char *)(world->actors.positions.flat + home->first_slot), slots * sizeof(flat_vector)};
        ahead->ranges[ahead->count++] =
            (span){(const char *)(world->actors.forwards.flat + home->first_slot), slots * sizeof(flat_vector)};
    }
    for (uint32_t i = 0; i < ahead->count; i++)
        bytes += ahead->ranges[i].size;
    ahead->blocks = (uint32_t)((bytes / BLOCK_BYTES + ahead->count) / visits + 1);
}

static inline void fetch_some(fetch_list *ahead)
{
    for (uint32_t left = ahead->blocks; left && ahead->count; left--) {
        span *range = &ahead->ranges[ahead->count - 1];
        const char *block = range->bytes;
#pragma GCC unroll 4
        for (int at = 0; at < BLOCK_BYTES; at += LINE_BYTES)
            prefetch(block + at);
        if (range->size <= BLOCK_BYTES)
            ahead->count--;
        else
            *range = (span){block + BLOCK_BYTES, range->size - BLOCK_BYTES};
    }
}

static bool is_asking(const chunk *home)
{
    return home->asked_polls || home->parked.count;
}

/* Runs the planned visits from `next` on that are in this chunk, and returns the first that is not. */
static uint32_t visit_chunk(const sim *world, chunk *home, uint32_t worker, uint32_t next, fetch_list *ahead)
{
    workspace *space = &world->workspaces[worker];
    const planned_visit *planned = space->planned.items;
    uint32_t count = space->planned.count, first = next, first_event = space->events.count;
    bool lends = !home->events.count && !home->lent.count;
    agent self;
    agent_open_home(&self, world, home, worker);
    self.out = &space->events;
    for (; next < count && planned[next].home == home; next++) {
        if (next + RECORD_LEAD < count)
            prefetch_record(&planned[next + RECORD_LEAD]);
        if (next + TARGET_LEAD < count)
            prefetch_targets(world, space, &planned[next + TARGET_LEAD]);
        fetch_some(ahead);
        agent_take_place(&self, planned[next].place, planned[next].tree, planned[next].state);
        self.first_input = self.answer_cursor = planned[next].first_input;
        agent_visit(&self);
        space->visits += !self.parked;
    }
    home->changed |= next != first;
    lent_events sent = {worker, first_event, space->events.count - first_event};
    if (lends && !is_asking(home)) {
        home->lent = sent;
    } else {
        world_adopt_events(world, home, sent);
        space->events.count = first_event;
    }
    return next;
}

static void close_chunk(chunk *home)
{
    home->watches_cones = cones_any(&home->cones);
    home->failed |= home->overflow.failed;
    if (is_asking(home))
        return;
    peak_note(&home->most_answers, home->answers.count);
    home->input_count = home->answers.count = 0;
}

/* The job's chunks that take part in this pass. */
static uint32_t take_chunks(const pass *run, uint32_t job, chunk **taken)
{
    uint32_t count = 0, first = job * run->chunks_per_job;
    for (uint32_t i = first; i < first + run->chunks_per_job && i < run->world->busy.count; i++)
        if (run->first || is_asking(run->world->busy.items[i]))
            taken[count++] = run->world->busy.items[i];
    return count;
}

static void prefetch_round(const chunk *home)
{
    prefetch_bytes(home->polls.items,
                   (home->asked_polls || !is_asking(home) ? home->polls.count : 0) * sizeof(poll_watch));
    prefetch_bytes(home->answers.items, home->answers.capacity * sizeof(given_answer));
    prefetch_bytes(home->parked.items, home->parked.count * sizeof(parked_agent));
}

static void plan_chunk(const pass *run, chunk *home, workspace *space)
{
    if (run->first)
        find_woken(run->world, home, space);
    else
        rounds_take_answers(home, run->answers);

    list_visits(run->world, home, space);
}

void pass_job(void *data, uint32_t job, uint32_t worker)
{
    const pass *run = data;
    workspace *space = &run->world->workspaces[worker];
    chunk *taken[PASS_MOST_CHUNKS];
    uint32_t count = take_chunks(run, job, taken);
    space->planned.count = space->inputs.count = 0;
    if (!count)
        return;
    /* Element 0 stands in for the first input of an agent that has none. */
    if (!ARRAY_PUSH(space->inputs, (agent_input){0})) {
        taken[0]->failed = true;
        return;
    }
    plan_chunk(run, taken[0], space);
    for (uint32_t i = 0; i < RECORD_LEAD && i < space->planned.count; i++)
        prefetch_record(&space->planned.items[i]);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        uint32_t visits = space->planned.count - next;
        if (i + 3 < count)
            prefetch_bytes(taken[i + 3], offsetof(chunk, wakes));
        if (i + 2 < count && (taken[i + 2]->polls.count || !run->first))
            prefetch_round(taken[i + 2]);
        if (i + 1 < count)
            plan_chunk(run, taken[i + 1], space);
        fetch_list ahead = {0};
        if (run->first && i + 2 < count && visits)
            list_columns(run->world, taken[i + 2], visits, &ahead);
        next = visit_chunk(run->world, taken[i], worker, next, &ahead);
        close_chunk(taken[i]);
    }
}
