#include "daemon/inspect/frame.h"

#include "daemon/inspect/find_agent.h"
#include "daemon/inspect/list.h"
#include "daemon/inspect/senses.h"
#include "daemon/inspect/show.h"

enum { MOST_TASK_NAMES = 40, MOST_NODES_READ = 1000 };

/* A request that the frame makes itself, of an operation that answers at once. */
typedef struct inner_request {
    struct request base;
    json_t *fields;
} inner_request;

static void keep_answer(struct request *request, error_code code, const char *text, json_t *fields, buffer *bytes)
{
    (void)code, (void)text;
    if (bytes)
        buffer_free(bytes);
    ((inner_request *)request)->fields = fields;
}

/* The answer, or an object with its `refusal`. */
static json_t *ask(live_world *world, world_operation_fn *run, const struct request *outer, json_t *arguments)
{
    inner_request inner = {.base = {.operation = outer->operation, .arguments = arguments, .answer = keep_answer}};
    error err;
    if (arguments && !run(world, NULL, &inner.base, &err))
        return json_pack("{ss}", "refusal", err.text);
    return inner.fields;
}

/* The name of the query that is the node at the end of `path`, or else of the first that is active; or NULL. */
static const char *query_to_show(const json_t *agent, const char *path)
{
    const char *slash = strrchr(path, '/'), *asked = slash ? slash + 1 : path, *first_active = NULL;
    size_t index;
    json_t *line;
    json_array_foreach (json_object_get(agent, "outline"), index, line) {
        const char *type, *name;
        int is_active;
        if (json_unpack(line, "{ss ss sb}", "type", &type, "name", &name, "active", &is_active) != 0 ||
            strcmp(type, "run_query") != 0)
            continue;
        if (strcmp(name, asked) == 0)
            return name;
        first_active = first_active || !is_active ? first_active : name;
    }
    return first_active;
}

static json_t *describe_actor(live_world *world, const struct request *request, const char *actor, const char *node)
{
    sim_actor body;
    json_t *agent = ask(world, agent_show, request, request->arguments);
    const char *query = query_to_show(agent, node);
    json_t *parts = json_pack("{so}", "agent", agent);
    if (parts && query) {
        json_t *arguments = json_pack("{ss ss}", "actor", actor, "node", query);
        parts = json_joined(parts, json_pack("{so}", "query", ask(world, agent_query, request, arguments)));
        json_decref(arguments);
    }
    if (*node)
        parts = json_joined(parts, json_pack("{so}", "why", ask(world, agent_why, request, request->arguments)));
    if (sim_get_actor(world->sim, actor_by_text(world->sim, actor), &body, NULL))
        parts = json_joined(parts, json_pack("{s{so ss%}}", "body", "actor_id", json_of_id(body.id), "actor",
                                             body.name.bytes, body.name.size));
    return parts;
}

/* The catalog only grows, so a name keeps its place in this list for the life of the world. */
static json_t *json_of_first_tasks(const catalog *known)
{
    name_table names = {0};
    bool whole = true;
    for (uint32_t i = 0; i < known->nodes.count && i < MOST_NODES_READ && names.texts.count < MOST_TASK_NAMES; i++)
        if (known->nodes.items[i].type->role == ROLE_TASK)
            whole = whole && names_intern(&names, span_of(known->nodes.items[i].name));
    json_t *list = whole ? json_of_texts(names.texts.items, names.texts.count) : NULL;
    names_free(&names);
    return list;
}

bool agent_frame(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    char actor[LIMIT_NAME_BYTES + 1];
    const char *node = "";
    if (!request_text(request, "node", OPTIONAL, &node, err))
        return false;
    json_t *parts = json_pack("{sI so}", "revision", (json_int_t)revision_number(world->running), "task_names",
                              json_of_first_tasks(sim_catalog(world->sim)));
    error why;
    /* An actor that cannot be found, whatever its spelling, does not cost the picture its map. */
    if (json_object_get(request->arguments, "actor"))
        parts = json_joined(parts, actor_argument(request, actor, &why)
                                       ? describe_actor(world, request, actor, node)
                                       : json_pack("{s{ss}}", "agent", "refusal", why.text));
    bool taken = survey_map(world, request, parts, err);
    json_decref(parts);
    return taken;
}
