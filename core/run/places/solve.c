#include "core/run/places/solve.h"

#include "core/base/text.h"
#include "core/run/agent/node_writes.h"
#include "core/run/places/generators.h"
#include "core/run/places/item_tests.h"

#include <stdio.h>

static bool has_scores(const query_option *option)
{
    for (uint32_t i = 0; i < option->test_count; i++)
        if (option->tests[i].scores)
            return true;
    return false;
}

/* As in Unreal, the later of two items with the same score wins. */
static int by_score(const void *left, const void *right)
{
    const query_item *a = left, *b = right;
    if ((a->dropped_by < 0) != (b->dropped_by < 0))
        return a->dropped_by < 0 ? -1 : 1;
    if (a->dropped_by < 0 && a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->number < b->number) == (a->dropped_by < 0) ? 1 : -1;
}

static void run_test(query_run *run, const query_test *test)
{
    bound_test bound;
    if (!test_bind(&bound, run, test))
        return;
    for (uint32_t i = 0; i < run->count; i++)
        if (run->items[i].dropped_by < 0)
            test_item(&bound, &run->items[i]);
    run->work += run->count / 8;
    if (test->scores)
        test_score(&bound);
}

/* Of the items that are left. Without any score, that is the first. */
static query_item *best_item(query_run *run, bool by_scores)
{
    query_item *best = NULL;
    for (query_item *item = run->items; item && item < run->items + run->count; item++)
        if (item->dropped_by < 0 && (!best || (by_scores && by_score(item, best) < 0)))
            best = item;
    return best;
}

/* Tests the items best first, and stops at one that passes. */
static query_item *best_that_passes(query_run *run, const query_test *test, bool by_scores)
{
    bound_test bound;
    query_item *best = best_item(run, by_scores);
    if (!best || !test_bind(&bound, run, test) || test_item(&bound, best))
        return best;
    if (by_scores)
        qsort(run->items, run->count, sizeof *run->items, by_score);
    run->work += run->count;
    for (query_item *item = run->items; item < run->items + run->count; item++)
        if (item->dropped_by < 0 && test_item(&bound, item))
            return item;
    return NULL;
}

static query_item *draw_item(query_run *run, double share_of_best)
{
    const query_item *best = best_item(run, true);
    query_item *drawn = NULL;
    uint64_t candidates = 0;
    for (query_item *item = run->items; best && item < run->items + run->count; item++)
        if (item->dropped_by < 0 && item->score >= best->score * share_of_best &&
            random_next(&run->random) % ++candidates == 0)
            drawn = item;
    return drawn;
}

/* With `tests_all`, every item gets the last test too. The pick is the same. */
static const query_item *run_option(query_run *run, const place_query *query, const query_option *option,
                                    bool tests_all)
{
    bool is_lazy = option->last_is_lazy && !tests_all;
    query_generate(run, &option->generator);
    for (uint32_t i = 0; i < option->test_count - is_lazy; i++)
        run_test(run, &option->tests[i]);
    if (is_lazy)
        return best_that_passes(run, &option->tests[option->test_count - 1], has_scores(option));
    return query->share_of_best > 0 ? draw_item(run, query->share_of_best) : best_item(run, has_scores(option));
}

static query_run begin_run(const agent_context *agent)
{
    return (query_run){.agent = agent,
                       .world = agent->world,
                       .slot = agent->state->actor.slot,
                       .random = hash_mix(~agent->state->random)};
}

query_result query_solve(const agent_context *agent, const place_query *query)
{
    query_run run = begin_run(agent);
    const query_item *picked = NULL;
    for (const query_option *option = query->first; option && !picked; option = option->otherwise)
        picked = run_option(&run, query, option, false);
    key_value value = {.type = blackboard_type(agent, query->key), .cleared = !picked};
    if (picked && value.type == KEY_ACTOR)
        value.actor = sim_actor_in_slot(agent->world, picked->slot);
    else if (picked)
        value.vector = picked->place;
    return (query_result){value, run.work < INT32_MAX ? (uint32_t)run.work : INT32_MAX, run.failed};
}

double query_estimate_work(const agent_context *agent, const place_query *query)
{
    double work = 0;
    for (const query_option *option = query->first; option; option = option->otherwise) {
        uint32_t of_an_item = 1;
        for (uint32_t i = 0; i < option->test_count; i++)
            of_an_item += test_estimate_work(&option->tests[i]);
        work += generator_estimate_items(agent, &option->generator) * of_an_item;
    }
    return work;
}

result query_write(agent_context *agent, const place_query *query, const query_result *found)
{
    random_next(&agent->state->random);
    agent->chunk->failed |= found->failed;
    if (!found->value.cleared || query->clears_on_fail)
        agent_write_key(agent, query->key, &found->value, query->handle);
    return found->value.cleared ? RESULT_FAILURE : RESULT_SUCCESS;
}

void query_describe_obstacle(const agent_context *agent, const place_query *query, buffer *out)
{
    size_t start = out->size;
    for (const query_option *option = query->first; option; option = option->otherwise) {
        out->size = start;
        generator_describe_obstacle(agent, &option->generator, out);
        if (out->size == start)
            return;
    }
}

/* ---- Reports ---- */

static const char *name_of(const struct program *program, const place_query *query)
{
    return query->task != NO_NODE ? program->tree.node_labels.items[query->task].name
                                  : program->tree.attachment_labels.items[query->service].name;
}

static const place_query *find_query(const struct program *program, span wanted, error *err)
{
    char name[LIMIT_NAME_BYTES + 1];
    snprintf(name, sizeof name, "%.*s", (int)wanted.size, wanted.bytes);
    spelling near = {.wrong = name};
    const place_query *found = NULL;
    /* The list has the last one first. */
    for (const place_query *query = program->queries; query; query = query->next) {
        spelling_offer(&near, name_of(program, query));
        if (!wanted.size || text_equal(span_of(name_of(program, query)), wanted))
            found = query;
    }
    if (!found) {
        error_set(err, ERROR_NOT_FOUND, "tree \"%s\" has no run_query%s%s", program->tree.name, *name ? " named " : "",
                  name);
        spelling_suggest(&near, err);
    }
    return found;
}

static query_report report_option(query_run *run, const place_query *query, const query_option *option)
{
    const query_item *picked = run_option(run, query, option, true);
    uint32_t number = picked ? picked->number : UINT32_MAX;
    query_report made = {.node = name_of(run->agent->program, query),
                         .generator = option->generator.name,
                         .test_count = option->test_count,
                         .items = run->items,
                         .item_count = run->count};
    for (const query_test *test = option->tests; test < option->tests + option->test_count; test++) {
        made.tests[test->position] = test->name;
        made.is_yes_or_no[test->position] = test->is_yes_or_no;
    }
    if (run->count)
        qsort(run->items, run->count, sizeof *run->items, by_score);
    for (uint32_t i = 0; i < run->count; i++)
        if (run->items[i].number == number)
            made.picked = &run->items[i];
    return made;
}

bool sim_report_query(const sim *world, actor_ref actor, span node,
                      void (*visit)(void *context, const query_report *option), void *context, error *err)
{
    agent_address at;
    const place_query *query =
        sim_find_address(world, actor, &at, err) ? find_query(program_at(world, at), node, err) : NULL;
    if (!query)
        return false;
    agent_context agent;
    agent_open(&agent, world, at, 0);
    query_run run = begin_run(&agent);
    actor_set everyone = {0};
    run.own_set = &everyone;
    buffer obstacle = {0};
    query_report made = {0};
    for (const query_option *option = query->first; option && !made.picked; option = option->otherwise) {
        made = report_option(&run, query, option);
        obstacle.size = 0;
        generator_describe_obstacle(&agent, &option->generator, &obstacle);
        made.obstacle = buffer_text(&obstacle);
        visit(context, &made);
    }
    bool whole = !run.failed && !obstacle.failed;
    actor_set_free(&everyone);
    buffer_free(&obstacle);
    return whole || FAIL_MEMORY(err);
}
