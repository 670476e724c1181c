/* Tests one decorator for many agents, each on a copy of its state. */
#include "core/base/text.h"
#include "core/run/agent/attachments.h"

enum { AGENTS_PER_JOB = 512, MOST_ANSWERS = 64 };

typedef struct batch {
    const sim *world;
    const attachment_index *attachments; /* By program number. */
    sim_evaluation *evaluations;
    uint32_t count;
} batch;

static void evaluate_job(void *data, uint32_t job, uint32_t worker)
{
    const batch *run = data;
    for (uint32_t i = job * AGENTS_PER_JOB; i < run->count && i < (job + 1) * AGENTS_PER_JOB; i++) {
        sim_evaluation *each = &run->evaluations[i];
        agent_address at;
        if (!sim_address_of(run->world, each->actor.slot, &at))
            continue;
        agent_context agent;
        agent_open_copy(&agent, run->world, at, worker, each);
        bool verdict =
            attachment_holds(&agent, &agent.attachments[run->attachments[at.chunk->members[at.row].program_number]]);
        each->verdict = agent.parked ? RESULT_NONE : verdict ? RESULT_SUCCESS : RESULT_FAILURE;
        each->question = agent.parked ? agent.parking.question : (tick_question){0};
    }
}

static bool find_decorator(const struct program *program, span name, attachment_index *found, error *err)
{
    for (*found = 0; *found < program->attachment_count; ++*found)
        if (!program->attachments[*found].is_service &&
            text_equal(span_of(program->tree.attachment_labels.items[*found].name), name))
            return true;
    return FAIL(err, ERROR_NOT_FOUND, "tree %s has no decorator named %.*s", program->tree.name, (int)name.size,
                name.bytes);
}

static bool check_batch(const batch *run, span decorator, attachment_index *items, error *err)
{
    for (const sim_evaluation *each = run->evaluations; each < run->evaluations + run->count; each++) {
        agent_address at;
        if (!sim_find_address(run->world, each->actor, &at, err))
            return false;
        if (each->answer_count > MOST_ANSWERS)
            return FAIL(err, ERROR_LIMIT, "an evaluation is over the limit of %d checks", MOST_ANSWERS);
        attachment_index *attachment = &items[at.chunk->members[at.row].program_number];
        if (*attachment == NO_ATTACHMENT && !find_decorator(program_at(run->world, at), decorator, attachment, err))
            return false;
    }
    return true;
}

bool sim_evaluate(sim *world, span decorator, const sim_navigation *navigation, sim_evaluation *evaluations,
                  uint32_t count, error *err)
{
    size_t bytes = (world->programs.entries.count + 1) * sizeof(attachment_index);
    attachment_index *items = malloc(bytes);
    if (!items)
        return FAIL_MEMORY(err);
    memset(items, 0xFF, bytes);
    batch run = {world, items, evaluations, count};
    bool valid = check_batch(&run, decorator, items, err);
    sim_navigation own = world->navigation;
    bool has_own = world->has_navigation;
    sim_set_navigation(world, navigation, false);
    if (valid)
        sim_for_each(world, (count + AGENTS_PER_JOB - 1) / AGENTS_PER_JOB, evaluate_job, &run);
    sim_set_navigation(world, has_own ? &own : NULL, false);
    free(items);
    return valid;
}
