/* `copse replay`. A private daemon opens the recording, so every command that looks at a world works on it. */
#include "cli/client/past.h"
#include "cli/client/tree_upload.h"
#include "cli/output/table.h"

#include <stdio.h>

enum { MOST_WORKERS = 256, DEFAULT_LISTED = 20, MOST_LISTED = 100000 };

static void print_summary(const json_t *recording)
{
    char from[TIME_TEXT_BYTES], to[TIME_TEXT_BYTES];
    print_line("world %s, ticks %lld to %lld, from %s to %s", member_text(recording, "world"),
               member_integer(recording, "first_tick"), member_integer(recording, "last_tick"),
               time_text(member_number(recording, "from"), from), time_text(member_number(recording, "to"), to));
}

static void print_gaps(const json_t *result)
{
    const json_t *gaps = json_object_get(result, "gaps");
    for (size_t i = 0; i < json_array_size(gaps); i++)
        print_line("-- gap: %s", json_string_value(json_array_get(gaps, i)));
}

/* ---- --verify ---- */

static void print_verdict(const json_t *result)
{
    long long ticks = member_integer(result, "ticks"), hashes = member_integer(result, "hashes"),
              workers = member_integer(result, "workers");
    print_gaps(result);
    if (member_true(result, "verified"))
        print_line("verified %lld tick%s and %lld whole state%s, with %lld worker%s%s", ticks, plural(ticks), hashes,
                   plural(hashes), workers, plural(workers),
                   member_true(result, "scalar") ? " and the scalar kernels" : "");
    else
        print_line("mismatch: %s", member_text(result, "mismatch"));
}

static int verify(const invocation *call, copse_client *client, const char *world)
{
    json_t *result;
    int status = remote_work(client, "world.verify", json_pack("{ss}", "world", world), (span){0}, NULL, NULL, &result);
    status = status || member_true(result, "verified") ? status : EXIT_NO;
    remote_print(call, result, print_verdict);
    return status;
}

/* ---- --trees ---- */

static void print_side(const json_t *agent, const char *side)
{
    const json_t *decisions = json_object_get(agent, side);
    if (!json_array_size(decisions))
        print_line("  %-8s  nothing", side);
    for (size_t i = 0; i < json_array_size(decisions); i++) {
        const json_t *each = json_array_get(decisions, i);
        print_line("  %-8s  %-7s  %s", i ? "" : side, member_text(each, "kind"), member_text(each, "text"));
    }
}

static void print_differences(const json_t *result)
{
    const json_t *agents = json_object_get(result, "agents");
    long long differing = member_integer(result, "differing"), ticks = member_integer(result, "ticks");
    for (size_t i = 0; i < json_array_size(agents); i++) {
        const json_t *agent = json_array_get(agents, i);
        const char *name = member_text(agent, "actor");
        print_line(*name ? "%s (id %s), tick %lld" : "%sactor %s, tick %lld", name, member_text(agent, "actor_id"),
                   member_integer(agent, "tick"));
        print_side(agent, "recorded");
        print_side(agent, "edited");
    }
    print_gaps(result);
    if (differing)
        print_line("%lld agent%s would have decided otherwise in %lld tick%s%s", differing, plural(differing), ticks,
                   plural(ticks), differing > (long long)json_array_size(agents) ? "; --limit shows more of them" : "");
    else
        print_line("no agent would have decided otherwise in %lld tick%s", ticks, plural(ticks));
}

static int compare(const invocation *call, copse_client *client, const char *world, int64_t limit)
{
    tree_upload upload = tree_upload_of(call->operands + 1);
    json_t *result = NULL;
    int status = complain_of_findings(&upload.found);
    if (!status)
        status = remote_work(client, "world.compare",
                             json_pack("{ss sO sI}", "world", world, "files", upload.files, "limit", (json_int_t)limit),
                             buffer_span(&upload.bytes), NULL, NULL, &result);
    remote_print(call, result, print_differences);
    json_decref(upload.files);
    buffer_free(&upload.bytes);
    return status;
}

/* ---- The command ---- */

static int run_inner_command(const invocation *call, copse_client *client)
{
    json_t *daemon;
    int status = remote_request(client, "status", json_object(), &daemon);
    status = status ? status : call->run_other(member_text(daemon, "state"), call->operands + 1);
    json_decref(daemon);
    return status;
}

static int use_recording(const invocation *call, copse_client *client, int64_t limit)
{
    const char *path = call->operands[0];
    copse_reply reply;
    copse_status opened = copse_request(client, "recording.open", NULL, &(copse_bytes){path, strlen(path)}, &reply);
    if (opened)
        return complain(opened == COPSE_ERR_DAMAGED || opened == COPSE_ERR_INVALID ? EXIT_USAGE : EXIT_NO, "%s: %s",
                        path, copse_error_text(client));
    json_t *recording = json_loads(reply.json, 0, NULL);
    const char *world = member_text(recording, "world");
    bool verifies = option_text(call, "--verify");
    int status = verifies ? verify(call, client, world) : EXIT_DONE;
    if (!status && option_text(call, "--trees"))
        status = compare(call, client, world, limit);
    else if (!status && call->operand_count > 1)
        status = run_inner_command(call, client);
    else if (!status && !verifies)
        remote_print(call, json_incref(recording), print_summary);
    json_decref(recording);
    return status;
}

static int run_replay(const invocation *call)
{
    int64_t workers = 0, limit = DEFAULT_LISTED;
    if (!option_integer(call, "--workers", 1, MOST_WORKERS, &workers) ||
        !option_integer(call, "--limit", 0, MOST_LISTED, &limit))
        return EXIT_USAGE;
    if (option_text(call, "--trees") && call->operand_count < 2)
        return complain(EXIT_USAGE, "--trees needs the edited files, as in: copse replay bug.rec --trees guard.yaml");
    copse_client_def def = {.size = sizeof def, .private_daemon = true, .workers = (uint32_t)workers};
    copse_client *client;
    int status = EXIT_DONE;
    if (copse_connect(&def, &client) != COPSE_OK)
        status = client ? remote_complain(client) : complain(EXIT_NO, "out of memory");
    copse_set_timeout(client, TRANSFER_TIMEOUT_MS);
    status = status ? status : use_recording(call, client, limit);
    copse_disconnect(client);
    return status;
}

/* The second operand begins another command, which has options of its own. */
static bool is_at_command(const invocation *call)
{
    return call->operand_count == 1 && !option_text(call, "--trees");
}

const command replay_commands[] = {
    {.name = "replay",
     .operands = "FILE [COMMAND ...]",
     .least_operands = 1,
     .most_operands = OPERANDS_ANY,
     .about = "open a recording without a game or a daemon; run any command on it, such as `view`",
     .example = "copse replay bug.rec agent why castle boss --at 1200",
     .options = {{"--verify", NULL, "run all of it again, and check each tick and each whole state"},
                 {"--trees", NULL, "show where agents would have decided otherwise with the tree files that follow"},
                 {"--limit", "N", "with --trees, only the first N agents; 20 by default"},
                 {"--workers", "N", "threads that run agents; by default one for each core"},
                 JSON_OPTION},
     .run = run_replay,
     .ends_options = is_at_command},
    {0},
};
