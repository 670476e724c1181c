/* Requests, through the envelope to the real handlers of a daemon that holds the sample world. An input is a few of
 * them, each a header, a line break and its bytes, with NEXT between. Sessions 1 to 3 are its driver, a writer and a
 * reader. Every request must be answered once, with a reply that can be sent, and the world must then be saved. */
#include "core/base/hash.h"
#include "schema/wire/envelope.h"
#include "schema/wire/tick.h"
#include "tests/fuzz/daemon_target.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* A request may rightly wait, as for the end of a tick. The next one then goes out beside it. */
enum { MOST_REQUESTS = 6, WAIT_MICROS = 30000 };
#define NEXT "\nNEXT\n"

static const char *const roles[] = {"driver", "writer", "reader"};
static uint64_t sessions[COUNT_OF(roles)];
/* The seeds' operations, and their arguments with values, for the mutator. */
static json_t *known_operations, *known_keys, *known_values;

static span take_until(reader *in, const char *mark)
{
    const char *found = in->rest.size ? memmem(in->rest.bytes, in->rest.size, mark, strlen(mark)) : NULL;
    span taken = reader_take(in, found ? (size_t)(found - in->rest.bytes) : in->rest.size);
    reader_take(in, found ? strlen(mark) : 0);
    return taken;
}

/* ---- Seeds ---- */

static void put_request(buffer *seed, const char *operation_name, const char *arguments, span bytes)
{
    buffer_printf(seed, "%s", seed->size ? NEXT : "");
    size_t start = seed->size;
    buffer_printf(seed, "{'protocol':1,'id':1,'client':'c','operation':'%s','arguments':{'world':'w'%s%s}}\n",
                  operation_name, *arguments ? "," : "", arguments);
    for (size_t i = start; i < seed->size; i++)
        if (seed->bytes[i] == '\'')
            seed->bytes[i] = '"';
    request_envelope asked;
    json_t *header = envelope_read_request((span){seed->bytes + start, seed->size - start}, &asked, NULL), *value;
    if (!header)
        abort();
    const char *key;
    json_object_foreach (asked.arguments, key, value) {
        json_array_append_new(known_keys, json_string(key));
        json_array_append(known_values, value);
    }
    json_array_append_new(known_operations, json_string(operation_name));
    json_decref(header);
    buffer_put(seed, bytes.bytes, bytes.size);
}

static void end_seed(buffer *seed)
{
    fuzz_seed(buffer_span(seed));
    buffer_free(seed);
}

static void seed_request(const char *operation_name, const char *arguments, span bytes)
{
    buffer seed = {0};
    put_request(&seed, operation_name, arguments, bytes);
    end_seed(&seed);
}

static void seed_plain_requests(void)
{
    static const char *const plain[][2] = {
        {"hello", ""},
        {"status", ""},
        {"metrics", ""},
        {"log", "'after':1,'limit':5"},
        {"backup", "'offset':0"},
        {"revision.list", ""},
        {"tree.list", "'revision':1"},
        {"tree.show", "'name':'busy'"},
        {"tree.diff", "'from':0,'to':2"},
        {"tree.remove", "'names':['sow'],'dry_run':true"},
        {"tree.rollback", "'revision':2"},
        {"nav.list", ""},
        {"nav.get", "'name':'yard'"},
        {"nav.remove", "'names':['yard']"},
        {"world.list", ""},
        {"world.show", ""},
        {"world.pin", "'revision':'current'"},
        {"world.export", ""},
        {"world.history", "'length':4"},
        {"cooldown.list", "'actor':'npc1'"},
        {"cooldown.set", "'actor':'77','tag':'Attack','seconds':1.5"},
        {"cooldown.clear", "'actor':2,'tag':'Job'"},
        {"agent.why", "'actor':'npc0','node':'Flee'"},
        {"agent.show", "'actor':'npc1'"},
        {"agent.list", "'tree':'busy','node':'Flee','longer_than':0.1,'limit':2"},
        {"agent.census", ""},
        {"agent.map", ""},
        {"agent.history", "'actor':3"},
        {"agent.watch", "'actor':'npc2'"},
        {"agent.set", "'actor':'npc1','key':'Home','value':[1,2,3]"},
        {"agent.set", "'actor':'npc1','key':'Mood','value':'glad'"},
        {"agent.set", "'actor':'npc1','key':'Enemy','value':'npc3'"},
        {"agent.set", "'actor':'npc3','key':'Pace','value':'1e3'"},
        {"session.attach", "'role':'driver','take_over':true,'start':'restart_agents','persist':'cooldowns',"
                           "'offline':'elapse','navs':['yard'],'answer_timeout_ms':5,'move_to_as_action':true"},
        {"session.attach", "'role':'driver','take_over':true,'start':'fresh','up':'z','unit':'cm','events':7,"
                           "'declares':{'actions':['Dig'],'conditions':[],'services':[]}"},
        {"session.refresh", "'session':3,'names':1,'nodes':0,'layouts':0"},
        {"session.more", "'session':2"},
        {"session.name", "'session':2,'text':'Fresh'"},
        {"session.layout", "'session':1,'tree':3"},
        {"session.cooldown", "'session':1,'id':'2','tag':4"},
        {"session.sync", "'session':1,'wait':true"},
    };
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        seed_request(plain[i][0], plain[i][1], (span){0});
}

#define BYTES_OF(object) ((span){(const char *)&(object), sizeof(object)})

static void seed_requests_with_bytes(void)
{
    const actor_ref actor = {1, 1};
    const evaluation_query evaluation = {.actor = actor};
    const nav_call_query query = {.from = {1, 0, 4}, .to = {12, 0, 4}, .range = 3};
    const char *tree = "{tree: dig, root: {type: sequence, children: [{type: wait, duration: 1}]}}";
    char arguments[80];
    seed_request("session.export", "'session':1", BYTES_OF(actor));
    seed_request("session.evaluate", "'session':1,'decorator':'Way'", BYTES_OF(evaluation));
    for (const char *const *call = nav_call_names; *call; call++) {
        snprintf(arguments, sizeof arguments, "'session':3,'call':'%s'", *call);
        seed_request("session.navigate", arguments, BYTES_OF(query));
    }
    seed_request("nav.push", "'name':'yard','file':'yard.nav'", sample_mesh());

    buffer seed = {0}, inputs = {0}, order = {0};
    const order_head answers = {.kind = ORDER_ANSWERS};
    sample_inputs(1, &inputs);
    sample_order(2, &order);
    snprintf(arguments, sizeof arguments, "'files':[{'file':'a','size':%zu}]", strlen(tree));
    put_request(&seed, "world.history", "'length':4", (span){0});
    put_request(&seed, "tree.push", arguments, span_of(tree));
    put_request(&seed, "session.submit", "'session':2", buffer_span(&inputs));
    put_request(&seed, "session.tick", "'session':1", buffer_span(&order));
    put_request(&seed, "session.tick", "'session':1", BYTES_OF(answers));
    put_request(&seed, "agent.history", "'actor':'npc2'", (span){0});
    end_seed(&seed);
    put_request(&seed, "session.detach", "'session':1", (span){0});
    put_request(&seed, "session.detach", "'session':2", (span){0});
    put_request(&seed, "session.detach", "'session':3", (span){0});
    put_request(&seed, "world.remove", "", (span){0});
    put_request(&seed, "world.import", "'replace':true", span_of("COPSEWLD"));
    end_seed(&seed);
    buffer_free(&inputs);
    buffer_free(&order);
}

static void attach_sessions(void)
{
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (!(sessions[i] = sample_attach(&copsed, roles[i])))
            abort();
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    known_operations = json_array();
    known_keys = json_array();
    known_values = json_loads("[null, true, -1, 0, 255, 4294967295, 4294967296, 9223372036854775807, 1e300, -1e-300, "
                              "1e9, \"\", \"nan\", \"18446744073709551615\", \"\\u001b\", [], {}, [[]], [1e39, 0, 0]]",
                              0, NULL);
    start_pristine_daemon();
    attach_sessions();
    seed_plain_requests();
    seed_requests_with_bytes();
    return 0;
}

/* ---- Mutation. Most changes to bytes only break the JSON, so half are made to an operation or an argument. ---- */

static json_t *pick(const json_t *list, uint64_t *random)
{
    return json_array_get(list, random_next(random) % json_array_size(list));
}

static void mutate_header(json_t *header, uint64_t *random)
{
    json_t *arguments = json_object_get(header, "arguments");
    const char *key = json_string_value(pick(known_keys, random));
    uint64_t choice = random_next(random) % (json_object_size(arguments) + 2);
    if (choice == json_object_size(arguments))
        json_object_set(header, "operation", pick(known_operations, random));
    for (void *each = json_object_iter(arguments); each; each = json_object_iter_next(arguments, each))
        if (choice-- == 0)
            key = json_object_iter_key(each);
    json_object_set(arguments, key, pick(known_values, random));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    uint64_t random = seed;
    reader in = reader_of((span){(const char *)data, size});
    while (random_next(&random) % 2 && memmem(in.rest.bytes, in.rest.size, NEXT, strlen(NEXT)))
        take_until(&in, NEXT);
    size_t start = size - in.rest.size;
    span old = take_until(&in, "\n");
    json_t *header = random_next(&random) % 2 ? json_loadb(old.bytes, old.size, 0, NULL) : NULL;
    mutate_header(header, &random);
    size_t length = json_dumpb(header, NULL, 0, JSON_COMPACT), changed = size - old.size + length;
    if (length && changed <= most) {
        memmove(data + start + length, data + start + old.size, size - start - old.size);
        json_dumpb(header, (char *)data + start, length, JSON_COMPACT);
    } else {
        changed = LLVMFuzzerMutate(data, size, most);
    }
    json_decref(header);
    return changed;
}

/* ---- Running ---- */

static bool may_change_state(const char *operation_name)
{
    static const char *const lookups[] = {
        "hello",        "status", "metrics",   "log",      "list",     "show",   "diff",    "get",
        "why",          "census", "agent.map", "navigate", "evaluate", "export", "refresh", "session.cooldown",
        "agent.history"};
    for (size_t i = 0; i < COUNT_OF(lookups); i++)
        if (strstr(operation_name, lookups[i]))
            return false;
    return true;
}

static void check_reply(inner_call *call)
{
    buffer text = {0};
    if (!envelope_write_reply(&(reply_envelope){1, call->outcome.code, call->outcome.text, call->fields}, &text) ||
        call->outcome.code == ERROR_MEMORY || call->outcome.code == ERROR_STORAGE) {
        fprintf(stderr, "%s: %s\n", call->request.operation, call->outcome.text);
        abort();
    }
    buffer_free(&text);
    inner_call_free(call);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    inner_call calls[MOST_REQUESTS];
    json_t *headers[MOST_REQUESTS];
    size_t count = 0;
    bool changed = false;
    for (reader in = reader_of((span){(const char *)data, size}); in.rest.size && count < MOST_REQUESTS;) {
        reader one = reader_of(take_until(&in, NEXT));
        request_envelope asked;
        if (!(headers[count] = envelope_read_request(take_until(&one, "\n"), &asked, NULL)))
            continue;
        json_t *session = json_object_get(asked.arguments, "session");
        uint64_t index = (uint64_t)json_integer_value(session) - 1;
        if (index < COUNT_OF(sessions))
            json_integer_set(session, (json_int_t)sessions[index]);
        inner_call *call = &calls[count++];
        inner_send(&copsed, call, asked.operation, json_incref(asked.arguments), one.rest);
        changed |= !inner_wait(call, WAIT_MICROS) || call->outcome.code == ERROR_SESSION_ENDED ||
                   (!call->outcome.code && may_change_state(asked.operation));
    }
    if (changed) {
        start_pristine_daemon();
        attach_sessions();
    }
    for (size_t i = 0; i < count; i++) {
        check_reply(&calls[i]);
        json_decref(headers[i]);
    }
    return 0;
}
