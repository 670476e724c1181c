/* Tests one decorator for many agents, each on a copy of its record. */
#include "core/base/text.h"
#include "core/run/nodes/nodes.h"

enum { AGENTS_PER_JOB = 512, MOST_ANSWERS = 64 };

typedef struct batch {
    const sim *world;
    const item_index *items; /* By program number. */
    sim_evaluation *evaluations;
    uint32_t count;
} batch;

static void evaluate_job(void *data, uint32_t job, uint32_t worker)
{
    const batch *run = data;
    for (uint32_t i = job * AGENTS_PER_JOB; i < run->count && i < (job + 1) * AGENTS_PER_JOB; i++) {
        sim_evaluation *each = &run->evaluations[i];
        seat at;
        if (!world_seat(run->world, each->actor.slot, &at))
            continue;
        agent self;
        agent_open_copy(&self, run->world, at, worker, each);
        bool verdict = item_holds(&self, &self.items[run->items[at.home->members[at.place].program]]);
        each->verdict = self.parked ? RESULT_NONE : verdict ? RESULT_SUCCESS : RESULT_FAILURE;
        each->question = self.parked ? self.question : (tick_question){0};
    }
}

static bool find_decorator(const program *tree, span name, item_index *found, error *err)
{
    for (*found = 0; *found < tree->item_count; ++*found)
        if (tree->items[*found].kind != SERVICE_CUSTOM && text_equal(span_of(tree->item_labels[*found].name), name))
            return true;
    return FAIL(err, ERROR_NOT_FOUND, "tree %s has no decorator named %.*s", tree->tree_text, (int)name.size,
                name.bytes);
}

static bool check_batch(const batch *run, span decorator, item_index *items, error *err)
{
    for (const sim_evaluation *each = run->evaluations; each < run->evaluations + run->count; each++) {
        seat at;
        if (!world_find_agent(run->world, each->actor, &at, err))
            return false;
        if (each->answer_count > MOST_ANSWERS)
            return FAIL(err, ERROR_LIMIT, "an evaluation is over the limit of %d checks", MOST_ANSWERS);
        item_index *item = &items[at.home->members[at.place].program];
        if (*item == NO_ITEM && !find_decorator(seat_program(run->world, at), decorator, item, err))
            return false;
    }
    return true;
}

bool sim_evaluate(sim *world, span decorator, sim_evaluation *evaluations, uint32_t count, error *err)
{
    size_t bytes = (world->programs.entries.count + 1) * sizeof(item_index);
    item_index *items = malloc(bytes);
    if (!items)
        return FAIL_MEMORY(err);
    memset(items, 0xFF, bytes);
    batch run = {world, items, evaluations, count};
    bool valid = check_batch(&run, decorator, items, err);
    if (valid)
        world_for_each(world, (count + AGENTS_PER_JOB - 1) / AGENTS_PER_JOB, evaluate_job, &run);
    free(items);
    return valid;
}
