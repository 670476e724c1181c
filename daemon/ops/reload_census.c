#include "daemon/ops/reload_census.h"

#include "daemon/fleet/lookups.h"
#include "daemon/world/trial.h"

#include <errno.h>
#include <semaphore.h>

/* It travels as a request, so that it waits its turn and loads the world as any other does. */
typedef struct census_question {
    struct request request; /* First, so that a pointer to it is one to the question. */
    tree_set latest, draft;
    bool counts_afresh;
    reload_preview answer;
    error failure;
    sem_t answered;
} census_question;

static void take_answer(struct request *request, error_code code, const char *text, json_t *fields, buffer *bytes)
{
    census_question *question = (census_question *)request;
    if (code)
        error_set(&question->failure, code, "%s", text);
    json_decref(fields);
    if (bytes)
        buffer_free(bytes);
    sem_post(&question->answered);
}

static bool answer_census(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    if (request->answer != take_answer)
        return FAIL(err, ERROR_NOT_FOUND, "there is no operation \"%s\"", request->operation);
    census_question *question = (census_question *)request;
    if (!sim_preview_reload(world->sim, question->latest, question->draft, question->counts_afresh, &question->answer,
                            err))
        return false;
    request_reply(request, json_object());
    return true;
}

/* A game may push while a round of its own tick is open. */
const world_operation census_operations[] = {{"world.census", DURING_TICK | CLAIMS_NOTHING, answer_census}, {0}};

/* A world that is not on this host is counted from its last checkpoint in the fleet's database. */
static void ask_remote_world(const world_set *set, const char *world, census_question *question)
{
    world_trial trial = {.set = set};
    error why;
    bool is_counted = fleet_try_world(set->fleet, world, trial_begin, &trial, &why) &&
                      sim_preview_reload(trial.simulation, question->latest, question->draft, question->counts_afresh,
                                         &question->answer, &why);
    question->failure = is_counted ? (error){0} : why;
    trial_end(&trial);
}

static bool ask_world(const daemon_context *daemon, const char *world, census_question *question, error *err)
{
    question->request = (struct request){.operation = census_operations[0].name,
                                         .arguments = json_pack("{ss}", "world", world),
                                         .client = "copsed",
                                         .connection = UINT64_MAX,
                                         .answer = take_answer};
    if (!question->request.arguments)
        return FAIL_MEMORY(err);
    sem_init(&question->answered, 0, 0);
    daemon->ask_world(daemon->worlds, &question->request);
    while (sem_wait(&question->answered) != 0 && errno == EINTR)
        continue;
    sem_destroy(&question->answered);
    json_decref(question->request.arguments);
    if (daemon->worlds->fleet && question->failure.code == ERROR_NOT_FOUND)
        ask_remote_world(daemon->worlds, world, question);
    /* A world that has been removed meanwhile, or is damaged, runs nothing. */
    error_code code = question->failure.code;
    return !code || code == ERROR_NOT_FOUND || code == ERROR_DAMAGED ||
           FAIL(err, code, "cannot count the agents of world \"%s\": %s", world, question->failure.text);
}

bool census_take(const daemon_context *daemon, const name_table *worlds, const revision *latest, const revision *draft,
                 bool counts_afresh, reload_preview *total, error *err)
{
    *total = (reload_preview){0};
    ARRAY_EACH (world, worlds->texts) {
        census_question question = {
            .latest = revision_trees(latest), .draft = revision_trees(draft), .counts_afresh = counts_afresh};
        if (!ask_world(daemon, *world, &question, err))
            return false;
        error loss = question.answer.first_loss;
        error_set(&question.answer.first_loss, ERROR_CONFLICT, "in world \"%s\", %s", *world, loss.text);
        reload_preview_add(total, &question.answer);
    }
    return true;
}

bool census_check_losses(const reload_preview *counted, error *err)
{
    bool one = counted->losing == 1;
    return !counted->losing ||
           FAIL(err, ERROR_CONFLICT, "%llu %s that cannot convert: %s; --force gives such keys their defaults",
                (unsigned long long)counted->losing, one ? "agent holds a value" : "agents hold values",
                counted->first_loss.text);
}
